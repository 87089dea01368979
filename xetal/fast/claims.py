"""Which arrays inside a value are owned. See `ownership.py`."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from numpy import ndarray

from xetal.runtime.values import Value

# Nothing (0), something in each part of a tuple, or all of it. In the last case the number says
# which part of a loop's state it is, or is FRESH.
Claim: TypeAlias = "int | tuple[Claim, ...]"
FRESH = -1


def claim_on(state: Value, numbers: Iterator[int]) -> Claim:
    """A claim on every array in a loop's state, each with a number of its own."""
    if type(state) is tuple:
        return tuple(claim_on(part, numbers) for part in state)
    return next(numbers) if type(state) is ndarray else 0


def parts_of(claim: Claim, size: int) -> Sequence[Claim]:
    return claim if isinstance(claim, tuple) else [claim] * size


def common(one: Claim, other: Claim) -> Claim:
    """What both claim, with the numbers of the first."""
    if not (one and other):
        return 0
    tuples = [each for each in (one, other) if isinstance(each, tuple)]
    if not tuples:
        return one
    return tuple(map(common, parts_of(one, len(tuples[0])), parts_of(other, len(tuples[0]))))


def only(numbers: set[Claim], claim: Claim) -> Claim:
    if isinstance(claim, tuple):
        return tuple(only(numbers, part) for part in claim)
    return claim if claim in numbers else 0


def made_good(claim: Claim, value: Value) -> Value:
    """The value, with a copy of each array that is claimed."""
    if isinstance(claim, tuple):
        return tuple(map(made_good, claim, value))
    return value.copy() if claim else value
