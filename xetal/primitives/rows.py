"""Work along the last axis, for libraries. A result keeps that axis, with one item."""

from xetal.primitives import core
from xetal.primitives.arithmetic import add, constant, divide, maximum
from xetal.primitives.mathematics import exp
from xetal.primitives.scalar import EXACT_BELOW, Scalar, itemwise
from xetal.primitives.shortcut import shortcut
from xetal.runtime.values import Array, as_array


def row_folds(function: Scalar, rows: Array) -> Array:
    if not rows.size:
        return rows[(slice(None),) * (rows.ndim - 1) + (slice(1),)]
    folds = core.fold(function, core.move_axis(rows, rows.ndim - 1, 0))
    return as_array(folds).reshape((*rows.shape[:-1], 1))


def below_largest(rows: Array) -> Array:
    """Each row less its largest item, which keeps `e_xp` in range and changes no softmax."""
    return rows - row_folds(maximum, constant(rows))


@shortcut(EXACT_BELOW)
def softmax(rows: Array) -> Array:
    weights = exp(below_largest(rows))
    return itemwise(divide, (weights, row_folds(add, weights))) if rows.size else weights
