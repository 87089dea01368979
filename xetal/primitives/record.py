"""A built-in is one record, which the checker, the compiler, help and the manual all read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from xetal.runtime.functions import Function
from xetal.runtime.values import Value

Code = TypeVar("Code", bound=Callable[..., Value])

# An argument that the compiler passes ahead of the visible ones: the dtype of the result's type
# (None where that is generic), or the folder of the file in which the name is written.
Hidden = Literal["dtype", "folder"]


@dataclass(eq=False, repr=False)
class Builtin:
    """`call` takes all the arguments at once: the operands, the left, the right."""

    name: str
    signature: str
    doc: str  # a summary, then examples: a line `>> CODE` and the lines that it prints
    call: Callable[..., Value]
    hidden: Hidden | None = None
    on_axes: Callable[..., Value] | None = None  # its own rule for an axis subscript
    scalar: Any = None  # the Scalar, if it works item by item
    dtype: Any = None  # of the result, in the copy of a record that stands for one use of it

    @property
    def arity(self) -> int:
        return self.call.__code__.co_argcount - bool(self.hidden)

    def function(self, *hidden: Value) -> Function:
        return Function(self.call, self.arity, hidden, builtin=self)


class Table(dict[str, Builtin]):
    """Records by name: the language's own, or the exports of a library written in Python."""

    def define(
        self, name: str, signature: str, hidden: Hidden | None = None
    ) -> Callable[[Code], Code]:
        """Make a function a built-in, with its docstring as its help."""

        def record(call: Code) -> Code:
            self[name] = Builtin(name, signature, call.__doc__ or "", call, hidden)
            return call

        return record

    def on_axes(self, name: str) -> Callable[[Code], Code]:
        """Give a built-in its own rule for subscripts: a function of the axes and its arguments."""

        def record(call: Code) -> Code:
            self[name].on_axes = call
            return call

        return record


BUILTINS = Table()
builtin = BUILTINS.define


def builtin_name(f: Value) -> str | None:
    """The name of the built-in that `f` is, however it was passed along."""
    return f.builtin.name if type(f) is Function and f.builtin and not f.given else None


def scalar_name(f: Value) -> str | None:
    """The same, if it is a scalar built-in that shortcuts may apply to whole arrays."""
    name = builtin_name(f)
    return name if name and f.builtin.scalar else None
