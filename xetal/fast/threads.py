"""A second thread takes some of a large array's blocks.

NumPy lets go of the interpreter lock while it works on a block.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import copy_context
from threading import Thread
from typing import TypeVar

from xetal.runtime.recursion import deep_recursion

Job = TypeVar("Job")

MANY = 6  # jobs; fewer do not pay for starting a thread


def share_out(
    work: Callable[[Job], None],
    jobs: Iterable[Job],
    alone: bool = False,
    cancel: Callable[[], None] = lambda: None,
) -> None:
    """Begin the jobs in order. A failure drops those not yet begun, and is raised here.

    `cancel` tells the other thread's job to stop, after Ctrl-C.
    """
    waiting = list(jobs)
    turns, failures = iter(waiting), []

    def take_turns() -> None:
        try:
            for job in turns:
                work(job)
        finally:
            waiting.clear()

    def assist() -> None:
        try:
            with deep_recursion():
                take_turns()
        except Exception as failure:
            failures.append(failure)

    helper = Thread(target=copy_context().run, args=[assist])  # with the host and NumPy's settings
    if not alone and len(waiting) >= MANY and os.cpu_count() != 1:
        with suppress(RuntimeError):  # there is no memory for its stack
            helper.start()
    try:
        try:
            take_turns()
        except Exception as failure:
            failures.append(failure)
        if helper.ident:
            helper.join()
    except KeyboardInterrupt:
        cancel()
        raise
    if failures:
        del failures[:-1]  # one that stayed in the list would make a cycle with its traceback
        raise failures.pop()
