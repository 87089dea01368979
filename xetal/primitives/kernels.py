"""Item-by-item expressions, run over large arrays in blocks that stay in the processor's cache.

The compiler makes a kernel of a chain of scalar built-ins, or of a lambda that holds nothing else
but guards and local names. A kernel raises an error only if the program would, though perhaps not
the same one first; so it then gives up, and the plain code finds the right error and its place.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import product, zip_longest
from math import prod
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.primitives.arguments import as_bools
from xetal.primitives.scalar import Scalar, is_float, magnitude
from xetal.primitives.structure import select
from xetal.primitives.threads import share_out
from xetal.runtime.errors import XetalError
from xetal.runtime.values import BOOL, MAX_INT, Array, Shape, Value, as_array, truth

BLOCK = 2**17  # items
_UNBOUNDED = 2**63

Cut = tuple[slice, ...]


class Column:
    """A value for all of a block's items, or one for each. No Int in it exceeds `bound` in size."""

    __slots__ = ("bound", "spare", "value")

    def __init__(self, value: Value, bound: int = _UNBOUNDED, spare: Array | None = None) -> None:
        self.value = value
        self.bound = abs(value) if type(value) is int else bound
        self.spare = spare  # the value again, if the next step may overwrite it

    def measure(self) -> int:
        self.bound = magnitude(self.value)
        return self.bound


class Block(dict[Hashable, Column]):
    """The values of names for some items. `source` gives those of the names not yet looked up."""

    def __init__(self, shape: Shape, exact: bool, source: Callable[[Hashable], Column]) -> None:
        self.shape, self.exact, self._source = shape, exact, source
        self.destination: Array | None = None  # where the last step may put the result

    def __missing__(self, name: Hashable) -> Column:
        return self.setdefault(name, self._source(name))

    def flat(self, array: Array) -> Array:
        return (array if array.shape == self.shape else np.broadcast_to(array, self.shape)).ravel()

    def changed(self, size: int, change: Callable[[Array], Array]) -> Block:
        """A block of `size` items, with the same change made to each name's items."""

        def source(name: Hashable) -> Column:
            column = self[name]
            is_array = type(column.value) is ndarray
            return Column(change(self.flat(column.value)), column.bound) if is_array else column

        return Block((size,), self.exact, source)


Kernel = Callable[[Block], Column]


def constant(value: Value) -> Kernel:
    column = Column(value)
    return lambda block: column


def variable(name: Hashable) -> Kernel:
    return lambda block: block[name]


def operation(function: Scalar, arguments: Sequence[Kernel], is_last: bool = False) -> Kernel:
    """Bounds are carried from step to step, so Ints are measured only when they might overflow."""
    first, last, arity = arguments[0], arguments[-1], len(arguments)

    def run(block: Block) -> Column:
        x = first(block)
        y = last(block) if arity == 2 else x
        values = (x.value, y.value)[:arity]
        if type(x.value) is not ndarray and type(y.value) is not ndarray:
            return Column(function.item(*values))
        bound = 1 if function.result is BOOL else _UNBOUNDED
        if function.growth and not is_float(x.value):
            bound = function.growth(*(x.bound, y.bound)[:arity])
            if bound > MAX_INT and function.overflows:
                bound = function.growth(*[column.measure() for column in (x, y)[:arity]])
        spare = y.spare if x.spare is None else x.spare
        target = spare if block.destination is None or not is_last else block.destination
        result = function.on_arrays(values, block.exact, bound <= MAX_INT, target)
        is_own = not (x.spare is None and np.may_share_memory(result, x.value))  # not x or its view
        spare = result if is_own and result.shape == block.shape else None
        return Column(result, min(bound, _UNBOUNDED), spare)

    return run


def lookup(positions: Kernel, boxed_vector: Kernel) -> Kernel:
    return lambda block: Column(select(positions(block).value, boxed_vector(block).value.content))


def binding(names: Sequence[Hashable], values: Sequence[Kernel], body: Kernel) -> Kernel:
    def run(block: Block) -> Column:
        for name, column in zip(names, [value(block) for value in values], strict=True):
            block[name] = Column(column.value, column.bound)  # it may be read again: not spare
        return body(block)

    return run


def guard(condition: Kernel, if_true: Kernel, if_false: Kernel) -> Kernel:
    """Each branch sees only items that take it, so the guard still protects it."""

    def run(block: Block) -> Column:
        test = condition(block).value
        if type(test) is not ndarray:
            return (if_true if truth(test) else if_false)(block)
        is_rare, rare, common = block.flat(as_bools("?", test)), if_true, if_false
        if 2 * np.count_nonzero(is_rare) > is_rare.size:
            is_rare, rare, common = ~is_rare, if_false, if_true
        places = is_rare.nonzero()[0]
        if not places.size:
            return common(block)

        def disguised(items: Array) -> Array:  # quicker than picking the others out and back in
            items = items.copy()
            items[places] = items[is_rare.argmin()]
            return items

        few = rare(block.changed(places.size, lambda items: items.take(places)))
        many = common(block.changed(is_rare.size, disguised))
        common_dtype = np.result_type(as_array(few.value), as_array(many.value))
        merged = np.full(is_rare.size, many.value, common_dtype)
        merged[places] = few.value
        return Column(merged.reshape(block.shape), max(few.bound, many.bound))

    return run


def unmatched(block: Block) -> Column:
    raise XetalError("no-guard-matched", "an item passed every guard")


def blocks(shape: Shape) -> Iterator[Cut]:
    """Slices of the leading axes that cut a shape into parts of about BLOCK items."""
    axis = next(axis for axis in range(len(shape)) if prod(shape[axis + 1 :]) <= BLOCK)
    steps = [1] * axis + [BLOCK // prod(shape[axis + 1 :])]
    cuts = zip(shape, steps, strict=False)
    return product(
        *([slice(at, min(at + step, n)) for at in range(0, n, step)] for n, step in cuts)
    )


def run(
    outputs: Sequence[Kernel], inputs: dict[Any, Value], shape: Shape, exact: bool
) -> list[Array] | None:
    """Each kernel's result, or None if there is an error. Arrays in `inputs` have their rank."""
    results: list[Array] = []
    widened: list[tuple[int, Cut, Array]] = []  # Int parts of a result that began as Bools

    def fill(cut: Cut) -> None:
        extents = tuple(part.stop - part.start for part in cut) + shape[len(cut) :]
        block = Block(extents, exact, partial(_share, inputs, cut))
        places, parts = [result[cut] for result in results], []
        for kernel, place in zip_longest(outputs, places):
            block.destination = place
            parts.append(as_array(kernel(block).value))
        if not results:
            results.extend(_empty_like(parts, shape))
        for index, (part, place) in enumerate(zip_longest(parts, places)):
            if results[index].dtype == BOOL and part.dtype != BOOL:
                widened.append((index, cut, part))
            elif part is not place:
                results[index][cut] = part

    cuts = blocks(shape)
    try:
        fill(next(cuts))  # the first block shows the results' types
        share_out(fill, cuts)
    except XetalError:
        return None
    for index, cut, part in widened:
        results[index] = results[index].astype(part.dtype, copy=False)
        results[index][cut] = part
    return results


def _empty_like(parts: list[Array], shape: Shape) -> list[Array]:
    """Results of one type are the planes of one array, which costs less to make than several."""
    if len({part.dtype for part in parts}) == 1:
        return list(np.empty((len(parts), *shape), parts[0].dtype))
    return [np.empty(shape, part.dtype) for part in parts]


def _share(inputs: dict[Any, Value], cut: Cut, name: Hashable) -> Column:
    """An input's part in a block. An axis of one item stands for any length."""
    value = inputs[name]
    if type(value) is ndarray:
        value = value[
            tuple(it if n > 1 else slice(1) for it, n in zip(cut, value.shape, strict=False))
        ]
    return Column(value)
