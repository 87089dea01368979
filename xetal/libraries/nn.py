"""The pieces of a neural network. A row is a vector along the last axis. Labels count from 1."""

from typing import Any

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives import rows as by_rows
from xetal.language.primitives.arguments import as_ints, count_of
from xetal.language.primitives.arithmetic import (
    add,
    constant,
    divide,
    maximum,
    minimum,
    multiply,
    rectify,
    subtract,
)
from xetal.language.primitives.logic import (
    at_least,
    at_most,
    both,
    equal,
    greater,
    less,
    opposite,
    unequal,
)
from xetal.language.primitives.mathematics import exp, log, logistic, sqrt, tanh
from xetal.language.primitives.products import inner
from xetal.language.primitives.record import BUILTINS, Records
from xetal.language.primitives.scalar import is_float, itemwise
from xetal.language.primitives.structure import numbers_from_one
from xetal.language.values.arrays import (
    INT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    checked_shape,
    describe_shape,
    paired_shape,
    shape_mismatch,
    shape_of,
)
from xetal.language.values.traced import concrete, underlying
from xetal.libraries.xtl.numeric import digits_show, floats, rows_of, where, with_digits_of

EXPORTS = Records(is_pure=True, is_traceable=True)
export = EXPORTS.define

# Formulas go through the built-ins, which check shapes and round as the language specifies.
PLUS, TIMES = BUILTINS["+"].function(), BUILTINS["*"].function()

_SIDES = 2**24  # of dropout's die
_IMPOSSIBLE = 1e-12  # what a probability of exactly 0 counts as


def _plus_repeated(x: Array, terms: Array) -> Array:
    return itemwise(add, (x, terms)) if x.size else x


def _mean(name: str, x: Value) -> Value:
    items = as_cells(x).ravel()
    if not items.size:
        raise XetalError("division-by-zero", f"`{name}` cannot take the mean of no items")
    return divide(core.fold(add, items), float(items.size))


@export("r_elu", "Float -> Float")
def relu(x: Value) -> Value:
    """max(x, 0).

    >> nn:r_elu -2 3
    0.0 3.0
    """
    return rectify(x)


@export("l_eaky", "Float -> Float -> Float")
def leaky(slope: Value, x: Value) -> Value:
    """ReLU with the slope on the left below zero.

    >> 0.25 nn:l_eaky -2 3
    -0.5 3.0
    """
    return add(relu(x), multiply(slope, minimum(x, 0.0)))


@export("s_igmoid", "Num a => a -> Float")
def sigmoid(x: Value) -> Value:
    """1 / (1 + exp(-x)).

    >> nn:s_igmoid 0
    0.5
    """
    return logistic(floats(x))


@export("t_anh", "Float -> Float")
def hyperbolic_tangent(x: Value) -> Value:
    """The hyperbolic tangent.

    >> nn:t_anh 0
    0.0
    """
    if digits_show(x):
        return with_digits_of(2.0 * sigmoid(2.0 * constant(x)) - 1.0, tanh(x))
    return tanh(x)


@export("s_oftmax", "Num a => a -> Float")
def softmax(x: Value) -> Value:
    """Turn each row of scores into weights that sum to 1.

    >> nn:s_oftmax 3 3
    0.5 0.5
    """
    weights = by_rows.softmax(rows_of("s_oftmax", floats(x)))
    return weights if shape_of(x) else core.gather(weights, 0)


@export("l_ogSoftmax", "Float -> Float")
def log_softmax(x: Value) -> Value:
    """The logarithm of the softmax, finite where that underflows.

    >> nn:l_ogSoftmax 0 -2000
    0.0 -2000.0
    """
    logs = by_rows.log_softmax(rows_of("l_ogSoftmax", floats(x)))
    return logs if shape_of(x) else core.gather(logs, 0)


@export("d_ense", "Num a => a -> a -> a", hidden="dtype")
def dense(dtype: Any, x: Value, layer: Value) -> Value:
    """Each row times the weights, plus the bias, which is the last row of the weights.

    >> 1 2 nn:d_ense 3 1 r_eshape 10 20 5
    55
    """
    rows, weights = shape_of(x), shape_of(layer)
    if not rows or len(weights) != 2 or rows[-1] + 1 != weights[0]:
        hint = "rows of k items take k + 1 rows of weights, of which the last is the bias"
        raise shape_mismatch("d_ense", rows, weights, hint)
    return _plus_repeated(inner(dtype, TIMES, PLUS, x, layer[:-1]), layer[-1:].ravel())


@export("d_ropout!", "Float -> Float -> Float", is_pure=False, shaped_like=lambda rate, x: x)
def dropout(rate: Value, x: Value) -> Value:
    """`rate d_ropout! X` makes each item 0 with that chance, and divides the others by 1 - rate.

    A rate of 0 draws nothing, so that is how to test a model.

    >> 0.5 nn:d_ropout! 1 2 3 4
    0.0 4.0 0.0 0.0
    """
    if shape_of(rate):
        raise shape_mismatch("d_ropout!", shape_of(rate), shape_of(x), "the rate is one number")
    if not 0 <= (chance := concrete(rate)) <= 1:
        raise XetalError("domain", f"`d_ropout!` needs a rate from 0 to 1, not {chance}")
    if not chance or 0 in shape_of(x):
        return x
    rolls = BUILTINS["r_oll!"].call(as_value(core.spread(as_array(_SIDES), shape_of(x))))
    return where(greater(rolls, round(chance * _SIDES)), x / (1.0 - rate) if chance < 1 else x, 0.0)


@export("a_ddAxis", "Num a => (Int, a) -> a -> a")
def add_axis(addend: tuple[Value, Value], x: Value) -> Value:
    """`(k, b) a_ddAxis V` adds the vector b along axis k.

    >> (1, 10 20) nn:a_ddAxis 2 2 r_eshape 1
    11 11
    21 21
    """
    axis, terms, shape = count_of("a_ddAxis", addend[0]), as_cells(addend[1]), shape_of(x)
    if not 1 <= axis <= len(shape):
        raise XetalError("axis", f"there is no axis {axis} in {describe_shape(shape)}")
    if terms.shape != (shape[axis - 1],):
        message = f"cannot add {describe_shape(terms.shape)} along axis {axis}"
        raise XetalError("shape", f"{message} of {describe_shape(shape)}")
    return _plus_repeated(x, terms.reshape(terms.shape + (1,) * (len(shape) - axis)))


@export("b_ias", "Num a => a -> a -> a")
def bias(terms: Value, x: Value) -> Value:
    """Add a bias along axis 1 at ranks 1 and 3, otherwise axis 2.

    >> 10 20 nn:b_ias 2 2 r_eshape 1
    11 21
    11 21
    """
    return add_axis((1 if len(shape_of(x)) in (1, 3) else 2, terms), x)


@export("a_rgmax", "Num a => a -> Int")
def argmax(x: Value) -> Value:
    """The position of the first largest item in each row. A NaN is `error[domain]`.

    >> nn:a_rgmax 4 9 9
    2
    """
    rows = rows_of("a_rgmax", x)
    if not rows.size:
        return np.empty(rows.shape[:-1], INT)
    if is_float(rows):
        core.check(equal(rows, rows), lambda: _no_largest(as_array(underlying(rows))))
    length, largest = rows.shape[-1], by_rows.row_folds(maximum, constant(rows))
    places = where(itemwise(equal, (rows, largest)), numbers_from_one(length), length)
    return as_value(by_rows.row_folds(minimum, places).reshape(rows.shape[:-1]))


def _no_largest(rows: Array) -> XetalError:
    row = 1 + np.isnan(rows).any(axis=-1).argmax()
    return XetalError("domain", f"row {row} of the scores holds NaN, so it has no largest item")


def _labels(value: Value, classes: int | None = None) -> Array:
    """Labels from 1, and up to the number of classes if that is given."""
    labels = as_ints(value)

    def too_low() -> XetalError:
        least = np.min(underlying(labels))
        hint = "if these count from 0, add 1 to them; `(s_ort u_nique y) i_ndexOf y` numbers any"
        return XetalError("index", f"labels count from 1, but one is {least}", hint=hint)

    def too_high() -> XetalError:
        message = f"a label is {np.max(underlying(labels))}, but the scores have {classes} classes"
        return XetalError("index", message)

    core.check(at_least(as_value(labels), 1), too_low)
    if classes:
        core.check(at_most(as_value(labels), classes), too_high)
    return labels


@export("o_neHot", "Int -> Int -> Float")
def one_hot(k: Value, labels: Value) -> Value:
    """Each label as a row of k, with 1.0 at its position. One above k gives a row of zeros.

    >> 3 nn:o_neHot 2
    0.0 1.0 0.0
    """
    checked_shape((*shape_of(labels), count_of("o_neHot", k)))
    column, classes = _labels(labels).reshape((*shape_of(labels), 1)), numbers_from_one(k)
    if not (column.size and classes.size):
        return np.empty((*shape_of(labels), classes.size))
    return floats(itemwise(equal, (column, classes)))


@export("l_ogitLoss", "Num a => Int -> a -> Float")
def logit_loss(labels: Value, scores: Value) -> Value:
    """`labels l_ogitLoss scores` is the mean cross-entropy of raw scores, given each row's label.

    It is the loss to train a classifier with: it stays right however wrong the model is.

    >> 1 nn:l_ogitLoss 0 2000
    2000.0
    """
    if not shape_of(scores) or shape_of(labels) != scores.shape[:-1]:
        hint = "the labels have the shape of the scores without their last axis"
        raise shape_mismatch("l_ogitLoss", shape_of(labels), shape_of(scores), hint)
    if not scores.size:
        raise XetalError("empty", "`l_ogitLoss` needs at least one row, and one class")
    classes = scores.shape[-1]
    shifted = by_rows.below_largest(floats(scores).reshape((scores.size // classes, classes)))
    places = _labels(labels, classes).ravel() + np.arange(-1, scores.size - 1, classes, dtype=INT)
    totals = by_rows.row_folds(add, exp(shifted)).ravel()
    return _mean("l_ogitLoss", log(totals) - core.gather(shifted.ravel(), places))


@export("c_rossEntropy", "Float -> Float -> Float")
def cross_entropy(wanted: Value, probabilities: Value) -> Value:
    """The mean loss of rows of probabilities, on the right, against one-hot rows.

    A probability of exactly 0 counts as 1e-12, and has no gradient. For scores, use `l_ogitLoss`.

    >> (1 2 r_eshape 1 0) nn:c_rossEntropy 1 2 r_eshape 1 0
    0.0
    """
    shape = paired_shape("c_rossEntropy", wanted, probabilities)
    if len(shape) != 2:
        raise XetalError("axis", f"`c_rossEntropy` takes matrices, not {describe_shape(shape)}")
    if 0 in shape:
        raise XetalError("empty", "`c_rossEntropy` needs at least one row, and one class")
    message, hint = "a probability cannot be negative", "for raw scores, use `l_ogitLoss`"
    core.check(opposite(less(probabilities, 0.0)), lambda: XetalError("domain", message, hint=hint))
    # The root of 0 adds nothing, but its slope is infinite, as the logarithm's is. So a wanted
    # class whose probability has vanished stops a gradient, rather than giving it a wrong slope.
    is_zero = equal(probabilities, 0.0)
    vanished = sqrt(where(both(is_zero, unequal(wanted, 0.0)), probabilities, 0.0))
    losses = -multiply(wanted, log(where(is_zero, _IMPOSSIBLE + vanished, probabilities)))
    return _mean("c_rossEntropy", by_rows.row_folds(add, losses))


@export("m_se", "Float -> Float -> Float")
def mean_squared_error(wanted: Value, found: Value) -> Value:
    """The mean squared error.

    >> 1 2 nn:m_se 1 4
    2.0
    """
    errors = subtract(wanted, found)
    return _mean("m_se", errors * errors)


@export("a_ccuracy", "Num a => Int -> a -> Float")
def accuracy(labels: Value, scores: Value) -> Value:
    """The share of rows whose argmax is their label.

    >> 1 1 nn:a_ccuracy 2 2 r_eshape 9 0 0 9
    0.5
    """
    rows = shape_of(scores)[:-1]
    if shape_of(labels) not in ((), rows or (1,)):
        hint = "give a label for each row of scores"
        raise shape_mismatch("a_ccuracy", shape_of(labels), shape_of(scores), hint)
    return _mean("a_ccuracy", floats(equal(as_value(_labels(labels)), argmax(scores))))
