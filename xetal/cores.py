"""Shares work among the cores without stalling when other programs need them too.

OpenBLAS's threads wait for one another by spinning. On a busy machine each wait can last a whole
time slice, which makes a loop of short products ten times slower. So the `xetal` command starts
OpenBLAS on one thread. A medium product is split among our own threads, which sleep as they wait,
and only long jobs get OpenBLAS's. A Python program that embeds xetal keeps its own settings.
"""

import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import copy_context
from functools import cache, wraps
from typing import Any

import numpy as np

from xetal.language.values.arrays import Array, Value

# Work is counted in multiplications, and reading an item from memory counts as _READ of them.
_READ = 16
_SHARE = 2**22  # the least work that is worth waking a thread for
_LONG = 2**30  # work that lasts several time slices

_cores = 1  # how many cores share the work; until `take_charge`, threading is left to NumPy


def take_charge() -> None:
    """Share work among the cores from now on. OpenBLAS must have started on one thread."""
    global _cores
    _cores = usable()


def usable() -> int:
    """How many cores this process may use."""
    if sys.platform == "emscripten":
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def is_in_charge() -> bool:
    return _cores > 1


def factorising(code: Callable[..., Value]) -> Callable[..., Value]:
    """Decorates a function that calls LAPACK, so that a large matrix gets every core."""

    @wraps(code)
    def call(*arguments: Value) -> Value:
        matrices = [it for it in arguments if type(it) is np.ndarray and it.ndim == 2]
        with _all_cores(sum(_READ * it.size * min(it.shape) for it in matrices)):
            return code(*arguments)

    return call


def matmul(x: Array, y: Array, out: Array | None = None) -> Array:
    """As `np.matmul`, for arrays of two axes or more."""
    rows, (inner, columns) = x.shape[-2], y.shape[-2:]
    work = inner * (rows * columns + _READ * (rows + columns))
    shares = min(work // _SHARE, _cores)
    if shares < 2:
        return np.matmul(x, y, out)
    if work >= _LONG:
        with _all_cores(work):
            return np.matmul(x, y, out)
    if out is None:
        batch = np.broadcast_shapes(x.shape[:-2], y.shape[:-2])
        out = np.empty((*batch, rows, columns), np.result_type(x, y))
    length = max(rows, columns)
    cuts = [slice(length * at // shares, length * (at + 1) // shares) for at in range(shares)]
    if rows >= columns:
        first, *others = [(x[..., cut, :], y, out[..., cut, :]) for cut in cuts]
    else:
        first, *others = [(x, y[..., cut], out[..., cut]) for cut in cuts]
    try:
        futures = [pool().submit(copy_context().run, np.matmul, *job) for job in others]
    except RuntimeError:  # there is no memory for a thread, now or earlier
        pool().shutdown(cancel_futures=True)
        return np.matmul(x, y, out)
    np.matmul(*first)
    for future, job in zip(futures, others):
        if future.cancel():  # no core was free for it
            np.matmul(*job)
        else:
            future.result()
    return out


def _all_cores(work: int) -> AbstractContextManager[object]:
    """Inside this, OpenBLAS uses every core if the work is long."""
    if _cores == 1 or work < _LONG:
        return nullcontext()
    limit: AbstractContextManager[object] = _openblas().limit(limits=_cores)
    return limit


def pool() -> Any:
    """The worker threads, which share jobs with the calling thread."""
    return _pool(os.getpid())


@cache
def _pool(process: int) -> Any:
    """A forked child has none of its parent's threads, and so needs a pool of its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(max(usable() - 1, 1), "xetal")


@cache
def _openblas() -> Any:
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return ThreadpoolController().select(internal_api="openblas")
