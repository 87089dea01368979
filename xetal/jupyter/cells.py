"""Running a cell, for the magic and the kernel alike: it is a few inputs to a REPL."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock

from xetal.frontends.interactive.commands import answer
from xetal.frontends.interactive.inputs import parts_of
from xetal.frontends.interactive.repl import Repl
from xetal.frontends.interactive.screen import Screen
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import flush_output
from xetal.language.interpreter import Interpreter

INTERRUPTED = "the cell was stopped, and bound no names"

_ROOM = os.terminal_size((120, 60))  # for a result; a notebook does not tell its size


class Notebook:
    """`display` shows a picture, given by media type, and `ask` gets a line from the user."""

    def __init__(
        self,
        interpreter: Interpreter,
        display: Callable[[dict[str, str]], object],
        ask: Callable[[], str],
    ) -> None:
        self.repl = Repl(interpreter, "<cell>")
        self.repl.screen = Screen(has_user=True, size=lambda: _ROOM, draw=self._draw)
        self.turn = RLock()  # subshells are threads, and `)clear` replaces the interpreter
        self._display, self._ask = display, ask

    @contextmanager
    def cell(self) -> Iterator[None]:
        """The conditions for `run`. If anything in here fails, all of it is undone."""
        with self.turn, TemporaryDirectory(prefix="xetal-") as folder:
            workspace, host = self.repl.workspace, self.repl.workspace.host
            host.gallery.folder, host.gallery.announce = Path(folder), self._announce
            host.console.input = self._lines()
            try:
                with self.repl.noting_changes(), workspace.attempt():
                    yield
            except BaseException:
                self.repl.workspace = workspace
                raise

    def run(self, code: str) -> None:
        for lines_above, part in parts_of(code):
            answer(self.repl, "\n" * lines_above + part)  # so that an error gives the cell's line
            if self.repl.finished:
                self.repl.finished = False
                raise XetalError(
                    "bad-command", "a notebook is closed from its menu, not by `)quit`"
                )

    def _announce(self, file: Path) -> None:
        self.repl.show_picture(file.read_bytes().decode())

    def _draw(self, svg: str) -> None:
        flush_output()  # what was printed before it goes above it
        self._display({"image/svg+xml": svg, "text/plain": "<picture>"})

    def _lines(self) -> Iterator[str]:
        try:
            while True:
                yield self._ask()
        except (EOFError, NotImplementedError):  # the second: this front end cannot ask
            return
