"""The passes that every runner gains from. Each is a function from graph to graph.

Work on constants alone was done while recording, and the builder shares what repeats.
"""

from collections.abc import Sequence

import numpy as np

from xetal.fast.staging.graph import Builder, Graph, Node, rewritten
from xetal.language.primitives import arithmetic as a
from xetal.language.primitives.core import Index
from xetal.language.primitives.mathematics import sqrt
from xetal.language.values.arrays import BOOL, FLOAT, Shape
from xetal.tracing.indexes import composed


def without_unused(graph: Graph) -> Graph:
    """Only what leads to an output or to a check stays."""
    needed = {*graph.outputs, *(node for node in graph.nodes if node.operation == "check")}
    for node in reversed(graph.nodes):
        if node in needed:
            needed.update(node.inputs)
    return graph._replace(nodes=[node for node in graph.nodes if node in needed])


def scalars_first(graph: Graph) -> Graph:
    """Work on scalars goes first, so that a guard on the step's number fails before any other."""
    early: dict[Node, None] = {}
    for node in graph.nodes:
        if not node.shape and all(each in early for each in node.inputs):
            early[node] = None
    return graph._replace(nodes=[*early, *(node for node in graph.nodes if node not in early)])


def simplified(graph: Graph) -> Graph:
    """Runs of views become one, and nothing is computed for each copy of a repeated item."""
    return without_unused(rewritten(graph, _simpler))


def _simpler(builder: Builder, node: Node) -> Node | None:
    x = node.inputs[0] if node.inputs else node
    match node.operation:
        case "reshape":
            return reshaped(builder, x, node.shape)
        case "transpose":
            return transposed(builder, x, node.parameters[0])
        case "spread":
            return _spread(builder, _unspread(x), node.shape)
        case "cut" if node.shape == x.shape and all(map(_runs_forward, node.parameters[0])):
            return x
        case "cut" if x.operation == "cut":
            index = composed(x.inputs[0].shape, x.parameters[0], node.parameters[0])
            return builder.add("cut", x.inputs, [index], node.shape)
        case "overlay" if len(node.inputs) == 1 and x.shape == node.shape:
            return x if all(map(_runs_forward, node.parameters[0])) else None
        case "itemwise":
            return _itemwise(builder, node)
        case "fold" if x.operation == "transpose":
            return _fold_before_transposing(builder, node)
        case "check":
            return builder.check(_unspread(x), *node.parameters)
    return None


def reshaped(builder: Builder, x: Node, shape: Shape) -> Node:
    if x.operation == "reshape":
        x = x.inputs[0]
    if x.operation == "spread" and x.inputs[0].size == 1:
        return _spread(builder, reshaped(builder, x.inputs[0], ()), shape)
    return x if x.shape == shape else builder.add("reshape", [x], (), shape)


def transposed(builder: Builder, x: Node, order: Sequence[int]) -> Node:
    shape = tuple(x.shape[axis] for axis in order)
    if x.operation == "transpose":
        x, order = x.inputs[0], [x.parameters[0][axis] for axis in order]
    if x.operation == "spread":
        small = x.inputs[0]
        aligned = reshaped(builder, small, (1,) * (len(shape) - len(small.shape)) + small.shape)
        return _spread(builder, transposed(builder, aligned, order), shape)
    if x.operation == "overlay":
        moved = [_patch_transposed(builder, *pair, order) for pair in zip(x.inputs, x.parameters)]
        patches, indexes = zip(*moved, strict=True)
        return builder.add("overlay", patches, indexes, shape, x.dtype)
    long_axes = [axis for axis in order if x.shape[axis] > 1]
    if long_axes == sorted(long_axes):
        return reshaped(builder, x, shape)
    return builder.add("transpose", [x], [tuple(order)], shape)


def _patch_transposed(
    builder: Builder, patch: Node, index: Index, order: Sequence[int]
) -> tuple[Node, Index]:
    """Patches are put straight into the order of axes that their whole will be needed in."""
    index += (slice(None),) * (len(order) - len(index))
    kept = [axis for axis, part in enumerate(index) if isinstance(part, slice)]
    own_order = [kept.index(axis) for axis in order if axis in kept]
    return transposed(builder, patch, own_order), tuple(index[axis] for axis in order)


def _spread(builder: Builder, x: Node, shape: Shape) -> Node:
    return x if x.shape == shape else builder.add("spread", [x], (), shape)


def _unspread(x: Node) -> Node:
    return x.inputs[0] if x.operation == "spread" else x


def _runs_forward(part: slice | int) -> bool:
    return isinstance(part, slice) and (part.step or 1) > 0


def _itemwise(builder: Builder, node: Node) -> Node:
    inputs = [_unspread(each) for each in node.inputs]
    if node.function is a.multiply and 1 in (numbers := [each.number for each in inputs]):
        return _spread(builder, inputs[1 - numbers.index(1)], node.shape)
    shape = np.broadcast_shapes(*[each.shape for each in inputs])
    small = builder.add("itemwise", inputs, node.parameters, shape, node.dtype)
    return _spread(builder, small, node.shape)


def _fold_before_transposing(builder: Builder, node: Node) -> Node:
    (function, exact, at), moved = node.parameters, node.inputs[0]
    x, order = moved.inputs[0], moved.parameters[0]
    axis = order[at]
    shape = x.shape[:axis] + x.shape[axis + 1 :]
    folded = builder.add("fold", [x], (function, exact, axis), shape, node.dtype)
    return transposed(builder, folded, [it - (it > axis) for it in order if it != axis])


def loosened(graph: Graph, everywhere: bool) -> Graph:
    """Nothing is kept exact whose input already has open last digits, as a large product has."""
    open_nodes: set[Node] = set()

    def loosen(builder: Builder, node: Node) -> Node:
        is_open = everywhere or _opens_digits(node) or not open_nodes.isdisjoint(node.inputs)
        if is_open and node.operation in ("itemwise", "fold", "scan"):
            node.parameters = (node.parameters[0], False, *node.parameters[2:])
        elif is_open and node.operation == "product":
            node.parameters = (False,)
        new = (is_open and _without_power(builder, node)) or builder.copy(node)
        if is_open and new.is_float:
            open_nodes.add(new)
        return new

    return without_unused(rewritten(graph, loosen))


def _opens_digits(node: Node) -> bool:
    if node.function:
        return bool(node.function.exact and not node.parameters[1])
    return node.operation == "product" and node.is_float and not node.parameters[0]


def _without_power(builder: Builder, node: Node) -> Node | None:
    """Small whole powers by multiplying, and a square root as one."""
    if node.function is not a.power or not node.is_float:
        return None
    base, exponent = node.inputs[0], node.inputs[1].number
    if exponent == 0.5:  # adding 0.0 turns the root of -0.0 into the power's 0.0
        root = builder.add("itemwise", [base], (sqrt, False), node.shape)
        return builder.add("itemwise", [root, builder.constant(0.0)], (a.add, False), node.shape)
    if exponent not in (1, 2, 3, 4):
        return None
    power = base
    for _ in range(int(exponent) - 1):
        power = builder.add("itemwise", [power, base], (a.multiply, False), node.shape)
    return power


def with_finite_outputs(graph: Graph, were_finite: list[bool]) -> Graph:
    """Checks that the outputs are finite, since single precision overflows sooner than double."""
    builder = Builder()
    for output, was_finite in zip(graph.outputs, were_finite, strict=True):
        if was_finite and output.dtype == FLOAT:
            builder.check(builder.add("itemwise", [output], (a.finite, False), output.shape, BOOL))
    return graph._replace(nodes=graph.nodes + builder.nodes)
