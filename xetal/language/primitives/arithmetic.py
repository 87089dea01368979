"""Arithmetic. Ints never wrap round, and a Float that overflows is infinite."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.foldings import Extremes, Products, Sums
from xetal.language.primitives.scalar import Scalar, is_float, overflow, scalar
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import BOOL, FLOAT, INT, MAX_INT, MIN_INT, Array, Value

_DYADIC = "Num a => a -> a -> a"
_ROUNDING_LIMIT = 9.0e18
_EXPONENT_LIMIT = 2**32


def _unless_overflow(name: str, number: Value) -> Value:
    if type(number) is not float and not MIN_INT <= number <= MAX_INT:
        raise overflow(name)
    return number


def _division_by_zero(name: str) -> XetalError:
    return XetalError("division-by-zero", f"`{name}` cannot divide by zero")


@scalar(
    "+",
    _DYADIC,
    bulk=np.add,
    growth=operator.add,
    overflows=True,
    identity=0,
    folding=Sums(np.add, INT),
)
def add(x: Value, y: Value) -> Value:
    """The sum.

    >> 1 2 3 + 10
    11 12 13
    """
    return _unless_overflow("+", x + y)


@scalar("-", _DYADIC, bulk=np.subtract, growth=operator.add, overflows=True, identity=0)
def subtract(x: Value, y: Value) -> Value:
    """The difference.

    >> 10 - 1 2 3
    9 8 7
    """
    return _unless_overflow("-", x - y)


@scalar(
    "*",
    _DYADIC,
    bulk=np.multiply,
    growth=operator.mul,
    overflows=True,
    identity=1,
    folding=Products(np.multiply, INT),
)
def multiply(x: Value, y: Value) -> Value:
    """The product.

    >> 2 * 1 2 3
    2 4 6
    """
    return _unless_overflow("*", x * y)


@scalar("/", "Num a => a -> a -> Float", bulk=np.divide, may_fail=lambda x, y: y == 0, identity=1)
def divide(x: Value, y: Value) -> Value:
    """The quotient, always a Float.

    >> 1 2 / 4
    0.25 0.5
    """
    if not y:
        raise _division_by_zero("/")
    return float(x) / float(y)


def _division_fails(x: Value, y: Value) -> Any:
    if type(y) is not ndarray and y != -1:
        return y == 0
    return (y == 0) | (y == -1) & (x == np.int64(MIN_INT))


def _check_division(name: str, x: int, y: int) -> None:
    if _division_fails(x, y):
        raise overflow(name) if y else _division_by_zero(name)


@scalar(
    "d_iv",
    "Int -> Int -> Int",
    bulk=np.floor_divide,
    may_fail=_division_fails,
    growth=lambda x, y: x,
    has_several_errors=True,
)
def floor_divide(x: int, y: int) -> int:
    """The quotient, rounded down.

    >> 7 -7 d_iv 2
    3 -4
    """
    _check_division("d_iv", x, y)
    return x // y


@shortcut()
def remainders(x: Value, y: Value) -> Any:
    return np.remainder(x, y)


@scalar(
    "m_od",
    "Int -> Int -> Int",
    bulk=remainders,
    may_fail=_division_fails,
    growth=lambda x, y: y,
    has_several_errors=True,
)
def modulo(x: int, y: int) -> int:
    """The remainder, with the sign of the right argument.

    >> 7 -7 m_od 3
    1 2
    """
    _check_division("m_od", x, y)
    return x % y


def _power_may_fail(x: Value, y: Value) -> Any:
    if not is_float(x):
        return (y < 0) | (y >= np.int64(_EXPONENT_LIMIT))
    fractional = y % 1 != 0
    return fractional is not False and (x < 0) & fractional


def _powers(x: Value, y: Value) -> Array:
    powers: Array = np.power(x, y)
    if type(y) is float and y == 0.5:
        powers += 0.0  # NumPy takes a square root, which keeps the sign of -0.0
    return powers


@scalar(
    "^",
    _DYADIC,
    bulk=_powers,
    exact=lambda x, y: (np.float_power if is_float(x) else np.power)(x, y),
    may_fail=_power_may_fail,
    growth=lambda x, y: max(x, 1) ** min(y, 64),
    has_several_errors=True,
    overflows=True,
)
def power(x: Value, y: Value) -> Value:
    """The power. An Int exponent may not be negative.

    >> 2 ^ 0 1 10
    1 2 1024
    """
    if type(x) is float:
        if _power_may_fail(x, y):
            raise XetalError("complex-result", "`^` cannot take a root of a negative number")
        return float(np.float_power(x, y))
    if y < 0:
        hint = "convert both sides with `f_loat`"
        raise XetalError("negative-exponent", "`^` on Ints needs an exponent from 0 up", hint=hint)
    if y >= (_EXPONENT_LIMIT if abs(x) < 2 else 64):
        raise overflow("^")
    return _unless_overflow("^", x**y)


@shortcut()
def preferred(x: Value, y: Value, prefers: np.ufunc, extreme: np.ufunc) -> Any:
    """`m_ax` or `m_in` on arrays. NumPy's own differ from the language's at NaN and -0.0."""
    return np.where(prefers(x, y), x, y) if is_float(x) else extreme(x, y)


@scalar(
    "m_ax",
    _DYADIC,
    bulk=lambda x, y: preferred(x, y, np.greater_equal, np.maximum),
    growth=max,
    folding=Extremes(np.fmax),
)
def maximum(x: Value, y: Value) -> Value:
    """The larger.

    >> 0 m_ax -2 5
    0 5
    """
    return x if x >= y else y


@scalar(
    "m_in",
    _DYADIC,
    bulk=lambda x, y: preferred(x, y, np.less_equal, np.minimum),
    growth=max,
    folding=Extremes(np.fmin),
)
def minimum(x: Value, y: Value) -> Value:
    """The smaller.

    >> 0 m_in -2 5
    -2 0
    """
    return x if x <= y else y


@scalar("n_eg", "Num a => a -> a", bulk=np.negative, growth=abs, overflows=True)
def negate(x: Value) -> Value:
    """The negation.

    >> n_eg 3 -4
    -3 4
    """
    return _unless_overflow("n_eg", -x)


@scalar("a_bs", "Num a => a -> a", bulk=np.abs, growth=abs, overflows=True)
def absolute(x: Value) -> Value:
    """The magnitude.

    >> a_bs 3 -4
    3 4
    """
    return _unless_overflow("a_bs", abs(x))


def _rounding_fails(x: Value) -> Any:
    return is_float(x) and np.logical_not(abs(x) < _ROUNDING_LIMIT)


def _rounded(name: str, x: Value, rounding: Callable[[Value], int]) -> int:
    if type(x) is float and not abs(x) < _ROUNDING_LIMIT:
        raise XetalError("integer-overflow", f"`{name}` cannot make a 64-bit Int of {x}")
    return rounding(x)


@scalar(
    "f_loor",
    "Num a => a -> Int",
    bulk=lambda x: np.floor(x).astype(INT) if is_float(x) else x,
    may_fail=_rounding_fails,
)
def floor(x: Value) -> int:
    """Round down, to an Int.

    >> f_loor 2.7 -2.7
    2 -3
    """
    return _rounded("f_loor", x, math.floor)


@scalar(
    "c_eiling",
    "Num a => a -> Int",
    bulk=lambda x: np.ceil(x).astype(INT) if is_float(x) else x,
    may_fail=_rounding_fails,
)
def ceiling(x: Value) -> int:
    """Round up, to an Int.

    >> c_eiling 2.2 -2.2
    3 -2
    """
    return _rounded("c_eiling", x, math.ceil)


@scalar("f_loat", "Num a => a -> Float", bulk=lambda x: np.asarray(x, FLOAT))
def to_float(x: Value) -> float:
    """The nearest Float.

    >> f_loat r_ange 2
    1.0 2.0
    """
    return float(x)


# Scalar functions for libraries and tracers. `rectify` differs from `m_ax` at NaN and at 0.
choose = Scalar(
    "choose", None, lambda x, y, mask: x if mask else y, lambda x, y, mask: np.where(mask, x, y)
)
between = Scalar(
    "between",
    BOOL,
    lambda x, low, high: low <= x <= high,
    lambda x, low, high: (low <= x) & (x <= high),
)
finite = Scalar("finite", BOOL, math.isfinite, np.isfinite)
constant = Scalar("constant", None, lambda x: x, lambda x: x)  # no gradient passes through it
rectify = Scalar("r_elu", None, lambda x: 0.0 if x <= 0 else x, lambda x: np.maximum(x, 0.0) + 0.0)
