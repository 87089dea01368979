"""What the numeric libraries share: care for NaN, for large offsets and for tiny scales."""

import math
from typing import Any

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import (
    absolute,
    add,
    choose,
    constant,
    divide,
    finite,
    maximum,
    subtract,
    to_float,
)
from xetal.language.primitives.folds import reduce
from xetal.language.primitives.logic import at_most, either, greater, less, unequal
from xetal.language.primitives.record import BUILTINS, Records
from xetal.language.primitives.scalar import is_float, itemwise, wants_exact
from xetal.language.values.arrays import (
    FLOAT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    shape_mismatch,
    shape_of,
    to_text,
)
from xetal.language.values.functions import apply

EXPORTS = Records(is_pure=True, is_traceable=True)
export = EXPORTS.define

_ROUNDING = 1e-13  # as a share of a result: what rounding may change in it
_LARGE = 2.0**600


def where(mask: Value, x: Value, y: Value) -> Value:
    """As `numpy.where`, for at least one item."""
    return itemwise(choose, (x, y, mask))


def floats(x: Value) -> Value:
    return x if is_float(x) else to_float(x)


def rows_of(name: str, x: Value) -> Array:
    """x, to be worked on along its last axis."""
    rows = as_cells(x)
    if not rows.shape[-1]:
        raise XetalError("empty", f"`{name}` needs rows with at least one item")
    return rows


def without_offset(x: Array, first: Array, large: float) -> Array:
    """x less its first item, where that is large. Nearby numbers subtract without rounding."""
    is_large = greater(absolute(floats(first)), large)
    zero = 0.0 if is_float(x) else 0
    return itemwise(subtract, (x, where(is_large, constant(first), zero)))


@export("g_reatest", "Num a => a -> a", hidden="dtype")
def greatest(dtype: Any, x: Value) -> Value:
    """As `'m_ax r_/`, which passes over a NaN unless it is last. Here any NaN gives NaN."""
    return _keeping_nan(reduce(dtype, BUILTINS["m_ax"].function(), x), x)


@export("l_east", "Num a => a -> a", hidden="dtype")
def least(dtype: Any, x: Value) -> Value:
    return _keeping_nan(reduce(dtype, BUILTINS["m_in"].function(), x), x)


def _keeping_nan(extreme: Value, x: Value) -> Value:
    if not is_float(x) or 0 in shape_of(x):
        return extreme
    return where(core.fold(either, as_cells(unequal(x, x))), math.nan, extreme)


@export("p_erColumn", "Char -> (a, a) -> a")
def per_column(caller: Value, pair: tuple[Value, Value]) -> Value:
    """A setting in the shape of x. It is one number, or has the shape of x's last axes."""
    setting, shape = as_array(pair[0]), shape_of(pair[1])
    if setting.ndim and setting.shape != shape[-setting.ndim :]:
        hint = "give a number for each column, or a scalar"
        raise shape_mismatch(to_text(caller), setting.shape, shape, hint)
    return core.spread(setting, shape) if setting.ndim else pair[0]


@export("a_ccurately", "(Float -> Float) -> (Float -> Float) -> Float -> Float")
def accurately(textbook: Value, sound: Value, x: Value) -> Value:
    """`'sound 'textbook a_ccurately x`: see `with_digits_of`."""
    value = apply(sound, x)
    return with_digits_of(apply(textbook, constant(x)), value) if digits_show(x) else value


def digits_show(x: Value) -> bool:
    """Whether the language specifies the last digits of results of this size."""
    size = math.prod(shape_of(x))
    return size > 0 and wants_exact(size)


def with_digits_of(textbook: Value, sound: Value) -> Value:
    """A sound formula's result, with the last digits of the textbook's wherever that is right.

    The original's libraries use the textbook's, and programs published with it print those digits.
    """
    error = constant(subtract(sound, textbook))
    return sound - where(at_most(absolute(error), _ROUNDING * absolute(textbook)), error, 0.0)


@export("u_nit", "Float -> Float")
def unit_for(size: Value) -> Value:
    """What to divide numbers of this size by, so that their squares neither overflow nor vanish.

    It is a power of two, which changes no digits.
    """
    return where(less(size, 1e-100), 1 / _LARGE, where(greater(size, 1e100), _LARGE, 1.0))


@export("m_ean", "Num a => a -> Float", hidden="dtype")
def mean(dtype: Any, x: Value) -> Value:
    """The mean of the cells, even if their sum is too large for a Float."""
    count = float(len(as_cells(x)))
    rough = divide(floats(reduce(dtype, BUILTINS["+"].function(), x)), count)
    if 0 in shape_of(x) or core.holds(is_right := itemwise(finite, [rough])):
        return rough
    return where(is_right, rough, core.fold(add, as_cells(x) / _LARGE) / count * _LARGE)


@export("d_eviations", "Num a => a -> (Float, Float)")
def deviations(v: Value) -> tuple[Value, Value]:
    """Each item less the mean of its column, in a unit for each column; and those units.

    Those of a constant column are exactly 0.
    """
    x = as_cells(v)
    if not x.size:
        return floats(x), 1.0
    x = floats(without_offset(x, x[:1], 2.0**52))  # from there on, Ints do not fit a Float
    rough = x - mean(FLOAT, x)
    # Their own mean is how far the first mean was rounded. It matters if the spread is as small.
    error = mean(FLOAT, constant(rough))
    size = core.fold(maximum, absolute(constant(rough)))
    error, unit = where(greater(absolute(error), _ROUNDING * size), error, 0.0), unit_for(size)
    return as_value(((rough - error) / unit).reshape(shape_of(v))), unit
