"""Shortcuts for folding with a built-in. Each gives what `folds.py` would, or None to decline."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.primitives.record import BUILTINS
from xetal.primitives.scalar import EXACT_BELOW, magnitude, overflow, wants_exact
from xetal.runtime.values import BOOL, FLOAT, INT, MAX_INT, MIN_INT, Array, Value

# With at most one kind of error each, these may meet their items in any order.
ORDER_FREE = frozenset("+ - * / m_ax m_in & | = != < > <= >=".split())

_EXTREMES = {"m_ax": np.fmax, "m_in": np.fmin}
_ON_BITS = {"&": np.logical_and, "|": np.logical_or, "!=": np.not_equal, "=": np.equal}


def reduce(name: str | None, x: Array) -> Value:
    if len(x) < 2 or not x.size:
        return None
    if name == "+" and x.dtype == FLOAT:
        return float_sum(x)
    if name == "*" and x.dtype == FLOAT:
        return np.multiply.accumulate(x[::-1])[-1]
    if name in _EXTREMES and x.dtype == FLOAT:
        return _mend_extremes(_EXTREMES[name].reduce(x), x, x[-1])
    ufunc = _associative(name, x, len(x))
    return ufunc.reduce(x, dtype=_folded_dtype(name, x)) if ufunc else None


def reduce_axes(name: str | None, x: Value, axes: tuple[int, ...]) -> Value:
    """A sum of Ints along several axes at once, with no array in between."""
    if name == "+" and type(x) is ndarray and x.size and max(axes) <= x.ndim:
        if _associative(name, x, prod(x.shape[axis - 1] for axis in axes)):
            return np.add.reduce(x, tuple(axis - 1 for axis in axes), INT)
    return None


def scan(name: str | None, x: Array) -> Value:
    if name not in ORDER_FREE or len(x) < 2:
        return None
    if x.dtype == FLOAT:
        if name in _EXTREMES:
            return _mend_extremes(_EXTREMES[name].accumulate(x), x, x)
        if name in ("+", "-", "*", "/") and not wants_exact(x.size):
            if (running := _running_floats(name, x)) is not None:
                return running
        if name == "+" and x.size < EXACT_BELOW:  # all the prefixes, padded with what adds nothing
            lengths = np.tri(len(x), dtype=BOOL).reshape(len(x), len(x), *[1] * (x.ndim - 1))
            return float_sum(np.where(lengths, x, -0.0), axis=1)
    elif ufunc := _associative(name, x, len(x)):
        return ufunc.accumulate(x, dtype=_folded_dtype(name, x))
    elif name in ("<", ">", "<=", ">=") and _are_bits(x):
        return _running_comparison(BUILTINS[name].call, x)
    elif name in ("+", "-", "*") and (running := _running_ints(name, x.astype(INT))) is not None:
        return running
    # Every prefix at once: step k brings in the cell k places before each one's end.
    call, folds = BUILTINS[name].call, x.astype(INT if x.dtype == BOOL else x.dtype)
    for step in range(1, len(x)):
        folds[step:] = call(x[:-step], folds[step:])
    return folds


def windows(name: str | None, size: int, x: Array) -> Value:
    width = abs(size)
    if name not in ORDER_FREE or width < 2 or not x.size:
        return None
    call, count = BUILTINS[name].call, len(x) + 1 - width
    if size < 0:
        return windows(name, width, x[::-1])[::-1]
    if width > 4 and _associative(name, x, width):
        return _doubled(call, width, x)
    folds = x[width - 1 :]
    for start in reversed(range(width - 1)):
        folds = call(x[start : start + count], folds)
    return folds


def float_sum(x: Array, axis: int = 0) -> Any:
    """The sum as a right fold, to the bit. NumPy reorders additions, but never subtractions."""
    backwards = x[(slice(None),) * axis + (slice(None, None, -1),)]
    total = 0.0 - np.subtract.reduce(backwards, axis, initial=0.0)
    if np.count_nonzero(total) < total.size:  # a sum of nothing but -0.0 is -0.0
        return np.where((total == 0) & np.signbit(x).all(axis), -0.0, total)
    return total


def _associative(name: str | None, x: Array, count: int) -> Any:
    """NumPy's function, if `count` items of x give one result however they are grouped."""
    if name in _EXTREMES and x.dtype.kind in "bif":
        return None if x.dtype == FLOAT and np.isnan(x).any() else _EXTREMES[name]
    if x.dtype.kind not in "bi":
        return None
    if name == "+" and magnitude(x) * count <= MAX_INT:
        return np.add
    if name == "*" and magnitude(x) ** min(count, 64) <= MAX_INT:
        return np.multiply
    if name in _ON_BITS and _are_bits(x):
        return _ON_BITS[name]
    return None


def _folded_dtype(name: str | None, x: Array) -> Any:
    """Left to itself, NumPy would count Bools in the platform's integer."""
    return BOOL if name in _ON_BITS else x.dtype if name in _EXTREMES else INT


def _are_bits(x: Array) -> bool:
    return x.dtype == BOOL or (x.dtype == INT and not (x >> 1).any())


def _running_comparison(call: Callable[..., Any], bits: Array) -> Any:
    """On what follows it, a bit acts as a constant, `i_d` or `n_ot`. The first constant wins."""
    on_zero, on_one = call(bits, 0), call(bits, 1)
    is_constant, flips = on_zero == on_one, on_zero > on_one
    is_settled = np.logical_or.accumulate(is_constant)
    before = np.concatenate([np.zeros_like(is_settled[:1]), is_settled[:-1]])  # by an earlier bit
    constant = np.logical_or.accumulate(is_constant & ~before & on_zero)
    live_flips = flips & ~before
    flipped = np.not_equal.accumulate(live_flips) != live_flips
    return np.where(before, constant, bits != 0) != flipped


def _mend_extremes(extremes: Any, x: Array, last: Any) -> Any:
    """A fold of `m_ax` or `m_in` is NaN only if its last item is, and prefers the first zero."""
    if np.count_nonzero(extremes) < extremes.size:
        first_zero = np.take_along_axis(x, (x == 0).argmax(axis=0, keepdims=True), axis=0)[0]
        extremes = np.where(extremes == 0, first_zero, extremes)
    return np.where(last != last, last, extremes)


def _alternated(x: Array, change: Callable[[Array], Array]) -> Array:
    """`a - (b - c)` is `a + (-b) + c`, and `/` is to `*` as `-` is to `+`."""
    terms = x.copy()
    terms[1::2] = change(x[1::2])
    return terms


def _running_floats(name: str, x: Array) -> Value:
    if name in ("+", "-"):
        terms = x if name == "+" else _alternated(x, np.negative)
        return None if _sums_may_overflow(x) else terms.cumsum(axis=0)
    if name == "*":
        return _running_product(x)
    return _alternated(x, np.reciprocal).cumprod(axis=0) if _moderate(x) else None


def _sums_may_overflow(x: Array) -> bool:
    items = x.ravel("K")
    if np.isfinite(items @ items):  # one quick pass settles nearly every array
        return False
    return bool(np.abs(items[np.isfinite(items)]).sum() > 1e308)


def _running_product(x: Array) -> Any:
    """A running product, mended where it or a right fold leaves the range of Floats on the way."""
    products = x.cumprod(axis=0)
    sizes = np.abs(products)
    if sizes.min() > 1e-150 and sizes.max() < 1e150:
        return products
    # How far, in powers of two, the partial products of each right fold rise and fall.
    bits = np.nan_to_num(np.log2(np.abs(x)), posinf=1e4, neginf=-1e4).cumsum(axis=0)
    rise = bits - np.minimum.accumulate(bits).clip(max=0)
    fall = np.maximum.accumulate(bits).clip(min=0) - bits
    vanishes, explodes = (fall > 1076) & (rise < 1022), (rise > 1025) & (fall < 1022)
    signs = np.copysign(1.0, x)
    zeros = np.where(np.isfinite(x), signs, np.nan).cumprod(axis=0) * 0.0
    infinities = np.where(np.abs(x) > 0, signs, np.nan).cumprod(axis=0) * np.inf
    products = np.select([vanishes, explodes], [zeros, infinities], products)
    is_doubtful = np.logical_or.accumulate(np.maximum(rise, fall) >= 1022) & ~(vanishes | explodes)
    for last in np.flatnonzero(is_doubtful.reshape(len(x), -1).any(axis=1)):
        products[last] = x[last::-1].cumprod(axis=0)[-1]
    return products


def _moderate(x: Array) -> bool:
    """Whether no quotient of neighbouring items can reach zero or infinity."""
    exponents = _alternated(np.log2(np.abs(x)), np.negative).cumsum(axis=0)
    return bool(np.abs(exponents).max() < 500)


def _running_ints(name: str, x: Array) -> Array | None:
    """A running pass, checked against the runs of neighbours that the right folds would form."""
    if name == "*":
        bits = np.log2(np.maximum(np.abs(x.astype(FLOAT)), 1)).cumsum(axis=0)
        since_zero = bits - np.maximum.accumulate(np.where(x == 0, bits, 0))
        return x.cumprod(axis=0) if since_zero.max() < 62.9 else None
    terms = x if magnitude(x) * len(x) <= MAX_INT else x.astype(object)
    sums = (terms if name == "+" else _alternated(terms, np.negative)).cumsum(axis=0)
    earlier = np.concatenate([np.zeros_like(sums[:1]), sums[:-1]])
    highest = (sums - np.minimum.accumulate(earlier)).max()
    lowest = (sums - np.maximum.accumulate(earlier)).min()
    if highest <= MAX_INT and lowest >= (MIN_INT if name == "+" else -MAX_INT):
        return sums.astype(INT)
    if name == "+" or max(highest, -lowest) > -MIN_INT:
        raise overflow(name)
    return None


def _doubled(call: Callable[..., Any], width: int, x: Array) -> Any:
    """Each window from two of half its width, so that the cost is the logarithm of the width."""
    if width == 1:
        return x
    half = width // 2
    halves = _doubled(call, half, x)
    pairs = call(halves[:-half], halves[half:])
    return call(pairs[:-1], x[width - 1 :]) if width % 2 else pairs
