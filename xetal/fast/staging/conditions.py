"""What must hold of a scalar function's arguments, for it to be sure not to fail.

A condition may be stricter than necessary, since a call that fails it runs in the evaluator.
"""

from collections.abc import Callable

from xetal.language.primitives import arithmetic as a
from xetal.language.primitives import core, logic
from xetal.language.primitives import mathematics as m
from xetal.language.primitives.arguments import is_between
from xetal.language.primitives.logic import at_least, both, greater, less, unequal
from xetal.language.primitives.scalar import Scalar, is_float
from xetal.language.values.arrays import BOOL, Value, as_array, shape_of
from xetal.language.values.traced import Traced, concrete


def _has_real_power(base: Value, exponent: Value) -> Value:
    if not is_float(base):
        return is_between(as_array(exponent), 0, 63)
    if isinstance(exponent, Traced):
        if shape_of(exponent) or core.holds(at_least(base, 0.0)):
            return at_least(base, 0.0)
        exponent = concrete(exponent)
    return core.holds(exponent % 1 == 0) or at_least(base, 0.0)


def _are_bits(x: Value, y: Value = False) -> Value:
    arrays = as_array(x), as_array(y)
    return all([it.dtype == BOOL or core.holds(is_between(it, 0, 1)) for it in arrays])


def _is_roundable(x: Value) -> Value:
    return not is_float(x) or less(a.absolute(x), 9e18)


# The smallest Int has no negation, but the recorder bounds every Int that it computes with.
CONDITIONS: dict[Scalar, Callable[..., Value]] = {
    **dict.fromkeys((a.divide, a.floor_divide, a.modulo), lambda x, y: unequal(y, 0)),
    **dict.fromkeys((both, logic.either, logic.opposite), _are_bits),
    **dict.fromkeys((a.floor, a.ceiling), _is_roundable),
    a.power: _has_real_power,
    m.log: lambda x: greater(x, 0.0),
    m.log1p: lambda x: greater(x, -1.0),
    m.sqrt: lambda x: at_least(x, 0.0),
}
