"""Finding one's way: where a name is bound, where it is used, and what a file binds."""

from inspect import unwrap
from pathlib import Path
from typing import NamedTuple

from xetal.analysis.document import Analysis
from xetal.analysis.editing.hovering import macro_symbol
from xetal.analysis.lint.occurrences import place_of
from xetal.language.checker.program import symbol_type
from xetal.language.checker.symbols import Symbol, is_function_name
from xetal.language.diagnostics.source import Span
from xetal.language.primitives.record import Builtin
from xetal.language.syntax.reading import read_source
from xetal.language.syntax.tree import Bind, bound_names


class Outlined(NamedTuple):
    name: str
    kind: str  # "import", "function" or "variable"
    detail: str
    place: Span  # of the name
    statement: Span


def definition(analysis: Analysis, offset: int) -> Span | None:
    """Where the name, macro or library at an offset is defined, perhaps in another file."""
    name = analysis.occurrence_at(offset)
    meaning = name and name.meaning
    for token in analysis.file.tokens:
        if token.kind == "MACRO" and token.span.written().holds(offset):
            meaning = macro_symbol(analysis.file, token.text)
    if isinstance(meaning, Symbol) and meaning.binder:
        return place_of(meaning.binder) or meaning.binder.span.written()
    if name and ":" in name.name and isinstance(meaning, Builtin):  # of a library in Python
        code = unwrap(meaning.call).__code__
        return _start_of_line(code.co_filename, code.co_firstlineno)
    for alias, library in analysis.file.imports:
        imported = analysis.file.scope.imports.get(alias.value)
        if imported and alias.span.to(library.span).written().holds(offset):
            return _start_of_line(min(map(str, imported.files)), 1)
    return None


def _start_of_line(file: str, line: int) -> Span:
    source = read_source(Path(file))
    return Span(source, source.line_starts[line - 1], source.line_starts[line - 1])


def references(analysis: Analysis, offset: int, with_binding: bool = True) -> list[Span]:
    """The places in this file of the name at an offset, where it means the same."""
    name = analysis.occurrence_at(offset)
    if not (name and isinstance(name.meaning, Symbol | Builtin)):
        return []
    binding = place_of(name.meaning.binder) if isinstance(name.meaning, Symbol) else None
    return [span for span in analysis.file.places[name.meaning] if with_binding or span != binding]


def outline(analysis: Analysis) -> list[Outlined]:
    """The imports and the top-level bindings, in order."""
    found = []
    for alias, library in analysis.file.imports:
        whole = alias.span.to(library.span).written()
        found.append(Outlined(alias.value, "import", library.value, alias.span.written(), whole))
    for statement in analysis.file.statements:
        for name in bound_names(statement.target) if isinstance(statement, Bind) else ():
            symbol, whole = name.meaning, statement.span.with_calls()[-1].written()
            if symbol.binder is name:
                kind = "function" if is_function_name(name.text) else "variable"
                detail = "" if symbol in analysis.file.untyped else symbol_type(symbol)
                found.append(Outlined(name.text, kind, detail, place_of(name) or whole, whole))
    return sorted(found, key=lambda each: each.place.start)
