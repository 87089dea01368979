"""Parses many decimals such as `-12.5` at once, with the same results as `float`.

A decimal is its digits, as a whole number, over a power of ten. Up to 2^53 both are exact Floats,
so their quotient is rounded once, and correctly. A longer one needs a correction.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xetal.language.values.arrays import Array

LONGEST = 23  # characters, so that every power of ten is exact
_POWERS = np.array([float(10**places) for places in range(LONGEST)])
_ENOUGH = 500  # for fewer cells, `float` is quicker


def plain_decimals(text: Array, ends: Array, lengths: Array) -> Array:
    """A number for each of these cells of a text's bytes, or NaN where it is left to `float`."""
    if len(ends) < _ENOUGH:
        return np.full(len(ends), np.nan)

    # Each cell becomes a column of characters that ends in the last row, with zeros above it.
    places = np.arange(min(lengths.max(), LONGEST), dtype=np.uint8)[::-1, None]
    is_inside = places < np.minimum(lengths, LONGEST).astype(np.uint8)
    windows = sliding_window_view(np.append(np.zeros_like(places), text), len(places))
    characters = np.ascontiguousarray(windows[ends].T) * is_inside
    digits = characters - np.uint8(ord("0"))
    is_digit, is_point = digits < 10, characters == ord(".")
    digits *= is_digit

    whole = np.zeros(len(ends), np.int64)
    for digit, base in zip(digits, 10 - np.uint8(9) * is_point, strict=True):
        whole *= base
        whole += digit
    fits = ~digits[:-18].any(axis=0)  # else the whole number may have overflowed
    numbers = _quotients(whole * fits, _POWERS.take((places * is_point).max(axis=0, initial=0)))

    is_negative = text[ends - lengths] == ord("-")
    count, points = is_digit.sum(axis=0, dtype=np.uint8), is_point.sum(axis=0, dtype=np.uint8)
    is_decimal = (count > 0) & (points <= 1) & (count + points + is_negative == lengths)
    return np.where(is_decimal & fits, np.where(is_negative, -numbers, numbers), np.nan)


def cells_at(text: str, ends: Array, lengths: Array) -> list[str]:
    return [text[end - length : end] for end, length in zip(ends.tolist(), lengths.tolist())]


def _quotients(whole: Array, powers: Array) -> Array:
    """The quotients, correctly rounded, or NaN where one is too near a tie to be sure."""
    rounded = whole.astype(float)
    rough: Array = rounded / powers
    if whole.max() <= 2**53:
        return rough
    # Dekker's product: halves multiply exactly, which gives the exact remainder of the division.
    (a, b), (c, d), product = _halves(rough), _halves(powers), rough * powers
    remainder = (rounded - product) - (a * c - product + a * d + b * c + b * d)
    correction = (remainder + (whole - rounded.astype(np.int64))) / powers
    low, high = (rough + correction * (1 + margin) for margin in (-1e-9, 1e-9))
    return np.where(low == high, low, np.nan)


def _halves(numbers: Array) -> tuple[Array, Array]:
    scaled = numbers * (2**27 + 1)
    upper = scaled - (scaled - numbers)
    return upper, numbers - upper
