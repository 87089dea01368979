"""Runs an operator's operand on many cells at once, or says why it could not."""

from collections.abc import Callable
from math import prod
from typing import Any

from xetal.fast.blocks import Blocks
from xetal.fast.plans import plan_of
from xetal.primitives import loops
from xetal.primitives.scalar import wants_exact
from xetal.runtime.functions import Function, dyadic, monadic
from xetal.runtime.traced import tracers
from xetal.runtime.values import Array, Shape, Value, shape_of
from xetal.tracing.batch import Batch, DeclinedError

# A small batch that did not pay is not tried again for some calls, four times more each time.
_SMALL, _FIRST_WAIT = 4096, 64


class _Setback:
    """A batch that did not pay, and how many calls on about as many items are to do without."""

    def __init__(self, count: int, reason: str, earlier: "_Setback | None") -> None:
        self.largest, self.reason = min(2 * count, _SMALL), reason
        self.wait: int = 4 * earlier.wait if earlier else _FIRST_WAIT
        self.remaining = self.wait


def batched(name: str, f: Value, arguments: list[Array], frame: Shape, call: Any) -> Array:
    """See `loops.at_once`."""
    count, running = prod(frame), tracers()
    is_nested = running and isinstance(running[-1], Batch)
    plan = plan_of(f.closure[0]) if type(f) is Function and f.closure else None
    setback = plan.setback if plan else None
    if setback and setback.remaining > 0 and count <= setback.largest and not is_nested:
        setback.remaining -= 1
        loops.note_unbatched(name, count, setback.reason)
        return ()
    work = _only_arrays(call or (monadic(f) if len(arguments) == 1 else dyadic(f)))
    faithful = wants_exact(max(each.size for each in arguments))
    if is_nested:
        return _nested(running[-1], work, arguments, frame, faithful)
    on_items = all(each.ndim == len(frame) for each in arguments)
    blocks = Blocks(work, arguments, frame, faithful, bool(on_items and plan and plan.is_light))
    results = blocks.run()
    if blocks.reason:
        loops.note_unbatched(name, count, blocks.reason)
    if plan and (blocks.reason or not blocks.saved_time):
        reason = blocks.reason or "there are too few items to gain from a batch"
        plan.setback = _Setback(count, reason, setback)
    return results[0] if results else ()


def _nested(batch: Batch, work: Any, arguments: list[Array], frame: Shape, faithful: bool) -> Array:
    """Inside a batch, the operator's items join those that are running."""
    give_up = batch.budget.checkpoint()
    try:
        results = batch.map(work, arguments, frame, faithful)
    except DeclinedError as declined:
        if declined.final or declined.batch is not batch:
            raise
        give_up()
        return ()
    return results.reshape((prod(frame), *results.shape[len(frame) :]))


def _only_arrays(call: Callable[..., Value]) -> Callable[..., Value]:
    def work(*cells: Value) -> Value:
        result = call(*cells)
        if type(result) is tuple or 0 in shape_of(result):
            raise DeclinedError(tracers()[-1], "it gives a tuple or an empty array")
        return result

    return work
