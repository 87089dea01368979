"""Exponentials, logarithms, roots and angles, to the digits of the C math library."""

import math
from collections.abc import Callable
from functools import wraps

import numpy as np

from xetal.primitives.record import builtin
from xetal.primitives.scalar import Scalar, scalar
from xetal.runtime.errors import XetalError
from xetal.runtime.shortcut import shortcut
from xetal.runtime.values import FLOAT, Array, Value


def _itemwise(function: Callable[[float], float]) -> Callable[[Array], Array]:
    bare = getattr(function, "__wrapped__", function)  # the quicker, until it raises

    def call(x: Array) -> Array:
        items = x.ravel().tolist()
        try:
            return np.fromiter(map(bare, items), FLOAT, x.size).reshape(x.shape)
        except (OverflowError, ValueError):
            return np.fromiter(map(function, items), FLOAT, x.size).reshape(x.shape)

    return call


def _unfailing(function: Callable[[float], float], result: float) -> Callable[[float], float]:
    """Python raises an exception where C gives an infinity or NaN."""

    @wraps(function)
    def call(x: float) -> float:
        try:
            return function(x)
        except (OverflowError, ValueError):
            return result

    return call


def _define(
    name: str,
    summary: str,
    argument: str,
    output: str,
    function: Callable[[float], float],
    bulk: Callable[[Array], Array],
    outside: Callable[[Value], Value] | None = None,
) -> Scalar:
    """`bulk` is for large arrays, and `outside` tests for a `domain` error."""

    def checked(x: float) -> float:
        if outside and outside(x):
            raise XetalError("domain", f"`{name}` is not defined at {x + 0}")
        return function(x)

    exact = bulk if bulk is np.sqrt else _itemwise(function)
    doc, signature = f"{summary}\n\n>> {name} {argument}\n{output}", "Num a => a -> Float"
    return scalar(name, signature, doc, bulk=bulk, exact=exact, doubtful=outside)(checked)


_exp, _expm1 = _unfailing(math.exp, math.inf), _unfailing(math.expm1, math.inf)
_sin, _cos = _unfailing(math.sin, math.nan), _unfailing(math.cos, math.nan)
erfs, erfcs = (shortcut(4096)(_itemwise(each)) for each in (math.erf, math.erfc))  # not in NumPy

exp = _define("e_xp", "e to the power of x.", "0", "1.0", _exp, np.exp)
expm1 = _define(
    "e_xpm1", "e to the power of x, less 1: accurate near 0.", "0", "0.0", _expm1, np.expm1
)
log = _define("l_og", "The natural logarithm.", "1", "0.0", math.log, np.log, lambda x: x <= 0)
log1p = _define(
    "l_og1p", "The logarithm of 1 + x.", "0", "0.0", math.log1p, np.log1p, lambda x: x <= -1
)
sqrt = _define("s_qrt", "The square root.", "9 16", "3.0 4.0", math.sqrt, np.sqrt, lambda x: x < 0)
sin = _define("s_in", "The sine of an angle in radians.", "0", "0.0", _sin, np.sin)
cos = _define("c_os", "The cosine of an angle in radians.", "0", "1.0", _cos, np.cos)
atan = _define(
    "a_tan", "The angle, in radians, with this tangent.", "0", "0.0", math.atan, np.arctan
)
tanh = _define("t_anh", "The hyperbolic tangent.", "0 99", "0.0 1.0", math.tanh, np.tanh)
erf = _define("e_rf", "The error function.", "0 99", "0.0 1.0", math.erf, erfs)
erfc = _define("e_rfc", "1 less the error function.", "0 99", "1.0 0.0", math.erfc, erfcs)

# NN's sigmoid. As one step it has a slope even where its `e_xp` overflows.
logistic = Scalar(
    "s_igmoid",
    FLOAT,
    lambda x: 1.0 / (1.0 + _exp(-x)),
    lambda x: 1.0 / (1.0 + np.exp(-x)),
    exact=lambda x: 1.0 / (1.0 + _itemwise(_exp)(-x)),
)


@builtin("p_i", "Unit -> Float")
def pi(unit: None) -> float:
    """The number pi.

    >> p_i @
    3.141592653589793
    """
    return math.pi
