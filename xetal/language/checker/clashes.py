"""Finds the parts in which two large types differ, so that a message can name just those."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xetal.language.checker.types import (
    ADMITTED,
    Con,
    MismatchError,
    Type,
    Var,
    renewed,
    resolve,
    unify,
    variables,
)


class Clash(NamedTuple):
    """A part of the expected type, the same part of the type that was found, and where they are."""

    path: tuple[int | str, ...]  # a position in a tuple, or words for a step into another type
    expected: Type
    found: Type

    @property
    def place(self) -> str:
        steps = [f"part {step}" if isinstance(step, int) else step for step in self.path]
        return " of ".join(reversed(steps))


def clashes_in_tuples(expected: Type, found: Type) -> list[Clash]:
    """Where the types differ, if the first difference lies inside a tuple."""
    clashes = list(_clashes((), expected, found))
    return clashes if clashes and int in map(type, clashes[0].path) else []


def _clashes(path: tuple[int | str, ...], expected: Type, found: Type) -> Iterator[Clash]:
    if _fits(expected, found):
        return
    inside = [it for it in _paired_parts(path, expected, found) if not _fits(it.expected, it.found)]
    if not inside:
        yield Clash(path, expected, found)
    elif are_swapped(inside):
        yield from inside
    else:
        for clash in inside:
            yield from _clashes(*clash)


def _paired_parts(path: tuple[int | str, ...], expected: Type, found: Type) -> list[Clash]:
    """What would have to be unified next, if the types agree on the outside."""
    expected, found = resolve(expected), resolve(found)
    if not isinstance(found, Con):
        return []
    if isinstance(expected, Var) and not expected.classes & ~ADMITTED[found.name]:
        expected = Con(found.name, (expected,) * len(found.parts))  # its classes hold for each
    if isinstance(expected, Var) or expected.name != found.name:
        return []
    if len(expected.parts) != len(found.parts):
        return []
    words = ("the argument", "the result") if found.name == "->" else ("the content",)
    steps: Sequence[int | str] = range(1, len(found.parts) + 1) if found.name == "," else words
    pairs = zip(steps, expected.parts, found.parts, strict=False)
    return [Clash((*path, step), one, other) for step, one, other in pairs]


def are_swapped(clashes: list[Clash]) -> bool:
    """Whether there are just two, in one tuple, and each has what the other needs."""
    if len(clashes) != 2:
        return False
    one, other = clashes
    are_siblings = one.path[:-1] == other.path[:-1] and isinstance(one.path[-1], int)
    return are_siblings and _fits(one.expected, other.found) and _fits(other.expected, one.found)


def _fits(expected: Type, found: Type) -> bool:
    """Whether the types could be unified. They are left as they are."""
    both = renewed(Con(",", (expected, found)), variables(expected, found))
    assert isinstance(both, Con)
    try:
        unify(*both.parts)
    except MismatchError:
        return False
    return True
