"""Shapes before the run. Only those of literals are known, and of the names bound to them."""

from typing import NamedTuple

from xetal.checker.symbols import Symbol, Unit
from xetal.runtime.errors import XetalError
from xetal.syntax.tree import Bind, Literal, Name, Node, Strand, walk

PartialShape = tuple[int | None, ...]  # None is an extent that is not known


class Shapes(NamedTuple):
    """`of` is for expressions, and for the names that bind variables. What it lacks is unknown."""

    of: dict[Node, PartialShape]
    failures: list[XetalError]  # that are certain, with places and callers as a run would give


def infer_shapes(units: list[Unit]) -> Shapes:
    """`units` are the libraries and then the file, with the statements that passed the checker."""
    known: dict[Node, PartialShape] = {}
    for node in walk(*[statement for unit in units for statement in unit.statements]):
        match node:
            case Bind(target=Name(meaning=Symbol(is_mutable=False))):
                if (shape := _shape(node.value, known)) is not None:
                    known[node.target] = shape
            case _ if (shape := _shape(node, known)) is not None:
                known[node] = shape
    return Shapes(known, [])


def _shape(node: Node, known: dict[Node, PartialShape]) -> PartialShape | None:
    match node:
        case Literal(value=str() as text):
            return (len(text),)
        case Literal(value=int() | float()):
            return ()
        case Strand():
            return (len(node.items),)
        case Name(meaning=Symbol(binder=Name() as binder)):
            return known.get(binder)
    return None
