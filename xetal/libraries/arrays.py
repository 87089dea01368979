"""Functions between matching rows, choosing by a mask, loops from the left, and missing numbers."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from xetal.primitives import core, loops
from xetal.primitives.arguments import as_bools, count_of
from xetal.primitives.arithmetic import add, choose, constant, divide, maximum, to_float
from xetal.primitives.boxes import mixed
from xetal.primitives.folds import require_alike
from xetal.primitives.logic import equal, unequal
from xetal.primitives.mapping import assembled
from xetal.primitives.record import Table
from xetal.primitives.scalar import Scalar, itemwise
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import apply, apply_two
from xetal.runtime.traced import concrete
from xetal.runtime.values import (
    FLOAT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    cells_of,
    empty_like,
    matches,
    paired_shape,
    shape_mismatch,
    shape_of,
    truth,
)

EXPORTS = Table(is_pure=True, is_traceable=True)
export = EXPORTS.define

MAX_SETTLING = 100_000  # steps


@export("c_ells", "(a -> b -> c) -> (Int, a) -> (Int, b) -> c", hidden="dtype")
def cells(dtype: Any, f: Value, left: tuple[Value, Value], right: tuple[Value, Value]) -> Value:
    """`(j, X) 'f c_ells (k, Y)` applies f between subarrays of X's last j axes and Y's last k.

    The axes before those must agree, unless one side has none: then it is used for each.

    >> (0, 10 20) '+ a:c_ells (1, 2 3 r_eshape r_ange 6)
    11 12 13
    24 25 26
    """
    return _between("c_ells", dtype, f, left, right)


@export("r_ows", "(a -> b -> c) -> a -> b -> c", hidden="dtype")
def rows(dtype: Any, f: Value, x: Value, y: Value) -> Value:
    """Apply the operand between matching rows. A vector is used with every row of the other side.

    >> (2 3 r_eshape r_ange 6) '- a:r_ows 1 2 3
    0 0 0
    3 3 3
    """
    return _between("r_ows", dtype, f, (1, x), (1, y))


def _between(name: str, dtype: Any, f: Value, *sides: tuple[Value, Value]) -> Value:
    (_, x), (_, y) = sides
    ranks = [count_of(name, rank, "domain") for rank, _ in sides]
    frames = [shape_of(it)[: -rank or None] for rank, it in zip(ranks, (x, y), strict=True)]
    if all(frames) and frames[0] != frames[1]:
        hint = "the axes before the subarrays must agree, unless one side has none"
        raise shape_mismatch(name, shape_of(x), shape_of(y), hint)
    if not (frame := frames[0] or frames[1]):
        return apply_two(f, x, y)
    arguments = [
        as_array(it) if own else core.with_rank(as_array(it), len(frame) + len(shape_of(it)))
        for own, it in zip(frames, (x, y), strict=True)
    ]
    return assembled(dtype, loops.over_frame(name, f, arguments, frame), frame)


@export("c_hoose", "Truthy b => b -> (a, a) -> a")
def chosen(mask: Value, pair: tuple[Value, Value]) -> Value:
    """`mask c_hoose (x, y)` is x where the mask is 1, and otherwise y. Scalars extend.

    >> 1 0 1 a:c_hoose (1 2 3, 0)
    1 0 3
    """
    x, y = pair
    paired_shape("c_hoose", x, y)
    shape = paired_shape("c_hoose", mask, x if shape_of(x) else y)
    if 0 in shape:
        return empty_like(x, shape)
    mask = as_value(as_bools("c_hoose", mask))
    if shape:  # so that NumPy need not guess the dtype of a scalar
        x, y = core.spread(as_array(x), shape), core.spread(as_array(y), shape)
    if isinstance(mask, bool):
        return x if mask else y
    return itemwise(choose, (x, y, mask))


@export("f_old", "Any s => (s -> a -> s) -> s -> a -> s")
def fold(f: Value, state: Value, x: Value) -> Value:
    """`start 'f f_old v` is `state f cell` for each cell of v, from the first.

    >> 0 '{ n digit -> digit + 10 * n } a:f_old 4 0 7
    407
    """
    step, state = loops.stepping(f, len(as_cells(x)), state, arity=2)
    for cell in cells_of(as_cells(x)):
        state = step(state, cell)
    return state


@export("r_unning", "(b -> a -> b) -> b -> a -> b", hidden="dtype")
def running_states(dtype: Any, f: Value, state: Value, x: Value) -> Value:
    """The state of `f_old` after each cell, as the cells of one array.

    >> 0 '{ n digit -> digit + 10 * n } a:r_unning 4 0 7
    4 40 407
    """
    step, states = loops.caller(f, 2, len(as_cells(x))), []
    if not len(as_cells(x)):
        return empty_like(state, (0, *shape_of(state)))
    for cell in cells_of(as_cells(x)):
        states.append(state := step(state, cell))
        require_alike("r_unning", states)
    return mixed(dtype, states, (len(states),))


@export("u_ntil", "(Any a, Truthy b) => (a -> a) -> (a -> b) -> a -> a")
def until(f: Value, is_done: Value, x: Value) -> Value:
    """`'done? 'f u_ntil x` applies f until the test holds. The test comes first.

    >> '{ _r > 100 } '{ 2 * _r } a:u_ntil 1
    128
    """
    while not truth(concrete(apply(is_done, x))):
        x = apply(f, x)
    return x


@export("s_ettle", "Match a => (a -> a) -> a -> a")
def settle(f: Value, x: Value) -> Value:
    """Apply the operand until the value stops changing, at most 100,000 times.

    >> '{ _r d_iv 2 } a:s_ettle 40
    0
    """
    for _ in range(MAX_SETTLING):
        before, x = x, apply(f, x)
        if matches(before, x):
            return x
    hint = "Floats may never settle exactly: stop with a tolerance, by `u_ntil`"
    raise XetalError("domain", f"the value still changed after {MAX_SETTLING} steps", hint=hint)


@export("r_ound", "Num a => Int -> a -> Float")
def rounded(places: Value, x: Value) -> Value:
    """The Float nearest x at n decimals, which prints short.

    >> 2 a:r_ound 3.14159 -0.001
    3.14 0.0
    """
    decimals = min(max(count_of("r_ound", places), -400), 400)

    def one(item: float) -> float:
        with suppress(OverflowError):
            return round(item, decimals) + 0.0
        return math.copysign(math.inf, item)

    def many(items: Array) -> Array:
        scale = 10.0 ** min(abs(decimals), 22)  # the largest power of ten that is exact
        scaled = items * scale if decimals >= 0 else items / scale
        whole = np.rint(scaled)
        results = (whole / scale if decimals >= 0 else whole * scale) + 0.0
        is_clear = (
            (np.abs(scaled - whole) < 0.499) & (np.abs(scaled) < 1e12) & (abs(decimals) <= 22)
        )
        results[~is_clear] = list(map(one, items[~is_clear].tolist()))
        return results

    return Scalar("r_ound", FLOAT, one, many)(constant(to_float(x)))


@export("m_issing?", "Truthy b => Float -> b")
def is_missing(x: Value) -> Value:
    """Whether each item is NaN.

    >> a:m_issing? n_umbers "1 nan"
    0 1
    """
    return unequal(x, x)


@export("m_eanPresent", "Float -> Float")
def mean_present(x: Value) -> Value:
    """The mean along the first axis, of the items that are not NaN. With none, it is NaN.

    >> a:m_eanPresent n_umbers "1 nan 4"
    2.5
    """
    items = as_cells(x)
    if not items.size:
        return as_value(np.full(items.shape[1:], math.nan))
    is_present = equal(items, items)
    total, counts = (
        core.fold(add, chosen(is_present, (items, 0.0))),
        core.fold(add, to_float(is_present)),
    )
    return chosen(equal(counts, 0.0), (math.nan, divide(total, maximum(counts, 1.0))))


@export("f_ill", "Float -> Float -> Float")
def filled(filler: Value, x: Value) -> Value:
    """x with each NaN replaced by the left argument, which is a scalar or one cell.

    >> 0 a:f_ill n_umbers "1 nan"
    1.0 0.0
    """
    if shape_of(filler) not in ((), shape_of(x)[1:]):
        raise shape_mismatch("f_ill", shape_of(filler), shape_of(x), "give a scalar, or one cell")
    return chosen(is_missing(x), (as_value(core.spread(as_array(filler), shape_of(x))), x))
