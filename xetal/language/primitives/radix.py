"""Numbers to digits and back, in any mixture of bases."""

from typing import Any

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import as_ints, known_ints, limit_rank
from xetal.language.primitives.arithmetic import add, floor_divide, modulo, multiply
from xetal.language.primitives.record import builtin
from xetal.language.primitives.scalar import is_float
from xetal.language.values.arrays import (
    FLOAT,
    INT,
    Value,
    as_cells,
    as_value,
    cells_of,
    checked_shape,
    items_of,
    shape_of,
)


@builtin("e_ncode", "Int -> Int -> Int")
def encode(radices: Value, numbers: Value) -> Value:
    """The digits of each number, in the bases on the left.

    >> 24 60 60 e_ncode 3725
    1 2 5
    """
    limit_rank("e_ncode", "left argument", radices)
    limit_rank("e_ncode", "right argument", numbers)
    shape = checked_shape(shape_of(radices) + shape_of(numbers))
    rest, row = as_value(as_ints(numbers)), (1, *shape_of(numbers))
    digits = [np.empty((0, *row[1:]), INT)]
    for base in reversed(known_ints(radices)):
        digits.append(core.spread(as_ints(modulo(rest, base) if base else rest), row))
        rest = floor_divide(rest, base) if base else 0
    return as_value(core.join(digits[::-1]).reshape(shape))


@builtin("d_ecode", "Num a => a -> a -> a", hidden="dtype")
def decode(dtype: Any, radices: Value, x: Value) -> Value:
    """The number that digits make, in the bases on the left.

    >> 2 d_ecode 1 0 1
    5
    """
    limit_rank("d_ecode", "left argument", radices)
    limit_rank("d_ecode", "right argument", x, 2)
    digits = as_cells(x)
    bases = items_of(radices) * (1 if shape_of(radices) else len(digits))
    if len(bases) != len(digits):
        message = f"`d_ecode` has {len(bases)} bases for {len(digits)} digits"
        raise XetalError("length-mismatch", message)
    if dtype is None:
        dtype = FLOAT if is_float(radices) else INT
    total = as_value(np.zeros(digits.shape[1:], dtype))
    for base, digit in zip(bases, cells_of(digits), strict=True):
        total = add(multiply(total, base), digit)
    return total
