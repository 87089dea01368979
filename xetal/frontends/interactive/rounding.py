"""`)digits`: Floats with fewer digits, for reading."""

from math import isfinite

import numpy as np
from numpy import ndarray

from xetal.runtime.numerals import float_text
from xetal.runtime.values import FLOAT, OBJECT, Box, Value


def rounded(value: Value, digits: int) -> Value:
    """The value with a text in place of each Float. It is only fit to be printed."""
    if type(value) is float:
        return float_to_digits(value, digits)
    if type(value) is Box:
        return Box(rounded(value.content, digits))
    if type(value) is tuple:
        return tuple([rounded(part, digits) for part in value])
    if type(value) is ndarray and value.size and value.dtype in (FLOAT, OBJECT):
        items = [rounded(item, digits) for item in value.ravel().tolist()]
        return np.fromiter(items, OBJECT, value.size).reshape(value.shape)
    return value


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
