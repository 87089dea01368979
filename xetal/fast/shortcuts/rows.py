"""Shortcuts for the softmax."""

import numpy as np

from xetal.fast import budget
from xetal.fast.shortcuts.folds import SHORT
from xetal.primitives.arithmetic import add
from xetal.primitives.rows import below_largest, row_folds
from xetal.primitives.scalar import wants_exact
from xetal.runtime.values import Array, Value

_UNDERFLOW = -746.0  # below this `exp` is 0.0, and slow


def softmax(x: Array) -> Value:
    """It stays in the cache, and skips the scores that a mask has sunk."""
    if wants_exact(x.size):
        return None
    rows = x.reshape(-1, x.shape[-1])
    weights, step = np.zeros(rows.shape), max(budget.BLOCK // rows.shape[1], 1)
    for start in range(0, len(rows), step):
        shifted, some = below_largest(rows[start : start + step]), weights[start : start + step]
        np.exp(shifted, out=some, where=~(shifted < _UNDERFLOW))
        some /= row_folds(add, some)
    return weights.reshape(x.shape)


def log_softmax(x: Array) -> Value:
    """Short rows, such as a classifier's, are turned into columns for the whole of the work."""
    if wants_exact(x.size) or x.shape[-1] > SHORT:
        return None
    columns = x.reshape(-1, x.shape[-1]).T.copy()
    columns -= np.maximum.reduce(columns)
    columns -= np.log(np.add.reduce(np.exp(columns)))
    return columns.T.copy().reshape(x.shape)
