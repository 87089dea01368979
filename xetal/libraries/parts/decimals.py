"""For Format: numbers as decimal text, with more digits than an Int can hold if need be."""

from math import floor, inf, isfinite

from xetal.primitives.arguments import count_of
from xetal.primitives.record import Table
from xetal.runtime.errors import XetalError
from xetal.runtime.printing import text_of
from xetal.runtime.values import Array, Value, boxes, checked_shape, from_text, items_of, to_text

EXPORTS = Table(is_pure=True)

_INT_RANGE = 9e18
_GREATEST_EXPONENT = 308


@EXPORTS.define("w_rite", "(Int, Char, Char) -> Float -> Box Char")
def write(style: tuple[Value, Value, Value], x: Value) -> Array:
    """A list of texts. The style is the decimals, a comma between thousands or none, a suffix."""
    decimals, numbers = count_of("Format", style[0]), items_of(x)
    if decimals < 0:
        raise XetalError("domain", "the number of decimals cannot be negative")
    checked_shape((len(numbers), decimals))
    comma, suffix = to_text(style[1]), to_text(style[2])
    return boxes([from_text(_written(number, decimals, comma) + suffix) for number in numbers])


def _written(x: float, decimals: int, comma: str) -> str:
    if not isfinite(x):
        return text_of(x)
    scaled = 0.5 + abs(x) * 10.0**decimals if decimals <= _GREATEST_EXPONENT else inf
    if scaled >= _INT_RANGE:  # scaling would only spoil the digits, and there is no half to round
        return f"{x:z{comma}.{decimals}f}"
    whole, part = divmod(floor(scaled), 10**decimals)
    sign = "-" if x < 0 and (whole or part) else ""
    return f"{sign}{whole:{comma}}" + (f".{part:0{decimals}}" if decimals else "")
