"""Runs an operator's operand on many cells at once, or says why it could not."""

from collections.abc import Callable
from math import prod
from typing import Any

from xetal.fast.batches.blocks import Blocks, Work
from xetal.fast.batches.history import history_of
from xetal.fast.batches.tuned import TunedBatch
from xetal.fast.metering import Metered, tentatively
from xetal.fast.plans import plan_of
from xetal.language.primitives.random import current_dice
from xetal.language.primitives.scalar import wants_exact
from xetal.language.runtime.engine import engine
from xetal.language.values.arrays import Array, Shape, Value, shape_of
from xetal.language.values.functions import Function, dyadic, monadic
from xetal.language.values.traced import tracers
from xetal.tracing.batch import Batch, DeclinedError, DrawsError


def batched(name: str, f: Value, arguments: list[Array], frame: Shape, call: Any) -> Array:
    """See `Engine.batched`."""
    count, innermost = prod(frame), next(reversed(tracers()), None)
    history = history_of(plan_of(f.closure[0])) if type(f) is Function and f.closure else None
    if history and not isinstance(innermost, TunedBatch) and history.skips(count):
        engine().note_unbatched(name, count, history.reason)
        return ()
    if len(metered := [each for each in tracers() if isinstance(each, Metered)]) == 1:
        arguments = [metered[0].before_batch(each) for each in arguments]
    call = _only_arrays(call or (monadic(f) if len(arguments) == 1 else dyadic(f)))
    work = Work(call, arguments, frame, exact=wants_exact(max(each.size for each in arguments)))
    if history:
        work.draws = history.draws
        work.is_light = history.is_light and all(each.ndim == len(frame) for each in arguments)
    if isinstance(innermost, TunedBatch):
        results = _nested(innermost, work)
    else:
        blocks = Blocks(work, must_gain=True)
        results = next(iter(blocks.run()), ())
        if blocks.reason:
            engine().note_unbatched(name, count, blocks.reason)
        if history and (blocks.reason or not blocks.saved_time):
            history.note_setback(
                count, blocks.reason or "there are too few items to gain from a batch"
            )
    if history:
        history.draws = work.draws
    if work.draws and len(results):
        current_dice().drawn += work.draws * len(results)
    return results


def _nested(batch: TunedBatch, work: Work, may_recount: bool = True) -> Array:
    """Batch an operator inside another batch, by adding its axes to the running frame."""
    try:
        with tentatively():
            results = batch.map(work.call, work.arguments, work.frame, work.exact, work.draws)
    except DeclinedError as declined:
        if declined.final or declined.batch is not batch:
            raise
        if not (may_recount and isinstance(declined, DrawsError)):
            return ()
        work.draws = declined.draws
        return _nested(batch, work, may_recount=False)
    return results.reshape((prod(work.frame), *results.shape[len(work.frame) :]))


def _only_arrays(call: Callable[..., Value]) -> Callable[..., Value]:
    """The call, changed to decline the batch if it gives a tuple or an empty array."""

    def work(*cells: Value) -> Value:
        result = call(*cells)
        if type(result) is tuple or 0 in shape_of(result):
            batch = tracers()[-1]
            assert isinstance(batch, Batch)
            raise DeclinedError(batch, "it gives a tuple or an empty array")
        return result

    return work
