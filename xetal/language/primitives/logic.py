"""Comparisons and logic. Their results serve as conditions and as the Ints 0 and 1."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.language.primitives import core
from xetal.language.primitives.arguments import not_a_bool
from xetal.language.primitives.foldings import Folding
from xetal.language.primitives.record import builtin
from xetal.language.primitives.scalar import Scalar, scalar
from xetal.language.values.arrays import BOOL, FLOAT, Value, as_array, matches, shape_of
from xetal.language.values.traced import tracer_of

_LOGICAL = "(Truthy a, Truthy b) => a -> a -> b"


def _comparison(
    name: str,
    needs: str,
    summary: str,
    output: str,
    test: Callable[..., Any],
    bulk: np.ufunc,
    **how: Any,
) -> Scalar:
    signature = f"({needs} a, Truthy b) => a -> a -> b"
    doc = f"{summary}\n\n>> 1 2 3 {name} 2\n{output}"
    return scalar(name, signature, doc, bulk=bulk, **how)(lambda x, y: bool(test(x, y)))


equal = _comparison(
    "=",
    "Eq",
    "Equal, exactly. Boxes compare by content.",
    "0 1 0",
    operator.eq,
    np.equal,
    identity=1,
    folding=Folding(np.equal, BOOL),
)
unequal = _comparison(
    "!=",
    "Eq",
    "Not equal.",
    "1 0 1",
    operator.ne,
    np.not_equal,
    identity=0,
    folding=Folding(np.not_equal, BOOL),
)
less = _comparison("<", "Ord", "Less than.", "1 0 0", operator.lt, np.less)
greater = _comparison(">", "Ord", "Greater than.", "0 0 1", operator.gt, np.greater)
at_most = _comparison("<=", "Ord", "Less than or equal.", "1 1 0", operator.le, np.less_equal)
at_least = _comparison(
    ">=", "Ord", "Greater than or equal.", "0 1 1", operator.ge, np.greater_equal
)


def _near(x: Value, y: Value) -> Any:
    x, y = np.asarray(x, FLOAT), np.asarray(y, FLOAT)
    tolerance = 1e-14 * np.maximum(abs(x), abs(y))
    return (x == y) | ((abs(x - y) <= tolerance) & np.isfinite(tolerance))


@scalar("e_q~", "(Num a, Truthy b) => a -> a -> b", bulk=_near)
def near(x: Value, y: Value) -> bool:
    """Equal to within a relative 1e-14. An infinity is near only itself.

    >> 0.3 e_q~ 0.1 + 0.2
    1
    """
    return bool(_near(x, y))


def _not_bits(x: Value, y: Value = 0) -> Any:
    def beyond(ints: Value) -> Any:
        return False if type(ints) is ndarray and ints.dtype == BOOL else ints >> 1 != 0

    return beyond(x) | beyond(y)


@scalar(
    "&",
    _LOGICAL,
    bulk=np.logical_and,
    may_fail=_not_bits,
    identity=1,
    folding=Folding(np.logical_and, BOOL),
)
def both(x: int, y: int) -> bool:
    """And.

    >> 1 1 0 & 1 0 0
    1 0 0
    """
    if (x | y) >> 1:
        raise not_a_bool("&")
    return bool(x and y)


@scalar(
    "|",
    _LOGICAL,
    bulk=np.logical_or,
    may_fail=_not_bits,
    identity=0,
    folding=Folding(np.logical_or, BOOL),
)
def either(x: int, y: int) -> bool:
    """Or.

    >> 1 1 0 | 1 0 0
    1 1 0
    """
    if (x | y) >> 1:
        raise not_a_bool("|")
    return bool(x or y)


@scalar("n_ot", "(Truthy a, Truthy b) => a -> b", bulk=np.logical_not, may_fail=_not_bits)
def opposite(x: int) -> bool:
    """Not.

    >> n_ot 1 0
    0 1
    """
    if x >> 1:
        raise not_a_bool("n_ot")
    return not x


@builtin("m_atch", "(Match a, Truthy b) => a -> a -> b")
def match(x: Value, y: Value) -> Value:
    """Whether two whole values have the same shape and items.

    >> "ab" m_atch "ab"
    1
    """
    if tracer_of((x, y)) and shape_of(x) == shape_of(y) and 0 not in shape_of(x):
        return core.fold(both, as_array(equal(x, y)).ravel())
    return matches(x, y)
