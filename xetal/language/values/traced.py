"""What the language knows of tracing: a value may be a stand-in, which has a tracer.

Batching, gradients, staging and shape checking all run a function on stand-ins for its numbers and
characters. A stand-in has a shape and a dtype, and its tracer decides what each core operation
does with it. In an ordinary run there are none.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Self

from xetal.language.diagnostics.errors import XetalError

if TYPE_CHECKING:
    from xetal.language.primitives.core import Index, Patch
    from xetal.language.primitives.record import Builtin
    from xetal.language.primitives.scalar import Scalar
    from xetal.language.runtime.dice import Dice
    from xetal.language.values.arrays import Array, Shape, Value
    from xetal.language.values.slots import Slot

MAX_NESTING = 64


class Traced:
    """A stand-in for a scalar or an array."""

    __slots__ = ("dtype", "shape", "tracer")

    dtype: Any
    shape: Shape
    tracer: Tracer


class Tracer(ABC):
    """Gives the core operations another meaning. It is asked when it owns one of the arguments.

    A method unwraps its own stand-ins, and does its work by calling core operations on their
    contents. Those may be stand-ins of a tracer further out, so tracers nest in any order.
    """

    level: int  # how many tracers are running outside it
    differentiates = False  # whether it takes a gradient

    def __enter__(self) -> Self:
        self.level = len(tracers())
        if self.level >= MAX_NESTING:
            raise XetalError("too-large", f"gradients are nested past the limit of {MAX_NESTING}")
        self._token = RUNNING.set((*tracers(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        RUNNING.reset(self._token)

    def owns(self, value: Value) -> bool:
        return isinstance(value, Traced) and value.tracer is self

    # The core operations. `primitives/core.py` says what each does.

    @abstractmethod
    def itemwise(self, function: Scalar, arguments: Sequence[Value], exact: bool) -> Value: ...

    @abstractmethod
    def reshape(self, x: Array, shape: Shape) -> Array: ...

    @abstractmethod
    def transpose(self, x: Array, order: Sequence[int]) -> Array: ...

    @abstractmethod
    def cut(self, x: Array, index: Index) -> Array: ...

    @abstractmethod
    def spread(self, x: Array, shape: Shape) -> Array: ...

    @abstractmethod
    def overlay(self, shape: Shape, patches: Sequence[Patch]) -> Array: ...

    @abstractmethod
    def join(self, parts: Sequence[Array], axis: int) -> Array: ...

    @abstractmethod
    def gather(self, x: Array, indices: Value) -> Value: ...

    @abstractmethod
    def scatter(self, x: Array, indices: Array, cells: Array, adds: bool) -> Array: ...

    @abstractmethod
    def fold(self, function: Scalar, x: Array) -> Value: ...

    @abstractmethod
    def scan(self, function: Scalar, x: Array, exact: bool) -> Array: ...

    @abstractmethod
    def sort(self, x: Array) -> Array: ...

    @abstractmethod
    def grade(self, x: Array) -> Array: ...

    @abstractmethod
    def product(self, x: Array, y: Array, exact: bool) -> Array: ...

    @abstractmethod
    def holds(self, x: Array) -> bool: ...

    def dice(self) -> Dice | None:
        """The generator to roll with, if the tracer has its own."""
        return None

    # Requests beyond the core operations. A tracer that cannot meet one raises its own exception.

    @abstractmethod
    def concrete(self, x: Array) -> Value:
        """The single value that x stands for. A built-in needs that of a count or a shape."""

    @abstractmethod
    def unwrap(self, x: Array) -> Value:
        """All the items that x stands for, in any shape."""

    @abstractmethod
    def call_opaque(self, record: Builtin, arguments: Sequence[Value]) -> Value:
        """The result of a built-in that is not written in the core operations."""

    def branch(
        self, condition: Array, if_true: Callable[[], Value], if_false: Callable[[], Value]
    ) -> Value:
        """The result of a guard whose condition is a stand-in."""
        raise NotImplementedError("this tracer's stand-ins are never conditions")

    # Hooks, which are called on every running tracer, whether or not it owns a value.

    def before_effect(self, what: str) -> None:
        """The program is about to have a side effect. `what` describes it, as in "prints"."""

    def before_read(self, slot: Slot) -> None:
        """A `!` variable is about to be read."""

    def before_assign(self, slot: Slot) -> None:
        """A `!` variable is about to change."""

    def before_force(self, argument: Slot) -> None:
        """A lazy argument is about to be evaluated, and will keep its value."""
        if self not in argument.tracers:
            self.before_effect("is the first to read a lazy argument")

    def before_making(self, shape: Shape) -> None:
        """A built-in is about to make an array of this shape."""

    def after_opaque(self, record: Builtin, result: Value) -> None:
        """A built-in that is not written in the core operations has run on plain values."""


# The tracers that are running, outermost first. Each thread has its own.
RUNNING: ContextVar[tuple[Tracer, ...]] = ContextVar("tracers", default=())
tracers = RUNNING.get


def tracer_of(values: Iterable[Value]) -> Tracer | None:
    """The innermost tracer that has a stand-in among the values."""
    found = None
    for value in values:
        if isinstance(value, Traced) and (not found or value.tracer.level > found.level):
            found = value.tracer
    return found


def concrete(value: Value) -> Value:
    """The one plain value that this stands for."""
    while isinstance(value, Traced):
        value = value.tracer.concrete(value)
    return value


def underlying(value: Value) -> Value:
    """All the items behind a stand-in, in any shape. Use them only to word an error."""
    while isinstance(value, Traced):
        value = value.tracer.unwrap(value)
    return value


def before_effect(what: str) -> None:
    for tracer in tracers():
        tracer.before_effect(what)
