"""Shortcuts for reading and writing many Floats."""

import numpy as np

from xetal.fast.shortcuts.decimals import LONGEST, cells_at, plain_decimals
from xetal.language.values.arrays import FLOAT, Array, to_text

_DIGITS = 15  # no two decimals of this length read back as the same Float


def decimals_in(characters: Array) -> Array | None:
    """Read a text's numbers. It declines non-ASCII text, long numbers, and many letters."""
    text = characters.astype(np.uint8)
    if characters.max() > 127 or np.count_nonzero(text > ord("9")) > len(text) // 64:
        return None
    is_ink = (text != ord(" ")) & (text - np.uint8(9) > 4)  # 9 to 13 are white space too
    edges = np.flatnonzero(np.diff(is_ink, prepend=False, append=False))
    ends, lengths = edges[1::2], edges[1::2] - edges[::2]
    if lengths.sum() > LONGEST * len(lengths):
        return None
    floats = plain_decimals(text, ends, lengths)
    if len(left := np.flatnonzero(np.isnan(floats))):
        floats[left] = np.array(cells_at(to_text(characters), ends[left], lengths[left]), FLOAT)
    return floats


def short_decimals(floats: Array) -> list[str] | None:
    """Write Floats of few digits, such as prices: in fixed point, and then without spare zeros."""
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
    """The decimal digits, with a column for each number."""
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
