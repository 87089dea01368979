"""For Attention: the masked softmax, and all the heads as two stacks of matrix products."""

import math

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.logic import either, equal
from xetal.language.primitives.record import Records
from xetal.language.primitives.rows import row_folds, softmax
from xetal.language.values.arrays import (
    Array,
    Shape,
    Value,
    as_array,
    as_cells,
    as_value,
    checked_shape,
    describe_shape,
    paired_shape,
    shape_of,
)
from xetal.libraries.xtl.numeric import rows_of, where

EXPORTS = Records(is_pure=True, is_traceable=True)


@EXPORTS.define("w_eights", "Float -> Float -> Float")
def weights(mask: Value, scores: Value) -> Value:
    shape = paired_shape("w_eights", mask, scores)
    rows = rows_of("w_eights", core.spread(as_array(scores), shape))
    return as_value(_masked_softmax(as_cells(mask), rows).reshape(shape)) if rows.size else rows


def _masked_softmax(mask: Array, scores: Array) -> Array:
    """The mask broadcasts against the scores. A row that may see nothing gets zeros."""
    is_visible = equal(mask, 1.0)
    message = "a mask holds 1.0 for what may be seen and 0.0 for what may not, and nothing else"
    core.check(either(is_visible, equal(mask, 0.0)), lambda: XetalError("domain", message))
    sees_any = row_folds(either, is_visible)
    shares = softmax(scores + where(is_visible, 0.0, where(sees_any, -math.inf, 0.0)))
    # Most masks are known to leave no row blind, which saves a pass over all the heads.
    is_needed = type(sees_any) is not np.ndarray or not sees_any.all()
    return shares * where(sees_any, 1.0, 0.0) if is_needed else shares


@EXPORTS.define(
    "a_ttend",
    "(Int, Float) -> (Float, Float, Float) -> Float",
    shaped_like=lambda left, right: right[0],
)
def attend(left: tuple[Value, Value], right: tuple[Value, Value, Value]) -> Array:
    heads, mask, (q, k, v) = count_of("a_ttend", left[0]), as_array(left[1]), right
    groups = _count_groups(heads, shape_of(q), shape_of(k), shape_of(v))
    (*batch, n, width), m = q.shape, k.shape[-2]
    if mask.shape not in ((), (n, m), (*batch, n, m)):
        raise _mismatch("M", mask.shape, "the scores", (n, m), "a mask is that shape, or 1.0")
    if not q.size:
        return q
    if not m:
        raise XetalError("empty", "`a_ttend` needs at least one key")
    count, sharing, d = math.prod(batch), heads // groups, width // heads
    checked_shape((count, heads, n, m))

    # The heads that share keys stand one above the other, so K and V are never repeated.
    queries = (q * d**-0.5).reshape((count, n, groups, sharing, d)).transpose((0, 2, 3, 1, 4))
    keys = k.reshape((count, m, groups, d)).transpose((0, 2, 3, 1))
    values = v.reshape((count, m, groups, d)).transpose((0, 2, 1, 3))
    scores = core.times(queries.reshape((count, groups, sharing * n, d)), keys)
    masks = mask.reshape((mask.size // (n * m), 1, n, m)) if mask.ndim else as_cells(mask)
    shares = _masked_softmax(masks, scores.reshape((count, heads, n, m)))
    means = core.times(shares.reshape(scores.shape), values)
    return means.reshape((count, heads, n, d)).transpose((0, 2, 1, 3)).reshape(q.shape)


def _count_groups(heads: int, q: Shape, k: Shape, v: Shape) -> int:
    """How many heads K and V have."""
    if heads < 1:
        raise XetalError("domain", f"`a_ttend` needs at least one head, not {heads}")
    if k != v:
        raise _mismatch("K", k, "V", v, "K and V have one shape")
    if min(len(q), len(k)) < 2 or q[:-2] != k[:-2]:
        hint = "each has a row for each token, and any axes before those must agree"
        raise _mismatch("Q", q, "K", k, hint)
    d = q[-1] // heads
    if not d or q[-1] % heads or not k[-1] or k[-1] % d or heads % (k[-1] // d):
        hint = f"Q has {heads} × d columns, and K has g × d, where g divides {heads}"
        raise _mismatch("Q", q, "K", k, hint)
    return k[-1] // d


def _mismatch(one: str, shape: Shape, other: str, other_shape: Shape, hint: str) -> XetalError:
    parts = f"{one} of {describe_shape(shape)} with {other} of {describe_shape(other_shape)}"
    return XetalError("shape-mismatch", f"`a_ttend` cannot combine {parts}", hint=hint)
