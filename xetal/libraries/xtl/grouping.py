"""For Grouping: a function of each run of cells, with the runs of one length as a batch."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xetal.language.primitives import core
from xetal.language.primitives.arguments import as_ints
from xetal.language.primitives.mapping import each_result
from xetal.language.primitives.random import current_dice
from xetal.language.primitives.record import Records
from xetal.language.runtime.engine import engine
from xetal.language.values.arrays import BOOL, INT, Array, Value, as_cells
from xetal.language.values.slots import journal
from xetal.language.values.traced import concrete

EXPORTS = Records(is_pure=True, is_traceable=True)


@EXPORTS.define("e_achRun", "(a -> b) -> Int -> a -> b", hidden="dtype")
def each_run(dtype: Any, f: Value, lengths: Value, x: Value) -> Value:
    """What `e_ach` would give, were each run an item. The runs of x have these lengths."""
    sizes, cells = as_ints(concrete(lengths)).ravel(), as_cells(x)
    if not len(sizes):
        return np.empty(0, dtype or cells.dtype)
    starts, is_batched = sizes.cumsum() - sizes, np.zeros(len(sizes), BOOL)
    dice = current_dice()
    drawn, parts = dice.drawn, list(_batches(f, cells, starts, sizes))
    if dice.drawn != drawn:  # the runs must roll their dice in order
        dice.drawn, parts = drawn, []
    for runs, _ in parts:
        is_batched[runs] = True

    # A batch has no effects, and its results hold until a call assigns to a `!` variable.
    changes, call = journal(), engine().caller(f, 1, len(sizes) - int(is_batched.sum()))
    assignments, results = changes.assignments, {}
    for run, is_known in enumerate(is_batched.tolist()):
        if not is_known or changes.assignments != assignments:
            results[run] = call(cells[starts.item(run) : starts.item(run) + sizes.item(run)])
    if results:
        parts.append((list(results), each_result(list(results.values()), (len(results),))))
    return parts[-1][1] if len(results) == len(sizes) else _in_order(parts, len(sizes))


def _batches(f: Value, cells: Array, starts: Array, sizes: Array) -> Iterator[tuple[Array, Array]]:
    """Some runs and their results. n cells make few batches: less than the root of 2n."""
    order = core.grade(sizes)
    for runs in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
        indices = starts[runs, None] + np.arange(sizes[runs[0]], dtype=INT)
        results = engine().batched("b_y", f, [core.gather(cells, indices)], runs.shape, None)
        if len(results) and results.ndim == 1:
            yield runs[: len(results)], results


def _in_order(parts: list[tuple[Array, Array]], count: int) -> Array:
    """The last result that each run was given."""
    runs, results = zip(*parts, strict=True)
    turns = np.concatenate(runs)
    places = core.scatter(np.zeros(count, INT), turns, np.arange(len(turns), dtype=INT))
    return core.gather(core.join(results), places)
