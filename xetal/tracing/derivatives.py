"""The VJP (vector-Jacobian product) of each scalar function that gives Floats.

The *slope by* a value is the derivative of the final result with respect to it. A VJP takes the
slope g by a step's result y, then y, then the step's arguments. There is one for each argument,
which gives the slope by that argument. They are written in core operations, so that a gradient can
itself be batched, staged or differentiated.
"""

import math
from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from xetal.language.primitives import arithmetic as a
from xetal.language.primitives import mathematics as m
from xetal.language.primitives.logic import at_least, at_most, equal, greater, less
from xetal.language.primitives.scalar import Scalar, itemwise, wants_exact
from xetal.language.values.arrays import FLOAT, Value, shape_of
from xetal.language.values.traced import Traced, tracers

VJP = Callable[..., Value]

_ERF_SCALE = 2 / math.sqrt(math.pi)


def _power_times_log(base: Value, exponent: Value) -> Value:
    """The derivative of a power by its exponent. At base 0 it is 0, for a positive exponent."""
    return np.where(
        (base == 0) & (exponent > 0), 0.0, np.float_power(base, exponent) * np.log(base)
    )


# These give an infinity or NaN where the language's own would give an error.
unchecked_divide = Scalar("/", FLOAT, lambda x, y: float(np.divide(x, y)), np.divide)
unchecked_log = Scalar("l_og", FLOAT, lambda x: float(np.log(x)), np.log)
power_log = Scalar("^", FLOAT, lambda x, y: float(_power_times_log(x, y)), _power_times_log)


def over(x: Value, y: Value) -> Value:
    """x divided by y, with no error for a division by zero."""
    return itemwise(unchecked_divide, (x, y))


def when(test: Scalar, x: Value, y: Value, value: Value, otherwise: Value = 0.0) -> Value:
    """The value where `x test y` holds. Unlike a product with a mask, it leaves no NaN behind."""
    return itemwise(a.choose, (value, otherwise, itemwise(test, (x, y))))


def is_constant(x: Value) -> bool:
    """Whether x is a constant to every gradient that is still being recorded."""
    while isinstance(x, Traced) and any(
        each.differentiates for each in tracers()[: x.tracer.level + 1]
    ):
        if x.tracer.differentiates:
            return False
        x = x.tracer.unwrap(x)
    return True


def _power(y: Value, base: Value, exponent: Value) -> Value:
    return itemwise(a.power, (base, exponent), wants_exact(prod(shape_of(y))))


def _by_base(g: Value, y: Value, base: Value, exponent: Value) -> Value:
    lower = exponent - 1.0
    if is_constant(exponent):  # the slope of `x ^ 0.0` is 0 even at 0, unless the exponent varies
        lower = when(equal, exponent, 0.0, 0.0, lower)
    return g * exponent * _power(y, base, lower)


def _power_log_by_base(g: Value, y: Value, base: Value, exponent: Value) -> Value:
    lower = exponent - 1.0
    return g * (exponent * itemwise(power_log, (base, lower)) + _power(y, base, lower))


def _power_log_by_exponent(g: Value, y: Value, base: Value, exponent: Value) -> Value:
    return g * y * itemwise(unchecked_log, [when(equal, base, 0.0, 1.0, base)])


def _sign(x: Value) -> Value:
    return when(greater, x, 0.0, 1.0, when(less, x, 0.0, -1.0))


# These pass the slope to the argument that was chosen. `usage.py` counts the other as unused.
CHOICES: dict[Scalar, Sequence[VJP]] = {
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
    a.rectify: [lambda g, y, x: when(greater, y, 0.0, g)],
}

VJPS: dict[Scalar, Sequence[VJP]] = {
    **CHOICES,
    a.add: [lambda g, y, p, q: g, lambda g, y, p, q: g],
    a.subtract: [lambda g, y, p, q: g, lambda g, y, p, q: -g],
    a.multiply: [lambda g, y, p, q: g * q, lambda g, y, p, q: g * p],
    a.divide: [lambda g, y, p, q: over(g, q), lambda g, y, p, q: -(over(g, q) * y)],
    a.power: [_by_base, lambda g, y, p, q: g * itemwise(power_log, (p, q))],
    a.negate: [lambda g, y, x: -g],
    a.absolute: [lambda g, y, x: g * _sign(x)],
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
    m.erf: [lambda g, y, x: g * _ERF_SCALE * m.exp(-x * x)],
    m.erfc: [lambda g, y, x: g * -_ERF_SCALE * m.exp(-x * x)],
    power_log: [_power_log_by_base, _power_log_by_exponent],
}
VJPS |= {unchecked_divide: VJPS[a.divide], unchecked_log: VJPS[m.log]}
