"""How an operator calls its operand many times, and the three points where `fast/` may help."""

from collections.abc import Callable, Iterable
from itertools import islice
from math import prod
from typing import Any

import numpy as np

from xetal.runtime.functions import dyadic, monadic
from xetal.runtime.host import host
from xetal.runtime.traced import tracers
from xetal.runtime.values import Array, Shape, Value, cells_of

MANY = 16  # calls; fewer are never worth helping


def caller(f: Value, arity: int, times: int) -> Callable[..., Value]:
    """The quickest way to call `f` about so many times."""
    fast = host().fast
    return (fast and fast.compiled(f, arity, times)) or (monadic(f) if arity == 1 else dyadic(f))


def stepping(f: Value, times: int, state: Value, arity: int = 1) -> tuple[Any, Value]:
    """The same for a loop whose state is `f`'s first argument and its result; and its start."""
    fast = times > 2 and host().fast
    return (fast and fast.in_place(f, arity, times, state)) or (caller(f, arity, times), state)


def at_once(name: str, f: Value, arguments: list[Array], frame: Shape, call: Any = None) -> Array:
    """The results of `f` for the first of a frame's places, as many as could be had in batches.

    Each argument's first axes are the frame's, or have one item that serves for all. `call` does
    the work of one place, if that is more than calling the operand `f`.
    """
    if prod(frame) < (2 if tracers() else MANY):
        return ()
    if fast := host().fast:
        return fast.batched(name, f, arguments, frame, call)
    note_unbatched(name, prod(frame), "this is a plain run")
    return ()


def over_frame(name: str, f: Value, arguments: list[Array], frame: Shape, call: Any = None) -> Any:
    """The results for all the places, in row-major order: an array of them, or else a list."""
    done, count = at_once(name, f, arguments, frame, call), prod(frame)
    if count and len(done) == count:
        return done
    results = cells_of(done) if len(done) else []
    streams = [islice(_cells(each, frame), len(results), None) for each in arguments]
    call = call or caller(f, len(arguments), count)
    if len(streams) == 1:
        for x in streams[0]:
            results.append(call(x))
    else:
        for x, y in zip(*streams, strict=True):
            results.append(call(x, y))
    return results


def _cells(argument: Array, frame: Shape) -> Iterable[Value]:
    """An argument's cell for each place of the frame."""
    own = argument.shape[: len(frame)]
    cells = cells_of(argument.reshape((prod(own), *argument.shape[len(frame) :])))
    if own == frame:
        return cells
    return map(cells.__getitem__, np.broadcast_to(np.arange(len(cells)).reshape(own), frame).flat)


def note_unbatched(name: str, times: int, reason: str) -> None:
    """Keep for `)time` why an operator called its operand item by item."""
    if times >= MANY and not (tracers() and tracers()[-1].is_batching):
        host().slow_operands.setdefault(name, reason)
