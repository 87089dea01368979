"""Short decimals such as `-12.5`, many at a time, five times as fast as by `float`.

With at most 15 digits, the digits as a whole number and the power of ten are both exact Floats.
So their quotient is rounded once, and is the Float that `float` gives.
"""

import numpy as np

from xetal.libraries.tables.sheet import END
from xetal.runtime.values import Array

_MOST_DIGITS = 15
_LONGEST = _MOST_DIGITS + len("-.")
_ENOUGH = 500  # short cells, below which `float` is the quicker
_POWERS = np.array([float(10**places) for places in range(_LONGEST)])


def short_decimals(column: str) -> Array:
    """A number for each cell, or NaN where it is left to `float`."""
    text = np.frombuffer(column.encode("ascii", "replace"), np.uint8)
    ends = np.flatnonzero(text == ord(END))
    lengths = np.diff(ends, prepend=-1) - 1
    if np.count_nonzero(lengths <= _LONGEST) < _ENOUGH:
        return np.full(len(ends), np.nan)

    # The cells stand side by side and end in the last row. Above a short one there are zeros.
    places = np.arange(min(lengths.max(), _LONGEST), dtype=np.uint8)[::-1, None]
    characters = text.take(ends - 1 - places, mode="clip") * (places < lengths)
    digits = characters - np.uint8(ord("0"))
    is_digit, is_point = digits < 10, characters == ord(".")

    whole = np.zeros(len(ends))
    for digit, base in zip(digits * is_digit, np.where(is_point, 1.0, 10.0), strict=True):
        whole *= base
        whole += digit
    numbers = whole / _POWERS[(places * is_point).max(axis=0, initial=0)]

    is_negative = text[ends - lengths] == ord("-")
    count, points = is_digit.sum(axis=0, dtype=np.uint8), is_point.sum(axis=0, dtype=np.uint8)
    is_short = (count > 0) & (count <= _MOST_DIGITS) & (points <= 1)
    is_decimal = count + points + is_negative == lengths
    return np.where(is_short & is_decimal, np.where(is_negative, -numbers, numbers), np.nan)
