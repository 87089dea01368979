"""The one table of Data's exports, to which each topic's file adds its own."""

from xetal.language.primitives.record import Records
from xetal.language.values.arrays import Array, boxes, from_text

EXPORTS = Records()
export = EXPORTS.define


def boxed(texts: list[str]) -> Array:
    return boxes(list(map(from_text, texts)))
