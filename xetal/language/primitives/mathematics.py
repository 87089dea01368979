"""Exponentials, logarithms, roots and angles, to the digits of the C math library."""

import math
from collections.abc import Callable
from functools import wraps

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.record import builtin
from xetal.language.primitives.scalar import Scalar, scalar
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import FLOAT, Array, Value


def _on_each_item(function: Callable[[float], float]) -> Callable[[Array], Array]:
    """An array version of a function of `math`, whose last digits NumPy's may not match."""
    bare = getattr(function, "__wrapped__", function)  # without `_unfailing`, it is quicker

    def call(x: Array) -> Array:
        items = x.ravel().tolist()
        try:
            return np.fromiter(map(bare, items), FLOAT, x.size).reshape(x.shape)
        except (OverflowError, ValueError):
            return np.fromiter(map(function, items), FLOAT, x.size).reshape(x.shape)

    return call


def _unfailing(function: Callable[[float], float], result: float) -> Callable[[float], float]:
    """The function, giving `result` where Python raises an error and C gives infinity or NaN."""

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
    """Define a math built-in. `bulk` is for large arrays, and `outside` finds `domain` errors."""

    def checked(x: float) -> float:
        if outside and outside(x):
            raise XetalError("domain", f"`{name}` is not defined at {x + 0}")
        return function(x)

    exact = bulk if bulk is np.sqrt else _on_each_item(function)
    doc, signature = f"{summary}\n\n>> {name} {argument}\n{output}", "Num a => a -> Float"
    return scalar(name, signature, doc, bulk=bulk, exact=exact, may_fail=outside)(checked)


_exp, _expm1 = _unfailing(math.exp, math.inf), _unfailing(math.expm1, math.inf)
_sin, _cos = _unfailing(math.sin, math.nan), _unfailing(math.cos, math.nan)
# NumPy has no error functions.
erfs, erfcs = (shortcut(4096)(_on_each_item(each)) for each in (math.erf, math.erfc))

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

# The sigmoid of the library NN. As one operation, it has a gradient even where `e_xp` overflows.
logistic = Scalar(
    "s_igmoid",
    FLOAT,
    lambda x: 1.0 / (1.0 + _exp(-x)),
    lambda x: 1.0 / (1.0 + np.exp(-x)),
    exact=lambda x: 1.0 / (1.0 + _on_each_item(_exp)(-x)),
)


@builtin("p_i", "Unit -> Float")
def pi(unit: None) -> float:
    """The number pi.

    >> p_i @
    3.141592653589793
    """
    return math.pi
