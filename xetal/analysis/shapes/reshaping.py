"""The lint `uneven-reshape`: `r_eshape` never fails on a wrong size, so a slip goes unnoticed."""

from math import prod

from xetal.analysis.shapes.abstract_values import as_abstract, partial_shape
from xetal.language.diagnostics.errors import XetalError
from xetal.language.values.arrays import Value
from xetal.libraries.layout import extents_text
from xetal.tracing.shapes import HOLE


def uneven_reshape(extents: Value, x: Value) -> XetalError | None:
    """The warning, if x has two axes or more and the new size is surely no multiple of its own."""
    left, shape = as_abstract(extents), partial_shape(x)
    if not (left and left.ints and shape and len(shape) > 1) or 0 in shape:
        return None
    if HOLE in left.ints or min(left.ints) < 0:
        return None
    # Whatever the unknown extents are, the array's size is a multiple of the known ones.
    size, known = prod(left.ints), prod(filter(None, shape))
    if size % known == 0:
        return None
    given = f"a multiple of {known}" if None in shape else known
    message = (
        f"`r_eshape` makes {size} items, shape {extents_text(left.ints)}, "
        f"out of {given}, shape {extents_text(shape)}"
    )
    hint = "some are dropped or repeated; if that is meant, write `r_avel` before the array"
    return XetalError("uneven-reshape", message, hint=hint)
