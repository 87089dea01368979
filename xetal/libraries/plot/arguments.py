"""The arguments of Plot's functions, checked and made ready to draw. `name` is the function's."""

from collections.abc import Callable

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import count_of, limit_rank
from xetal.language.values.arrays import (
    FLOAT,
    Array,
    Value,
    as_cells,
    checked_shape,
    describe_shape,
    shape_of,
    to_text,
)

_LARGEST = 1e300  # beyond it, the length of an axis overflows


def floats(name: str, x: Value) -> Array:
    """The numbers, with NaN for an infinity."""
    numbers = as_cells(x).astype(FLOAT)
    numbers[np.isinf(numbers)] = np.nan
    if (np.abs(numbers) > _LARGEST).any():
        raise XetalError("domain", f"`{name}` draws numbers up to a magnitude of 1e300")
    return numbers


def vector(name: str, v: Value) -> Array:
    if len(shape_of(v)) > 1:
        raise wrong_shape(name, "a vector", v)
    return floats(name, v)


def points(name: str, xy: Value) -> Array:
    shape = shape_of(xy)
    if len(shape) != 2 or shape[0] != 2:
        hint = "`o_\\` turns two columns into two rows" if shape[1:] == (2,) else None
        raise wrong_shape(name, "points of shape 2 n, x above y", xy, hint)
    return floats(name, xy)


def against_positions(name: str, v: Value) -> Array:
    numbers = vector(name, v)
    return np.stack([np.arange(1.0, len(numbers) + 1), numbers])


def labelled(name: str, labels: Value, v: Value) -> tuple[list[str], Array]:
    names, numbers = texts(name, labels), vector(name, v)
    if len(names) != len(numbers):
        raise mismatch(name, "a label for each number", labels, v)
    return names, numbers


def bins(name: str, n: Value, v: Value) -> tuple[Array, Array]:
    """The edges of n bins, and the count in each."""
    count, numbers = extent(name, n), vector(name, v)
    numbers = numbers[~np.isnan(numbers)]
    if not count or not len(numbers):
        raise XetalError("domain", f"`{name}` needs at least one bin and one finite number")
    low, step = numbers.min(), np.ptp(numbers) / count
    chosen = np.minimum(count - 1, (numbers - low) / (step or 1)).astype(np.intp)
    return low + step * np.arange(count + 1), np.bincount(chosen, minlength=count)


def extent(name: str, n: Value) -> int:
    if (count := count_of(name, n)) < 0:
        raise XetalError("domain", f"`{name}` cannot take a negative count")
    return checked_shape((count,))[0]


def each(name: str, convert: Callable[[str, Value], Array], boxed: Value) -> list[Array]:
    return [convert(name, content) for content in _contents(name, boxed)]


def _contents(name: str, boxed: Value) -> list[Value]:
    limit_rank(name, "list of boxes", boxed)
    return [box.content for box in as_cells(boxed)]


def texts(name: str, boxed: Value) -> list[str]:
    return list(map(to_text, _contents(name, boxed)))


def wrong_shape(name: str, wanted: str, x: Value, hint: str | None = None) -> XetalError:
    message = f"`{name}` needs {wanted}, not {describe_shape(shape_of(x))}"
    return XetalError("shape-mismatch", message, hint=hint)


def mismatch(name: str, wanted: str, x: Value, y: Value) -> XetalError:
    shapes = " and ".join(describe_shape(shape_of(it)) for it in (x, y))
    return XetalError("shape-mismatch", f"`{name}` needs {wanted}, but has {shapes}")
