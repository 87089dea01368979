"""Ctrl-C on a terminal: it stops the input that is running, and never the REPL."""

import gc
import signal
import sys
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from typing import Any


def hold_interrupts() -> None:
    """From now on Ctrl-C interrupts only what is `interruptible`. The prompt reads it as a key."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.unraisablehook = _repeat_lost_interrupt


@contextmanager
def interruptible() -> Iterator[None]:
    outer = signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, outer)
        gc.enable()


def _interrupt(*_: object) -> None:
    if not isinstance(sys.exception(), KeyboardInterrupt):  # else the input is being undone
        gc.disable()  # it would make unwinding a deep recursion take seconds
        raise KeyboardInterrupt


def _repeat_lost_interrupt(lost: Any) -> None:
    """An interrupt during a garbage collection lands in a finaliser, which cannot pass it on."""
    if lost.exc_type is KeyboardInterrupt:
        Timer(0.01, interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)
