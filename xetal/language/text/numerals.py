"""The text of numbers."""

import math

import numpy as np

from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import FLOAT, INT, Array

# A Float can lie exactly halfway between two shortest decimals only if it has at most 25 binary
# places, that is, if multiplying it by this gives a whole number.
_TIE_SCALE = 2.0**25


def float_text(number: float) -> str:
    """The fewest digits that read back as this Float, never with an exponent."""
    text = repr(number)
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else text
    may_tie = len(text) > 16 and (number * _TIE_SCALE).is_integer()
    if "e" not in text and not may_tie:
        return text
    from decimal import Decimal  # slow to import, and seldom needed

    digits = Decimal(text).as_tuple().digits
    exact = Decimal(number).as_tuple()
    if len(exact.digits) == len(digits) + 1 and exact.digits[-1] == 5:
        # Python breaks the tie towards an even digit; the language, away from zero.
        larger = int("".join(map(str, exact.digits[:-1]))) + 1
        away = f"{'-' * exact.sign}{larger}e{int(exact.exponent) + 1}"
        text = away if float(away) == number else text
    text = format(Decimal(text), "f")
    return text if "." in text else text + ".0"


def number_texts(numbers: Array) -> list[str]:
    """The text of every item, in row-major order."""
    flat = numbers.ravel()
    if flat.dtype != FLOAT:
        return list(map(str, flat.astype(INT, copy=False).tolist()))
    return float_texts(flat)


@shortcut()
def float_texts(flat: Array) -> list[str]:
    texts = list(map(repr, flat.tolist()))
    size, scaled = np.abs(flat), flat * _TIE_SCALE
    positional = (size >= 1e-4) & (size < 1e16) | (flat == 0)
    may_tie = (scaled == np.floor(scaled)) & (flat != np.floor(flat))
    for index in np.flatnonzero(~positional | may_tie).tolist():
        texts[index] = float_text(flat.item(index))
    return texts
