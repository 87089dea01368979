"""Functions between matching rows, choosing by a mask, loops from the left, and missing numbers."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core, loops
from xetal.language.primitives.arguments import as_bools, count_of, known_ints, limit_rank
from xetal.language.primitives.arithmetic import add, choose, constant, divide, maximum, to_float
from xetal.language.primitives.boxes import mixed
from xetal.language.primitives.folds import require_alike
from xetal.language.primitives.logic import equal, unequal
from xetal.language.primitives.loops import Loop
from xetal.language.primitives.mapping import assembled
from xetal.language.primitives.record import Records
from xetal.language.primitives.scalar import Scalar, itemwise
from xetal.language.runtime.engine import engine
from xetal.language.values.arrays import (
    FLOAT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    cells_of,
    checked_shape,
    describe_shape,
    empty_like,
    matches,
    paired_shape,
    shape_mismatch,
    shape_of,
    truth,
)
from xetal.language.values.functions import apply, apply_two
from xetal.language.values.traced import concrete

EXPORTS = Records(is_pure=True, is_traceable=True)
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


def _of_any_size(extents: Value, x: Value) -> Array:
    """For lint, to which an axis longer than LONGEST is one of unknown length."""
    from xetal.tracing.shapes import LONGEST

    wanted = known_ints(extents)
    checked_shape([abs(extent) for extent in wanted])
    shape = [LONGEST + 1 if extent < 0 else extent for extent in wanted]
    return as_value(np.broadcast_to(np.zeros((), as_array(x).dtype), shape))


@export("s_haped", "Int -> a -> a", shaped_like=_of_any_size)
def shaped(extents: Value, x: Value) -> Value:
    """`r_eshape` that refuses to repeat or drop items. One extent may be -1, for what is left.

    >> -1 3 a:s_haped r_ange 6
    1 2 3
    4 5 6
    """
    limit_rank("s_haped", "left argument", extents)
    wanted, size = known_ints(extents), math.prod(shape_of(x))
    if min(wanted, default=0) < -1 or wanted.count(-1) > 1:
        hint = "one extent may be -1, and no other may be negative"
        raise XetalError("domain", f"`s_haped` cannot make {describe_shape(wanted)}", hint=hint)
    others = abs(math.prod(wanted))
    shape = [size // others if extent == -1 and others else extent for extent in wanted]
    if math.prod(shape) != size or -1 in shape:
        message = f"the {size} items of {describe_shape(shape_of(x))} do not make"
        raise XetalError("shape-mismatch", f"{message} {describe_shape(wanted)}")
    return as_value(as_array(x).reshape(checked_shape(shape)))


@export("f_old", "Any s => (s -> a -> s) -> s -> a -> s")
def fold(f: Value, state: Value, x: Value) -> Value:
    """`start 'f f_old v` is `state f cell` for each cell of v, from the first.

    >> 0 '{ n digit -> digit + 10 * n } a:f_old 4 0 7
    407
    """
    items = cells_of(as_cells(x))
    with Loop("f_old", f, state, len(items), items) as loop:
        del state  # the loop alone keeps it alive
        return engine().iterate(loop)


@export("r_unning", "(b -> a -> b) -> b -> a -> b", hidden="dtype")
def running_states(dtype: Any, f: Value, state: Value, x: Value) -> Value:
    """The state of `f_old` after each cell, as the cells of one array.

    >> 0 '{ n digit -> digit + 10 * n } a:r_unning 4 0 7
    4 40 407
    """
    items, states = cells_of(as_cells(x)), []
    if not items:
        return empty_like(state, (0, *shape_of(state)))

    def keep(latest: Value) -> None:
        states.append(latest)
        require_alike("r_unning", states, len(items))

    with Loop("r_unning", f, state, len(items), items, keep) as loop:
        engine().iterate(loop)
    return mixed(dtype, states, (len(states),))


@export("u_ntil", "(Any a, Truthy b) => (a -> a) -> (a -> b) -> a -> a")
def until(f: Value, is_done: Value, x: Value) -> Value:
    """`'done? 'f u_ntil x` applies f until the test holds. The test comes first.

    >> '{ _r > 100 } '{ 2 * _r } a:u_ntil 1
    128
    """

    def has_ended(state: Value) -> bool:
        return truth(concrete(apply(is_done, state)))

    if has_ended(x):
        return x
    with Loop("u_ntil", f, x, None, watch=has_ended) as loop:
        del x  # the loop alone keeps it alive
        return engine().iterate(loop)


@export("s_ettle", "Match a => (a -> a) -> a -> a")
def settle(f: Value, x: Value) -> Value:
    """Apply the operand until the value stops changing, at most 100,000 times.

    >> '{ _r d_iv 2 } a:s_ettle 40
    0
    """

    def has_settled(state: Value) -> bool:
        nonlocal x
        before, x = x, state
        if not (is_same := matches(before, state)) and loop.done + 1 == MAX_SETTLING:
            message = f"the value still changed after {MAX_SETTLING} steps"
            hint = "Floats may never settle exactly: stop with a tolerance, by `u_ntil`"
            raise XetalError("domain", message, hint=hint)
        return is_same

    with Loop("s_ettle", f, x, None, watch=has_settled) as loop:
        return engine().iterate(loop)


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
