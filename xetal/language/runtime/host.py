"""The world as a running program sees it: its settings, its streams and its changing state."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from xetal.language.diagnostics.errors import FAILURES, XetalError, located
from xetal.language.diagnostics.report import printable_line, tell
from xetal.language.diagnostics.source import Span
from xetal.language.runtime import progress
from xetal.language.runtime.bundle import Bundle, NoLibraries
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.recursion import deep_recursion, foreign_code


@dataclass(eq=False, repr=False)
class Settings:
    """What the user or the front end has chosen."""

    exact: bool = False  # this field and the next three are the options of the same names
    ascii: bool = False
    box: bool = False
    cfg: Sequence[str] = ()
    arguments: Sequence[str] = ()
    path: Sequence[Path] = ()  # folders searched for libraries, ahead of XETAL_PATH
    program: Path | None = None  # data is also looked for near it
    keeps_locals: bool = False  # whether an error carries the values of the calls that failed
    effects: bool = True  # False while a file is only being checked, as in an editor
    # Runs each macro's expansion. An editor's version stops one that takes too long.
    supervise: Callable[[Callable[[], str]], str] = lambda macro: macro()


@dataclass(eq=False, repr=False)
class Console:
    """Where a program prints and reads. None means the current `sys.stdout` or `sys.stdin`."""

    output: TextIO | None = None
    input: Iterator[str] | None = None
    is_mid_line: bool = False  # if so, a progress line would overwrite what was printed

    def print(self, text: str, end: str = "\n") -> None:
        if getattr(self.output or sys.stdout, "closed", False):
            raise XetalError("io", "cannot write the output: it is closed")
        progress.make_way(for_good=not end)
        if last := (end or text)[-1:]:
            self.is_mid_line = last != "\n"
        with foreign_code():
            print(text, end=end, file=self.output, flush=not end)


def _announce(picture: Path) -> None:
    progress.make_way()
    tell(f"drawn {printable_line(picture)}")


@dataclass(eq=False, repr=False)
class Gallery:
    """Where pictures are written, and how each one is announced."""

    folder: Path | None = None
    stem: str = "eval"
    count: int = 0
    announce: Callable[[Path], None] = _announce


@dataclass(eq=False, repr=False)
class Calls:
    """The state of the call stack. Each input begins with a new one."""

    depth: int = 0
    place: Span | None = None  # the current place in the user's own code, for a gradient's errors
    traps: list[Any] = field(default_factory=list)  # the error handlers, outermost first
    macro: Any = None  # the call that is being expanded, if a macro is running


@dataclass(eq=False, repr=False)
class Host:
    """One for each run or session. `host()` gives that of the running program."""

    libraries: Bundle = field(default_factory=NoLibraries)
    settings: Settings = field(default_factory=Settings)
    console: Console = field(default_factory=Console)
    dice: Dice = field(default_factory=Dice)
    gallery: Gallery = field(default_factory=Gallery)
    calls: Calls = field(default_factory=Calls)
    stamps: dict[Path, object] = field(default_factory=dict)  # see `files.watched`

    def set_program(self, file: Path) -> None:
        self.settings.program, self.gallery.stem = file, file.stem


_current: ContextVar[Host] = ContextVar("host")
host = _current.get


def permit(effect: str) -> None:
    """Call this before any side effect. It raises an error if the file is only being checked."""
    if (current := _current.get(None)) and not current.settings.effects:
        raise XetalError("macro-effect", f"while a file is only checked, a macro may not {effect}")


@contextmanager
def running(on: Host) -> Iterator[None]:
    """Make this the current host, allow deep recursion, and give each failure its place."""
    token = _current.set(on)
    try:
        with deep_recursion(), np.errstate(all="ignore"):
            yield
    except FAILURES as failure:
        raise located(failure) from failure.__cause__
    finally:
        _current.reset(token)
