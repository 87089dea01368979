"""A pass for NumPy: it puts operations in the forms that NumPy is quickest at."""

from functools import partial
from math import prod

import numpy as np

from xetal.fast.staging.graph import Builder, Graph, Node, rewritten
from xetal.fast.staging.passes import reshaped, simplified, transposed
from xetal.language.primitives import arithmetic as a
from xetal.language.primitives import logic
from xetal.language.primitives import mathematics as m
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import BOOL, FLOAT, INT
from xetal.tracing.derivatives import unchecked_divide

_FEW_TERMS = 2**16
_LARGEST_EXPONENT = 88.0  # of e, in single precision

# x where the mask holds, and otherwise 0.0
masked = Scalar(
    "masked", FLOAT, lambda x, mask: x if mask else 0.0, lambda x, mask: np.where(mask, x, 0.0)
)
_least = Scalar("m_in", FLOAT, min, np.minimum)
at_least_zero = Scalar("r_elu", FLOAT, lambda x, zero: a.rectify.item(x), np.maximum)


def in_numpy_forms(graph: Graph, float32: bool) -> Graph:
    return simplified(rewritten(graph, partial(_lower, float32)))


def _lower(float32: bool, builder: Builder, node: Node) -> Node | None:
    match node.form:
        case ("shard",):
            return node.inputs[0]
        case "fold", a.add, False, axis if node.is_float:
            return _sum_by_product(builder, node, axis)
        case "product", exact if node.is_float:
            return _product(builder, node, exact)
        case "scatter", True if len(node.shape) > 1:
            return _scatter_items(builder, node)
        case "itemwise", m.logistic, False if node.shape:
            return _logistic(builder, node.inputs[0], float32)
        case "itemwise", function, exact if node.is_float and node.shape:
            return _itemwise(builder, node, function, exact)
    return None


def _apply(builder: Builder, function: Scalar, *inputs: Node) -> Node:
    shape = np.broadcast_shapes(*[each.shape for each in inputs])
    return builder.add("itemwise", inputs, (function, False), shape, function.result)


def _itemwise(builder: Builder, node: Node, function: Scalar, exact: bool) -> Node | None:
    x = node.inputs[0]
    if function is a.choose and node.inputs[2].dtype == BOOL:
        y, mask = node.inputs[1:]
        if repr(y.number) == "0.0":  # and not -0.0
            return _apply(builder, masked, x, mask)
        if repr(x.number) == "0.0":
            return _apply(builder, masked, y, _apply(builder, logic.opposite, mask))
    if function is a.rectify and not exact:
        return _apply(builder, at_least_zero, x, builder.constant(0.0))
    return None


def _logistic(builder: Builder, x: Node, float32: bool) -> Node:
    """1 / (1 + exp(-x)). In single precision -x is capped, since any overflow is a miss there."""
    one, negated = builder.constant(1.0), _apply(builder, a.negate, x)
    if float32:
        negated = _apply(builder, _least, negated, builder.constant(_LARGEST_EXPONENT))
    return _apply(
        builder, unchecked_divide, one, _apply(builder, a.add, one, _apply(builder, m.exp, negated))
    )


def _sum_by_product(builder: Builder, node: Node, axis: int) -> Node:
    """BLAS adds along any axis quickly, where NumPy starts afresh for each short row."""
    x = node.inputs[0]
    before, length, after = prod(x.shape[:axis]), x.shape[axis], prod(x.shape[axis + 1 :])
    if after == 1:
        factors = reshaped(builder, x, (before, length)), builder.constant(np.ones((length, 1)))
        sums = builder.add("product", factors, [False], (before, 1))
    else:
        stack = (before,) * (before > 1)
        factors = (
            builder.constant(np.ones((1, length))),
            reshaped(builder, x, (*stack, length, after)),
        )
        sums = builder.add("product", factors, [False], (*stack, 1, after))
    return reshaped(builder, sums, node.shape)


def _product(builder: Builder, node: Node, exact: bool) -> Node | None:
    """An exact product is made as all its terms at once, which are then summed from the right."""
    x, y = node.inputs
    if x.shape[-1] == 1:
        return _apply(builder, a.multiply, x, y)
    if not exact or node.size * x.shape[-1] > _FEW_TERMS:
        return None
    rank = len(node.shape)
    first = [*range(rank - 2)]
    lefts = reshaped(builder, x, (1,) * (rank - len(x.shape)) + x.shape + (1,))
    rights = reshaped(builder, y, (1,) * (rank - len(y.shape)) + y.shape[:-2] + (1, *y.shape[-2:]))
    order = [rank - 1, *first, rank - 2, rank]
    terms = _apply(builder, a.multiply, *[transposed(builder, it, order) for it in (lefts, rights)])
    return builder.add("fold", [terms], (a.add, True, 0), node.shape)


def _scatter_items(builder: Builder, node: Node) -> Node:
    """NumPy adds at indices quickly only into a vector."""
    x, indices, cells = node.inputs
    width = prod(x.shape[1:])
    if indices.operation == "constant":
        items = builder.constant(
            (indices.parameters[0][:, None] * width + np.arange(width)).ravel()
        )
    else:
        starts = _apply(
            builder,
            a.multiply,
            reshaped(builder, indices, (indices.size, 1)),
            builder.constant(width),
        )
        items = _apply(builder, a.add, starts, builder.constant(np.arange(width, dtype=INT)))
    flat = [reshaped(builder, each, (each.size,)) for each in (x, items, cells)]
    return reshaped(builder, builder.add("scatter", flat, [True], (x.size,)), node.shape)
