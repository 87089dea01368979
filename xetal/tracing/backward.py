"""The way back over a tape, from a result to the inputs."""

from typing import Any

import numpy as np

from xetal.primitives import core
from xetal.primitives.arithmetic import add
from xetal.runtime.errors import XetalError
from xetal.runtime.source import Span
from xetal.runtime.values import Array, Shape, Value, as_array, as_value, shape_of
from xetal.tracing.tape import Cells, Tape, Taped, is_finite


def slopes_of(tape: Tape, result: Value, seed: Value, inputs: list[Taped]) -> list[Value]:
    """The slope by each input of the sum of `seed * result`. None of them is infinite or NaN."""
    if not tape.owns(result):
        return [as_value(np.zeros(each.shape)) for each in inputs]
    for with_care in (False, True):  # care costs time, and is seldom needed
        slopes, blamed = _sweep(tape, result.step, seed, inputs, with_care)
        if all(map(is_finite, slopes)):
            return slopes
    place = next(blamed.get(at) for at, slope in enumerate(slopes) if not is_finite(slope))
    message = "the gradient needs a slope here that is infinite or NaN"
    hint = "keep away from that point, as in `s_qrt x + 1e-12`, and look for NaN in the data"
    raise XetalError("domain", message, place, hint)


def _sweep(
    tape: Tape, last: int, seed: Value, inputs: list[Taped], with_care: bool
) -> tuple[list[Value], dict[int, Any]]:
    """The slopes by the inputs, and with care, the place where each stopped being finite."""
    slopes: dict[int, Value] = {last: seed}
    scattered: dict[int, tuple[Shape, list[Cells]]] = {}
    blamed: dict[int, Span | None] = {}
    for step in range(last, -1, -1):
        if step in scattered:
            slopes[step] = _with_cells(slopes.get(step), *scattered.pop(step))
        links, saved, care, place = tape.steps[step]
        if not links or step not in slopes:
            continue
        g = slopes.pop(step)
        for earlier, pull, shape in links:
            part = care(pull, g, *saved) if with_care and care else pull(g, *saved)
            if with_care and not is_finite(part.cells if type(part) is Cells else part):
                blamed.setdefault(earlier, blamed.get(step, place))
            if type(part) is Cells:
                scattered.setdefault(earlier, (shape, []))[1].append(part)
                continue
            if type(part) is not float and (not shape or part.shape != shape):
                part = _summed_to(shape, as_value(part))
            slopes[earlier] = slopes[earlier] + part if earlier in slopes else part
    # Adding 0.0 leaves no -0.0.
    return [
        slopes[it.step] + 0.0 if it.step in slopes else as_value(np.zeros(it.shape))
        for it in inputs
    ], blamed


def _with_cells(g: Array, shape: Shape, parts: list[Cells]) -> Array:
    indices, cells = map(core.join, zip(*parts, strict=True)) if len(parts) > 1 else parts[0]
    return core.scatter(np.zeros(shape) if g is None else g, indices, cells, adds=True)


def _summed_to(shape: Shape, g: Value) -> Value:
    """The slope by a value that was repeated, from the slope by each of its copies."""
    while len(shape_of(g)) > len(shape):
        g = core.fold(add, g)
    for axis, extent in enumerate(shape):
        if extent != g.shape[axis]:
            sums = as_array(core.fold(add, core.move_axis(g, axis, 0)))
            g = sums.reshape((*g.shape[:axis], 1, *g.shape[axis + 1 :]))
    return g
