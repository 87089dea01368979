"""The steps of an optimizer. w is the weights and g their gradient.

`b_egin`, `u_pdate` and `c_lip` take a whole model: see Weights. `s_gd`, `a_dam` and `a_damWith`
take one array. Nothing is remembered between calls: Adam gives back its two averages, m and v, for
the next step. They start at zero. The step number t is a Float, and counts from 1.

>> u:s_tep := { w -> 0.25 op:s_gd (w, 2 * w - 3) }
>> 4 'u:s_tep p_ower 11.0
3.5
"""

import math

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import add, divide, multiply, power, subtract
from xetal.language.primitives.logic import at_least, greater, less
from xetal.language.primitives.mathematics import cos, sqrt
from xetal.language.primitives.record import Records
from xetal.language.values.arrays import Value, as_value, describe_shape, shape_of
from xetal.language.values.nested import leaves_of, map_leaves
from xetal.libraries.weights import norm, require_alike, with_arrays
from xetal.libraries.xtl.numeric import where

EXPORTS = Records(is_pure=True, is_traceable=True)
export = EXPORTS.define

Pair = tuple[Value, Value]
Triple = tuple[Value, Value, Value]
Four = tuple[Value, Value, Value, Value]

# The shares of an old average and of the new value. 1 - 0.9 differs from 0.1 in its last digits.
_SLOPE_SHARES, _SQUARE_SHARES = (0.9, 0.1), (0.999, 0.001)
_EPSILON = 1e-8


def _average(shares: Pair, old: Value, new: Value) -> Value:
    return add(multiply(shares[0], old), multiply(shares[1], new))


def _averages(slope_shares: Pair, square_shares: Pair, m: Value, v: Value, g: Value) -> Pair:
    return _average(slope_shares, m, g), _average(square_shares, v, multiply(g, g))


def _weight_so_far(shares: Pair, t: Value) -> Value:
    """An average begins at zero, so after t steps it is too small by this factor."""
    return subtract(1.0, power(shares[0], t))


def _moved(rate: Value, epsilon: Value, w: Value, mean: Value, root: Value) -> Value:
    """Adam's step: against the mean slope, over the root of its mean square."""
    return descend(rate, (w, divide(mean, add(epsilon, root))))


def _require_scalars(name: str, **settings: Value) -> None:
    for what, value in settings.items():
        if shape_of(value):
            message = f"`{name}` needs a scalar as its {what}, not {describe_shape(value.shape)}"
            raise XetalError("shape-mismatch", message)


@export("b_egin", "Floats a => a -> (a, a, a, Float)")
def begin(weights: Value) -> Four:
    """The state `(W, m, v, t)` before the first step. It is weights too, so it can be saved.

    >> op:b_egin 3 4
    (3.0 4.0, 0.0 0.0, 0.0 0.0, 0.0)
    """
    m, v = (map_leaves(lambda w: as_value(np.zeros(shape_of(w))), weights) for _ in "mv")
    return weights, m, v, 0.0


def adam_step(rate: Value, state: Four, slopes: Value) -> Four:
    """The next state. The corrections are folded into two scalars, to save passes over arrays."""
    t = add(state[3], 1.0)
    root = sqrt(_weight_so_far(_SQUARE_SHARES, t))
    rate = divide(multiply(rate, root), _weight_so_far(_SLOPE_SHARES, t))
    epsilon = multiply(_EPSILON, root)
    stepped = []
    for w, m, v, g in zip(*map(leaves_of, (*state[:3], slopes))):
        m, v = _averages(_SLOPE_SHARES, _SQUARE_SHARES, m, v, g)
        stepped.append((_moved(rate, epsilon, w, m, sqrt(v)), m, v))
    w, m, v = (with_arrays(slopes, [each[part] for each in stepped]) for part in range(3))
    return w, m, v, t


@export("u_pdate", "Floats a => (Float, Float) -> ((a, a, a, Float), a) -> (a, a, a, Float)")
def update(settings: Pair, given: tuple[Four, Value]) -> Four:
    """`(rate, decay) u_pdate (state, g)` is the state after one step of AdamW, as in PyTorch.

    >> (w, _, _, t) := (0.5, 0.5) op:u_pdate (op:b_egin 8, 3); (f_loor 100 * w, t)
    (550, 1.0)
    """
    (rate, decay), ((weights, m, v, t), slopes) = settings, given
    _require_scalars("u_pdate", rate=rate, decay=decay, count=t)
    for other in (m, v, slopes):
        require_alike("u_pdate", weights, other)
    kept = subtract(1.0, multiply(rate, decay))
    return adam_step(rate, (map_leaves(lambda w: multiply(kept, w), weights), m, v, t), slopes)


@export("c_lip", "Floats a => Float -> a -> a")
def clip(limit: Value, slopes: Value) -> Value:
    """`limit c_lip g` is g, scaled down to that norm if it is longer.

    >> 2.5 op:c_lip (3, 4)
    (1.5, 2.0)
    """
    _require_scalars("c_lip", limit=limit)
    core.check(
        at_least(limit, 0.0), lambda: XetalError("domain", "`c_lip` needs a limit of 0 or more")
    )
    length = norm(slopes)
    is_long = greater(length, limit)  # no branch, so that every step does the same operations
    divisor = where(is_long, length, 1.0)
    core.check(less(divisor, math.inf), lambda: XetalError("domain", "`c_lip` needs a finite norm"))
    factor = divide(where(is_long, limit, 1.0), divisor)
    return map_leaves(lambda g: multiply(factor, g), slopes)


@export("c_osine", "(Float, Float) -> Float -> Float")
def cosine(plan: Pair, t: Value) -> Value:
    """`(warm, total) c_osine t` scales a rate: up to 1 at step warm, by a cosine to 0 at total.

    >> (10, 110) op:c_osine 5 10 60 110 200
    0.5 1.0 0.5 0.0 0.0
    """
    warm, total = plan
    _require_scalars("c_osine", warm=warm, total=total)

    def share(steps: Value, span: Value) -> Value:
        return divide(steps, where(greater(span, 0.0), span, 1.0))

    angle = multiply(math.pi, share(subtract(t, warm), subtract(total, warm)))
    falling = where(greater(t, total), 0.0, multiply(0.5, add(1.0, cos(angle))))
    return where(less(t, warm), share(t, warm), falling)


@export("s_gd", "Num a => a -> (a, a) -> a")
def descend(rate: Value, given: Pair) -> Value:
    """Gradient descent: `rate s_gd (w, g)` is w less the rate times g.

    >> 0.25 op:s_gd (4.0 1.0, 2.0 -8.0)
    3.5 3.0
    """
    return subtract(given[0], multiply(rate, given[1]))


def _on_one_array(
    rate: Value, t: Value, slope_shares: Pair, square_shares: Pair, given: Four
) -> Triple:
    """The averages are corrected item by item, since these exports have specified digits."""
    m, v = _averages(slope_shares, square_shares, *given[1:])
    root = power(divide(v, _weight_so_far(square_shares, t)), 0.5)
    mean = divide(m, _weight_so_far(slope_shares, t))
    return _moved(rate, _EPSILON, given[0], mean, root), m, v


@export("a_dam", "(Float, Float) -> (Float, Float, Float, Float) -> (Float, Float, Float)")
def adam(settings: Pair, given: Four) -> Triple:
    """Adam with decay rates 0.9 and 0.999: `(rate, t) a_dam (w, m, v, g)` is the new `(w, m, v)`.

    >> (0.5, 1.0) op:a_dam (2.0, 0.0, 0.0, 4.0)
    (1.5000000012499997, 0.4, 0.016)
    """
    return _on_one_array(*settings, _SLOPE_SHARES, _SQUARE_SHARES, given)


@export(
    "a_damWith",
    "(Float, Float, Float, Float) -> (Float, Float, Float, Float) -> (Float, Float, Float)",
)
def adam_with(settings: Four, given: Four) -> Triple:
    """Adam with decay rates of your own: `(rate, b1, b2, t) a_damWith (w, m, v, g)`.

    >> (0.5, 0.5, 0.75, 1.0) op:a_damWith (2.0, 0.0, 0.0, 4.0)
    (1.50000000125, 2.0, 4.0)
    """
    rate, b1, b2, t = settings
    return _on_one_array(rate, t, (b1, subtract(1.0, b1)), (b2, subtract(1.0, b2)), given)
