"""Gradients of any function of Floats, in reverse mode, and a loop that follows them.

A point is a Float of any shape, a tuple of points, or an array of boxed points. The function may
use guards, recursion, loops, boxes and other libraries, and may itself take a gradient.
"""

from contextlib import closing
from math import prod

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.arithmetic import constant
from xetal.language.primitives.boxes import mixed
from xetal.language.primitives.loops import Loop
from xetal.language.primitives.record import Records
from xetal.language.runtime.engine import engine
from xetal.language.values.arrays import (
    FLOAT,
    Value,
    as_array,
    as_value,
    checked_shape,
    describe_shape,
    items_of,
    shape_of,
)
from xetal.language.values.functions import Function, apply
from xetal.language.values.nested import leaves_of, map_leaves
from xetal.language.values.traced import concrete
from xetal.libraries.optim import adam_step, begin
from xetal.libraries.weights import with_arrays
from xetal.tracing.backward import failure_of, is_finite, slopes_of
from xetal.tracing.tape import Tape, Taped

EXPORTS = Records(is_pure=True, is_traceable=True)
export = EXPORTS.define

_STEP = 6e-6  # for central differences: about the cube root of a Float's precision


def _taped(f: Value, point: Value) -> tuple[Tape, list[Taped], Value]:
    """The record of one call of f, the stand-ins that it was given, and its result."""
    with Tape() as tape:
        inputs = [tape.watch(part) for part in leaves_of(point)]
        return tape, inputs, _numbers(apply(f, with_arrays(point, inputs)))


def _numbers(result: Value) -> Value:
    """Under `--untyped` a function may give anything, and the rest would have slopes of 0."""
    if type(result) is tuple or as_array(result).dtype.kind not in "bif":
        raise XetalError("type-mismatch", "a gradient needs a function that gives Floats")
    return result


def _one_float(value: Value) -> Value:
    if shape_of(value):
        message = (
            f"a gradient needs a function that gives one Float, not {describe_shape(value.shape)}"
        )
        hint = (
            "sum its result with `'+ r_/ r_avel`, or ask `j_acobian` for the slopes of every item"
        )
        raise XetalError("not-a-scalar", message, hint=hint)
    return value


@export("v_alueGrad", "Floats a => (a -> Float) -> a -> (Float, a)", differentiates=True)
def value_and_gradient(f: Value, point: Value) -> tuple[Value, Value]:
    """The value of the operand at a point and its gradient there, from one call.

    >> '{ (a, b) -> a * b } ad:v_alueGrad (2, 5)
    (10.0, (5.0, 2.0))
    """
    step = Function(_differentiate, 2, builtin=EXPORTS["v_alueGrad"])
    pair: tuple[Value, Value] = engine().caller(step, 2, 1)(f, point)
    return pair


def _differentiate(f: Value, point: Value) -> tuple[Value, Value]:
    tape, inputs, result = _taped(f, point)
    with closing(tape):
        slopes = slopes_of(tape, _one_float(result), 1.0, inputs)
    return tape.unwrap(result), with_arrays(point, slopes)


@export("g_rad", "Floats a => (a -> Float) -> a -> a", differentiates=True)
def gradient(f: Value, point: Value) -> Value:
    """The gradient of the operand at a point: a slope for each item, in the point's shapes.

    >> '{ v -> '+ r_/ v * v } ad:g_rad 1 2 3
    2.0 4.0 6.0
    """
    return value_and_gradient(f, point)[1]


@export("j_acobian", "(Float -> Float) -> Float -> Float", differentiates=True)
def jacobian(f: Value, x: Value) -> Value:
    """The slope of each item of the result by each item of x: the result's axes, then those of x.

    >> '{ v -> v * r_ev v } ad:j_acobian 2 3
    3.0 2.0
    3.0 2.0
    """
    tape, inputs, result = _taped(f, x)
    frame, rows = shape_of(result), []
    with closing(tape):
        shape = checked_shape(frame + shape_of(x))
        for index in range(prod(frame) if prod(shape) else 0):
            seed = as_value(np.eye(1, prod(frame), index).reshape(frame))
            rows += slopes_of(tape, result, seed, inputs)
    return mixed(FLOAT, rows, frame) if rows else np.empty(shape)


@export("c_onstant", "Floats a => a -> a")
def held_constant(point: Value) -> Value:
    """The point itself, with no gradient passing through it.

    >> '{ x -> x * ad:c_onstant x } ad:g_rad 3
    3.0
    """
    return map_leaves(constant, point)


@export("c_heck", "Floats a => (a -> Float) -> a -> Float", is_traceable=False, is_pure=False)
def check(f: Value, point: Value) -> float:
    """The largest difference between the gradient and central differences.

    It is divided by the largest slope, if that is above 1.

    >> 1e-6 > 's_in ad:c_heck 0.5
    1
    """
    parts, slopes = leaves_of(point), map(concrete, leaves_of(gradient(f, point)))
    worst, steepest = 0.0, 1.0

    def moved(which: int, index: int, by: float) -> tuple[float, float]:
        changed = np.array(parts[which], FLOAT)
        changed.flat[index] += by
        others = [*parts[:which], as_value(changed), *parts[which + 1 :]]
        return changed.item(index), concrete(apply(f, with_arrays(point, others)))

    for which, (part, its_slopes) in enumerate(zip(parts, slopes, strict=True)):
        for index, (item, slope) in enumerate(
            zip(items_of(part), items_of(its_slopes), strict=True)
        ):
            step = _STEP * max(1.0, abs(item))
            (right, above), (left, below) = moved(which, index, step), moved(which, index, -step)
            worst = float(np.maximum(worst, abs((above - below) / (right - left) - slope)))
            steepest = max(steepest, abs(slope))
    return worst / steepest


@export(
    "m_inimize", "Floats a => (a -> Float) -> (Int, Float) -> a -> (a, Float)", differentiates=True
)
def minimize(f: Value, plan: tuple[Value, Value], point: Value) -> tuple[Value, Value]:
    """`(steps, rate) 'f m_inimize x` is the point after so many steps of Adam, and f before each.

    On a terminal or in a notebook it shows its progress, once it has run for a second.

    >> (x, _) := (500, 0.1) '{ x -> (x - 3) ^ 2 } ad:m_inimize 0; f_loor 0.5 + x
    3
    """
    steps, rate = count_of("m_inimize", plan[0]), plan[1]
    if steps < 0:
        raise XetalError("domain", f"`m_inimize` cannot take {steps} steps")
    if shape_of(rate):
        raise XetalError(
            "not-a-scalar", f"`m_inimize` needs one rate, not {describe_shape(rate.shape)}"
        )
    core.check(is_finite(rate), lambda: XetalError("domain", "`m_inimize` needs a finite rate"))
    checked_shape([steps])
    values = []

    def keep(value: Value) -> None:
        values.append(value)
        if loop.line:
            loop.line.value = value

    step = Function(_descend, 1, (f, rate), builtin=EXPORTS["m_inimize"])
    with Loop("m_inimize", step, (begin(point), 0.0), steps, watch=keep, part=1) as loop:
        (point, *_), _ = engine().iterate(loop)
    return point, core.stack(values, (steps,)) if steps else np.empty(0)


def _descend(f: Value, rate: Value, state: tuple[Value, Value]) -> tuple[Value, Value]:
    """The optimizer's next state, and the value of f before the step."""
    point = state[0][0]
    tape, inputs, result = _taped(f, point)
    with closing(tape):
        if not is_finite(value := tape.unwrap(_one_float(result))):
            raise failure_of(tape, result)
        slopes = slopes_of(tape, result, 1.0, inputs)
    return adam_step(rate, state[0], with_arrays(point, slopes)), value
