"""Gradients of any function of Floats, in reverse mode, and a loop that follows them.

A point is a Float of any shape, or a tuple of points. The function may use guards, recursion,
loops, boxes and other libraries, and may itself take a gradient.
"""

from collections.abc import Iterator
from contextlib import closing
from math import prod

import numpy as np

from xetal.libraries.progress import Progress
from xetal.primitives import core
from xetal.primitives.arguments import count_of
from xetal.primitives.arithmetic import constant, divide, subtract
from xetal.primitives.boxes import mixed
from xetal.primitives.mathematics import sqrt
from xetal.primitives.record import Table
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import apply
from xetal.runtime.traced import concrete, underlying
from xetal.runtime.values import (
    FLOAT,
    Value,
    as_value,
    checked_shape,
    describe_shape,
    items_of,
    shape_of,
)
from xetal.tracing.backward import slopes_of
from xetal.tracing.tape import Tape, Taped

EXPORTS = Table(is_pure=True, is_traceable=True)
export = EXPORTS.define

_STEP = 6e-6  # for central differences: about the cube root of a Float's precision


def _parts(point: Value) -> list[Value]:
    """The arrays of a point, in order."""
    return [it for part in point for it in _parts(part)] if type(point) is tuple else [point]


def _like(point: Value, parts: Iterator[Value]) -> Value:
    """A point with the same tuples, around other arrays."""
    return tuple([_like(part, parts) for part in point]) if type(point) is tuple else next(parts)


def _taped(f: Value, point: Value) -> tuple[Tape, list[Taped], Value]:
    """The record of one call of f, the stand-ins that it was given, and its result."""
    with Tape() as tape:
        inputs = [tape.watch(part) for part in _parts(point)]
        return tape, inputs, _numbers(apply(f, _like(point, iter(inputs))))


def _numbers(result: Value) -> Value:
    """Under `--untyped` a function may give anything, and the rest would have slopes of 0."""
    if type(result) is tuple or np.asarray(underlying(result)).dtype.kind not in "bif":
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


@export("v_alueGrad", "Floats a => (a -> Float) -> a -> (Float, a)")
def value_and_gradient(f: Value, point: Value) -> tuple[Value, Value]:
    """The value of the operand at a point and its gradient there, from one call.

    >> '{ (a, b) -> a * b } ad:v_alueGrad (2, 5)
    (10.0, (5.0, 2.0))
    """
    tape, inputs, result = _taped(f, point)
    with closing(tape):
        slopes = slopes_of(tape, _one_float(result), 1.0, inputs)
    return tape.unwrap(result), _like(point, iter(slopes))


@export("g_rad", "Floats a => (a -> Float) -> a -> a")
def gradient(f: Value, point: Value) -> Value:
    """The gradient of the operand at a point: a slope for each item, in the point's shapes.

    >> '{ v -> '+ r_/ v * v } ad:g_rad 1 2 3
    2.0 4.0 6.0
    """
    return value_and_gradient(f, point)[1]


@export("j_acobian", "(Float -> Float) -> Float -> Float")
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
    return _like(point, map(constant, _parts(point)))


@export("c_heck", "Floats a => (a -> Float) -> a -> Float", is_traceable=False, is_pure=False)
def check(f: Value, point: Value) -> float:
    """The largest difference between the gradient and central differences.

    It is divided by the largest slope, if that is above 1.

    >> 1e-6 > 's_in ad:c_heck 0.5
    1
    """
    parts, slopes = _parts(point), map(concrete, _parts(gradient(f, point)))
    worst, steepest = 0.0, 1.0

    def moved(which: int, index: int, by: float) -> tuple[float, float]:
        changed = np.array(parts[which], FLOAT)
        changed.flat[index] += by
        others = [*parts[:which], as_value(changed), *parts[which + 1 :]]
        return changed.item(index), concrete(apply(f, _like(point, iter(others))))

    for which, (part, its_slopes) in enumerate(zip(parts, slopes, strict=True)):
        for index, (item, slope) in enumerate(
            zip(items_of(part), items_of(its_slopes), strict=True)
        ):
            step = _STEP * max(1.0, abs(item))
            (right, above), (left, below) = moved(which, index, step), moved(which, index, -step)
            worst = float(np.maximum(worst, abs((above - below) / (right - left) - slope)))
            steepest = max(steepest, abs(slope))
    return worst / steepest


@export("m_inimize", "Floats a => (a -> Float) -> (Int, Float) -> a -> (a, Float)")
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
    if not np.isfinite(underlying(rate)).all():
        raise XetalError("domain", "`m_inimize` needs a finite rate")
    checked_shape([steps])
    states, values = [(part, 0.0, 0.0) for part in _parts(point)], []
    with Progress(steps) as progress:
        for step in range(1, steps + 1):
            value, slopes = value_and_gradient(f, point)
            states = [
                _adam(rate, step, *state, slope)
                for state, slope in zip(states, _parts(slopes), strict=True)
            ]
            point = _like(point, (state[0] for state in states))
            values.append(value)
            progress.show(step, value)
    return point, core.stack(values, (steps,)) if steps else np.empty(0)


def _adam(
    rate: Value, step: int, w: Value, m: Value, v: Value, g: Value
) -> tuple[Value, Value, Value]:
    """As Optim's `a_dam`: new weights, and new averages of the slope and of its square."""
    m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * (g * g)
    spread = 1e-8 + sqrt(divide(v, 1.0 - 0.999**step))
    return subtract(w, rate * divide(divide(m, 1.0 - 0.9**step), spread)), m, v
