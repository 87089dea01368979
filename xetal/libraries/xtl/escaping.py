"""For Svg, Format and Check: someone's text, made safe for where it is going."""

from xetal.language.diagnostics.report import printable_line
from xetal.language.primitives.record import Records
from xetal.language.text.escaping import xml_text
from xetal.language.values.arrays import CHAR, Array, Value, as_array, from_text, to_text
from xetal.language.values.traced import concrete

EXPORTS = Records(is_pure=True)


@EXPORTS.define("x_ml", "Char -> Char", rank=1)
def for_xml(text: Value) -> Array:
    """The text as the content of an element or the value of an attribute."""
    return from_text(xml_text(to_text(text)).replace('"', "&quot;"))


@EXPORTS.define("l_ine", "Char -> Char", rank=1)
def for_a_terminal(text: Value) -> Array:
    """The text on one line, with its control characters shown."""
    return from_text(printable_line(to_text(text)))


@EXPORTS.define("i_tems", "a -> a", is_traceable=True)
def items_for_a_terminal(x: Value) -> Value:
    """As `l_ine` for a text. Any other array stays as it is."""
    return EXPORTS["l_ine"].call(concrete(x)) if as_array(x).dtype == CHAR else x
