"""Deep recursion for programs, without danger to the Python code around them.

From Python 3.12 on, recursion through C has a guard of its own, so the limit can just be raised.
On 3.11 the one limit also guards the C stack of every thread. There the limit is left alone: the
running thread is lent frames, and gives them back while it runs code that is not ours.
"""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from xetal.runtime.errors import XetalError

# Python frames. A call takes one, or up to six when it is made through an operand.
_FRAMES = 250_000 if sys.platform == "emscripten" else 1_250_000  # a browser has less memory
# Unwinding that many frames takes seconds if the collector keeps going over all of them.
_FULL_COLLECTION_EVERY = 1000
_HAS_ONE_LIMIT = sys.version_info < (3, 12)

_lock = threading.Lock()
_settings: list[tuple[int, tuple[int, int, int]]] = []  # the first are the host's own


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Let this thread recurse deeply. The last thread to leave restores Python's settings."""
    with _lock:
        _settings.append((sys.getrecursionlimit(), gc.get_threshold()))
        gc.set_threshold(*gc.get_threshold()[:2], _FULL_COLLECTION_EVERY)
        if not _HAS_ONE_LIMIT:
            sys.setrecursionlimit(_FRAMES)
    try:
        with _account.lend_all() if _HAS_ONE_LIMIT else nullcontext():
            yield
    finally:
        with _lock:
            limit, thresholds = _settings.pop()
            gc.set_threshold(*thresholds)
            if not _HAS_ONE_LIMIT:
                sys.setrecursionlimit(limit)


@contextmanager
def foreign_code() -> Iterator[None]:
    """Run code that may recurse through C, such as the user's own, with the usual protection."""
    try:
        with _account.take_back() if _HAS_ONE_LIMIT else nullcontext():
            yield
    except RecursionError as error:
        message = "Python's calls or values are nested past its own recursion limit"
        raise XetalError("stack-overflow", message) from error


if _HAS_ONE_LIMIT:
    import ctypes

    # Bytes of C stack for X_eTaL and Python calling each other: half of what a thread usually has.
    _C_STACK = 1_000_000 if sys.platform == "win32" else 4_000_000

    class _ThreadState(ctypes.Structure):
        """The start of `PyThreadState` in cpython/pystate.h, which is final for 3.11."""

        _fields_ = (
            ("links", ctypes.c_void_p * 3),
            ("flags", ctypes.c_int * 2),
            ("recursion_remaining", ctypes.c_int),
            ("counters", ctypes.c_int * 4),
            ("cframe", ctypes.c_void_p),  # an address near the top of the C stack
        )

    _get_state = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))

    class _Account(threading.local):
        """The frames that a thread may still be lent, and where its C stack stood at first."""

        unlent, loans, stack_start = _FRAMES, 0, 0

        def lend_all(self) -> AbstractContextManager[None]:
            state = _ThreadState.from_address(_get_state())
            if not self.loans:
                self.stack_start = state.cframe
            return self._lend(state, self.unlent)

        def take_back(self) -> AbstractContextManager[None]:
            state = _ThreadState.from_address(_get_state())
            if self.loans and abs(state.cframe - self.stack_start) > _C_STACK:
                raise XetalError("stack-overflow", "X_eTaL and Python call each other too deeply")
            return self._lend(state, min(sys.getrecursionlimit() - state.recursion_remaining, 0))

        @contextmanager
        def _lend(self, state: _ThreadState, frames: int) -> Iterator[None]:
            state.recursion_remaining += frames
            self.unlent, self.loans = self.unlent - frames, self.loans + 1
            try:
                yield
            finally:
                state.recursion_remaining -= frames
                self.unlent, self.loans = self.unlent + frames, self.loans - 1

    _account = _Account()
