"""Bounds the work of a file's macros, so that checking a stranger's file is harmless.

Python's trace hook sees every step, whichever way the macro's code is being run.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from math import prod
from types import FrameType
from typing import Any

from xetal.runtime.errors import XetalError
from xetal.runtime.values import checked_shape

MAX_STEPS = 2_000_000  # calls, lines and returns of Python
MAX_SECONDS = 5  # for the few steps that are long ones
MAX_ITEMS = 2**20
MAX_BYTES = 2**27
MAX_TEXT = 2**18
_BRIEF = 0.02  # seconds in which little memory can be filled; measuring it slows every step


class _Exhausted(BaseException):
    """It is no error of the language, so a macro cannot trap it."""


class Budget:
    """One for each analysis, which all its macros share."""

    def __init__(self) -> None:
        self._steps = self._text = 0
        self._seconds = 0.0
        self._started, self._most_memory = 0.0, 0  # of the macro that is running

    def supervise(self, macro: Callable[[], str]) -> str:
        """The text that a macro gives, unless it passes a limit."""
        try:
            self._spend_text(0)
            text = self._watched(macro)
            self._spend_text(len(text))
        except _Exhausted as limit:
            message = f"while a file is only checked, its macros are limited to {limit}"
        else:
            return text
        raise XetalError("too-large", message)  # out here, it keeps none of the macro's arrays

    def _spend_text(self, length: int) -> None:
        self._text += length
        if self._text > MAX_TEXT:
            raise _Exhausted(f"{MAX_TEXT:,} characters of text")

    def _watched(self, macro: Callable[[], str]) -> str:
        started, tracer, was_measuring = time.monotonic(), sys.gettrace(), tracemalloc.is_tracing()
        self._started, self._most_memory = started, 0
        sys.settrace(self._step)
        try:
            return macro()
        finally:
            sys.settrace(tracer)
            self._seconds += time.monotonic() - started
            if not was_measuring:
                tracemalloc.stop()

    def _step(self, frame: FrameType, event: str, result: Any) -> Any:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise _Exhausted(f"{MAX_STEPS:,} steps")
        if (seconds := time.monotonic() - self._started) > _BRIEF:
            self._check_long_macro(seconds)
        # Whatever makes a larger array first has its shape checked, so it is stopped in time.
        if event == "return" and frame.f_code is checked_shape.__code__:
            if prod(result or ()) > MAX_ITEMS:
                raise _Exhausted(f"arrays of {MAX_ITEMS:,} items")
        return self._step

    def _check_long_macro(self, seconds: float) -> None:
        if self._seconds + seconds > MAX_SECONDS:
            raise _Exhausted(f"{MAX_SECONDS} seconds")
        if not self._most_memory:
            tracemalloc.start()
            self._most_memory = tracemalloc.get_traced_memory()[0] + MAX_BYTES
        if tracemalloc.get_traced_memory()[0] > self._most_memory:
            raise _Exhausted(f"{MAX_BYTES >> 20} MiB of memory")
