"""Each core operation and each scalar function, in JAX.

In JAX an index out of range is clamped and an Int wraps round, but the graph's checks catch both.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.scipy.special import erf, erfc

from xetal.fast.staging.graph import Node
from xetal.language.primitives import arithmetic as a
from xetal.language.primitives import logic, random
from xetal.language.primitives import mathematics as m
from xetal.language.primitives.core import Index
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import BOOL, CHAR, FLOAT, INT, Shape
from xetal.tracing import derivatives
from xetal.tracing.stand_in import conversion


def _die(state: Any, sides: Any) -> Any:
    draw = random.mixed_bits(lax.bitcast_convert_type(state, jnp.uint64), np.uint64)
    return random.face(draw, sides.astype(jnp.uint64), np.uint64(2**64 - 1))


def _divide(x: Any, y: Any) -> Any:
    """XLA would multiply by a constant's reciprocal, and then 12 / 3 less 4 need not be 0."""
    return x / (lax.optimization_barrier(y) if y.dtype == FLOAT and not y.shape else y)


def _near(x: Any, y: Any) -> Any:
    x, y = x.astype(FLOAT), y.astype(FLOAT)
    tolerance = 1e-14 * jnp.maximum(abs(x), abs(y))
    return (x == y) | ((abs(x - y) <= tolerance) & jnp.isfinite(tolerance))


FUNCTIONS: dict[Scalar, Callable[..., Any]] = {
    a.add: jnp.add,
    a.subtract: jnp.subtract,
    a.multiply: jnp.multiply,
    a.divide: _divide,
    a.floor_divide: jnp.floor_divide,
    a.modulo: jnp.remainder,
    a.power: jnp.power,
    a.maximum: lambda x, y: jnp.where(x >= y, x, y),
    a.minimum: lambda x, y: jnp.where(x <= y, x, y),
    a.negate: jnp.negative,
    a.absolute: jnp.abs,
    a.floor: jnp.floor,
    a.ceiling: jnp.ceil,
    a.choose: lambda x, y, mask: jnp.where(mask, x, y),
    a.rectify: lambda x: jnp.where(x <= 0, 0.0, x),
    a.between: lambda x, low, high: (low <= x) & (x <= high),
    a.finite: jnp.isfinite,
    logic.equal: jnp.equal,
    logic.unequal: jnp.not_equal,
    logic.less: jnp.less,
    logic.greater: jnp.greater,
    logic.at_most: jnp.less_equal,
    logic.at_least: jnp.greater_equal,
    logic.near: _near,
    logic.both: jnp.logical_and,
    logic.either: jnp.logical_or,
    logic.opposite: jnp.logical_not,
    m.exp: jnp.exp,
    m.expm1: jnp.expm1,
    m.log: jnp.log,
    m.log1p: jnp.log1p,
    m.sqrt: jnp.sqrt,
    m.sin: jnp.sin,
    m.cos: jnp.cos,
    m.atan: jnp.arctan,
    m.tanh: jnp.tanh,
    m.erf: erf,
    m.erfc: erfc,
    m.logistic: lax.logistic,
    random.wrapping_add: jnp.add,
    random.die: _die,
    derivatives.unchecked_divide: jnp.divide,
    derivatives.unchecked_log: jnp.log,
    derivatives.power_log: lambda x, y: jnp.where((x == 0) & (y > 0), 0.0, x**y * jnp.log(x)),
    **{
        each: lambda x: x
        for each in (a.constant, a.to_float, *map(conversion, (BOOL, INT, FLOAT, CHAR)))
    },
}

_FOLDS: dict[Scalar, Callable[..., Any]] = {
    a.add: jnp.sum,
    a.multiply: jnp.prod,
    a.maximum: lambda x, axis: _unless_last_is_nan(jnp.nanmax(x, axis), x, axis),
    a.minimum: lambda x, axis: _unless_last_is_nan(jnp.nanmin(x, axis), x, axis),
    logic.both: jnp.all,
    logic.either: jnp.any,
}
_SCANS: dict[Scalar, Callable[..., Any]] = {
    a.maximum: lambda x: jnp.where(x != x, x, lax.associative_scan(jnp.fmax, x)),
    a.minimum: lambda x: jnp.where(x != x, x, lax.associative_scan(jnp.fmin, x)),
}


def computed(node: Node, x: list[Any], dtype: Any) -> Any:
    """The node's value, given its inputs' values. It is held as `dtype`."""
    if any(each.shape for each in node.inputs) and node.operation == "itemwise":
        # A double scalar must not widen the single-precision array that it meets.
        narrowest = min([it.dtype for it in x if it.dtype.kind == "f"], default=None)
        x = [it.astype(narrowest) if it.dtype.kind == "f" else it for it in x]
    return jnp.asarray(_result(node, x), dtype)


def _result(node: Node, x: list[Any]) -> Any:
    match node.form:
        case "constant", value:
            return value
        case "itemwise", function, _:
            return FUNCTIONS[function](*x)
        case ("reshape",):
            return x[0].reshape(node.shape)
        case ("spread",):
            return jnp.broadcast_to(x[0], node.shape)
        case "transpose", order:
            return x[0].transpose(order)
        case "cut", index:
            return x[0][index]
        case "overlay", *indexes:
            blank = ord(" ") if node.dtype == CHAR else 0
            return reduce(jnp.add, [_padded(*pair, node.shape, blank) for pair in zip(x, indexes)])
        case "join", axis:
            return jnp.concatenate(x, axis)
        case ("gather",):
            return x[0].at[x[1]].get(mode="clip", wrap_negative_indices=False)
        case "scatter", adds:
            return x[0].at[x[1]].add(x[2], mode="drop") if adds else _last_wins(*x)
        case "fold", function, _, axis:
            return _FOLDS[function](x[0], axis)
        case "scan", function, _, _:
            return (
                _SCANS[function](x[0])
                if function in _SCANS
                else lax.associative_scan(FUNCTIONS[function], x[0])
            )
        case ("sort",):
            return jnp.sort(x[0], stable=True)
        case ("grade",):
            return jnp.argsort(x[0], stable=True)
        case "product", _:
            return jnp.matmul(*x)
        case "check", expected:
            return x[0] if expected else ~jnp.all(x[0])
    return x[0]  # a shard


def _unless_last_is_nan(extremes: Any, x: Any, axis: int) -> Any:
    last = lax.index_in_dim(x, -1, axis, keepdims=False)
    return jnp.where(last != last, last, extremes)


def _padded(patch: Any, index: Index, shape: Shape, blank: int) -> Any:
    """XLA fuses a sum of pads into one pass, where adding at slices would take one for each."""
    kept = [
        range(extent)[part] for extent, part in zip(shape, (*index, *[slice(None)] * len(shape)))
    ]
    runs = [it if isinstance(it, range) else range(it, it + 1) for it in kept]
    patch = lax.rev(
        patch.reshape([len(it) for it in runs]), [at for at, it in enumerate(runs) if it.step < 0]
    )
    gaps = [
        (min(it[0], it[-1]), extent - 1 - max(it[0], it[-1]), abs(it.step) - 1)
        for it, extent in zip(runs, shape)
    ]
    return lax.pad(patch, np.array(blank, patch.dtype), gaps)


def _last_wins(x: Any, indices: Any, cells: Any) -> Any:
    """XLA leaves the order of writes open, so all but the last at each index are dropped."""
    turns = jnp.arange(len(indices))
    is_last = jnp.zeros(len(x), INT).at[indices].max(turns)[indices] == turns
    whole = x.astype(jnp.result_type(x, cells))
    return whole.at[jnp.where(is_last, indices, len(x))].set(cells.astype(whole.dtype), mode="drop")
