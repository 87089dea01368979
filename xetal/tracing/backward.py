"""The backward pass over a tape, from a result to the inputs.

An infinite slope does no harm in an item that the result does not use, such as the square root of
an item that a mask leaves out. But 0 times infinity is NaN. So if a first pass gives a slope that
is not finite, a second one also tracks which items are used: see `usage.py`.
"""

from collections import defaultdict

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import add, finite
from xetal.language.primitives.logic import equal
from xetal.language.primitives.scalar import is_float, itemwise
from xetal.language.values.arrays import Shape, Value, as_array, as_value, shape_of
from xetal.language.values.traced import underlying
from xetal.tracing.tape import Cells, Parent, Slice, Tape, Taped
from xetal.tracing.usage import slope_and_usage

_MISSING = "look for missing values in the data, with `m_issing?` from the library Arrays"
_OVERFLOW = "something has overflowed: try a smaller rate, or scale the data"


def slopes_of(tape: Tape, result: Value, seed: Value, inputs: list[Taped]) -> list[Value]:
    """The gradient of the sum of `seed * result` for each input. An error if one is not finite."""
    if not tape.owns(result):
        return [as_value(np.zeros(each.shape)) for each in inputs]
    # A NaN result is an error in itself, since its slopes could be finite, as through `r_elu`.
    core.check(equal(result.value, result.value), lambda: _failure_at(tape, result.step))
    slopes = _Sums(result.step, seed)
    for number in range(result.step, -1, -1):
        step = tape.steps[number]
        if step.parents and (g := slopes.pop(number)) is not None:
            for parent in step.parents:
                slopes.add(parent, parent.vjp(g, *step.saved))
    found = [slopes.of_input(each) for each in inputs]
    return found if all(map(is_finite, found)) else _slopes_of_used(tape, result, seed, inputs)


def _slopes_of_used(tape: Tape, result: Taped, seed: Value, inputs: list[Taped]) -> list[Value]:
    """The second pass, in which the slope of an unused item is 0 and never NaN."""
    slopes, usage = _Sums(result.step, seed), _Sums(result.step, seed)
    spoilt_by: dict[int, int] = {}  # for a step whose slope is not finite, where that began
    for number in range(result.step, -1, -1):
        step = tape.steps[number]
        if step.parents and (g := slopes.pop(number)) is not None:
            used = usage.pop(number)
            for parent in step.parents:
                slope, its_usage = slope_and_usage(step, parent, g, used)
                slopes.add(parent, slope)
                usage.add(parent, its_usage)
                items = slope.cells if type(slope) is Cells else slope
                if not is_finite(items.items if type(items) is Slice else items):
                    spoilt_by.setdefault(parent.step, spoilt_by.get(number, number))
    found = [slopes.of_input(each) for each in inputs]
    for each, slope in zip(inputs, found, strict=True):
        if not is_finite(slope):
            raise _failure_at(tape, spoilt_by.get(each.step, result.step))
    return found


def is_finite(value: Value) -> bool:
    return 0 in shape_of(value) or core.holds(itemwise(finite, [value]))


def failure_of(tape: Tape, result: Value) -> XetalError:
    """The error for a result that had to be finite, and is not."""
    if tape.owns(result) and _has_nan(result):
        return _failure_at(tape, result.step)
    hint = _MISSING if _has_nan(result) else _OVERFLOW
    return XetalError("domain", "the value to be lowered is not finite", hint=hint)


def _failure_at(tape: Tape, number: int) -> XetalError:
    """The error for a step whose slope is not finite. A NaN is blamed on what first held it."""
    step = tape.steps[number]
    if not any(map(_has_nan, (step.value, *step.saved))):
        hint = "keep away from that point, as in `s_qrt x + 1e-12`"
        return XetalError(
            "domain", "the gradient needs a slope here that is infinite", step.span, hint
        )
    while earlier := [it.step for it in step.parents if _has_nan(tape.steps[it.step].value)]:
        step = tape.steps[number := earlier[0]]
    if not step.parents:
        message = f"the result is NaN, since array {number + 1} of the point holds NaN"
        return XetalError("domain", message)
    if not step.saved or any(map(_has_nan, step.saved[1:])):
        message, hint = "the result is NaN, since a NaN comes in here", _MISSING
    else:
        message, hint = "the result is NaN, since this makes a NaN out of an infinity", _OVERFLOW
    return XetalError("domain", message, step.span, hint)


def _has_nan(value: Value) -> bool:
    return is_float(value) and bool(np.isnan(underlying(value)).any())


class _Sums:
    """For each step, accumulates the slopes that come back from the steps that use it."""

    def __init__(self, step: int, seed: Value) -> None:
        self._whole: dict[int, Value] = {step: seed}
        self._sparse: dict[int, list[Cells | Slice]] = defaultdict(list)
        self._shapes: dict[int, Shape] = {}

    def add(self, parent: Parent, part: Value) -> None:
        if type(part) in (Cells, Slice):
            self._sparse[parent.step].append(part)
            self._shapes[parent.step] = parent.shape
            return
        part, before = _summed_to(parent.shape, as_value(part)), self._whole.get(parent.step)
        self._whole[parent.step] = part if before is None else before + part

    def pop(self, step: int) -> Value:
        """The sum, or None if nothing uses the step."""
        total = self._whole.pop(step, None)
        if step not in self._sparse:
            return total
        parts, shape = self._sparse.pop(step), self._shapes.pop(step)
        if slices := [(it.items, it.at) for it in parts if isinstance(it, Slice)]:
            total = core.overlay(shape, slices if total is None else [(total, ()), *slices])
        if cells := [it for it in parts if isinstance(it, Cells)]:
            indices, new = map(core.join, zip(*cells, strict=True)) if cells[1:] else cells[0]
            total = core.scatter(np.zeros(shape) if total is None else total, indices, new, True)
        return total

    def of_input(self, x: Taped) -> Value:
        # Adding 0.0 turns any -0.0 into 0.0.
        total = self.pop(x.step)
        return as_value(np.zeros(x.shape)) if total is None else total + 0.0


def _summed_to(shape: Shape, g: Value) -> Value:
    """Undo broadcasting: sum g over the axes along which a value of this shape was repeated."""
    while len(shape_of(g)) > len(shape):
        g = core.fold(add, g)
    for axis, extent in enumerate(shape):
        if extent != g.shape[axis]:
            sums = as_array(core.fold(add, core.move_axis(g, axis, 0)))
            g = sums.reshape((*g.shape[:axis], 1, *g.shape[axis + 1 :]))
    return g
