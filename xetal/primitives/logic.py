"""Comparisons and logic. Their results serve as conditions and as the Ints 0 and 1."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.primitives.arguments import not_a_bool
from xetal.primitives.record import builtin
from xetal.primitives.scalar import scalar
from xetal.runtime.values import BOOL, FLOAT, Value, matches

_LOGICAL = "(Truthy a, Truthy b) => a -> a -> b"


def _comparison(
    name: str, needs: str, summary: str, output: str, test: Callable[..., Any], bulk: np.ufunc
) -> None:
    signature = f"({needs} a, Truthy b) => a -> a -> b"
    doc = f"{summary}\n\n>> 1 2 3 {name} 2\n{output}"
    scalar(name, signature, doc, bulk=bulk)(lambda x, y: bool(test(x, y)))


_comparison("=", "Eq", "Equal, exactly. Boxes compare by content.", "0 1 0", operator.eq, np.equal)
_comparison("!=", "Eq", "Not equal.", "1 0 1", operator.ne, np.not_equal)
_comparison("<", "Ord", "Less than.", "1 0 0", operator.lt, np.less)
_comparison(">", "Ord", "Greater than.", "0 0 1", operator.gt, np.greater)
_comparison("<=", "Ord", "Less than or equal.", "1 1 0", operator.le, np.less_equal)
_comparison(">=", "Ord", "Greater than or equal.", "0 1 1", operator.ge, np.greater_equal)


def _near(x: Value, y: Value) -> Any:
    x, y = np.asarray(x, FLOAT), np.asarray(y, FLOAT)
    return abs(x - y) <= 1e-14 * np.maximum(abs(x), abs(y))


@scalar("e_q~", "(Num a, Truthy b) => a -> a -> b", bulk=_near)
def near(x: Value, y: Value) -> bool:
    """Equal to within a relative 1e-14.

    >> 0.3 e_q~ 0.1 + 0.2
    1
    """
    return bool(_near(x, y))


def _not_bits(x: Value, y: Value = 0) -> Any:
    def beyond(ints: Value) -> Any:
        return False if type(ints) is ndarray and ints.dtype == BOOL else ints >> 1 != 0

    return beyond(x) | beyond(y)


@scalar("&", _LOGICAL, bulk=np.logical_and, doubtful=_not_bits)
def both(x: int, y: int) -> bool:
    """And.

    >> 1 1 0 & 1 0 0
    1 0 0
    """
    if (x | y) >> 1:
        raise not_a_bool("&")
    return bool(x and y)


@scalar("|", _LOGICAL, bulk=np.logical_or, doubtful=_not_bits)
def either(x: int, y: int) -> bool:
    """Or.

    >> 1 1 0 | 1 0 0
    1 1 0
    """
    if (x | y) >> 1:
        raise not_a_bool("|")
    return bool(x or y)


@scalar("n_ot", "(Truthy a, Truthy b) => a -> b", bulk=np.logical_not, doubtful=_not_bits)
def opposite(x: int) -> bool:
    """Not.

    >> n_ot 1 0
    0 1
    """
    if x >> 1:
        raise not_a_bool("n_ot")
    return not x


@builtin("m_atch", "(Match a, Truthy b) => a -> a -> b")
def match(x: Value, y: Value) -> bool:
    """Whether two whole values have the same shape and items.

    >> "ab" m_atch "ab"
    1
    """
    return matches(x, y)
