"""`--echo`: a file shown piece by piece, each piece followed by its output."""

import sys
from collections.abc import Iterator

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import printable, report, wants_color
from xetal.language.diagnostics.source import Source, Span
from xetal.language.interpreter import Interpreter
from xetal.language.syntax.drawing import decorate, tolerant_ascii
from xetal.language.syntax.lines import Continuation


def run_echoing(interpreter: Interpreter, source: Source) -> None:
    """Each piece is an input of a session, so an error stops only its own."""
    color, failures = wants_color(sys.stdout), 0
    for span in _pieces(source):
        for line in decorate(printable(tolerant_ascii(span.text)), color).split("\n"):
            print(f"      {line}" if line.strip() else "")
        try:
            interpreter.run(_excerpt(span))
        except XetalError as error:
            print(report(error, color=color))
            failures += 1
        interpreter.report_warnings()
    if failures:
        raise XetalError("failed", f"{failures} of the statements in {source.name} failed")


def _pieces(source: Source) -> Iterator[Span]:
    """Lines, joined where a bracket or a string is left open."""
    start = end = 0
    statement = Continuation()
    for line in source.text.removesuffix("\n").split("\n"):
        end += len(line)
        if end >= len(source.text) - 1 or not statement.goes_on_after(line):
            yield Span(source, start, end)
            start = end + 1
        end += 1


def _excerpt(span: Span) -> Source:
    def origin(start: int, end: int) -> Span:
        return Span(span.source, span.start + start, span.start + end)

    return span.source.derive(span.text, origin, None)
