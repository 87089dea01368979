"""The REPL's completion, for a place in a file."""

from typing import NamedTuple

from xetal.analysis.document import Analysis
from xetal.analysis.help.completion import completions
from xetal.language.checker.symbols import Symbol
from xetal.language.diagnostics.source import Span
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.host import running
from xetal.language.syntax.drawing import decorate
from xetal.language.text.edits import Edit


class Completion(NamedTuple):
    name: str  # in ASCII
    type: str
    edit: Edit  # in the spelling of the file


def complete(analysis: Analysis, offset: int) -> list[Completion]:
    """The names that the word before an offset may become, the likeliest first."""
    interpreter = Interpreter(analysis.host)
    interpreter.scope = analysis.file.scope.copy()
    names = interpreter.scope.names
    names |= _locals(analysis, offset)
    line_start = offset - Span(analysis.source, offset, offset).column + 1
    line = analysis.source.text[line_start:offset]
    with running(analysis.host):
        start, matches = completions(interpreter, line, len(line))
    spell = decorate if analysis.file.is_decorated else str
    untyped = {name for name, it in names.items() if it in analysis.file.untyped or not it.type}
    return [
        Completion(
            name, "" if name in untyped else type_, Edit(line_start + start, offset, spell(name))
        )
        for name, type_ in matches
    ]


def _locals(analysis: Analysis, offset: int) -> dict[str, Symbol]:
    """The parameters and locals of the lambdas around an offset, which need not parse."""
    known = {each.span.start: each.meaning for each in analysis.file.occurrences}
    statement = next(
        (it for it in reversed(analysis.file.parts) if it[0].span.written().start <= offset), []
    )
    lambdas: list[dict[str, Symbol]] = [{}]
    head: dict[str, Symbol] = {}  # the names since a statement began, which an arrow would bind
    for token in statement:
        place = token.span.written()
        if place.start >= offset:
            break
        if token.kind in ("VARIABLE", "FUNCTION"):
            symbol = known.get(place.start)
            head[token.text] = symbol if isinstance(symbol, Symbol) else Symbol(token.text)
        elif token.kind in ("->", ":=") and len(lambdas) > 1:
            lambdas[-1] |= head
        elif token.kind == "{":
            lambdas.append({})
        elif token.kind == "}" and len(lambdas) > 1:
            lambdas.pop()
        if token.kind in ("->", ":=", "{", "}", ";", "NEWLINE"):
            head = {}
    return {name: symbol for names in lambdas for name, symbol in names.items()}
