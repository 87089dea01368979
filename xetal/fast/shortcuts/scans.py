"""Scans in one pass, for functions whose right folds cannot simply be regrouped."""

from collections.abc import Callable
from typing import Any

import numpy as np

from xetal.fast.batches import budget
from xetal.fast.shortcuts.folds import each_block
from xetal.language.primitives.arithmetic import add, divide, multiply, subtract
from xetal.language.primitives.foldings import are_bits, sums_may_overflow
from xetal.language.primitives.logic import at_least, at_most, greater, less
from xetal.language.primitives.scalar import Scalar, magnitude, overflow
from xetal.language.values.arrays import FLOAT, INT, MAX_INT, MIN_INT, Array, Value

_REFOLDED = 1024  # cells; folding each borderline prefix again takes quadratic time


def scan(x: Array, function: Scalar, exact: bool) -> Value:
    if x.dtype == FLOAT:
        return None if exact else _running_floats(function, x)
    if function in (less, greater, at_most, at_least):
        return _running_comparison(function, x) if are_bits(x) else None
    if function in (add, multiply) and _regroups(function, x):
        return function.folding.ufunc.accumulate(x, dtype=INT)
    return _running_ints(function, x.astype(INT)) if function in (add, subtract, multiply) else None


def _regroups(function: Scalar, x: Array) -> bool:
    """`Folding.regroups`, a block at a time so that each is measured while it is in the cache."""
    if x.size <= 2 * budget.BLOCK:
        return bool(function.folding.regroups(x, len(x)))
    return bool(each_block(lambda block: function.folding.regroups(block, len(x)) or None, x, 0))


def _running_floats(function: Scalar, x: Array) -> Value:
    if function is subtract and not sums_may_overflow(x):
        return _alternated(x, np.negative).cumsum(axis=0)
    if function is divide and _moderate(x):
        return _alternated(x, np.reciprocal).cumprod(axis=0)
    return _running_product(x) if function is multiply else None


def _alternated(x: Array, change: Callable[[Array], Array]) -> Array:
    """`a - (b - c)` is `a + (-b) + c`, and `/` is to `*` as `-` is to `+`."""
    terms = x.copy()
    terms[1::2] = change(x[1::2])
    return terms


def _running_product(x: Array) -> Any:
    """A running product, corrected where it or a right fold overflows or underflows on the way."""
    products = x.cumprod(axis=0)
    sizes = np.abs(products)
    if sizes.min() > 1e-150 and sizes.max() < 1e150:
        return products
    # How far, in powers of two, the partial products of each right fold rise and fall.
    bits = np.nan_to_num(np.log2(np.abs(x)), posinf=1e4, neginf=-1e4).cumsum(axis=0)
    rise = bits - np.minimum.accumulate(bits).clip(max=0)
    fall = np.maximum.accumulate(bits).clip(min=0) - bits
    vanishes, explodes = (fall > 1076) & (rise < 1022), (rise > 1025) & (fall < 1022)
    # Scaling by powers of two changes no digits, and keeps the running product near 1.
    exponents = bits.round()
    scaled = np.ldexp(x, -np.diff(exponents, axis=0, prepend=0).astype(np.intc)).cumprod(axis=0)
    products = np.ldexp(scaled, exponents.clip(-1e4, 1e4).astype(np.intc))
    products = np.select([vanishes, explodes], [scaled * 0.0, scaled * np.inf], products)
    nears_limit = np.logical_or.accumulate(np.maximum(rise, fall) >= 1022)
    is_borderline = nears_limit & ~(vanishes | explodes)
    for last in np.flatnonzero(is_borderline.reshape(len(x), -1).any(axis=1)[:_REFOLDED]):
        products[last] = x[last::-1].cumprod(axis=0)[-1]
    return products


def _moderate(x: Array) -> bool:
    """Whether no quotient of neighbouring items can reach zero or infinity."""
    exponents = _alternated(np.log2(np.abs(x)), np.negative).cumsum(axis=0)
    return bool(np.abs(exponents).max() < 500)


def _running_ints(function: Scalar, x: Array) -> Array | None:
    """Scan Ints in one pass, checking every partial result that the right folds would form."""
    if function is multiply:
        bits = np.log2(np.maximum(np.abs(x.astype(FLOAT)), 1)).cumsum(axis=0)
        since_zero = bits - np.maximum.accumulate(np.where(x == 0, bits, 0))
        return x.cumprod(axis=0) if since_zero.max() < 62.9 else None
    terms = x if magnitude(x) * len(x) <= MAX_INT else x.astype(object)
    sums = (terms if function is add else _alternated(terms, np.negative)).cumsum(axis=0)
    earlier = np.concatenate([np.zeros_like(sums[:1]), sums[:-1]])
    highest = (sums - np.minimum.accumulate(earlier)).max()
    lowest = (sums - np.maximum.accumulate(earlier)).min()
    if highest <= MAX_INT and lowest >= (MIN_INT if function is add else -MAX_INT):
        return sums.astype(INT)
    if function is add or max(highest, -lowest) > -MIN_INT:
        raise overflow(function.name)
    return None


def _running_comparison(call: Callable[..., Any], bits: Array) -> Any:
    """Scan bits with a comparison.

    With one bit as its left argument, a comparison is a constant, `i_d` or `n_ot`. So a prefix's
    fold is its first constant, or else its last bit, flipped once for each `n_ot` before that.
    """
    on_zero, on_one = call(bits, 0), call(bits, 1)
    is_constant, flips = on_zero == on_one, on_zero > on_one
    is_settled = np.logical_or.accumulate(is_constant)
    before = np.concatenate([np.zeros_like(is_settled[:1]), is_settled[:-1]])  # by an earlier bit
    constant = np.logical_or.accumulate(is_constant & ~before & on_zero)
    live_flips = flips & ~before
    flipped = np.not_equal.accumulate(live_flips) != live_flips
    return np.where(before, constant, bits != 0) != flipped
