"""Runs a chain from `passes/fusing.py` on large arrays, as a batch of their items or rows."""

from collections.abc import Sequence
from contextlib import suppress
from math import prod
from typing import NamedTuple

from xetal.fast.batches.blocks import Blocks, Work
from xetal.fast.batches.reusing import reusing
from xetal.fast.passes.freeing import freeing
from xetal.fast.passes.statements import is_reduction, outputs_of, returning, steps_of
from xetal.language.diagnostics.errors import XetalError
from xetal.language.evaluator import walking
from xetal.language.evaluator.ir import Procedure, Statement, Variable
from xetal.language.primitives.folds import reduce_on
from xetal.language.runtime.host import host
from xetal.language.values.arrays import Shape, Value, shape_of
from xetal.language.values.functions import Function


class _Part(NamedTuple):
    """The steps of a chain that work on one shape. Different shapes can meet only in scalars."""

    procedure: Procedure
    arrays: int  # how many of its parameters are arrays; scalars follow
    outputs: list[Variable]
    frame: Shape | None  # None if the shape is too small for blocks


def in_blocks(chain: Procedure, inputs: Sequence[Value], large: int) -> Value:
    """The chain's result, or None if it must run step by step, as it must to raise an error."""
    shapes = [shape_of(each) for each in inputs]
    if (known := chain.plan) is None or known[0] != shapes:  # `plan` caches the last split
        known = chain.plan = shapes, _parts(chain, shapes, large)
    values, outputs = dict(zip(chain.parameters, inputs)), outputs_of(chain)
    for part in known[1]:
        if not (results := _run(part, [values[each] for each in part.procedure.parameters])):
            return None
        values.update(zip(part.outputs, results))
    results = [values[each] for each in outputs if known[1]]
    return tuple(results) if len(results) > 1 else next(iter(results), None)


def _parts(chain: Procedure, given: list[Shape], large: int) -> list[_Part]:
    """The chain split by shape. The list is empty if these shapes need it to run step by step."""
    steps, outputs = steps_of(chain), outputs_of(chain)
    shapes = dict(zip(chain.parameters, given))  # each step adds the shape that it works on
    for step in steps:
        shape, *others = {shapes[each] for each in step.variables} - {()} or {()}
        if others or 0 in shape or (is_reduction(step) and max(step.subject.given[0]) > len(shape)):
            return []
        shapes[step.results[0]] = shape
    wanted = dict.fromkeys(shapes[each] for each in outputs)
    if any(shapes[step.results[0]] not in (*wanted, ()) for step in steps):
        return []  # a step whose result is not used may still fail

    def part(shape: Shape) -> _Part:
        own = [step for step in steps if shapes[step.results[0]] in (shape, ())]
        made = [each for each in outputs if shapes[each] == shape]
        arrays = [each for each in chain.parameters if shape and shapes[each] == shape]
        is_large = bool(shape) and prod(shape) >= large
        procedure = Procedure("chain")
        procedure.parameters = arrays + [each for each in chain.parameters if not shapes[each]]
        procedure.body = [*(map(_on_cells, own) if is_large else own), *returning(made)]
        frame = shape[:1] if any(map(is_reduction, own)) else shape
        return _Part(
            reusing(freeing(procedure), made), len(arrays), made, frame if is_large else None
        )

    return list(map(part, wanted))


def _run(part: _Part, inputs: list[Value]) -> Sequence[Value]:
    arrays, scalars = inputs[: part.arrays], inputs[part.arrays :]

    def call(*cells: Value) -> Value:
        return walking.run(part.procedure, [*cells, *scalars])

    if part.frame:
        blocks = Blocks(Work(call, arrays, part.frame, host().settings.exact))
        return [it.reshape(part.frame + it.shape[1:]) for it in blocks.run() if not blocks.reason]
    with suppress(XetalError):
        result: Sequence[Value] = call(*arrays)
        return result if len(part.outputs) > 1 else [result]
    return []


def _on_cells(step: Statement) -> Statement:
    """The step as it applies to one cell: a reduction's axes are each one lower."""
    if not is_reduction(step):
        return step
    axes, *hidden = step.subject.given
    lowered = (tuple([axis - 1 for axis in axes]), *hidden)
    return step._replace(subject=Function(reduce_on, 2, lowered, builtin=step.subject.builtin))
