"""Running a cell, for the magic and the kernel alike."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from xetal.interpreter import Interpreter
from xetal.runtime.files import read_text
from xetal.syntax.reading import source_of

INTERRUPTED = "the cell was stopped, and bound no names"


def run_cell(
    interpreter: Interpreter,
    code: str,
    display: Callable[[dict[str, str]], object],
    ask: Callable[[], str],
) -> None:
    """`display` shows a picture, given by media type, and `ask` gets a line from the user."""

    def show_picture(file: Path) -> None:
        sys.stdout.flush()  # what was printed before it goes above it
        display({"image/svg+xml": read_text(file), "text/plain": "<picture>"})

    host = interpreter.host
    with TemporaryDirectory(prefix="xetal-") as folder:
        host.draw, host.announce, host.input = Path(folder), show_picture, _lines(ask)
        interpreter.run(source_of("<cell>", code), growing=True)
    interpreter.report_warnings()


def _lines(ask: Callable[[], str]) -> Iterator[str]:
    try:
        while True:
            yield ask()
    except (EOFError, NotImplementedError):  # the second: this front end cannot ask
        return
