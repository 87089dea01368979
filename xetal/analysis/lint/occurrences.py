"""Where each name stands in the text as written, and what it means there."""

from typing import Any, NamedTuple

from xetal.analysis.lint.recovery import every_node
from xetal.language.diagnostics.source import Span
from xetal.language.syntax.drawing import tolerant_ascii
from xetal.language.syntax.tree import Name, Node, Parameter


class Occurrence(NamedTuple):
    span: Span
    name: str
    node: Name | Parameter
    meaning: Any  # a Symbol, a Builtin, or the error of having neither


def occurrences_in(statements: list[Node]) -> list[Occurrence]:
    found = []
    for node in every_node(*statements):
        if isinstance(node, Name | Parameter) and (span := place_of(node)):
            meaning = node.meaning if isinstance(node, Name) else node.symbol
            found.append(Occurrence(span, name_of(node), node, meaning))
    return found


def name_of(node: Name | Parameter) -> str:
    return node.text if isinstance(node, Name) else node.name


def place_of(node: Node | None) -> Span | None:
    """Where just the name is written. Shorthand and macros make names that are written nowhere."""
    if not isinstance(node, Name | Parameter):
        return None
    name, (source, start, end) = name_of(node), node.span
    start += source.text.startswith("'", start)
    if not source.text.startswith(name, start, end):
        return None
    place = Span(source, start, start + len(name)).written()
    return place if not source.call or tolerant_ascii(place.text) == name else None
