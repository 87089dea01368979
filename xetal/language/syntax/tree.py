"""The tree of a program, in the few core forms that all the others are shorthand for.

The parser fills in the structure. The fields with defaults are set later, by the checker.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar, dataclass_transform

from xetal.runtime.source import Span

_Class = TypeVar("_Class")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def _node(cls: type[_Class]) -> type[_Class]:
    return dataclass(cls, eq=False, repr=False)


@_node
class Node:
    """An expression or a statement."""

    span: Span
    depth: int = field(default=1, init=False)
    type: Any = field(default=None, init=False)


@_node
class Literal(Node):
    """A number, a string, or `@`, whose value is None."""

    value: int | float | str | None


@_node
class Name(Node):
    """A variable, a function name or a symbol."""

    text: str
    builtin: bool = False  # written by shorthand, so no local name can hide it
    meaning: Any = None  # a Symbol, a Builtin, or the error of having neither
    early: bool = False  # it may be reached before its definition has run
    instance: dict[Any, Any] | None = None  # the types given to the meaning's generic variables


@_node
class Strand(Node):
    """Numbers side by side, or strings."""

    items: list[Node]


@_node
class Tuple(Node):
    """`(a, b)`."""

    parts: list[Node]


@_node
class Subscript(Node):
    """`f_2`."""

    function: Name
    axes: tuple[int, ...]


@_node
class Apply(Node):
    """`f x` or `x f y`. The function is evaluated first, and then the arguments from the right."""

    function: Node
    arguments: list[Node]
    is_operand: bool = False  # written `'x f`


@_node
class Parameter(Node):
    """A name, `@` or `_u` before the arrow of a lambda."""

    name: str
    lazy: bool = False
    symbol: Any = None


@_node
class Lambda(Node):
    """`{ ... }`, with its parameters named, or the same for a train."""

    parameters: list[Parameter]
    body: list[Node]
    is_train: bool = False


@_node
class Pattern(Node):
    """What a tuple is taken apart into. With no parts it is `_`, which takes anything."""

    parts: list[Name | Pattern]


@_node
class Bind(Node):
    """`target := value`, which may also assign to a `!` variable."""

    target: Name | Pattern
    value: Node


@_node
class Guard(Node):
    """`condition ? result`."""

    condition: Node
    result: Node


def children(node: Node) -> list[Node]:
    """The expressions and statements directly inside a node, in the order they are written."""
    match node:
        case Name():  # the commonest come first
            return []
        case Apply():
            return [*node.arguments[:-1], node.function, node.arguments[-1]]
        case Strand(items=parts) | Tuple(parts=parts) | Lambda(body=parts):
            return parts
        case Subscript():
            return [node.function]
        case Bind():
            return [node.value]
        case Guard():
            return [node.condition, node.result]
    return []


def walk(*nodes: Node) -> Iterator[Node]:
    """The nodes and all that is inside them."""
    waiting = list(reversed(nodes))
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node))


def bound_names(target: Name | Pattern) -> list[Name]:
    if isinstance(target, Name):
        return [target]
    return [name for part in target.parts for name in bound_names(part)]
