"""Runs a chain on large arrays as a batch of their items, or of their rows if it reduces them."""

from collections.abc import Sequence
from contextlib import suppress
from math import prod

from xetal.evaluator import walking
from xetal.evaluator.ir import Procedure, Statement, Variable
from xetal.fast import fusing
from xetal.fast.blocks import Blocks
from xetal.fast.freeing import freeing
from xetal.fast.fusing import is_reduction, returning
from xetal.fast.reusing import reusing
from xetal.primitives.folds import reduce_on
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Function
from xetal.runtime.host import host
from xetal.runtime.values import Shape, Value, shape_of


def in_blocks(chain: Procedure, inputs: Sequence[Value]) -> Value:
    """The chain's result, or None if it has an error, or anything else that needs the plain way."""
    values = dict(zip(chain.parameters, inputs, strict=True))
    steps = [each for each in chain.body if each.kind == "builtin"]
    outputs = chain.body[len(steps)].variables
    if not (shapes := _shapes(steps, values)):
        return None
    if {shapes[step.results[0]] for step in steps} - {(), *(shapes[each] for each in outputs)}:
        return None  # steps whose results are not used may still fail
    made: dict[Variable, Value] = {}
    # One chain may hold work on several shapes, which can meet only in scalars.
    for shape in dict.fromkeys(shapes[each] for each in outputs):
        own = [step for step in steps if shapes[step.results[0]] in (shape, ())]
        wanted = [each for each in outputs if shapes[each] == shape]
        arrays = [each for each in chain.parameters if shape and shapes[each] == shape]
        if (results := _on_one_shape(own, wanted, arrays, values, shape)) is None:
            return None
        made.update(zip(wanted, results if len(wanted) > 1 else [results], strict=True))
    return tuple([made[each] for each in outputs]) if len(outputs) > 1 else made[outputs[0]]


def _shapes(steps: list[Statement], values: dict[Variable, Value]) -> dict[Variable, Shape] | None:
    """The shape that each step works on, unless one of them must fail."""
    shapes = {variable: shape_of(value) for variable, value in values.items()}
    for step in steps:
        shape, *others = {shapes[each] for each in step.variables} - {()} or {()}
        if others or 0 in shape or (is_reduction(step) and max(step.subject.given[0]) > len(shape)):
            return None
        shapes[step.results[0]] = shape
    return shapes


def _on_one_shape(
    steps: list[Statement],
    outputs: list[Variable],
    arrays: list[Variable],
    values: dict[Variable, Value],
    shape: Shape,
) -> Value:
    scalars = {variable: value for variable, value in values.items() if not shape_of(value)}
    frame = shape[:1] if any(map(is_reduction, steps)) else shape
    is_large = bool(shape) and prod(shape) >= fusing.LARGE
    procedure = Procedure("chain")
    procedure.parameters = [*arrays, *scalars]
    procedure.body = [*(map(_on_cells, steps) if is_large else steps), *returning(outputs)]
    procedure = reusing(freeing(procedure), outputs) if is_large else freeing(procedure)

    def call(*cells: Value) -> Value:
        return walking.run(procedure, [*cells, *scalars.values()])

    arguments = [values[each] for each in arrays]
    if not is_large:
        with suppress(XetalError):
            return call(*arguments)
        return None
    blocks = Blocks(call, arguments, frame, faithful=host().exact)
    results = [each.reshape(frame + each.shape[1:]) for each in blocks.run() if not blocks.reason]
    return tuple(results) if len(results) > 1 else next(iter(results), None)


def _on_cells(step: Statement) -> Statement:
    """A reduction as it is for one cell, which lacks the first axis."""
    if not is_reduction(step):
        return step
    axes, *hidden = step.subject.given
    lowered = (tuple([axis - 1 for axis in axes]), *hidden)
    return step._replace(subject=Function(reduce_on, 2, lowered, builtin=step.subject.builtin))
