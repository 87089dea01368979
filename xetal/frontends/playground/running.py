"""Run and Explain, as the page's worker carries them out."""

import io
import re
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from xetal.frontends.engines import new_engine
from xetal.frontends.interactive.abridging import is_text
from xetal.frontends.interactive.explaining import explain
from xetal.frontends.playground import folder
from xetal.frontends.playground.obstacles import ELSEWHERE, obstacles
from xetal.language.checker.symbols import Resolved
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import report
from xetal.language.diagnostics.source import Source, Span
from xetal.language.evaluator.ir import Lifetime, Procedure
from xetal.language.evaluator.program import Report, lowered, run_program
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.files import read_text
from xetal.language.runtime.host import Console, Gallery, Host
from xetal.language.syntax.reading import source_of
from xetal.language.syntax.tree import Node
from xetal.language.values.arrays import Value, to_text
from xetal.libraries import BUNDLE

# What a page can show of one run and stay quick.
MAX_OUTPUT = {
    "lines": 10_000,
    "characters": 1_000_000,
    "pictures": 100,
    "characters of pictures": 20_000_000,
    "files": 1000,
}

_EXCERPT = re.compile(r"[ \d]* \|")  # a line of a report that must keep its columns


class Page(Protocol):
    def show(self, kind: str, content: str, line: int) -> None:
        """Add output from a line of the program, or from line 0 if it has none.

        The kinds are those of `Output` in web/protocol.ts.
        """

    def offer(self, name: str, content: bytes) -> None:
        """Let the visitor download a file."""


def run(text: str, name: str, explaining: bool, page: Page) -> bool:
    """Run a program in a fresh folder, and offer what it writes. Gives whether it succeeded."""
    with TemporaryDirectory() as place, chdir(place):
        output = _Output(page)
        try:
            folder.fill(Path())
            output.source = source_of(name, text, Path(name))
            given = folder.contents(Path())
            try:
                _carry_out(output, explaining)
            finally:
                output.offer_changes(given)
        except XetalError as error:
            error.hint = _hint_for_the_page(error)
            output.complain(error, "error")
            return False
    return True


def _hint_for_the_page(error: XetalError) -> str | None:
    """A visitor has no use for a pip command, or for the paths of the page's own folders."""
    if error.code == "missing-extra":
        return f"a browser cannot have that; {ELSEWHERE}"
    if error.code == "io" and error.message.endswith("there is no such file"):
        return "to use a file of your own, drop it on the page, and give its name with no folder"
    return error.hint


def _carry_out(output: "_Output", explaining: bool) -> None:
    for obstacle in obstacles(output.source):
        output.complain(obstacle, "warning")
    interpreter = _LineByLine(output)
    with redirect_stdout(_Stream(output, "text")), redirect_stderr(_Stream(output, "aside")):
        if explaining:
            explain(interpreter, output.source)
        else:
            interpreter.run_file(output.source)


class _Output:
    """Passes a run's output to the page, up to the limits."""

    def __init__(self, page: Page) -> None:
        self._page, self._room = page, dict(MAX_OUTPUT)
        self.source = Source("", "")
        self.line = 0  # of the statement that is running
        self.picture: str | None = None  # the last that it drew

    def begin(self, statement: Node) -> None:
        self.line, self.picture = self._line_of(statement.span), None

    def _line_of(self, *spans: Span | None) -> int:
        """That of the first place which is in the program itself."""
        written = (span.written() for span in spans if span)
        return next((span.line for span in written if span.source is self.source), 0)

    def write(self, kind: str, text: str) -> None:
        lines = text[: self._room["characters"]].split("\n", self._room["lines"])
        if len(lines) > self._room["lines"]:
            lines[-1] = ""
        fits = "\n".join(lines)
        self._page.show(kind, fits, self.line)
        self._room["characters"] -= len(fits)
        self._room["lines"] -= len(lines) - 1
        if fits != text:
            raise _flood("characters" if self._room["lines"] else "lines")

    def show_picture(self, file: Path) -> None:
        self.picture = picture = read_text(file)
        self._take("pictures", 1)
        self._take("characters of pictures", len(picture))
        self._page.show("picture", picture, self.line)

    def complain(self, error: XetalError, level: str) -> None:
        line = self._line_of(error.span, *error.callers)
        for row in report(error, level)[: MAX_OUTPUT["characters"]].split("\n"):
            self._page.show(f"{level} excerpt" if _EXCERPT.match(row) else level, row + "\n", line)

    def offer_changes(self, given: dict[str, bytes]) -> None:
        for name, content in folder.contents(Path()).items():
            if content != given.get(name):
                self._take("files", 1)
                self._page.offer(name, content)

    def _take(self, what: str, amount: int) -> None:
        self._room[what] -= amount
        if self._room[what] < 0:
            raise _flood(what)


def _flood(what: str) -> XetalError:
    return XetalError("too-large", f"the page shows at most {MAX_OUTPUT[what]:,} {what}")


class _Stream(io.TextIOBase):
    def __init__(self, output: _Output, kind: str) -> None:
        self._output, self._kind = output, kind

    def write(self, text: str) -> int:
        self._output.write(self._kind, text)
        return len(text)


class _LineByLine(Interpreter):
    """Tells the output which line each result and each warning comes from."""

    def __init__(self, output: _Output) -> None:
        console, gallery = Console(input=iter(())), Gallery(announce=output.show_picture)
        super().__init__(Host(BUNDLE, console=console, gallery=gallery), new_engine())
        self.host.set_program(Path(output.source.name))
        self._output = output

    def execute(self, units: list[Resolved], report: Report) -> None:
        def statements() -> Iterator[tuple[Node, Procedure]]:
            for statement, procedure in lowered(units, self.untyped, lifetime):
                self._output.begin(statement)
                yield statement, procedure

        def show(value: Value) -> None:
            # A function that draws gives back the text of the picture, which is already there.
            if not (is_text(value) and to_text(value) == self._output.picture):
                report(value)

        lifetime = Lifetime()
        run_program(statements(), show)

    def report_warnings(self) -> None:
        for warning in self.warnings:
            self._output.complain(warning, "warning")
