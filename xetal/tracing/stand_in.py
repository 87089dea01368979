"""What all tracers share, and what makes a stand-in look enough like an array."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, Self

import numpy as np

from xetal.primitives.arithmetic import add, divide, multiply, negate, subtract
from xetal.primitives.scalar import Scalar, itemwise
from xetal.runtime.errors import XetalError
from xetal.runtime.traced import RUNNING, Traced, tracers
from xetal.runtime.values import Array, Shape, Value, as_value

MAX_NESTING = 64


class Tracer:
    """Has a method for each core operation, which is asked when it owns one of the arguments.

    A method takes its own stand-ins apart, and does the work in core operations again. What they
    held may be stand-ins of a tracer further out, so tracers nest in any order.
    """

    is_batching = False  # whether it, or a tracer outside it, is a batch

    def __enter__(self) -> Self:
        outer = tracers()
        self.level = len(outer)
        self.is_batching = self.is_batching or (bool(outer) and outer[-1].is_batching)
        if self.level >= MAX_NESTING:
            raise XetalError("too-large", f"gradients are nested past the limit of {MAX_NESTING}")
        self._token = RUNNING.set((*outer, self))
        return self

    def __exit__(self, *exception: object) -> None:
        RUNNING.reset(self._token)

    def owns(self, value: Value) -> bool:
        return isinstance(value, Traced) and value.tracer is self

    def in_one_step(self, code: Any, pulls: Any, arguments: Sequence[Value]) -> Value:
        """Call a function that is written in core operations, but has quicker slopes of its own."""
        return code(*arguments)

    def before_force(self) -> None:
        """A lazy argument from outside is about to be evaluated, and will keep its value."""

    def before_making(self, shape: Shape) -> None:
        """A built-in is about to make an array of this shape."""

    def enter_call(self) -> None:
        """A procedure is being called."""

    def leave_call(self) -> None:
        """And has returned."""


class StandIn(Traced):
    """The part of `ndarray` that built-ins use. Its operators broadcast as NumPy's do."""

    __slots__ = ()
    __array_ufunc__ = None  # so `array + stand_in` comes here too

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def T(self) -> Array:
        return self.transpose(range(self.ndim)[::-1])

    def __len__(self) -> int:
        return self.shape[0]

    def __bool__(self) -> bool:
        raise TypeError("a stand-in has no truth of its own")

    def __iter__(self) -> Iterator[Value]:
        return (self.tracer.gather(self, index) for index in range(len(self)))

    def __getitem__(self, index: Any) -> Value:
        if type(index) is int:
            return self.tracer.gather(self, index % len(self))
        return self.tracer.cut(self, index if type(index) is tuple else (index,))

    def reshape(self, shape: Shape) -> Array:
        return self if shape == self.shape else self.tracer.reshape(self, shape)

    def ravel(self) -> Array:
        return self.reshape((self.size,))

    def transpose(self, order: Sequence[int]) -> Array:
        return self.tracer.transpose(self, tuple(order)) if self.ndim > 1 else self

    def swapaxes(self, one: int, other: int) -> Array:
        order = list(range(self.ndim))
        order[one], order[other] = order[other], order[one]
        return self.transpose(order)

    def astype(self, dtype: Any, copy: bool = False) -> Array:
        if dtype == self.dtype:
            return self
        if not self.size:
            return np.empty(self.shape, dtype)
        return itemwise(
            Scalar(
                "convert",
                dtype,
                lambda x: as_value(np.asarray(x, dtype)),
                lambda x: x.astype(dtype),
            ),
            [self],
        )

    def _with(self, function: Scalar, x: Value, y: Value) -> Value:
        return itemwise(function, (as_value(x), as_value(y))) if self.size else self

    def __add__(self, other: Value) -> Value:
        return self._with(add, self, other)

    def __sub__(self, other: Value) -> Value:
        return self._with(subtract, self, other)

    def __rsub__(self, other: Value) -> Value:
        return self._with(subtract, other, self)

    def __mul__(self, other: Value) -> Value:
        return self._with(multiply, self, other)

    def __truediv__(self, other: Value) -> Value:
        return self._with(divide, self, other)

    def __neg__(self) -> Value:
        return negate(self)

    __radd__, __rmul__ = __add__, __mul__
