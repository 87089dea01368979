"""For Norm: work along the last axis, at every rank."""

import math

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import add, power
from xetal.language.primitives.logic import unequal
from xetal.language.primitives.record import Records
from xetal.language.primitives.rows import row_folds
from xetal.language.values.arrays import Array, Value, shape_of
from xetal.libraries.xtl.numeric import without_offset

EXPORTS = Records(is_pure=True, is_traceable=True)

_EPSILON = 1e-5  # keeps a constant row from dividing by zero
_LARGE = 1e4  # the rounding of a larger mean would show beside the root of epsilon


@EXPORTS.define("c_entre", "Float -> Float")
def centred(x: Value) -> Array:
    """Each row less its mean."""
    if not _rows(x).size:
        return x
    x = without_offset(x, x[(slice(None),) * (x.ndim - 1) + (slice(1),)], _LARGE)
    return x - _means(x)


@EXPORTS.define("r_escale", "Float -> Float")
def rescaled(x: Value) -> Array:
    """Each row over its root mean square."""
    if not _rows(x).size:
        return x
    squares = _means(x * x)
    message = "a row to normalise holds a number whose square is past the largest Float"
    core.check(unequal(squares, math.inf), lambda: XetalError("domain", message))
    return x / power(_EPSILON + squares, 0.5)


def _rows(x: Value) -> Array:
    if not shape_of(x):
        raise XetalError("shape-mismatch", "Norm needs a row of numbers, not a scalar")
    return x


def _means(rows: Array) -> Array:
    return row_folds(add, rows) / float(rows.shape[-1])
