"""For Format: numbers as decimal text, with more digits than an Int can hold if need be."""

from math import isfinite

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.record import Records
from xetal.language.text.printing import text_of
from xetal.language.values.arrays import (
    Array,
    Value,
    boxes,
    checked_shape,
    from_text,
    items_of,
    to_text,
)

EXPORTS = Records(is_pure=True)

_MOST_DECIMALS = 1074  # that a Float has
_FEW_DIGITS = 1e9


@EXPORTS.define("w_rite", "Num a => (Int, Char, Int) -> a -> Box Char")
def write(style: tuple[Value, Value, Value], x: Value) -> Array:
    """A list of texts. The style is the decimals, a comma or none, and 1 for percentages."""
    decimals, numbers = count_of("Format", style[0]), items_of(x)
    if decimals < 0:
        raise XetalError("domain", "the number of decimals cannot be negative")
    checked_shape((len(numbers), decimals))
    comma, (factor, suffix) = to_text(style[1]), (100, "%") if style[2] else (1, "")
    return boxes([from_text(fixed(it, decimals, comma, factor) + suffix) for it in numbers])


def fixed(x: float, decimals: int, comma: str = "", factor: int = 1) -> str:
    """x times the factor, with so many decimals. Halves round away from zero, which has no sign."""
    if not isfinite(x):
        return text_of(x)
    places = min(decimals, _MOST_DECIMALS)
    # A short number is scaled as a Float, as the original does, which makes 0.35 the half that it
    # looks. That would spoil the last digits of a long one.
    if places <= 22 and (scaled := abs(x) * factor * 10.0**places) < _FEW_DIGITS:
        top, bottom = scaled.as_integer_ratio()
    else:
        top, bottom = abs(x).as_integer_ratio()
        top *= factor * 10**places
    whole, part = divmod((2 * top + bottom) // (2 * bottom), 10**places)
    sign = "-" if x < 0 and (whole or part) else ""
    return f"{sign}{whole:{comma}}" + (
        f".{part:0{places}}".ljust(1 + decimals, "0") if places else ""
    )
