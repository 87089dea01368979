"""`)digits`: Floats with fewer digits, for reading."""

from math import isfinite

import numpy as np
from numpy import ndarray

from xetal.language.text.numerals import float_text
from xetal.language.values.arrays import FLOAT, OBJECT, Value
from xetal.language.values.nested import map_leaves


def rounded(value: Value, digits: int) -> Value:
    """The value with a text in place of each Float. It is only fit to be printed."""

    def as_texts(leaf: Value) -> Value:
        if type(leaf) is ndarray and leaf.size and leaf.dtype == FLOAT:
            texts = [float_to_digits(item, digits) for item in leaf.ravel().tolist()]
            return np.fromiter(texts, OBJECT, leaf.size).reshape(leaf.shape)
        return float_to_digits(leaf, digits) if type(leaf) is float else leaf

    return map_leaves(as_texts, value, functions=False)


def float_to_digits(number: float, digits: int) -> str:
    """So many significant digits, and all those before the point. The text is a valid literal.

    An exponent takes the place of a long run of zeros.
    """
    if not isfinite(number) or not number:
        return float_text(number)
    shortest = np.format_float_scientific(number, digits - 1, trim="-")
    if 1e-4 <= abs(number) < 1e9:
        return float_text(float(shortest if abs(number) < 10**digits else round(number)))
    mantissa, _, exponent = shortest.partition("e")
    return f"{mantissa.rstrip('.')}e{int(exponent)}"
