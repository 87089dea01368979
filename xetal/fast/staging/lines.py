"""The arrays of a graph's NumPy code, and the lines that work on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xetal.fast.staging.buffers import Buffer
from xetal.language.values.arrays import Array

_PRODUCTS_PER_ITEM = 16  # BLAS makes so many in the time of one item of an item-by-item line


@dataclass(eq=False, repr=False)
class Term:
    """An array or a scalar, by its name in the code.

    A *fixed* one is the same object in every replay: a constant, a buffer, or a view of either. So
    its views are taken once, while the code is written. For any other, `array` is a dummy
    that has its shape and layout.
    """

    name: str
    array: Array  # None for a scalar
    is_fixed: bool
    memory: Array = None  # all that it is a view of, if the graph writes there
    buffer: Buffer | None = None


class Line(NamedTuple):
    """Python with a `{}` for each term.

    If it can work on a part of its arrays at a time, `axes` has the axis to cut in each, or None.
    """

    template: str
    terms: tuple[Term, ...] = ()
    written: Term | None = None
    axes: Sequence[int | None] = ()
    work: int = 0  # as bytes of an item-by-item result

    def text(self, names: Sequence[str] = ()) -> str:
        return self.template.format(*(names or [each.name for each in self.terms]))


def by_items(template: str, terms: tuple[Term, ...], written: Term | None) -> Line:
    """A line whose terms broadcast. It is cut along the axis that is outermost in memory."""
    model = (written or terms[0]).array
    if not model.ndim:
        return Line(template, terms, written)
    outermost = max(range(model.ndim), key=lambda at: (model.shape[at] > 1, abs(model.strides[at])))
    axes = [_long_axis(each.array, outermost - model.ndim) for each in terms]
    return Line(template, terms, written, axes, max(each.array.nbytes for each in terms))


def by_rows(template: str, x: Term, y: Term, out: Term) -> Line:
    """A matrix product. It is cut along its first axis."""
    first = -out.array.ndim
    axes = [_long_axis(x.array, first), _long_axis(y.array, first) if first < -2 else None, 0]
    work = max(out.array.nbytes * x.array.shape[-1] // _PRODUCTS_PER_ITEM, x.array.nbytes)
    return Line(template, (x, y, out), out, axes, work)


def _long_axis(array: Array, from_end: int) -> int | None:
    axis = array.ndim + from_end
    return axis if axis >= 0 and array.shape[axis] > 1 else None
