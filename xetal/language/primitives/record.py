"""A built-in is one record, which the checker, the evaluator, help and the manual all read."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import unwrap
from typing import Any, Literal, TypeVar

from xetal.language.values.arrays import Value
from xetal.language.values.functions import Function
from xetal.language.values.nested import leaves_of
from xetal.language.values.traced import before_effect, tracer_of, tracers

Code = TypeVar("Code", bound=Callable[..., Value])

# An argument that is passed ahead of the visible ones: the dtype of the result's type (None where
# that is generic), or the folder of the file in which the name is written.
Hidden = Literal["dtype", "folder"]


@dataclass(eq=False, repr=False)
class Builtin:
    """All that is known of a built-in. `call` takes the operands, the left, and then the right."""

    name: str
    signature: str
    doc: str  # a summary, then examples: a line `>> CODE` and the lines that it prints
    call: Callable[..., Value]
    hidden: Hidden | None = None
    is_pure: bool = False  # it has no effects, unless its operands have
    is_traceable: bool = True  # it is written in the core operations, and so takes stand-ins
    differentiates: bool = False  # it takes the gradient of its operand
    on_axes: Callable[..., Value] | None = None  # its own rule for an axis subscript
    scalar: Any = None  # the Scalar, if it works item by item
    vjps: Any = None  # one for each argument, if it has a gradient but is not traceable
    arity: int = -1  # by default, it is read from the code
    # For the shape analysis, where it cannot follow the code itself:
    shaped_like: Callable[..., Value] | None = None  # plain code whose result has the same shape
    rank: int | None = None  # the rank of its result, if that is always the same

    def __post_init__(self) -> None:
        if self.arity < 0:
            self.arity = unwrap(self.call).__code__.co_argcount - bool(self.hidden)

    @property
    def operands(self) -> int:
        """How many of its first arguments are functions."""
        return len(self.operand_arities)

    @property
    def operand_arities(self) -> list[int]:
        """How many arguments each of its operands takes."""
        return [each.count("->") for each in re.findall(r"\([^()]*->[^()]*\)", self.signature)]

    def function(self, dtype: Any = None, folder: Any = None) -> Function:
        """The function value for one use of the name, with its hidden argument given."""
        hidden = {None: (), "dtype": (dtype,), "folder": (folder,)}[self.hidden]
        function = Function(self.call, self.arity, hidden, builtin=self)
        function.dtype = dtype
        return function


class Records(dict[str, Builtin]):
    """Records by name: the language's own, or the exports of a library written in Python.

    The keywords are defaults for its records. Without them, each is taken as impure and opaque.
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
            self[name] = made if made.is_traceable else opaque(made)
            return call

        return record

    def on_axes(self, name: str) -> Callable[[Code], Code]:
        """Give a built-in its own rule for subscripts: a function of the axes and its arguments."""

        def record(call: Code) -> Code:
            self[name].on_axes = call
            return call

        return record


BUILTINS = Records(is_pure=True, is_traceable=True)
builtin = BUILTINS.define


def opaque(record: Builtin) -> Builtin:
    """The record, changed so that stand-ins go to their tracer and never reach its code."""
    code = record.call

    @wraps(code)
    def call(*arguments: Value) -> Value:
        if not tracers():
            return code(*arguments)
        if not record.is_pure:
            before_effect(f"calls `{record.name}`")
        if owner := tracer_of(leaves_of(arguments)):
            return owner.call_opaque(record, arguments)
        result = code(*arguments)
        for tracer in tracers():
            tracer.after_opaque(record, result)
        return result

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
