"""Random numbers, from SplitMix64, so that a seed gives the same rolls everywhere.

A draw is a function of the generator's state, and the n-th state is the seed plus n steps. So
rolling is item-by-item arithmetic on the seed, and a tracer takes part by giving a stand-in for it.
"""

from typing import Any

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import as_ints
from xetal.language.primitives.logic import greater
from xetal.language.primitives.record import builtin
from xetal.language.primitives.scalar import Scalar, itemwise
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.host import host
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import INT, MIN_INT, Array, Value, as_value
from xetal.language.values.traced import before_effect, tracers, underlying

_LARGEST = 2**64 - 1
MIXING = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)
_STEP = 0x9E3779B97F4A7C15 - 2**64  # a state has 64 bits, and is held as an Int with those bits


def mixed_bits(z: Any, constant: Any = int) -> Any:
    """SplitMix64's output for an unsigned state, or for each of an array of them."""
    for shift, factor in MIXING:
        z = (z ^ z >> shift) * constant(factor) & constant(_LARGEST)
    return z ^ z >> 31


def face(draw: Any, sides: Any, largest: Any = _LARGEST) -> Any:
    """A roll from 1 to `sides`, or 0 to reject one of the highest draws, which would bias it."""
    return (draw % sides + 1) * (draw < largest - largest % sides)


@shortcut()
def faces(states: Value, sides: Value) -> Array:
    draws = mixed_bits(as_ints(states).view(np.uint64))
    return face(draws, as_ints(sides).view(np.uint64)).astype(INT)


def _wrapped(number: int) -> int:
    return (number - MIN_INT) % 2**64 + MIN_INT


wrapping_add = Scalar("advance", INT, lambda x, y: _wrapped(x + y), np.add)
die = Scalar("die", INT, lambda state, sides: face(mixed_bits(state & _LARGEST), sides), faces)


def current_dice(outside: int | None = None) -> Dice:
    """The generator of the innermost tracer that has one, or else the host's.

    With `outside`, only the tracers outside that level count.
    """
    for tracer in reversed(tracers()[:outside]):
        if dice := tracer.dice():
            return dice
    return host().dice


def state_after(dice: Dice, draws: int | Array) -> Value:
    """The generator's state after so many more draws, or after each of an array of counts."""
    steps = (dice.drawn + draws) * _STEP
    seed, steps = (_wrapped(it) if type(it) is int else it for it in (dice.seed, steps))
    return itemwise(wrapping_add, (seed, steps))


@builtin("r_oll!", "Int -> Int", is_pure=False, shaped_like=lambda n: n)
def roll(n: Value) -> Value:
    """For each item n, a random Int from 1 to n.

    >> r_oll! 6 6 6
    6 2 1
    """
    sides, dice = as_ints(n), current_dice()
    if not sides.size:
        return np.empty(sides.shape, INT)
    core.check(greater(as_value(sides), 0), lambda: _too_few(sides))
    turns = np.arange(1, sides.size + 1, dtype=INT).reshape(sides.shape)
    rolls = itemwise(die, (state_after(dice, as_value(turns)), as_value(sides)))
    if core.holds(greater(rolls, 0)):
        dice.drawn += sides.size
        return rolls
    before_effect("has to roll a die again")  # which shifts every later draw
    again = [_roll_until_fair(dice, side) for side in sides.ravel().tolist()]
    return as_value(np.array(again, INT).reshape(sides.shape))


def _roll_until_fair(dice: Dice, sides: int) -> int:
    rolled = 0
    while not rolled:
        rolled = die.item(state_after(dice, 1), sides)
        dice.drawn += 1
    return rolled


def _too_few(sides: Array) -> XetalError:
    fewest = np.min(underlying(sides))
    return XetalError("domain", f"`r_oll!` needs 1 or more to choose from, not {fewest}")
