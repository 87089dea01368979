"""The constants of a program, and the few built-ins that only lowering can name."""

from collections.abc import Callable
from typing import Any

from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.axes import subscripted
from xetal.language.primitives.core import stack
from xetal.language.primitives.record import Builtin
from xetal.language.syntax.tree import Literal, Node, Strand
from xetal.language.values.arrays import FLOAT, Value, boxes, from_items, from_text
from xetal.language.values.functions import Function, is_lazy
from xetal.language.values.slots import Slot


def literal_value(node: Node, dtype: Any) -> Value:
    """The value of a literal, or of a strand of them."""
    if isinstance(node, Strand):
        items = [literal_value(item, dtype) for item in node.items]
        return boxes(items) if type(items[0]) is ndarray else from_items(items, (-1,))
    assert isinstance(node, Literal)
    if isinstance(node.value, str):
        return from_text(node.value)
    return float(node.value) if node.value is not None and dtype is FLOAT else node.value


def _no_guard_matched() -> None:
    hint = "end the lambda with a result that has no guard"
    raise XetalError("no-guard-matched", "no guard of this lambda was true", hint=hint)


def internal(name: str, call: Callable[..., Value], is_pure: bool = True) -> Function:
    """A function for a `builtin` statement. The name is for printing the IR."""
    return Builtin(name, "", "", call, is_pure=is_pure).function()


NEW_SLOT = internal("new_slot", lambda: Slot())
STRAND = internal("strand", lambda items: stack(items, (len(items),)))
SUBSCRIPT = internal("subscript", subscripted)
IS_LAZY = internal("is_lazy", is_lazy)
NO_GUARD_MATCHED = internal("no_guard_matched", _no_guard_matched)
