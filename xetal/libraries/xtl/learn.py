"""For Learn: the search for the nearest rows, and LAPACK's principal directions."""

import math

import numpy as np

from xetal.cores import factorising
from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.arithmetic import absolute, add, divide
from xetal.language.primitives.logic import equal, less
from xetal.language.primitives.record import Records
from xetal.language.values.arrays import (
    INT,
    Array,
    Value,
    checked_shape,
    describe_shape,
    shape_of,
)
from xetal.language.values.traced import underlying
from xetal.libraries.xtl.numeric import where

EXPORTS = Records(is_pure=True)
export = EXPORTS.define

_AT_ONCE = 2**20  # distances, or differences, that the search holds


@export("e_xamples", "Float -> Float", is_traceable=True)
def examples(x: Value) -> Array:
    """x, if it is a matrix of finite numbers."""
    if len(shape := shape_of(x)) != 2:
        message = f"Learn needs a matrix with an example in each row, not {describe_shape(shape)}"
        raise XetalError("rank", message)

    def not_finite() -> XetalError:
        row = 1 + np.isfinite(underlying(x)).all(axis=-1).argmin()
        hint = "drop such rows, or fill their gaps with Arrays' `f_ill`"
        return XetalError("domain", f"row {row} of the data holds NaN or an infinity", hint=hint)

    core.check(less(absolute(x), math.inf), not_finite)
    return x


# The nearest rows


def _positions(known: tuple[Value, Array], questions: Array) -> Array:
    return core.spread(np.ones(1, INT), checked_shape((len(questions), count_of("k_nn", known[0]))))


@export("n_earest", "(Int, Float) -> Float -> Int", shaped_like=_positions)
def nearest(known: tuple[Value, Array], questions: Array) -> Array:
    """For each question, the positions of the k nearest rows, of which the first wins a tie.

    One matrix product gives all the distances, but cancels where points are close. So it only
    rules out the rows that are surely too far, and the others are measured by their differences.
    """
    k, rows = int(known[0]), known[1]
    if not len(rows):
        raise XetalError("empty", "there are no rows to find the nearest of")
    found = np.empty(checked_shape((len(questions), k)), INT)
    # A power of two brings the numbers near 1 without rounding, so that squares stay in range.
    power = np.frexp(max(np.abs(it).max(initial=0.0) for it in (rows, questions)))[1]
    if abs(power) > 100:
        rows, questions = np.ldexp(rows, -power), np.ldexp(questions, -power)
    middle = rows.mean(axis=0)
    centred = rows - middle
    lengths = np.vecdot(centred, centred)
    rounding = 4 * (rows.shape[1] + 4) * np.finfo(float).eps  # of a distance, by the lengths in it
    step = max(_AT_ONCE // max(rows.shape), 1)
    for start in range(0, len(questions), step):
        some = questions[start : start + step]
        rough = (moved := some - middle) @ (-2 * centred).T + lengths
        slack = 2 * rounding * (np.vecdot(moved, moved) + lengths.max())
        kth = rough.min(axis=1) if k == 1 else np.partition(rough, k - 1)[:, k - 1]
        found[start : start + step] = 1 + _best(k, some, rows, rough <= (kth + slack)[:, None])
    return found


def _best(k: int, questions: Array, rows: Array, may_be_near: Array) -> Array:
    asked, candidates = may_be_near.nonzero()
    if len(asked) > k * len(questions):
        distances, step = np.empty(len(asked)), max(_AT_ONCE // max(rows.shape[1], 1), 1)
        for some in (slice(at, at + step) for at in range(0, len(asked), step)):
            gaps = questions[asked[some]] - rows[candidates[some]]
            distances[some] = (gaps * gaps).sum(axis=1)
        candidates = candidates[np.lexsort((distances, asked))]
    return candidates[asked.searchsorted(np.arange(len(questions)))[:, None] + np.arange(k)]


# Principal directions


def _enough_directions(n: Value, z: Array) -> Array:
    shape = checked_shape((z.shape[1], max(min(z.shape), count_of("p_ca", n))))
    return core.spread(np.zeros(1), shape)


@export("d_irections", "Int -> Float -> Float", shaped_like=_enough_directions)
@factorising
def directions(n: Value, z: Array) -> Array:
    """A column for each right singular vector of z: at least n, and all that have any spread."""
    width, count = _enough_directions(n, z).shape
    # The triangle of a QR decomposition has the same vectors. Rows of zeros add the missing ones.
    triangle = np.linalg.qr(z, mode="r")
    padded = np.pad(triangle, [(0, count - len(triangle)), (0, 0)])
    v = np.linalg.svd(padded, full_matrices=False).Vh.T
    # Where the sum is 0 but for rounding, the later items decide the sign.
    leaning = 1 + 1e-9 * np.linspace(0, 1, width) ** 2
    signed: Array = np.where(leaning @ v < 0, -v, v) + 0.0
    return signed


def _by_data(g: Array, v: Array, n: Value, z: Array) -> Array:
    """The slope by z. Each direction turns to another by the inverse gap of their variances."""
    along, overlaps = core.times(z, v), core.times(v.T, g)
    spreads = core.fold(add, along * along)
    gaps = spreads.reshape((1, len(spreads))) - spreads.reshape((len(spreads), 1))
    turns = core.times(v, _over(overlaps * (1.0 - np.eye(len(spreads))), gaps))
    if len(spreads) < len(v):  # the directions that were left out have no spread
        turns = turns + _over(g - core.times(v, overlaps), spreads)
    return core.times(core.times(z, turns), v.T) + core.times(along, turns.T)


def _over(x: Array, y: Array) -> Array:
    """x / y, and 0 where x is: a direction that is not used may share its variance with another."""
    return divide(x, where(equal(x, 0.0), 1.0, y))


EXPORTS["d_irections"].vjps = [None, _by_data]
