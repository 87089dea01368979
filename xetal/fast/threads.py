"""Shares the blocks of a large array among threads.

That gains time because NumPy releases the interpreter lock while it works on a block.
"""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import copy_context
from typing import TYPE_CHECKING, TypeVar

from xetal import cores
from xetal.language.runtime.recursion import deep_recursion

if TYPE_CHECKING:
    from concurrent.futures import Future

Job = TypeVar("Job")

MANY = 3  # jobs for each thread; fewer do not pay for waking it
_MOST = 8  # threads; more would only queue for the interpreter lock


def share_out(
    work: Callable[[Job], object],
    jobs: Iterable[Job],
    alone: bool = False,
    cancel: Callable[[], None] = lambda: None,
    least: int | None = None,
) -> None:
    """Run the jobs, starting them in order. A failure drops those not begun, and is raised here.

    `cancel` tells the other threads' jobs to stop, after Ctrl-C. A thread is woken for every
    `least` jobs.
    """
    waiting, failures = deque(jobs), list[Exception]()

    def take_turns() -> None:
        try:
            while job := _next_of(waiting):
                work(job[0])
        except Exception as failure:
            failures.append(failure)
        finally:
            waiting.clear()

    def assist() -> None:
        with deep_recursion():
            take_turns()

    helpers: list[Future[None]] = []
    threads = 1 if alone else min(cores.usable(), _MOST, len(waiting) // (least or MANY))
    try:
        for _ in range(threads - 1):
            with suppress(RuntimeError):  # there is no memory for a thread's stack
                helpers.append(cores.pool().submit(copy_context().run, assist))
        take_turns()
    except KeyboardInterrupt:
        waiting.clear()
        cancel()
        raise
    finally:
        for helper in helpers:
            if not helper.cancel():  # it has begun
                helper.result()
    if failures:
        del failures[:-1]  # one that stayed in the list would make a cycle with its traceback
        raise failures.pop()


def _next_of(waiting: deque[Job]) -> list[Job]:
    """A list of the next job, or an empty one. Testing the deque first would be a race."""
    try:
        return [waiting.popleft()]
    except IndexError:
        return []
