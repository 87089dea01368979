"""A model's weights as one value: a Float array, a tuple of weights, or an array of boxed weights.

So a model with any number of blocks is one value, and a point for Grad. Its arrays are in order
from left to right.

>> W := (2 3 r_eshape 0.5, 4 r_eshape e_nclose (3 3 r_eshape 0.5, 0.0 0.0 0.0)); w:s_hapes W
(2 3, 4 × <(3 3, 3)>): 54 items in 9 arrays
"""

import sys
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import accumulate
from math import prod
from pathlib import Path

import numpy as np
from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import add, constant
from xetal.language.primitives.logic import equal
from xetal.language.primitives.mathematics import sqrt
from xetal.language.primitives.record import Records
from xetal.language.runtime.files import find_data
from xetal.language.values.arrays import (
    OBJECT,
    Array,
    Box,
    Shape,
    Value,
    as_array,
    as_cells,
    as_value,
    checked_shape,
    describe_shape,
    from_text,
    items_of,
    shape_mismatch,
    shape_of,
    to_text,
)
from xetal.language.values.functions import apply
from xetal.language.values.nested import leaves_of, map_leaves
from xetal.libraries.layout import layout
from xetal.libraries.xtl.numeric import unit_for

EXPORTS = Records(is_pure=True, is_traceable=True)
export = EXPORTS.define


def with_arrays(weights: Value, arrays: Iterable[Value]) -> Value:
    """The same tuples and boxes, around other arrays."""
    remaining = iter(arrays)
    return map_leaves(lambda _: next(remaining), weights)


def _is_boxed(weights: Value) -> bool:
    return type(weights) is Box or (type(weights) is ndarray and weights.dtype == OBJECT)


def require_alike(name: str, left: Value, right: Value, arrays_too: bool = True) -> None:
    """Refuse two weights unless their boxes are laid out alike, and their arrays too if asked."""
    shapes: tuple[Shape, Shape] = shape_of(left), shape_of(right)
    if type(left) is tuple is type(right) and len(left) == len(right):
        pairs = list(zip(left, right))
    elif _is_boxed(left) and _is_boxed(right) and shapes[0] == shapes[1]:
        pairs = [(a.content, b.content) for a, b in zip(items_of(left), items_of(right))]
    elif not any(type(side) is tuple or _is_boxed(side) for side in (left, right)):
        if arrays_too and shapes[0] != shapes[1]:
            raise shape_mismatch(name, *shapes)
        return
    elif shapes[0] != shapes[1]:
        raise shape_mismatch(name, *shapes, hint="these are the shapes of two arrays of boxes")
    else:  # only without the type checker
        message = f"`{name}` cannot combine {layout(left)} with {layout(right)}"
        raise XetalError("type-mismatch", message)
    for pair in pairs:
        require_alike(name, *pair, arrays_too)


def outline(weights: Value, room: int = sys.maxsize) -> str:
    items, arrays = count(weights), len(leaves_of(weights))
    sizes = f"{items} item{'s' * (items != 1)} in {arrays} array{'s' * (arrays != 1)}"
    return f"{layout(weights, room)}: {sizes}"


def _vectors(weights: Value) -> list[Array]:
    """The items of each array that has any."""
    return [as_cells(array).ravel() for array in leaves_of(weights) if prod(shape_of(array))]


@export("m_ap", "Floats a => (Float -> Float) -> a -> a")
def map_arrays(f: Value, weights: Value) -> Value:
    """The operand applied to each array.

    >> '{ 2 * _r } w:m_ap (1 2, 3)
    (2.0 4.0, 6.0)
    """
    return map_leaves(lambda array: apply(f, array), weights)


@export("z_ip", "Floats a => (Float -> Float -> Float) -> a -> a -> a")
def zip_arrays(f: Value, left: Value, right: Value) -> Value:
    """The operand applied between the matching arrays of two weights.

    >> (1 2, 3) '- w:z_ip (1 1, 1)
    (0.0 1.0, 2.0)
    """
    require_alike("z_ip", left, right, arrays_too=False)
    pairs = zip(leaves_of(left), leaves_of(right))
    return with_arrays(left, [apply(apply(f, a), b) for a, b in pairs])


@export("f_lat", "Floats a => a -> Float")
def flat(weights: Value) -> Array:
    """All the items, as one vector.

    >> w:f_lat (2 2 r_eshape 1 2 3 4, 5)
    1.0 2.0 3.0 4.0 5.0
    """
    checked_shape([count(weights)])
    vectors = _vectors(weights)
    return core.join(vectors) if vectors else np.empty(0)


@export("l_ike", "Floats a => a -> Float -> a")
def like(weights: Value, vector: Value) -> Value:
    """The items of the vector on the right, in the shapes of the weights on the left.

    >> (0 0, 0) w:l_ike 7 8 9
    (7.0 8.0, 9.0)
    """
    shapes, items = list(map(shape_of, leaves_of(weights))), as_cells(vector)
    cuts = list(accumulate(map(prod, shapes), initial=0))
    if items.shape != (cuts[-1],):
        found = describe_shape(shape_of(vector))
        message = f"`l_ike` needs shape {cuts[-1]} to fill these weights, not {found}"
        raise XetalError("shape-mismatch", message)
    pieces = [
        as_value(items[start:end].reshape(shape)) if end > start else np.empty(shape)
        for shape, start, end in zip(shapes, cuts, cuts[1:])
    ]
    return with_arrays(weights, pieces)


@export("c_ount", "Floats a => a -> Int")
def count(weights: Value) -> int:
    """The number of items.

    >> w:c_ount (2 3 r_eshape 0, 0)
    7
    """
    return sum(as_array(array).size for array in leaves_of(weights))


@export("n_orm", "Floats a => a -> Float")
def norm(weights: Value) -> Value:
    """The root of the sum of the squares of all the items.

    >> w:n_orm (1 2, 2)
    3.0
    """
    vectors = _vectors(weights)
    length = _length(vectors)
    if core.holds(equal(unit := unit_for(constant(length)), 1.0)):
        return length
    return unit * _length([v / unit for v in vectors])


def _length(vectors: list[Array]) -> Value:
    # A row times a column reads the items once, and makes no array of their squares.
    squares = [
        as_value(core.times(v.reshape((1, v.size)), v.reshape((v.size, 1))).reshape(()))
        for v in vectors
    ]
    return sqrt(reduce(add, squares, 0.0))


@export("s_hapes", "Floats a => a -> Char")
def shapes(weights: Value) -> Array:
    """An outline of the shapes, with the count. Each box is between `<` and `>`.

    >> w:s_hapes (2 3 r_eshape 0, 0)
    (2 3, scalar): 7 items in 2 arrays
    """
    return from_text(outline(weights))


def _places(weights: Value) -> Iterator[tuple[int, ...]]:
    """Where each array is: its indices in the tuples and the arrays of boxes around it."""
    if type(weights) is tuple:
        parts = [((index,), part) for index, part in enumerate(weights)]
    elif _is_boxed(weights):
        parts = [(index, box.content) for index, box in np.ndenumerate(as_cells(weights))]
    else:
        yield ()
        return
    for index, part in parts:
        yield from [index + inner for inner in _places(part)]


def _by_name(weights: Value) -> dict[str, Value]:
    """The arrays under the names that they have in a checkpoint."""
    names = [".".join(str(index + 1) for index in place) or "1" for place in _places(weights)]
    return dict(zip(names, leaves_of(weights), strict=True))


@export("s_ave", "Floats a => a -> Char -> Int", is_pure=False, is_traceable=False, rank=0)
def save(weights: Value, path: Value) -> int:
    """Write a checkpoint, `.npz` or `.safetensors` by the path, whole or not at all.

    >> (1 2, 3) w:s_ave "model.npz"
    3
    """
    from xetal.libraries.data import archives  # Grad imports this file, and needs none of Data

    archives.write(Path(to_text(path)), _by_name(weights))
    return count(weights)


@export(
    "l_oad",
    "Floats a => a -> Char -> a",
    is_pure=False,
    is_traceable=False,
    shaped_like=lambda weights, path: weights,
)
def load(weights: Value, path: Value) -> Value:
    """Read a checkpoint, which must have the structure and the shapes of the weights on the left.

    >> _ := (1 2, 3) w:s_ave "model.npz"; (0 0, 0) w:l_oad "model.npz"
    (1.0 2.0, 3.0)
    """
    from xetal.libraries.data import archives

    wanted = {name: shape_of(array) for name, array in _by_name(weights).items()}
    with archives.opened(find_data(to_text(path))) as archive:
        found = {name: archive.shape(name) for name in archive.names}
        for name in wanted | found:
            if wanted.get(name) != found.get(name):
                there, here = (
                    describe_shape(side[name]) if name in side else "nothing"
                    for side in (found, wanted)
                )
                sides = f"the file has {there}, and the weights have {here}"
                raise XetalError("bad-data", f"{archive.path} differs at array {name}: {sides}")
        return with_arrays(weights, [as_value(archive.array(name)) for name in wanted])
