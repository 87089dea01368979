"""Keeps sessions usable in a process that was forked while other threads were using them."""

import os
from weakref import WeakSet

from xetal.language.interpreter import Interpreter

INTERPRETERS = WeakSet[Interpreter]()


def _after_fork() -> None:
    for interpreter in list(INTERPRETERS):
        interpreter.after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
