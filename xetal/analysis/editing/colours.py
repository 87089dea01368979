"""What kind of thing each token is, for colouring it."""

from typing import NamedTuple

from xetal.analysis.lint.occurrences import Occurrence
from xetal.language.checker.symbols import Symbol
from xetal.language.diagnostics.source import Span
from xetal.language.syntax.drawing import style_of
from xetal.language.syntax.tokens import Token
from xetal.language.syntax.tree import Parameter


class Coloured(NamedTuple):
    """`style` is one of the REPL's (see syntax/drawing.py), or "parameter"."""

    span: Span
    style: str


def token_classes(tokens: list[Token], occurrences: list[Occurrence]) -> list[Coloured]:
    """In order, and never overlapping."""
    local = {
        each.span.start: "parameter" if isinstance(each.meaning.binder, Parameter) else "userfunc"
        for each in occurrences
        if isinstance(each.meaning, Symbol) and ":" not in each.name and each.name[0].isalpha()
        if isinstance(each.meaning.binder, Parameter) or "_" in each.name
    }
    found, done = [], 0
    for token in tokens:
        span = token.span.written()
        if token.kind != "NEWLINE" and span.start >= done:  # one glyph may be several tokens
            style = local.get(span.start) if token.kind != "STRING" else None
            found.append(
                Coloured(span, "error" if token.kind == "FAULT" else style or style_of(token))
            )
            done = span.end
    return found
