"""How NumPy folds and scans the first axis for a scalar function, as a right fold would.

Each method gives None where it cannot promise the right fold's result, or its error.
"""

from typing import Any

import numpy as np

from xetal.language.primitives.scalar import EXACT_BELOW, magnitude
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import BOOL, FLOAT, INT, MAX_INT, Array, Value


class Folding:
    """Folds with a NumPy ufunc, on items for which the function is associative."""

    def __init__(self, ufunc: np.ufunc, dtype: Any = None) -> None:
        self.ufunc, self.dtype = ufunc, dtype

    def regroups(self, x: Array, count: int) -> bool:
        """Whether any `count` items of x fold to the same result however they are grouped."""
        return are_bits(x)

    def fold(self, x: Array) -> Value:
        return self.ufunc.reduce(x, dtype=self.dtype) if self.regroups(x, len(x)) else None

    def scan(self, x: Array, exact: bool) -> Value:
        return self.ufunc.accumulate(x, dtype=self.dtype) if self.regroups(x, len(x)) else None


class Sums(Folding):
    def regroups(self, x: Array, count: int) -> bool:
        return x.dtype != FLOAT and magnitude(x) * count <= MAX_INT

    def fold(self, x: Array) -> Value:
        return float_sum(x) if x.dtype == FLOAT else super().fold(x)

    def scan(self, x: Array, exact: bool) -> Value:
        if x.dtype != FLOAT:
            return super().scan(x, exact)
        if not exact:
            return None if sums_may_overflow(x) else x.cumsum(axis=0)
        if x.size < EXACT_BELOW:  # sum all the prefixes at once, padded with -0.0
            is_in_prefix = np.tri(len(x), dtype=BOOL).T.reshape(len(x), len(x), *[1] * (x.ndim - 1))
            return float_sum(np.where(is_in_prefix, x[:, None], -0.0))
        return None


class Products(Folding):
    def regroups(self, x: Array, count: int) -> bool:
        return bool(x.dtype != FLOAT and magnitude(x) ** min(count, 64) <= MAX_INT)

    def fold(self, x: Array) -> Value:
        return np.multiply.accumulate(x[::-1])[-1] if x.dtype == FLOAT else super().fold(x)


class Extremes(Folding):
    """A fold of `m_ax` or `m_in` is NaN only if its last item is, and prefers the first zero."""

    def regroups(self, x: Array, count: int) -> bool:
        return x.dtype != FLOAT or not np.isnan(x).any()

    def fold(self, x: Array) -> Value:
        extremes = self.ufunc.reduce(x)
        return self._corrected(extremes, x, x[-1])

    def scan(self, x: Array, exact: bool) -> Value:
        return self._corrected(self.ufunc.accumulate(x), x, x)

    def _corrected(self, extremes: Any, x: Array, last: Any) -> Value:
        """NumPy's result, corrected for NaN and for the sign of zero."""
        if x.dtype != FLOAT:
            return extremes
        if np.count_nonzero(extremes) < extremes.size:
            first_zero = np.take_along_axis(x, (x == 0).argmax(axis=0, keepdims=True), axis=0)[0]
            extremes = np.where(extremes == 0, first_zero, extremes)
        is_nan = np.isnan(last)
        return np.where(is_nan, last, extremes) if np.count_nonzero(is_nan) else extremes


@shortcut()
def float_sum(x: Array) -> Any:
    """The sum, with exactly the bits of a right fold. NumPy's `sum` adds in another order."""
    return np.add.accumulate(x[::-1])[-1].copy()


def sums_may_overflow(x: Array) -> bool:
    items = x.ravel("K")
    if np.isfinite(items @ items):  # one quick pass settles nearly every array
        return False
    return bool(np.abs(items[np.isfinite(items)]).sum() > 1e308)


def are_bits(x: Array) -> bool:
    return bool(x.dtype == BOOL or (x.dtype == INT and not (x >> 1).any()))
