"""Shortcuts for the softmax."""

import numpy as np

from xetal.fast.batches import budget
from xetal.fast.shortcuts.folds import SHORT
from xetal.language.primitives.arithmetic import add
from xetal.language.primitives.rows import below_largest, row_folds
from xetal.language.primitives.scalar import wants_exact
from xetal.language.values.arrays import Array, Value

_UNDERFLOW = -746.0  # below this `exp` is 0.0, and slow


def softmax(x: Array) -> Value:
    """The softmax in blocks that fit the cache. It skips scores that are masked out."""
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
