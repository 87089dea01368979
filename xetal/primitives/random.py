"""Random numbers, from SplitMix64, so that a seed gives the same rolls everywhere."""

import os
import re

import numpy as np

from xetal.primitives.arguments import as_ints
from xetal.primitives.record import builtin
from xetal.runtime.errors import XetalError
from xetal.runtime.host import host
from xetal.runtime.values import INT, Array, Value, as_value

_MOST = 2**64 - 1
_STEP = 0x9E3779B97F4A7C15


def parse_seed(text: str) -> int | None:
    digits = re.fullmatch(r"\+?0*([0-9]{1,20})", text.strip())
    return int(digits[1]) if digits and int(digits[1]) <= _MOST else None


def default_seed() -> int:
    text = os.environ.get("XETAL_SEED")
    seed = int.from_bytes(os.urandom(8)) if text is None else parse_seed(text)
    if seed is None:
        raise XetalError("bad-seed", f"XETAL_SEED must be from 0 to 2^64 - 1, not {text!r}")
    return seed


def _mixed(z: Value) -> Value:
    """The draw for a state, or for each of an array of them."""
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _MOST
    z = (z ^ z >> 27) * 0x94D049BB133111EB & _MOST
    return z ^ z >> 31


def _roll_all(state: int, sides: Array) -> Array | None:
    """The rolls, unless a draw is rejected: that shifts every later one."""
    draws = _mixed(np.arange(1, len(sides) + 1, dtype=np.uint64) * _STEP + state)
    return (draws % sides + 1).astype(INT) if (draws < _MOST - _MOST % sides).all() else None


@builtin("r_oll!", "Int -> Int", is_pure=False, is_traceable=False, shaped_like=lambda n: n)
def roll(n: Value) -> Value:
    """For each item n, a random Int from 1 to n.

    >> r_oll! 6 6 6
    6 2 1
    """
    sides, state = as_ints(n), host().seed
    if (sides < 1).any():
        raise XetalError("domain", f"`r_oll!` needs 1 or more to choose from, not {sides.min()}")
    state = default_seed() if state is None else state
    rolls = _roll_all(state, sides.ravel().view(np.uint64)) if sides.size > 16 else None
    if rolls is None:
        rolls = np.zeros(sides.size, INT)
        for index, side in enumerate(sides.ravel().tolist()):
            while (draw := _mixed(state := state + _STEP & _MOST)) >= _MOST - _MOST % side:
                pass
            rolls[index] = 1 + draw % side
    else:
        state = state + sides.size * _STEP & _MOST
    host().seed = state
    return as_value(rolls.reshape(sides.shape))
