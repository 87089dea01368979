"""The abstract syntax tree. It has only a few forms, and the builder desugars the others to them.

The parser fills in the structure. The fields with defaults are set later, by the checker.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar, dataclass_transform

from xetal.language.diagnostics.source import Span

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
    builtin: bool = False  # it comes from desugaring, so no local name can shadow it
    meaning: Any = None  # a Symbol, a Builtin, or an error if the name is undefined
    early: bool = False  # it may be reached before its definition has run
    instance: dict[Any, Any] | None = None  # how this use instantiates the generic variables


@_node
class Strand(Node):
    """Numbers side by side, or strings."""

    items: list[Node]


@_node
class Tuple(Node):
    """A tuple, as in `(a, b)`."""

    parts: list[Node]


@_node
class Subscript(Node):
    """A function with an axis subscript, as in `r_ev_2`."""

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
    """A lambda `{ ... }` or a desugared train. `_l` and `_r` are listed as parameters."""

    parameters: list[Parameter]
    body: list[Node]
    is_train: bool = False


@_node
class Pattern(Node):
    """A pattern that destructures a tuple. With no parts it is the wildcard `_`."""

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
        case Name():  # the most frequent cases come first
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
    """The nodes and all their descendants, in preorder."""
    waiting = list(reversed(nodes))
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node))


def bound_names(target: Name | Pattern) -> list[Name]:
    if isinstance(target, Name):
        return [target]
    return [name for part in target.parts for name in bound_names(part)]
