"""Bounds the work of a file's macros, so that checking a stranger's file is harmless.

Python's trace hook sees every step and every result, whichever way the macro's code is being run.
"""

import sys
import time
import weakref
from collections.abc import Callable
from math import prod
from types import FrameType
from typing import Any

from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.values.arrays import Array, checked_shape

MAX_STEPS = 2_000_000  # calls, lines and returns of Python
MAX_SECONDS = 5  # for the few steps that are long ones
MAX_ITEMS = 2**20
MAX_BYTES = 2**27
MAX_TEXT = 2**18
_FEW_BYTES = 256  # the limit on steps is enough for arrays this small


class _Exhausted(BaseException):
    """A limit was passed. This is no XetalError, so a macro cannot trap it."""


class Budget:
    """The work that is left for the macros of one file, which they all share."""

    def __init__(self) -> None:
        self._steps = self._text = self._bytes = 0
        self._seconds = self._deadline = 0.0
        self._arrays: dict[int, weakref.ref[Array]] = {}  # those that `_bytes` counts, by identity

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
        raise XetalError("too-large", message)  # outside `except`, so that it keeps no frames

    def _spend_text(self, length: int) -> None:
        self._text += length
        if self._text > MAX_TEXT:
            raise _Exhausted(f"{MAX_TEXT:,} characters of text")

    def _watched(self, macro: Callable[[], str]) -> str:
        started, tracer = time.monotonic(), sys.gettrace()
        self._deadline = started + MAX_SECONDS - self._seconds
        sys.settrace(self._step)
        try:
            return macro()
        finally:
            sys.settrace(tracer)
            self._seconds += time.monotonic() - started

    def _step(self, frame: FrameType, event: str, result: Any) -> Any:
        if frame.f_globals is globals():  # an exception in a weak reference's callback is lost
            return None
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise _Exhausted(f"{MAX_STEPS:,} steps")
        if time.monotonic() > self._deadline:
            raise _Exhausted(f"{MAX_SECONDS} seconds")
        if type(result) is ndarray:
            self._count(result.base if type(result.base) is ndarray else result)
        # Whatever makes a larger array first has its shape checked, so it is stopped in time.
        elif event == "return" and frame.f_code is checked_shape.__code__:
            if prod(result or ()) > MAX_ITEMS:
                raise _Exhausted(f"arrays of {MAX_ITEMS:,} items")
        return self._step

    def _count(self, array: Array) -> None:
        """Count an array's memory for as long as it lives."""
        key, size = id(array), array.nbytes
        if size > _FEW_BYTES and key not in self._arrays:

            def release(reference: object) -> None:
                self._bytes -= size
                del self._arrays[key]

            self._arrays[key] = weakref.ref(array, release)
            self._bytes += size
            if self._bytes > MAX_BYTES:
                raise _Exhausted(f"{MAX_BYTES >> 20} MiB of arrays")
