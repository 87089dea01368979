"""Arithmetic on the slices that `x[index]` takes."""

from xetal.language.primitives.core import Index
from xetal.language.values.arrays import Shape


def composed(shape: Shape, first: Index, second: Index) -> Index:
    """The one index that gives `x[first][second]`, for an x of this shape."""
    remaining, index = iter(second), list[slice | int]()
    for extent, part in zip(shape, first + (slice(None),) * (len(shape) - len(first)), strict=True):
        kept = range(extent)[part]
        if isinstance(kept, range):
            kept = kept[next(remaining, slice(None))]
        index.append(_as_slice(kept) if isinstance(kept, range) else kept)
    return tuple(index)


def whole_cells(shape: Shape, index: Index) -> range | None:
    """The indices of the cells in `x[index]`, if it only slices the first axis."""
    first, *others = (range(extent)[part] for extent, part in zip(shape, index))
    is_whole = all(kept == range(extent) for kept, extent in zip(others, shape[1:]))
    return first if is_whole and isinstance(first, range) else None


def _as_slice(kept: range) -> slice:
    if not kept:
        return slice(0, 0)
    return slice(kept.start, None if kept.stop < 0 else kept.stop, kept.step)
