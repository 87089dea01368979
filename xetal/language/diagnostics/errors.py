"""The language's error type, and how a run-time error is traced to its place in the source."""

import sys
from collections.abc import Iterable
from types import FrameType, TracebackType
from typing import Any, NamedTuple

from xetal.language.diagnostics.report import report
from xetal.language.diagnostics.source import Span
from xetal.language.runtime.recursion import ForeignRecursionError

# A module that runs programs has functions of these names, which tell from one of its Python frames
# where in the program it stands, and what values it holds. So an error learns that from Python's
# traceback, at no cost while nothing fails.
PLACE_OF, LOCALS_OF = "place_of_frame", "locals_of_frame"

_FRAMES_READ = 200  # at each end of a traceback; the middle of a deep recursion says nothing new


class FailedCall(NamedTuple):
    name: str
    span: Span  # of the function
    values: dict[str, Any]


class XetalError(Exception):
    """An error in an X_eTaL program, found before or during its run.

    `code` is the stable name in `error[CODE]` and `message` the cause. `file`, `line` and
    `column` (from 1) give the place, or are None if there is none.
    """

    def __init__(
        self, code: str, message: str, span: Span | None = None, hint: str | None = None
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.span = span
        self.hint = hint
        self.labels: list[tuple[Span, str]] = []
        self.callers: list[Span] = []
        self.notes: list[str] = []  # the step of each loop that it arose in, innermost first
        self.locals: list[FailedCall] = []  # innermost first, if the settings ask for them

    @property
    def file(self) -> str | None:
        return self.span.written().source.name if self.span else None

    @property
    def line(self) -> int | None:
        return self.span.written().line if self.span else None

    @property
    def column(self) -> int | None:
        return self.span.written().column if self.span else None

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (
            self.code,
            self.message,
            self.span and self.span.written(),
            self.hint,
        )

    def __str__(self) -> str:
        return report(self)


def labelled(error: XetalError, span: Span, label: str) -> XetalError:
    """Add a label at a related place, and return the error."""
    error.labels.append((span, label))
    return error


def afresh(error: XetalError) -> XetalError:
    """Copy an error that is stored in a tree, so that raising it leaves no traceback there."""
    copy = XetalError(error.code, error.message)
    vars(copy).update(vars(error), notes=[])
    return copy


def with_place(error: XetalError, span: Span) -> XetalError:
    """Give the error this place, unless it already has one, and return it."""
    error.span = error.span or span
    return error


# Everything that counts as the program's failure. Any other exception is a bug of ours.
FAILURES = (XetalError, RecursionError, MemoryError)


def located(failure: BaseException) -> XetalError:
    """The language's error for one of the FAILURES, with the places that it passed through."""
    if isinstance(failure, XetalError):
        error = failure
    elif isinstance(failure, ForeignRecursionError):
        error = XetalError("stack-overflow", str(failure))
    elif isinstance(failure, RecursionError):
        hint = "check that the recursion reaches a guard that ends it"
        calls = "200,000" if sys.platform == "emscripten" else "a million"
        limit = f"about {calls}, or fewer through an operand or with `--plain`"
        error = XetalError("stack-overflow", f"calls are nested past the limit: {limit}", hint=hint)
    else:
        error = XetalError("out-of-memory", "there is not enough memory for this result")
    place(error, frames_of(failure))
    entries = _entries(failure)
    failure.__traceback__ = None  # it holds every frame, and so every array, of the failed run
    while entries:  # freed as one chain, they would overflow WebAssembly's stack
        entries.pop().tb_next = None
    return error


def _entries(failure: BaseException) -> list[TracebackType]:
    entries, entry = [], failure.__traceback__
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def frames_of(failure: BaseException) -> list[tuple[FrameType, int]]:
    """The frames at both ends of its traceback, with their lines, innermost first."""
    entries = _entries(failure)
    ends = entries[:_FRAMES_READ] + entries[_FRAMES_READ:][-_FRAMES_READ:]
    return [(entry.tb_frame, entry.tb_lineno) for entry in reversed(ends)]


def place(error: XetalError, frames: Iterable[tuple[FrameType, int]]) -> None:
    """Note where an error arose and what called that, given Python frames, innermost first."""
    spans = dict.fromkeys(error.callers)
    for frame, line in frames:
        if PLACE_OF in frame.f_globals and (span := frame.f_globals[PLACE_OF](frame, line)):
            spans[span] = None
    error.callers = list(spans)
    if not error.span and error.callers:
        error.span = error.callers.pop(0)
