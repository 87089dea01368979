"""A built-in is one record, which the checker, the evaluator, help and the manual all read."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal, TypeVar

from xetal.runtime.functions import Function
from xetal.runtime.leaves import leaves_of
from xetal.runtime.traced import before_effect, tracer_of, tracers
from xetal.runtime.values import Value

Code = TypeVar("Code", bound=Callable[..., Value])

# An argument that is passed ahead of the visible ones: the dtype of the result's type (None where
# that is generic), or the folder of the file in which the name is written.
Hidden = Literal["dtype", "folder"]


@dataclass(eq=False, repr=False)
class Builtin:
    """`call` takes all the arguments at once: the operands, the left, the right."""

    name: str
    signature: str
    doc: str  # a summary, then examples: a line `>> CODE` and the lines that it prints
    call: Callable[..., Value]
    hidden: Hidden | None = None
    is_pure: bool = False  # it has no effects, unless its operands have
    is_traceable: bool = True  # it is written in the core operations, and so takes stand-ins
    on_axes: Callable[..., Value] | None = None  # its own rule for an axis subscript
    scalar: Any = None  # the Scalar, if it works item by item
    slopes: Any = None  # how gradients pass through it, if it is not traceable
    arity: int = -1
    # For the shape analysis, where it cannot follow the code itself:
    shaped_like: Callable[..., Value] | None = None  # plain code whose result has the same shape
    rank: int | None = None  # of its result, if that is always the same

    def __post_init__(self) -> None:
        if self.arity < 0:
            self.arity = self.call.__code__.co_argcount - bool(self.hidden)

    @property
    def operands(self) -> int:
        """How many of its first arguments are functions."""
        return len(self.operand_arities)

    @property
    def operand_arities(self) -> list[int]:
        """How many arguments it gives to each of those."""
        return [each.count("->") for each in re.findall(r"\([^()]*->[^()]*\)", self.signature)]

    def function(self, dtype: Any = None, folder: Any = None) -> Function:
        """The value for one use of the name."""
        hidden = {None: (), "dtype": (dtype,), "folder": (folder,)}[self.hidden]
        function = Function(self.call, self.arity, hidden, builtin=self)
        function.dtype = dtype
        return function


class Table(dict[str, Builtin]):
    """Records by name: the language's own, or the exports of a library written in Python.

    Its keywords are fields for all its records. Without any, nothing is assumed of their code.
    """

    def __init__(self, is_pure: bool = False, is_traceable: bool = False) -> None:
        self._usual: dict[str, Any] = {"is_pure": is_pure, "is_traceable": is_traceable}

    def define(
        self, name: str, signature: str, hidden: Hidden | None = None, **fields: Any
    ) -> Callable[[Code], Code]:
        """Make a function a built-in, with its docstring as its help."""

        def record(call: Code) -> Code:
            fields.update(self._usual | fields)
            made = Builtin(name, signature, call.__doc__ or "", call, hidden, **fields)
            self[name] = made if made.is_traceable else shielded(made)
            return call

        return record

    def on_axes(self, name: str) -> Callable[[Code], Code]:
        """Give a built-in its own rule for subscripts: a function of the axes and its arguments."""

        def record(call: Code) -> Code:
            self[name].on_axes = call
            return call

        return record


BUILTINS = Table(is_pure=True, is_traceable=True)
builtin = BUILTINS.define


def shielded(record: Builtin) -> Builtin:
    """The record, changed so that stand-ins go to their tracer and never reach its code."""
    code = record.call

    @wraps(code)
    def call(*arguments: Value) -> Value:
        if tracers():
            if not record.is_pure:
                before_effect(f"calls `{record.name}`")
            if tracer := tracer_of(leaves_of(arguments)):
                return tracer.untraceable(record, arguments)
        return code(*arguments)

    record.call = call
    return record


def is_builtin(f: Value, code: Callable[..., Value]) -> bool:
    """Whether `f` is the built-in with this code, however it was passed along."""
    return type(f) is Function and f.call is code and not f.given


def scalar_of(f: Value) -> Any:
    """The Scalar, if `f` is a scalar built-in that has been given nothing yet."""
    return f.builtin.scalar if type(f) is Function and f.builtin and not f.given else None


def name_of(f: Function) -> str:
    """The name of a built-in with its subscript, or of a lambda, for a message."""
    if not f.builtin:
        return str(f.closure[0].name) if f.closure else "a function"
    axes = () if f.call is f.builtin.call else f.given[0]
    return str(f.builtin.name) + "_" * bool(axes) + "".join(map(str, axes))
