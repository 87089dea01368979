"""The texts of Floats that have few digits, as prices and rounded results do."""

import numpy as np

from xetal.runtime.values import Array

_DIGITS = 15  # no two decimals of this length read back as the same Float


def short_decimals(floats: Array) -> list[str] | None:
    """All are written with the same places, and then lose their zeros at either end."""
    sizes = np.abs(floats)
    if not (largest := sizes.max()) < 10 ** (_DIGITS - 1):
        return None
    units = len(str(int(largest)))  # digits before the point
    scale = 10.0 ** (_DIGITS - units)
    wholes = np.rint(sizes * scale)
    if (wholes / scale != sizes).any():
        return None
    digits = _digits(wholes.astype(np.int64))
    characters = digits + np.uint8(ord("0"))
    _blank_leading_zeros(characters[: units - 1])
    _blank_leading_zeros(characters[:units:-1])
    signs = np.signbit(floats) * np.uint8(ord("-"))
    points, spaces = (np.full_like(signs, ord(each)) for each in ". ")
    columns = np.vstack([signs, characters[:units], points, characters[units:], spaces])
    return columns.T.tobytes().translate(None, b"\0").decode().split()


def _digits(wholes: Array) -> Array:
    """A column for each number."""
    digits = np.empty((_DIGITS, len(wholes)), np.uint8)
    for row in digits[::-1]:
        tens = wholes // 10
        row[...], wholes = wholes - 10 * tens, tens
    return digits


def _blank_leading_zeros(characters: Array) -> None:
    has_begun = False
    for row in characters:
        has_begun |= row != ord("0")
        row *= has_begun
