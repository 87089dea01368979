"""Checks that the arguments of many built-ins share."""

import numpy as np
from numpy import ndarray

from xetal.runtime.errors import XetalError
from xetal.runtime.traced import concrete, underlying
from xetal.runtime.values import BOOL, INT, Array, Value, as_array, describe_shape, shape_of


def count_of(name: str, value: Value, code: str = "not-a-scalar") -> int:
    """An argument that must be one Int."""
    if shape_of(value):
        hint = "a one-item vector is not a scalar: `f_irst` takes its item"
        message = f"`{name}` needs one number, not an array of {describe_shape(value.shape)}"
        raise XetalError(code, message, hint=hint if value.shape == (1,) else None)
    return int(concrete(value))


def one(name: str, value: Value) -> Value:
    """An argument of a type such as Color or Error, where an array of them will not do."""
    if type(value) is ndarray:
        raise XetalError("domain", f"`{name}` takes one value here, not an array")
    return value


def as_ints(value: Value) -> Array:
    return as_array(value).astype(INT, copy=False)


def known_ints(value: Value) -> list[int]:
    """The items of an argument that decides a shape."""
    is_plain = type(value) is ndarray and value.dtype == INT
    ints: list[int] = (value if is_plain else as_ints(concrete(value))).ravel().tolist()
    return ints


def as_bools(name: str, value: Value) -> Array:
    array = as_array(value)
    if array.dtype != BOOL and (as_ints(underlying(array)) >> 1).any():
        raise not_a_bool(name)
    return array.astype(BOOL, copy=False)


def not_a_bool(name: str) -> XetalError:
    return XetalError("not-a-bool", f"`{name}` takes only 0 and 1")


def limit_rank(name: str, what: str, value: Value, most: int = 1) -> None:
    shape = shape_of(value)
    if len(shape) > most:
        largest = "a vector" if most == 1 else "a matrix"
        message = f"`{name}` takes at most {largest} as its {what}, not {describe_shape(shape)}"
        raise XetalError("rank", message)


def counts_for(name: str, value: Value, cells: Array) -> Array:
    """A count of zero or more for each cell, or one count for them all."""
    counts = as_array(concrete(value))
    if counts.dtype != BOOL and ((counts := as_ints(counts)) < 0).any():
        raise XetalError("domain", f"`{name}` cannot take a negative count")
    limit_rank(name, "left argument", counts)
    if counts.ndim and len(counts) != len(cells):
        message = f"`{name}` has {len(counts)} counts on the left for {len(cells)} cells"
        raise XetalError("length-mismatch", message)
    return counts


def indices_of(name: str, positions: Value, tally: int) -> Array:
    """Positions, which count from 1, as NumPy's indices."""
    indices = as_ints(positions) - 1
    every = as_array(underlying(indices))
    outside = every.view("u8") >= tally  # a negative index reads as a huge one
    if np.count_nonzero(outside):
        raise bad_position(name, (every[outside] + 1).item(0), tally)
    return indices


def bad_position(name: str, position: int, tally: int) -> XetalError:
    hint = "positions count from 1" if position < 1 else None
    return XetalError("index", f"`{name}` found no position {position} in {tally} cells", hint=hint)
