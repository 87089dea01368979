"""The world as a running program sees it: its settings, its output and its changing state."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from xetal.runtime.errors import FAILURES, XetalError, located
from xetal.runtime.recursion import deep_recursion
from xetal.runtime.report import printable_line, tell
from xetal.runtime.source import Span
from xetal.runtime.traced import before_effect, tracers
from xetal.runtime.values import Value


def _announce_picture(file: Path) -> None:
    tell(f"drawn {printable_line(file)}")


@dataclass(eq=False, repr=False)
class Host:
    """One for each run or session. `host()` gives that of the running program."""

    output: TextIO | None = None  # None is whatever sys.stdout is at the time
    ascii: bool = False
    box: bool = False
    exact: bool = False
    plain: bool = False  # use nothing of `fast/`
    seed: int | None = None  # the generator's state, which starts as the seed
    path: Sequence[Path] = ()  # folders searched for libraries, ahead of XETAL_PATH
    cfg: Sequence[str] = ()
    arguments: Sequence[str] = ()
    program: Path | None = None  # data is also looked for near it
    input: Iterator[str] | None = None  # None is standard input
    draw: Path | None = None
    picture_stem: str = "eval"
    pictures: int = 0  # how many have been drawn
    announce: Callable[[Path], None] = _announce_picture
    traps: list[Any] = field(default_factory=list)
    macro_call: Any = None  # set while a macro is running
    effects: bool = True  # False while a file is only being checked, as in an editor
    supervise: Callable[[Callable[[], str]], str] = lambda macro: macro()  # may bound its work
    journal: list[tuple[Slot, Value]] = field(default_factory=list)  # old values of `!` variables
    assignments: int = 0  # how many have been made
    warned: set[tuple[str, str]] = field(default_factory=set)  # this input's codes and messages
    is_allowed: Callable[[XetalError], bool] = lambda warning: False  # by a comment in the source
    fast: Any = None  # that package, unless the run is plain
    run: Any = None  # runs a procedure of the IR on a list of arguments
    depth: int = 0  # how many calls the evaluator is inside
    place: Span | None = None  # of the latest built-in, for a tracer to remember
    slow_operands: dict[str, str] = field(default_factory=dict)  # why each ran item by item

    def set_program(self, file: Path) -> None:
        self.program, self.picture_stem = file, file.stem

    def print(self, text: str) -> None:
        if getattr(self.output or sys.stdout, "closed", False):
            raise XetalError("io", "cannot write the output: it is closed")
        print(text, file=self.output)


_current: ContextVar[Host] = ContextVar("host")
host = _current.get


def permit(effect: str) -> None:
    """Asked before doing anything that the world outside the program could notice."""
    if (current := _current.get(None)) and not current.effects:
        raise XetalError("macro-effect", f"while a file is only checked, a macro may not {effect}")


UNSET: Value = object()


class Slot:
    """The home of a top-level or `!` variable, which every function that sees it shares."""

    __slots__ = ("is_private", "journal", "value")

    def __init__(self, value: Value = UNSET) -> None:
        self.value = value
        self.journal = host().journal
        self.is_private = False  # nothing but the slot has seen the value

    def read(self, name: str) -> Value:
        if self.value is UNSET:
            message = f"`{name}` is used before its definition has run"
            hint = "move its definition above the statement that needs it"
            raise XetalError("undefined-name", message, hint=hint)
        self.is_private = False
        return self.value

    def assign(self, value: Value) -> None:
        """Change the value. The first change in each input is noted, so that it can be undone."""
        if tracers():
            before_effect("assigns to a `!` variable", self)
        world = host()
        world.assignments += 1
        if self.journal is not world.journal:
            self.journal = world.journal
            self.journal.append((self, self.value))
        self.value, self.is_private = value, False


@contextmanager
def running(on: Host) -> Iterator[None]:
    """The conditions that programs are checked and run under, undone afterwards."""
    if _current.get(None) is not on:  # a call back from Python is part of the same input
        on.warned.clear()
    token = _current.set(on)
    try:
        with deep_recursion(), np.errstate(all="ignore"):
            yield
    except FAILURES as failure:
        raise located(failure) from failure.__cause__
    finally:
        _current.reset(token)
