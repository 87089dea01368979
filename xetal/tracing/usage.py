"""Which items of a step's argument the final result really uses.

An item is unused if it is not selected or chosen, or is multiplied by a constant 0. A slope that
merely happens to be 0 at this point does not make it so: `(s_qrt x) * s_qrt x` has slope 1 at 0.
Usage is held as Floats, 0 for an unused item, and passes back over the tape beside the slopes.
"""

import math

from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import absolute, add, multiply
from xetal.language.primitives.logic import equal, less
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import Value, as_array, as_value
from xetal.tracing.derivatives import CHOICES, is_constant, when
from xetal.tracing.tape import Parent, Step


def slope_and_usage(step: Step, parent: Parent, g: Value, used: Value) -> tuple[Value, Value]:
    """An argument's slope and usage, given the step's. The slope of an unused item is 0."""
    if step.operation is None:
        return parent.vjp(g), parent.vjp(used)
    if step.operation is core.product:
        return _through_product(step, parent, g, used)
    if isinstance(step.operation, Scalar):
        used = _through_scalar(step, parent, g, used)
    else:  # every item of the result may depend on every item of the argument
        any_used = as_array(core.fold(add, as_array(used).ravel()))
        used = as_value(core.spread(any_used, parent.shape))
    return when(equal, used, 0.0, 0.0, parent.vjp(g, *step.saved)), _ones_unless_zero(used)


def _through_scalar(step: Step, parent: Parent, g: Value, used: Value) -> Value:
    # A value that overflowed and made no difference, as in `1 / e_xp 1000`, counts as unused.
    used = when(equal, absolute(step.value), math.inf, when(equal, g, 0.0, 0.0, used), used)
    if step.operation in CHOICES:
        return parent.vjp(used, *step.saved)
    # A factor of 0 hides the item only if it is a constant to the outer gradients too.
    if step.operation is multiply and is_constant(other := _other_factor(step, parent)):
        return when(equal, other, 0.0, 0.0, used) if len(step.parents) == 1 else used
    return used


def _through_product(step: Step, parent: Parent, g: Value, used: Value) -> tuple[Value, Value]:
    """The slope from the other factor's finite items, and NaN where a non-finite one is used."""
    other, (value, *_, exact) = _other_factor(step, parent), step.saved

    def back(slope: Value, factor: Value, exact: bool = False) -> Value:
        return parent.vjp(slope, value, factor, factor, exact)

    size, used = absolute(other), _ones_unless_zero(used)
    slope = back(g, when(less, size, math.inf, other), exact)
    non_finite = back(used, when(less, size, math.inf, 0.0, 1.0))
    is_fixed = len(step.parents) == 1 and is_constant(other)
    reach = _ones_unless_zero(other) if is_fixed else core.spread(as_array(1.0), other.shape)
    return when(equal, non_finite, 0.0, slope, math.nan), _ones_unless_zero(back(used, reach))


def _other_factor(step: Step, parent: Parent) -> Value:
    return step.saved[2 - parent.position]


def _ones_unless_zero(x: Value) -> Value:
    return when(equal, x, 0.0, 0.0, 1.0)
