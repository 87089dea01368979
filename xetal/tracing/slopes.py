"""The slope of each scalar function that gives Floats.

A rule takes g, the slope of the final result by this step's result y, then y, then the step's
arguments. There is one for each argument. They are written in core operations, so that a gradient
can itself be batched or differentiated.
"""

import math
from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from xetal.primitives import arithmetic as a
from xetal.primitives import mathematics as m
from xetal.primitives.logic import at_least, at_most, equal, greater, less
from xetal.primitives.scalar import Scalar, itemwise, wants_exact
from xetal.runtime.values import FLOAT, Value, shape_of

_BELL = 2 / math.sqrt(math.pi)

# These two give an infinity or NaN where the language's own give an error.
_divide = Scalar("/", FLOAT, lambda x, y: float(np.divide(x, y)), np.divide)
_log = Scalar("l_og", FLOAT, lambda x: float(np.log(x)), np.log)


def over(x: Value, y: Value) -> Value:
    return itemwise(_divide, (x, y))


def when(test: Scalar, x: Value, y: Value, value: Value, otherwise: Value = 0.0) -> Value:
    """The value where `x test y` holds. Unlike a product with a mask, it leaves no NaN behind."""
    return itemwise(a.choose, (value, otherwise, itemwise(test, (x, y))))


def _by_base(g: Value, y: Value, base: Value, exponent: Value) -> Value:
    lower = when(equal, exponent, 0.0, 0.0, exponent - 1.0)  # `x ^ 0.0` is flat, even at 0
    return g * exponent * itemwise(a.power, (base, lower), wants_exact(prod(shape_of(y))))


def _by_exponent(g: Value, y: Value, base: Value, exponent: Value) -> Value:
    return g * y * itemwise(_log, [when(equal, base, 0.0, 1.0, base)])


def _sign(x: Value) -> Value:
    return when(greater, x, 0.0, 1.0, when(less, x, 0.0, -1.0))


SLOPES: dict[Scalar, Sequence[Callable[..., Value]]] = {
    a.add: [lambda g, y, p, q: g, lambda g, y, p, q: g],
    a.subtract: [lambda g, y, p, q: g, lambda g, y, p, q: -g],
    a.multiply: [lambda g, y, p, q: g * q, lambda g, y, p, q: g * p],
    a.divide: [lambda g, y, p, q: over(g, q), lambda g, y, p, q: -g * over(y, q)],
    a.power: [_by_base, _by_exponent],
    a.maximum: [
        lambda g, y, p, q: when(at_least, p, q, g),
        lambda g, y, p, q: when(at_least, p, q, 0.0, g),
    ],
    a.minimum: [
        lambda g, y, p, q: when(at_most, p, q, g),
        lambda g, y, p, q: when(at_most, p, q, 0.0, g),
    ],
    a.choose: [
        lambda g, y, p, q, mask: itemwise(a.choose, (g, 0.0, mask)),
        lambda g, y, p, q, mask: itemwise(a.choose, (0.0, g, mask)),
    ],
    a.negate: [lambda g, y, x: -g],
    a.absolute: [lambda g, y, x: g * _sign(x)],
    a.rectify: [lambda g, y, x: when(greater, x, 0.0, g)],
    a.to_float: [lambda g, y, x: g],
    m.exp: [lambda g, y, x: g * y],
    m.expm1: [lambda g, y, x: g * m.exp(x)],
    m.log: [lambda g, y, x: over(g, x)],
    m.log1p: [lambda g, y, x: over(g, 1.0 + x)],
    m.sqrt: [lambda g, y, x: over(0.5 * g, y)],
    m.sin: [lambda g, y, x: g * m.cos(x)],
    m.cos: [lambda g, y, x: -g * m.sin(x)],
    m.atan: [lambda g, y, x: over(g, 1.0 + x * x)],
    m.tanh: [lambda g, y, x: g * (1.0 - y * y)],
    m.logistic: [lambda g, y, x: g * y * (1.0 - y)],
    m.erf: [lambda g, y, x: g * _BELL * m.exp(-x * x)],
    m.erfc: [lambda g, y, x: g * -_BELL * m.exp(-x * x)],
}
SLOPES |= {_divide: SLOPES[a.divide], _log: SLOPES[m.log]}
