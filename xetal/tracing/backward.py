"""The way back over a tape, from a result to the inputs."""

from collections import defaultdict
from typing import Any

import numpy as np

from xetal.primitives import core
from xetal.runtime.errors import XetalError
from xetal.runtime.source import Span
from xetal.runtime.traced import underlying
from xetal.runtime.values import Value, as_value
from xetal.tracing.tape import Cells, Tape, Taped


def slopes_of(tape: Tape, result: Value, seed: Value, inputs: list[Taped]) -> list[Value]:
    """The slope by each input of the sum of `seed * result`. None of them is infinite or NaN."""
    if not tape.owns(result):
        return [as_value(np.zeros(each.shape)) for each in inputs]
    for tape.is_careful in (False, True):  # care costs time, and is seldom needed
        slopes, blamed = _sweep(tape, result.step, seed, len(inputs))
        if all(map(_is_finite, slopes)):
            return [slope + 0.0 for slope in slopes]  # which leaves no -0.0
    place = next(blamed.get(at) for at, slope in enumerate(slopes) if not _is_finite(slope))
    hint = "keep away from that point, as in `s_qrt x + 1e-12`, and look for NaN in the data"
    raise XetalError(
        "domain", "the gradient needs a slope here that is infinite or NaN", place, hint
    )


def _sweep(tape: Tape, last: int, seed: Value, inputs: int) -> tuple[list[Value], dict[int, Any]]:
    """The slopes by the first steps, and with care, the place where each stopped being finite."""
    wholes: dict[int, Value] = {last: seed}
    scattered: dict[int, list[Cells]] = defaultdict(list)
    blamed: dict[int, Span | None] = {}

    def total(step: int) -> Value:
        g = wholes.pop(step, None)
        if step not in scattered:
            return g
        indices, cells = map(core.join, zip(*scattered.pop(step), strict=True))
        return core.scatter(np.zeros(tape.steps[step][1]) if g is None else g, indices, cells, True)

    for step in range(last, inputs - 1, -1):
        if (g := total(step)) is None:
            continue
        pulls, _, place = tape.steps[step]
        for earlier, pull in pulls:
            part = as_value(pull(g))
            if type(part) is Cells:
                scattered[earlier].append(part)
            else:
                wholes[earlier] = wholes[earlier] + part if earlier in wholes else part
            if tape.is_careful and not _is_finite(part.cells if type(part) is Cells else part):
                blamed.setdefault(earlier, blamed.get(step, place))
    totals = [(total(step), tape.steps[step][1]) for step in range(inputs)]
    return [as_value(np.zeros(shape)) if g is None else g for g, shape in totals], blamed


def _is_finite(value: Value) -> bool:
    finite = np.isfinite(underlying(value))
    return bool(np.count_nonzero(finite) == finite.size)
