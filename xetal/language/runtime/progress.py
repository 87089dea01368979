"""A line on standard error that shows the progress of a long loop, if someone is watching."""

import math
import sys
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar

from xetal.language.diagnostics.report import flush_output, is_dumb, is_terminal

_FIRST, _EVERY = 1.0, 0.2  # seconds before the line first appears, and between updates

# The line of the outermost loop that is running. The loops inside it show none.
LINE: ContextVar["Line | None"] = ContextVar("progress", default=None)


class Line:
    """A progress line, which is redrawn in place."""

    def __init__(self, steps: int | None) -> None:
        self._steps, self._width = steps, 0
        self._started = time.monotonic()
        self._due = self._started + _FIRST
        self.value: float | None = None  # what the loop is trying to lower, if anything

    def counting(self, steps: Iterable[int]) -> Iterator[int]:
        for done in steps:
            if done and (now := time.monotonic()) >= self._due:
                self._due = now + _EVERY
                self._draw(self._text(done, now - self._started))
            yield done

    def wipe(self, wait: float) -> None:
        """Take the line away for at least so many seconds."""
        self._due = max(self._due, time.monotonic() + wait)
        if self._width:
            self._draw("")

    def _text(self, done: int, elapsed: float) -> str:
        value = "" if self.value is None else f", value {self.value:.6g}"
        if self._steps is None:
            return f"step {done}{value}"
        minutes, seconds = divmod(math.ceil(elapsed * (self._steps - done) / done), 60)
        left = f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
        return f"step {done} of {self._steps}{value}, {left} left"

    def _draw(self, text: str) -> None:
        flush_output()
        print(f"\r{text:{self._width}}", end="\r", file=sys.stderr, flush=True)
        self._width = len(text)


def is_watched(has_value: bool) -> bool:
    """Whether to show a line. A notebook keeps its output, so it gets one only for training."""
    is_notebook = has_value and type(sys.stderr).__module__.startswith("ipykernel")
    return is_notebook or (is_terminal(sys.stderr) and not is_dumb())


def make_way(for_good: bool = False) -> None:
    """Clear the line before other output. `for_good` keeps it away for the rest of the loop."""
    if line := LINE.get():
        line.wipe(math.inf if for_good else _FIRST)
