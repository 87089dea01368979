"""The pieces of a neural network. A row is a vector along the last axis."""

from typing import Any

import numpy as np
from numpy import ndarray

from xetal.primitives import core
from xetal.primitives import rows as by_rows
from xetal.primitives.arguments import as_ints, count_of
from xetal.primitives.arithmetic import (
    add,
    choose,
    divide,
    maximum,
    minimum,
    multiply,
    rectify,
    subtract,
)
from xetal.primitives.logic import equal, unequal
from xetal.primitives.mathematics import exp, log, logistic
from xetal.primitives.products import inner
from xetal.primitives.record import BUILTINS, Table
from xetal.primitives.scalar import is_float, itemwise
from xetal.primitives.structure import numbers_from_one, tally
from xetal.runtime.errors import XetalError
from xetal.runtime.traced import tracer_of, underlying
from xetal.runtime.values import (
    FLOAT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    checked_shape,
    describe_shape,
    shape_mismatch,
    shape_of,
)
from xetal.runtime.warning import warn

EXPORTS = Table(is_pure=True, is_traceable=True)
export = EXPORTS.define

# Formulas go through the built-ins, which check shapes and round as the language specifies.
PLUS, TIMES = BUILTINS["+"].function(), BUILTINS["*"].function()
_ONES = np.ones((1, 4096))


def _floats(x: Value) -> Value:
    return x if is_float(x) else as_value(as_array(x).astype(FLOAT, copy=False))


def _rows(name: str, x: Value) -> Array:
    rows = as_cells(x)
    if not rows.shape[-1]:
        raise XetalError("empty", f"`{name}` needs rows with at least one item")
    return rows


def _plus_repeated(x: Array, terms: Array) -> Array:
    return itemwise(add, (x, terms)) if x.size else x


def _in_one_step(code: Any, pulls: list[Any], *arguments: Value) -> Value:
    """The commonest layers give a gradient their own slopes, which saves recording each step."""
    tracer = tracer_of(arguments)
    return tracer.in_one_step(code, pulls, arguments) if tracer else code(*arguments)


def _ones(length: int) -> Array:
    """A row to multiply by, which is the quickest way to sum the columns of slopes."""
    return _ONES[:, :length] if length <= _ONES.size else np.ones((1, length))


def _total(x: Value) -> Value:
    items = as_cells(x).ravel()
    return core.fold(add, items) if items.size else 0.0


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
    return logistic(_floats(x))


@export("t_anh", "Float -> Float")
def tanh(x: Value) -> Value:
    """tanh, computed through the sigmoid.

    >> nn:t_anh 0
    0.0
    """
    return 2.0 * sigmoid(2.0 * x) - 1.0


@export("s_oftmax", "Num a => a -> Float")
def softmax(x: Value) -> Value:
    """Turn each row of scores into weights that sum to 1.

    >> nn:s_oftmax 3 3
    0.5 0.5
    """
    weights = by_rows.softmax(_rows("s_oftmax", _floats(x)))
    return weights if shape_of(x) else core.gather(weights, 0)


@export("l_ogSoftmax", "Float -> Float")
def log_softmax(x: Value) -> Value:
    """The logarithm of the softmax, finite where that underflows.

    >> nn:l_ogSoftmax 0 -2000
    0.0 -2000.0
    """

    def pull(g: Array, y: Array, _: Array) -> Array:
        sums = core.times(_ones(g.shape[-1]), g.reshape((g.size // g.shape[-1], g.shape[-1])).T)
        return g - exp.monadic(y) * sums.reshape((*g.shape[:-1], 1))

    logs = _in_one_step(by_rows.log_softmax, [pull], _rows("l_ogSoftmax", _floats(x)))
    return logs if shape_of(x) else core.gather(logs, 0)


@export("d_ense", "Num a => a -> a -> a", hidden="dtype")
def dense(dtype: Any, x: Value, layer: Value) -> Value:
    """A batch times weights, plus the bias, which is the last row of the weights.

    >> (1 2 r_eshape 1 2) nn:d_ense 3 1 r_eshape 10 20 5
    55
    """
    batch, weights = shape_of(x), shape_of(layer)
    if len(batch) != 2 or len(weights) != 2 or batch[1] + 1 != weights[0]:
        hint = "an n by k batch takes k + 1 rows of weights, of which the last is the bias"
        raise shape_mismatch("d_ense", batch, weights, hint)

    def code(x: Array, layer: Array) -> Array:
        sums = inner(dtype, TIMES, PLUS, x, layer[:-1])
        if type(sums) is ndarray is type(layer) and sums.dtype == FLOAT:
            sums += layer[-1]  # the product is new, so nothing else sees this
            return sums
        return _plus_repeated(sums, layer[-1:])

    def by_batch(g: Array, _: Array, x: Array, layer: Array) -> Array:
        return core.times(g, layer[:-1].T)

    def by_layer(g: Array, _: Array, x: Array, layer: Array) -> Array:
        return core.join([core.times(x.T, g), core.times(_ones(len(g)), g)])

    return _in_one_step(code, [by_batch, by_layer], x, layer)


@export("a_ddAxis", "Num a => (Int, a) -> a -> a")
def add_axis(where: tuple[Value, Value], x: Value) -> Value:
    """`(k, b) a_ddAxis V` adds the vector b along axis k.

    >> (1, 10 20) nn:a_ddAxis 2 2 r_eshape 1
    11 11
    21 21
    """
    axis, terms, shape = count_of("a_ddAxis", where[0]), as_cells(where[1]), shape_of(x)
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
    """The position of the first largest item in each row.

    >> nn:a_rgmax 4 9 9
    2
    """
    rows = _rows("a_rgmax", x)
    if type(rows) is ndarray and not (rows.dtype == FLOAT and np.isnan(rows).any()):
        return as_value(as_ints(rows.argmax(axis=-1)) + 1)
    # As in `'m_ax r_/`, only a last NaN wins.
    length, largest = rows.shape[-1], by_rows.row_folds(maximum, rows)
    is_largest = itemwise(
        choose, (unequal(rows, rows), itemwise(equal, (rows, largest)), unequal(largest, largest))
    )
    places = itemwise(choose, (numbers_from_one(length), length, is_largest))
    return as_value(by_rows.row_folds(minimum, places).reshape(rows.shape[:-1]))


def _labels(value: Value) -> Array:
    labels = as_ints(value)
    if not as_array(underlying(labels)).all():
        message = "labels count from 1, so a label of 0 belongs to no class"
        warn("label-zero", message, hint="if these labels count from 0, add 1 to them")
    return labels


@export("o_neHot", "Int -> Int -> Float")
def one_hot(k: Value, labels: Value) -> Value:
    """Each label as a row of k, with 1.0 at its position.

    >> 3 nn:o_neHot 2
    0.0 1.0 0.0
    """
    checked_shape((*shape_of(labels), count_of("o_neHot", k)))
    column, classes = _labels(labels).reshape((*shape_of(labels), 1)), numbers_from_one(k)
    if not (column.size and classes.size):
        return np.empty((*shape_of(labels), classes.size))
    return _floats(itemwise(equal, (column, classes)))


@export("c_rossEntropy", "Float -> Float -> Float")
def cross_entropy(wanted: Value, probabilities: Value) -> Value:
    """The mean loss of rows of probabilities, on the right, against one-hot rows.

    >> (1 2 r_eshape 1 0) nn:c_rossEntropy 1 2 r_eshape 1 0
    0.0
    """
    losses = -multiply(wanted, log(maximum(probabilities, 1e-12)))
    if len(shape_of(losses)) != 2:
        message = f"`c_rossEntropy` takes matrices, not {describe_shape(shape_of(losses))}"
        raise XetalError("axis", message)
    return divide(_total(by_rows.row_folds(add, _rows("c_rossEntropy", losses))), tally(losses))


@export("m_se", "Float -> Float -> Float")
def mean_squared_error(wanted: Value, found: Value) -> Value:
    """The mean squared error.

    >> 1 2 nn:m_se 1 4
    2.0
    """
    errors = subtract(wanted, found)
    return divide(_total(errors * errors), as_array(found).size)


@export("a_ccuracy", "Num a => Int -> a -> Float")
def accuracy(labels: Value, scores: Value) -> Value:
    """The share of rows whose argmax is their label.

    >> 1 1 nn:a_ccuracy 2 2 r_eshape 9 0 0 9
    0.5
    """
    is_right = equal(as_value(_labels(labels)), argmax(scores))
    return divide(_total(_floats(is_right)), float(tally(labels)))
