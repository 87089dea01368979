"""What makes a stand-in look enough like an array."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import prod
from typing import Any

import numpy as np

from xetal.language.primitives.arithmetic import add, divide, multiply, negate, subtract
from xetal.language.primitives.scalar import Scalar, itemwise
from xetal.language.values.arrays import Array, Shape, Value, as_value
from xetal.language.values.traced import Traced


@cache
def conversion(dtype: Any) -> Scalar:
    """Changes how items are held, as from Bools to Ints."""
    return Scalar(
        "convert", dtype, lambda x: as_value(np.asarray(x, dtype)), lambda x: x.astype(dtype)
    )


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
        return itemwise(conversion(dtype), [self])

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
