"""A recorded call: its graph, and how state goes into the graph and comes out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from xetal.fast.staging import passes
from xetal.fast.staging.graph import VIEWS, Graph
from xetal.fast.staging.recorder import Recorder
from xetal.fast.staging.runners import Runner
from xetal.fast.staging.signatures import (
    NotStagedError,
    Packed,
    Signature,
    TooEarlyError,
    flattened,
    rebuilt,
)
from xetal.language.diagnostics.errors import FAILURES
from xetal.language.primitives.arithmetic import add, multiply, subtract
from xetal.language.primitives.random import state_after
from xetal.language.runtime.host import host
from xetal.language.values.arrays import Value
from xetal.language.values.nested import Holder
from xetal.language.values.slots import Slot

# Rough costs in microseconds: of a built-in on small arrays, beyond NumPy's own time; of a scalar
# operation in a graph, beyond that in generated code; and of taking a value apart, for each leaf.
_DISPATCH, _SCALAR, _LEAF = 2.0, 0.15, 1.0
_ITEMS_IN_A_MICROSECOND = 2000
_HEAVY = 2**21  # a call that works on this many items is worth staging early


class Purpose(NamedTuple):
    """What a recording is for, which decides whether its graph would pay."""

    differentiates: bool
    is_loop: bool
    is_early: bool  # the function has had few calls
    is_forced: bool  # see `sites.IS_FORCED`


class Replay:
    def __init__(
        self, runner: Runner, call: Callable[[Value], Value], argument: Value, purpose: Purpose
    ) -> None:
        """Record the call, which has no effect. It may raise `NotStagedError`."""
        is_wanted = purpose.differentiates or purpose.is_forced or runner.converts
        recorder = Recorder(runner, is_wanted)
        leaves: list[Value] = []
        with recorder:
            try:
                result = call(recorder.take_in(argument)[1])
            except FAILURES:
                raise NotStagedError("it failed") from None
            self._assigned = [
                (it, _signature(it.value, leaves, recorder)) for it in recorder.assigned
            ]
            self._result = _signature(result, leaves, recorder)
        outputs = [recorder.node_of(each) for each in leaves]
        graph = passes.without_unused(Graph(recorder.builder.nodes, outputs, recorder.input_count))
        if not purpose.is_forced:
            _require_gain(graph, runner, purpose)
        graph = passes.simplified(graph)
        if runner.converts or purpose.differentiates:
            graph = passes.loosened(graph, everywhere=runner.converts)
        if runner.float32:
            values: list[Value] = [getattr(each, "value", each) for each in leaves]
            graph = passes.with_finite_outputs(
                graph, [bool(np.isfinite(it).all()) for it in values]
            )
        self.graph = passes.scalars_first(graph)
        self._runner, self._state, self._draws = runner, recorder.state, recorder.draws
        del leaves, result  # this call's arrays, before the runner takes memory of its own
        self._program = runner.compiled(self.graph)

    def run(self, inputs: Sequence[Any]) -> Packed | None:
        """Replay the call and apply its effects. If it gives None, nothing has happened."""
        if not self._state:
            outputs = self._program(inputs)
            return None if outputs is None else Packed(self._result, outputs)
        leaves: list[Value] = []
        for source, signature in self._state:
            value = source.value if isinstance(source, Slot) else state_after(host().dice, 0)
            try:
                if flattened(value, leaves) != signature:
                    return None
            except NotStagedError:
                return None
        if (outputs := self._program([*inputs, *map(self._runner.put, leaves)])) is None:
            return None
        remaining = iter(outputs)
        for slot, signature in self._assigned:
            slot.assign(rebuilt(signature, map(self._runner.get, remaining)))
        host().dice.drawn += self._draws
        return Packed(self._result, list(remaining))


def _signature(value: Value, leaves: list[Value], recorder: Recorder) -> Signature:
    others: list[Value] = []
    signature = flattened(value, leaves, others)
    for each in others:
        if isinstance(each, Holder) or (isinstance(each, Slot) and recorder in each.tracers):
            raise NotStagedError("it gives a value that holds a variable of its own", final=True)
    return signature


def _require_gain(graph: Graph, runner: Runner, purpose: Purpose) -> None:
    """Decline a graph that generated code would beat."""
    computed = [node for node in graph.nodes if node.operation not in ("input", "constant")]
    on_arrays = [it for it in computed if any(each.shape for each in (it, *it.inputs))]
    amended = [it for it in on_arrays if it.operation == "scatter" and not it.parameters[0]]
    work = sum(
        max(each.size for each in (it, *it.inputs[it.operation == "gather" :]))
        for it in on_arrays
        if it.operation not in VIEWS and it not in amended
    )
    copied = sum(each.size for each in amended)
    if runner.converts and not purpose.is_loop:
        copied += sum(node.size for node in graph.nodes if node.operation == "input") // 4
    if copied > work + len(on_arrays) * _ITEMS_IN_A_MICROSECOND and not purpose.differentiates:
        raise NotStagedError("it touches little of a large array", final=True)
    if purpose.is_early and work < _HEAVY and not (purpose.differentiates or purpose.is_loop):
        raise TooEarlyError("it was called too few times")
    # Generated code leaves these three to NumPy's operators, as a graph does.
    dispatched = [
        it for it in on_arrays if not (it.is_float and it.function in (add, subtract, multiply))
    ]
    gain = _DISPATCH * len(dispatched) + runner.converts * work / _ITEMS_IN_A_MICROSECOND
    leaves = 1 if purpose.is_loop else 4 + graph.input_count + len(graph.outputs)
    cost = _SCALAR * (len(computed) - len(on_arrays)) + _LEAF * leaves
    if gain <= cost and not purpose.differentiates:
        raise NotStagedError("generated code is as quick", final=True)
