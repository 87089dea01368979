"""Operations along the last axis, for libraries. A fold keeps that axis, with length 1."""

from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import add, constant, maximum
from xetal.language.primitives.mathematics import exp, log
from xetal.language.primitives.scalar import EXACT_BELOW, Scalar
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import Array, as_array


def row_folds(function: Scalar, rows: Array) -> Array:
    if not rows.size:
        return rows[(slice(None),) * (rows.ndim - 1) + (slice(1),)]
    folds = core.fold(function, core.move_axis(rows, rows.ndim - 1, 0))
    return as_array(folds).reshape((*rows.shape[:-1], 1))


def below_largest(rows: Array) -> Array:
    """Each row minus its largest item. That keeps `e_xp` in range, and leaves a softmax as is."""
    return rows - row_folds(maximum, constant(rows))


@shortcut(EXACT_BELOW)
def softmax(rows: Array) -> Array:
    weights = exp(below_largest(rows))
    return weights / row_folds(add, weights)  # the sum is at least 1


@shortcut(EXACT_BELOW)
def log_softmax(rows: Array) -> Array:
    shifted = below_largest(rows)
    return shifted - log(row_folds(add, exp(shifted)))
