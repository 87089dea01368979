"""Work along the last axis, for libraries. A result keeps that axis, with one item."""

import numpy as np
from numpy import ndarray

from xetal.primitives import core
from xetal.primitives.arithmetic import add, constant, maximum
from xetal.primitives.mathematics import exp, log
from xetal.primitives.scalar import EXACT_BELOW, Scalar
from xetal.runtime.shortcut import shortcut
from xetal.runtime.values import Array, as_array


def row_folds(function: Scalar, rows: Array) -> Array:
    if not rows.size:
        return rows[(slice(None),) * (rows.ndim - 1) + (slice(1),)]
    folds = core.fold(function, core.move_axis(rows, rows.ndim - 1, 0))
    return as_array(folds).reshape((*rows.shape[:-1], 1))


def below_largest(rows: Array) -> Array:
    """Each row less its largest item, which keeps `e_xp` in range and changes no softmax."""
    if type(rows) is ndarray and rows.size < 64 * rows.shape[-1]:  # a few rows: one call will do
        return rows - np.maximum.reduce(rows, -1, keepdims=True)
    return rows - row_folds(maximum, constant(rows))


@shortcut(EXACT_BELOW)
def softmax(rows: Array) -> Array:
    weights = exp.monadic(below_largest(rows))
    return weights / row_folds(add, weights)  # which is at least 1


@shortcut(EXACT_BELOW)
def log_softmax(rows: Array) -> Array:
    shifted = below_largest(rows)
    return shifted - log(row_folds(add, exp(shifted)))
