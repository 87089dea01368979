"""Run and Explain, as the page's worker carries them out."""

import io
import re
import shutil
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from xetal.interactive.explaining import explain
from xetal.interpreter import Interpreter
from xetal.runtime.errors import XetalError
from xetal.runtime.files import read_text
from xetal.runtime.host import Host
from xetal.runtime.report import report
from xetal.syntax.reading import source_of

EXAMPLES = Path(__file__).with_name("examples.zip")  # the builder puts it there
# What a page can show of one run and stay quick.
MAX_OUTPUT = {
    "lines": 10_000,
    "characters": 1_000_000,
    "pictures": 100,
    "characters of pictures": 20_000_000,
}

_EXCERPT = re.compile(r"[ \d]* \|")  # a line of a report that must keep its columns

# Takes a kind and its content: "text", "picture", "error", or a "message" that may be wrapped.
Send = Callable[[str, str], None]


def _flood(what: str) -> XetalError:
    return XetalError("too-large", f"the page shows at most {MAX_OUTPUT[what]:,} {what}")


class _Page:
    """Where output goes, up to the limits."""

    def __init__(self, send: Send) -> None:
        self._send, self._room = send, dict(MAX_OUTPUT)

    def write(self, kind: str, text: str) -> None:
        lines = text[: self._room["characters"]].split("\n", self._room["lines"])
        if len(lines) > self._room["lines"]:
            lines[-1] = ""
        fits = "\n".join(lines)
        self._send(kind, fits)
        self._room["characters"] -= len(fits)
        self._room["lines"] -= len(lines) - 1
        if fits != text:
            raise _flood("characters" if self._room["lines"] else "lines")

    def show(self, file: Path) -> None:
        picture = read_text(file)
        for what, amount in (("pictures", 1), ("characters of pictures", len(picture))):
            self._room[what] -= amount
            if self._room[what] < 0:
                raise _flood(what)
        self._send("picture", picture)


class _Stream(io.TextIOBase):
    def __init__(self, page: _Page, kind: str) -> None:
        self._page, self._kind = page, kind

    def write(self, text: str) -> int:
        self._page.write(self._kind, text)
        return len(text)


def run(text: str, name: str, explaining: bool, send: Send) -> bool:
    """Run a program in a fresh copy of the examples' folder. Gives whether it succeeded."""
    page = _Page(send)
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        redirect_stdout(_Stream(page, "text")),
        redirect_stderr(_Stream(page, "error")),
    ):
        shutil.unpack_archive(EXAMPLES)
        interpreter = Interpreter(Host(input=iter(()), announce=page.show))
        try:
            source = source_of(name, text, Path(name))
            if explaining:
                explain(interpreter, source)
            else:
                interpreter.run_file(source)
        except XetalError as error:
            for line in report(error)[: MAX_OUTPUT["characters"]].split("\n"):
                send("error" if _EXCERPT.match(line) else "message", line + "\n")
            return False
    return True
