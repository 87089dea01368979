"""Shapes, and picking and joining cells. Results are views of their arguments where they can be."""

from math import prod

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import (
    as_ints,
    bad_position,
    count_of,
    counts_for,
    hint_for_one_cell,
    indices_of,
    known_ints,
)
from xetal.language.primitives.axes import Axes, along, one_axis
from xetal.language.primitives.record import BUILTINS, builtin
from xetal.language.values.arrays import (
    BOOL,
    INT,
    OBJECT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    checked_shape,
    describe_shape,
    shape_mismatch,
    shape_of,
)


@builtin("s_hape", "a -> Int")
def shape(x: Value) -> Array:
    """The length of each axis.

    >> s_hape 2 3 r_eshape 0
    2 3
    """
    return np.array(shape_of(x), INT)


@builtin("t_ally", "a -> Int")
def tally(x: Value) -> int:
    """The number of cells, as a scalar.

    >> t_ally 2 3 r_eshape 0
    2
    """
    return len(x) if shape_of(x) else 1


def _length(name: str, n: Value) -> int:
    length = count_of(name, n)
    if length < 0:
        raise XetalError("domain", f"`{name}` needs a count from 0 up, not {length}")
    return checked_shape([length])[0]


@builtin("r_ange", "Int -> Int")
def numbers_from_one(n: Value) -> Array:
    """The numbers from 1 to n.

    >> r_ange 4
    1 2 3 4
    """
    return np.arange(1, _length("r_ange", n) + 1, dtype=INT)


@builtin("o_ffsets", "Int -> Int")
def numbers_from_zero(n: Value) -> Array:
    """The numbers from 0 to n - 1.

    >> o_ffsets 4
    0 1 2 3
    """
    return np.arange(_length("o_ffsets", n), dtype=INT)


@builtin("r_avel", "a -> a")
def ravel(x: Value) -> Array:
    """All the items, as a vector.

    >> r_avel 2 2 r_eshape 1 2
    1 2 1 2
    """
    return as_cells(x).ravel()


@builtin("f_irst", "a -> a")
def first(x: Value) -> Value:
    """The first cell.

    >> f_irst 7 8 9
    7
    """
    if not tally(x):
        raise XetalError("empty", "`f_irst` found no cells")
    return core.gather(as_cells(x), 0)


@builtin("r_eshape", "Int -> a -> a")
def reshape(extents: Value, x: Value) -> Value:
    """The items of x, repeated or cut short, in the shape on the left.

    >> 2 3 r_eshape 1 2 3 4
    1 2 3
    4 1 2
    """
    wanted, items = known_ints(extents), as_cells(x)
    if wanted and min(wanted) < 0:
        raise XetalError("domain", f"`r_eshape` cannot make {describe_shape(wanted)}")
    shape = checked_shape(wanted)
    size, given = prod(shape), items.size
    if size and not given:
        raise XetalError("empty", f"`r_eshape` has no items to fill {describe_shape(shape)} with")
    if size > given:
        # If the items exactly fill the last axes, repeating them needs no copy.
        for axis in range(1, len(shape) + 1):
            if prod(shape[axis:]) == given:
                return core.spread(items.reshape(shape[axis:]), shape)
        items = core.spread(items.ravel(), (-(-size // given), given))
    return as_value((items if size == items.size else items.ravel()[:size]).reshape(shape))


@builtin("r_equireShape", "Int -> a -> a", shaped_like=reshape)
def require_shape(extents: Value, x: Value) -> Value:
    """x, if it has the shape on the left; otherwise an error.

    >> 3 r_equireShape 7 8 9
    7 8 9
    """
    wanted = tuple(known_ints(extents))
    if wanted != shape_of(x):
        message = f"wanted {describe_shape(wanted)}, but found {describe_shape(shape_of(x))}"
        raise XetalError("shape-mismatch", f"`r_equireShape` {message}")
    return x


@builtin("t_ake", "Int -> a -> a")
def take(n: Value, x: Value) -> Array:
    """The first n cells, or the last -n, padded with zeros or spaces. Boxes cannot be padded.

    >> -4 t_ake 7 8 9
    0 7 8 9
    """
    count, cells = count_of("t_ake", n), as_cells(x)
    if abs(count) <= len(cells):
        return cells[:count] if count >= 0 else cells[count:]
    shape = (abs(count), *cells.shape[1:])
    if prod(shape) and (not cells.size or cells.dtype == OBJECT):
        message = f"`t_ake` has nothing to pad {len(cells)} cells to {abs(count)} with"
        hint = "boxes and empty arrays have no blank item; `(n m_in t_ally x) t_ake x` stops short"
        raise XetalError("empty", message, hint=hint)
    start = 0 if count > 0 else -count - len(cells)
    return core.pad(cells, checked_shape(shape), (slice(start, start + len(cells)),))


@builtin("d_rop", "Int -> a -> a")
def drop(n: Value, x: Value) -> Array:
    """Without the first n cells, or the last -n.

    >> 1 d_rop 7 8 9
    8 9
    """
    count, cells = count_of("d_rop", n), as_cells(x)
    return cells[count:] if count >= 0 else cells[:count]


@builtin("s_elect", "Int -> a -> a")
def select(positions: Value, x: Value) -> Value:
    """The cells at the positions on the left, which count from 1.

    >> 3 1 1 s_elect "abc"
    caa
    """
    cells = as_cells(x)
    if isinstance(positions, int):
        if not 1 <= positions <= len(cells):
            raise bad_position("s_elect", int(positions), len(cells), hint_for_one_cell(cells))
        return core.gather(cells, positions - 1)
    checked_shape(positions.shape + cells.shape[1:])
    indices = indices_of("s_elect", positions, len(cells), hint_for_one_cell(cells))
    return core.gather(cells, indices)


@builtin("r_eplicate", "Truthy a => a -> b -> b")
def replicate(times: Value, x: Value) -> Array:
    """Each cell, as many times as its count says. With a condition, this filters.

    >> 2 0 1 r_eplicate "abc"
    aac
    """
    cells = as_cells(x)
    counts = counts_for("r_eplicate", times, cells)
    if counts.dtype == BOOL and counts.ndim:
        return core.gather(cells, counts.nonzero()[0])
    total = counts.sum(dtype=float) * (1 if counts.ndim else len(cells))  # Ints could wrap round
    checked_shape((int(total), *cells.shape[1:]))
    if not total:
        return cells[:0]
    return core.gather(cells, np.arange(len(cells)).repeat(counts.astype(np.intp, copy=False)))


@builtin("c_at", "a -> a -> a")
def catenate(x: Value, y: Value) -> Array:
    """The cells of both. A side of lower rank is one cell.

    >> (2 2 r_eshape 0) c_at 7 8
    0 0
    0 0
    7 8
    """
    return _join(as_array(x), as_array(y), 0)


@BUILTINS.on_axes("c_at")
def _catenate_on(axes: Axes, x: Value, y: Value) -> Array:
    x, y = as_array(x), as_array(y)
    if max(axes) > max(x.ndim, y.ndim, 1):
        sides = f"{describe_shape(x.shape)} on the left or {describe_shape(y.shape)} on the right"
        raise XetalError("axis", f"`c_at` finds no axis {max(axes)} in {sides}")
    return _join(x, y, one_axis(axes, x if x.ndim > y.ndim else y))


def _join(x: Array, y: Array, axis: int) -> Array:
    larger = x if x.ndim > y.ndim else y
    before, after = larger.shape[:axis], larger.shape[axis + 1 :]
    sides = []
    for side in (x, y):
        around = side.shape[:axis], side.shape[axis + 1 :]
        if not side.ndim:
            side = core.spread(side, (*before, 1, *after))
        elif side.shape == before + after:
            side = side.reshape((*before, 1, *after))
        elif side.ndim != larger.ndim or around != (before, after):
            raise shape_mismatch("c_at", x.shape, y.shape)
        sides.append(side)
    checked_shape((*before, sides[0].shape[axis] + sides[1].shape[axis], *after))
    dtype = x.dtype if x.size else y.dtype  # an empty array's dtype may disagree with its type
    return core.join([side if side.size else np.empty(side.shape, dtype) for side in sides], axis)


@builtin("a_mend", "a -> (Int, a) -> a")
def amend(x: Value, change: tuple[Value, Value]) -> Array:
    """`x a_mend (p, v)` is x with v in place of the cells at p.

    >> 7 8 9 a_mend (1 3, 0)
    0 8 0
    """
    cells = as_cells(x)
    indices, new = amendment(cells, change)
    return core.scatter(cells, indices, new)


def amendment(cells: Array, change: tuple[Value, Value]) -> tuple[Array, Array]:
    """The vector of indices that a change names, and a new cell for each."""
    positions, new = as_ints(change[0]).ravel(), as_array(change[1])
    cell, shape = cells.shape[1:], (len(positions), *cells.shape[1:])
    if new.shape not in (cell, shape):
        wanted = f"{describe_shape(cell)} or {describe_shape(shape)}"
        message = f"`a_mend` needs {wanted} as the new cells, not {describe_shape(new.shape)}"
        raise XetalError("shape-mismatch", message)
    indices = indices_of("a_mend", positions, len(cells))
    return indices, core.spread(new, shape) if prod(shape) else np.empty(shape, cells.dtype)


@BUILTINS.on_axes("a_mend")
def amend_on(axes: Axes, x: Value, change: tuple[Value, Value]) -> Value:
    return along(one_axis(axes, x), lambda moved: amend(moved, change), x)
