"""What is shown about a name or an expression: its type, its shape and its help."""

from typing import NamedTuple

from xetal.analysis.help.documentation import builtin_entries, entry_of
from xetal.analysis.lint.checking import CheckedFile
from xetal.analysis.lint.occurrences import Occurrence
from xetal.analysis.shapes.abstract_values import PartialShape
from xetal.analysis.shapes.inference import Shapes
from xetal.language.checker.notation import show_type
from xetal.language.checker.symbols import Symbol
from xetal.language.diagnostics.source import Span
from xetal.language.primitives.record import Builtin
from xetal.language.syntax.tokens import namespace_of
from xetal.language.syntax.tree import Apply, Bind, Guard, Name, Node, Strand, Subscript, walk
from xetal.libraries.layout import extents_text


class Hover(NamedTuple):
    span: Span
    heading: str  # such as `X : Float, shape 11 8`; a function has a second line, on its result
    doc: str  # prose, and examples: a line `>> CODE` and then what it prints


def hover(file: CheckedFile, shapes: Shapes, name: Occurrence | None, offset: int) -> Hover | None:
    if name and isinstance(name.meaning, Symbol | Builtin):
        return _name(file, shapes, name)
    return None if name else _macro(file, offset) or _expression(file, shapes, offset)


def shape_hints(shapes: Shapes, occurrences: list[Occurrence]) -> list[tuple[int, str]]:
    found: dict[int, set[PartialShape | None]] = {}  # a macro may make several of one name
    for each in occurrences:
        if isinstance(each.meaning, Symbol) and each.meaning.binder is each.node:
            found.setdefault(each.span.end, set()).add(shapes.of.get(each.node))
    return [
        (end, extents_text(shape))
        for end, (shape, *others) in sorted(found.items())
        if shape and not others
    ]


def _name(file: CheckedFile, shapes: Shapes, name: Occurrence) -> Hover:
    entry = entry_of(name.name, name.meaning)
    if name.meaning in file.untyped or not entry.type:
        return Hover(name.span, name.name, entry.doc)
    heading = f"{name.name} : {_with_shape(entry.type, shapes.describe(name.node))}"
    for node in walk(*file.statements):
        if _function_of(node) is name.node and (shape := shapes.describe(node)):
            heading += f"\nhere it gives {_with_shape(show_type(node.type), shape)}"
            break
    return Hover(name.span, heading, entry.doc)


def _function_of(node: Node) -> Node | None:
    function = None
    while isinstance(node, Apply | Subscript):
        function = node = node.function
    return function


def _macro(file: CheckedFile, offset: int) -> Hover | None:
    for token in file.tokens:
        if token.kind == "MACRO" and token.span.written().holds(offset):
            entry = builtin_entries().get(token.text)
            if symbol := macro_symbol(file, token.text):
                entry = entry_of(token.text, symbol)._replace(type="macro")
            return entry and Hover(token.span.written(), f"{entry.name} : {entry.type}", entry.doc)
    return None


def macro_symbol(file: CheckedFile, name: str) -> Symbol | None:
    """The binding of a macro in the library that it is imported from."""
    library = file.scope.imports.get(namespace_of(name))
    return (
        library.macros.symbols.get(name.partition(":")[2]) if library and library.macros else None
    )


def _expression(file: CheckedFile, shapes: Shapes, offset: int) -> Hover | None:
    """The innermost expression, if the offset is on one of its own tokens."""
    tokens = [each for each in file.tokens if each.kind not in ("COMMENT", "NEWLINE")]
    if not any(token.span.written().holds(offset) for token in tokens):
        return None
    found = None
    for statement in file.statements:
        if statement not in file.failed and statement.span.written().holds(offset):
            for node in walk(statement):
                is_value = node.type and not isinstance(node, Bind | Guard | Name)
                if is_value and node.span.written().holds(offset):
                    found = found if isinstance(found, Strand) else node
    if not found:
        return None
    return Hover(
        found.span.written(), _with_shape(show_type(found.type), shapes.describe(found)), ""
    )


def _with_shape(type_: str, shape: str | None) -> str:
    return f"{type_}, {shape}" if shape else type_
