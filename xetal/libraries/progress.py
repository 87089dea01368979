"""A line that shows how far a long computation has come, where someone is watching."""

import math
import os
import sys
import time
from typing import Self

from xetal.runtime.report import is_terminal
from xetal.runtime.traced import tracers

_FIRST, _EVERY = 1.0, 0.2  # seconds


class Progress:
    """It is drawn on standard error, again and again in one place, and wiped at the end."""

    def __init__(self, steps: int) -> None:
        self._steps, self._width = steps, 0
        self._started = time.monotonic()
        is_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        is_watched = is_notebook or (is_terminal(sys.stderr) and os.environ.get("TERM") != "dumb")
        self._due = self._started + _FIRST if is_watched and not tracers() else math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._width:
            self._draw("")

    def show(self, step: int, value: float) -> None:
        now = time.monotonic()
        if now >= self._due:
            self._due, left = now + _EVERY, (now - self._started) * (self._steps - step) / step
            self._draw(f"step {step} of {self._steps}, value {value:.6g}, {_duration(left)} left")

    def _draw(self, text: str) -> None:
        # The cursor goes back to the start, so that what the program prints overwrites the line.
        print(f"\r{text:{self._width}}", end="\r", file=sys.stderr, flush=True)
        self._width = len(text)


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(math.ceil(seconds), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
