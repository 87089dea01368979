"""The language's one kind of error, and how a failure in running code finds its place."""

import sys
from collections.abc import Iterable
from types import FrameType

from xetal.runtime.source import Span

# A module that runs programs has a function of this name, from a frame and its line to a place.
# So an error finds its place in Python's traceback, at no cost while nothing fails.
PLACE_OF = "place_of_frame"

_FRAMES_READ = 200  # at each end of a traceback; the middle of a deep recursion says nothing new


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
        self._span = span
        self._hint = hint
        self._labels: list[tuple[Span, str]] = []
        self._callers: list[Span] = []

    @property
    def file(self) -> str | None:
        return self._span.written().source.name if self._span else None

    @property
    def line(self) -> int | None:
        return self._span.written().line if self._span else None

    @property
    def column(self) -> int | None:
        return self._span.written().column if self._span else None

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (
            self.code,
            self.message,
            self._span and self._span.written(),
            self._hint,
        )

    def __str__(self) -> str:
        from xetal.runtime.report import report

        return report(self)


def labelled(error: XetalError, span: Span, label: str) -> XetalError:
    """The error, with a few words on a related place."""
    error._labels.append((span, label))
    return error


def afresh(error: XetalError) -> XetalError:
    """A copy to raise, of an error that a tree holds. The tree must not hold a traceback."""
    copy = XetalError(error.code, error.message)
    vars(copy).update(vars(error))
    return copy


def with_place(error: XetalError, span: Span) -> XetalError:
    """The error, at this place unless it already has one."""
    error._span = error._span or span
    return error


# Everything that counts as the program's failure. Any other exception is a bug of ours.
FAILURES = (XetalError, RecursionError, MemoryError)


def located(failure: BaseException) -> XetalError:
    """The language's error for one of the FAILURES, with the places that it passed through."""
    if isinstance(failure, XetalError):
        error = failure
    elif isinstance(failure, RecursionError):
        hint = "check that the recursion reaches a guard that ends it"
        calls = "200,000" if sys.platform == "emscripten" else "a million"
        limit = f"about {calls}, or fewer through an operand or with `--plain`"
        error = XetalError("stack-overflow", f"calls are nested past the limit: {limit}", hint=hint)
    else:
        error = XetalError("out-of-memory", "there is not enough memory for this result")
    entries, entry = [], failure.__traceback__
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    ends = entries[:_FRAMES_READ] + entries[_FRAMES_READ:][-_FRAMES_READ:]
    place(error, [(entry.tb_frame, entry.tb_lineno) for entry in reversed(ends)])
    failure.__traceback__ = None  # it holds every frame, and so every array, of the failed run
    ends.clear()
    while entries:  # freed as one chain, they would overflow WebAssembly's stack
        entries.pop().tb_next = None
    return error


def place(error: XetalError, frames: Iterable[tuple[FrameType, int]]) -> None:
    """Note where an error arose and what called that, given Python frames, innermost first."""
    spans = dict.fromkeys(error._callers)
    for frame, line in frames:
        if PLACE_OF in frame.f_globals and (span := frame.f_globals[PLACE_OF](frame, line)):
            spans[span] = None
    error._callers = list(spans)
    if not error._span and error._callers:
        error._span = error._callers.pop(0)
