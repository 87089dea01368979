"""Deep recursion for programs, without danger to the Python code around them.

From Python 3.12 on, recursion through C has a guard of its own, so the limit can just be raised.
On 3.11 the one limit also guards the C stack of every thread. There the limit is left alone: the
running thread is lent frames, and gives them back while it runs code that is not ours.
"""

import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

# Python frames. A call takes one, or up to six when it is made through an operand.
_FRAMES = 250_000 if sys.platform == "emscripten" else 1_250_000  # a browser has less memory
# Unwinding that many frames takes seconds if the collector keeps going over all of them.
_FULL_COLLECTION_EVERY = 1000
_HAS_ONE_LIMIT = sys.version_info < (3, 12)
_MAX_NESTED = 200  # calls from X_eTaL to Python in progress in a thread; each takes C stack


class ForeignRecursionError(RecursionError):
    """The recursion ran out in Python code that a program called, and not in the program."""


class _Settings:
    """Python's global settings, which are changed for as long as any thread runs a program."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._threads: list[int] = []  # one entry for each run in progress

    def enter(self) -> None:
        with self._lock:
            if not self._threads:
                self._limit, self._thresholds = sys.getrecursionlimit(), gc.get_threshold()
            self._threads.append(threading.get_ident())
            gc.set_threshold(*gc.get_threshold()[:2], _FULL_COLLECTION_EVERY)
            if not _HAS_ONE_LIMIT:
                sys.setrecursionlimit(_FRAMES)

    def leave(self) -> None:
        with self._lock:
            if len(self._threads) == 1:
                self._restore()
            self._threads.remove(threading.get_ident())

    def after_fork(self) -> None:
        """Only the thread that forked lives on in the child. Another may have held the lock."""
        own = [thread for thread in self._threads if thread == threading.get_ident()]
        if self._threads and not own:
            self._restore()
        self._lock, self._threads = threading.Lock(), own

    def _restore(self) -> None:
        gc.set_threshold(*self._thresholds)
        if not _HAS_ONE_LIMIT:
            sys.setrecursionlimit(self._limit)


class _Nesting(threading.local):
    depth = 0


_settings, _nesting = _Settings(), _Nesting()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_settings.after_fork)


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Let this thread recurse deeply. The last thread to leave restores Python's settings."""
    _settings.enter()
    try:
        with _account.lend_all() if _HAS_ONE_LIMIT else nullcontext():
            yield
    finally:
        _settings.leave()


@contextmanager
def foreign_code() -> Iterator[None]:
    """Run code that may recurse through C, such as the user's own, with the usual protection."""
    depth = _nesting.depth
    if depth >= _MAX_NESTED:
        raise ForeignRecursionError(f"X_eTaL and Python call each other past {depth} deep")
    try:
        _nesting.depth = depth + 1
        with _account.take_back() if _HAS_ONE_LIMIT else nullcontext():
            yield
    except ForeignRecursionError:
        raise
    except RecursionError as error:
        message = "Python's calls or values are nested past its own recursion limit"
        raise ForeignRecursionError(message) from error
    finally:
        _nesting.depth = depth


if _HAS_ONE_LIMIT:
    import ctypes

    # Python's usual limit lets recursion take about this many bytes of C stack. Calls back and
    # forth share that much, so they are safe in any thread where plain recursion is.
    _C_STACK = 500_000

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
            if not self.loans:
                return nullcontext()
            state = _ThreadState.from_address(_get_state())
            share = 1 - abs(state.cframe - self.stack_start) / _C_STACK
            if share < 0.1:
                raise ForeignRecursionError("X_eTaL and Python call each other too deeply")
            allowed = int(share * sys.getrecursionlimit())
            return self._lend(state, min(allowed - state.recursion_remaining, 0))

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
