"""The values that are tried for what is not known, and the order in which they are tried."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, Self, TypeVar

from xetal.analysis.shapes.abstract_values import AbstractArray, PartialShape, as_abstract
from xetal.language.primitives.record import BUILTINS
from xetal.language.values.arrays import OBJECT, Value
from xetal.language.values.functions import Function
from xetal.language.values.nested import walk
from xetal.tracing.shapes import HOLE, LONGEST

Option = TypeVar("Option")

FEW = 4  # calls of an operand, or of a function by itself, that are evaluated one by one
COUNTS = (0, 1, 2, 3)  # a loop of three steps stands for any longer one
SHAPES = ((), (2,), (3, 5), (7, 2, 3), (5, 3, 2, 7))  # one of each rank


class Choices:
    """Backtracking by replay: each run of the same code takes the next combination of options."""

    def __init__(self) -> None:
        self._picks: list[int] = []  # the option to take at each of the first choices
        self._counts: list[int] = []  # how many options there were at each choice of this run

    @property
    def made(self) -> int:
        return len(self._counts)

    @property
    def combinations(self) -> int:
        """How many runs there are, if all make the same choices as this one."""
        return prod(self._counts)

    def choose(self, options: Sequence[Option]) -> Option:
        if self.made == len(self._picks):
            self._picks.append(0)
        self._counts.append(len(options))
        return options[self._picks[self.made - 1]]

    def advance(self) -> bool:
        """Turn the picks on like the wheels of a counter. Gives whether any run is left."""
        picks, counts, self._counts = self._picks, self._counts, []
        del picks[len(counts) :]
        while picks and picks[-1] + 1 == counts[len(picks) - 1]:
            picks.pop()
        if picks:
            picks[-1] += 1
        return bool(picks)


def is_from_a_library(f: Function) -> bool:
    """The language's own built-ins only compare extents. A library's may also compute with them."""
    return bool(f.builtin) and BUILTINS.get(f.builtin.name) is not f.builtin


def likely_extents(f: Function, arguments: Value, shape: PartialShape) -> list[int]:
    """Guesses for an extent of this shape: on each side of every number in the arguments."""
    if not f.builtin:  # a record's `shaped_like`, which compares nothing
        return [2, 3]
    numbers = {1}
    for array in _arrays_in(arguments):
        numbers.update(filter(None, array.shape or ()))
        if array.ints and not f.builtin.scalar:
            numbers.update(sorted({abs(it) for it in array.ints if it != HOLE})[-FEW:])
    near = {number + by for number in numbers for by in (-1, 0, 1)} - {-1}
    if is_from_a_library(f):
        # Twice as much shows whether the result grows with a quotient, as in pooling.
        further = {2 * max(near) + 1, *_extents_that_fill(arguments, prod(filter(None, shape)))}
        near |= {extent for extent in further if extent < LONGEST}
    return [*sorted(near), max(near) + 3]


def _extents_that_fill(arguments: Value, cell: int) -> set[int]:
    """Numbers of such cells that would fill another argument, or a shape that one spells."""
    arrays = _arrays_in(arguments)
    spelt = {abs(prod(it.ints)) for it in arrays if it.ints and 1 < len(it.ints) <= FEW}
    sizes = {sum(map(_known_size, _arrays_in(each))) for each in arguments}
    return spelt | {2 * size for size in spelt} | {size // cell for size in sizes}


def likely_counts(arguments: Value) -> list[int]:
    """Guesses for one Int, which may be a count, an axis or a rank."""
    rank = max([len(array.shape or ()) for array in _arrays_in(arguments)], default=0)
    return sorted({*COUNTS, *range(rank + 2)})


def _arrays_in(value: Value) -> list[AbstractArray]:
    return [array for array in map(as_abstract, walk(value)) if array]


def _known_size(array: AbstractArray) -> int:
    is_known = array.dtype != OBJECT and array.shape is not None
    return prod(extent or 0 for extent in array.shape or ()) if is_known else 0


def _watching(method: Callable[[int, Any], Any], compares: bool) -> Callable[..., Any]:
    def watched(self: "WatchedExtent", other: Any) -> Any:
        is_tried = compares and isinstance(other, int) and int(other) in self.options
        self.covers_all &= is_tried or not isinstance(other, int | float)
        return method(self, other)

    return watched


class WatchedExtent(int):
    """A guessed extent that notices whether its options stand for every possible extent.

    They do for as long as it is only compared with numbers that are among them.
    """

    options: Sequence[int]
    covers_all: bool

    def __new__(cls, extent: int, options: Sequence[int]) -> Self:
        watched = super().__new__(cls, extent)
        watched.options, watched.covers_all = options, True
        return watched


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(WatchedExtent, f"__{_name}__", _watching(getattr(int, f"__{_name}__"), True))
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod"):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(WatchedExtent, _method, _watching(getattr(int, _method), False))
