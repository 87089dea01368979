"""Checks that the arguments of many built-ins share."""

import numpy as np
from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import between
from xetal.language.primitives.scalar import itemwise
from xetal.language.values.arrays import (
    BOOL,
    INT,
    Array,
    Value,
    as_array,
    as_value,
    describe_shape,
    shape_of,
)
from xetal.language.values.traced import concrete, underlying


def count_of(name: str, value: Value, code: str = "not-a-scalar") -> int:
    """An argument that must be one Int."""
    if shape_of(value):
        hint = "a one-item vector is not a scalar: `f_irst` takes its item"
        message = f"`{name}` needs one number, not an array of {describe_shape(value.shape)}"
        raise XetalError(code, message, hint=hint if value.shape == (1,) else None)
    return int(concrete(value))


def one(name: str, value: Value) -> Value:
    """An argument that must be a scalar, of a type such as Color or Error."""
    if type(value) is ndarray:
        raise XetalError("domain", f"`{name}` takes one value here, not an array")
    return value


def as_ints(value: Value) -> Array:
    return as_array(value).astype(INT, copy=False)


def known_ints(value: Value) -> list[int]:
    """The items of an argument that decides a shape."""
    ints: list[int] = as_ints(concrete(value)).ravel().tolist()
    return ints


def is_between(ints: Array, low: int, high: int) -> Value:
    return itemwise(between, (as_value(ints), low, high)) if ints.size else True


def as_bools(name: str, value: Value) -> Array:
    array = as_array(value)
    if array.dtype != BOOL:
        core.check(is_between(array, 0, 1), lambda: not_a_bool(name))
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
    limit_rank(name, "left argument", value)
    if shape_of(value) not in ((), (len(cells),)):
        message = f"`{name}` has {len(value)} counts on the left for {len(cells)} cells"
        raise XetalError("length-mismatch", message, hint=hint_for_one_cell(cells))
    counts = as_array(concrete(value))
    if counts.dtype != BOOL and ((counts := as_ints(counts)) < 0).any():
        raise XetalError("domain", f"`{name}` cannot take a negative count")
    return counts


def hint_for_one_cell(cells: Array) -> str | None:
    """A hint for indexing a scalar that looks like an array, such as a Table, if it has one."""
    is_one_item = type(cells) is ndarray and cells.shape == (1,)
    return getattr(cells[0], "HOW_TO_PICK", None) if is_one_item else None


def indices_of(name: str, positions: Value, tally: int, hint: str | None = None) -> Array:
    """Positions, which count from 1, as NumPy's indices."""
    ints = as_ints(positions)

    def outside() -> XetalError:
        every = np.ravel(underlying(ints))
        return bad_position(name, every[(every < 1) | (every > tally)].item(0), tally, hint)

    core.check(is_between(ints, 1, tally), outside)
    return ints - 1


def bad_position(name: str, position: int, tally: int, hint: str | None = None) -> XetalError:
    hint = "positions count from 1" if position < 1 else hint
    return XetalError("index", f"`{name}` found no position {position} in {tally} cells", hint=hint)
