"""The evaluator, which walks the IR, and the plain engine that is built on it."""

from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

from xetal.language.diagnostics.source import Span
from xetal.language.evaluator.ir import Procedure, Statement, Variable
from xetal.language.primitives.loops import Loop
from xetal.language.runtime.engine import engine
from xetal.language.runtime.host import host
from xetal.language.values.arrays import Array, Shape, Value, truth
from xetal.language.values.functions import (
    Delayed,
    apply,
    closure,
    dyadic,
    force,
    monadic,
    spreader,
)
from xetal.language.values.traced import Traced

MAX_DEPTH = 450_000  # nested calls; each takes about a kilobyte


def run(procedure: Procedure, arguments: list[Value]) -> Value:
    """Call a procedure. It empties the list, so that the caller keeps no argument alive."""
    values = dict(zip(procedure.parameters, arguments))
    arguments.clear()
    calls, running, remaining = host().calls, engine(), iter(procedure.body)
    calls.depth, called_at = calls.depth + 1, calls.place
    try:
        if calls.depth > MAX_DEPTH:
            raise RecursionError
        while True:
            kind, subject, inputs, results, node, frees = next(remaining)
            given: list[Value] = []
            value: Value = None
            for each in inputs:
                given.append(values[each] if type(each) is Variable else each)
            for each in frees:
                del values[each]
            if node:
                calls.place = called_at if node.span.source.is_bundled else node.span
            match kind:
                case "builtin":
                    given = [*subject.given, *given] if subject.given else given
                    value = spreader(len(given))(subject.call, given)
                case "call":
                    value = running.run(subject, given)
                case "closure":
                    value = closure(subject, given)
                case "apply":
                    value = given.pop(0)
                    while given:
                        value = apply(value, given.pop(0))
                case "pack":
                    value = tuple(given)
                case "unpack":
                    value = given[0]
                case "load":
                    value = given[0].read(subject)
                case "store":
                    given[0].assign(given[1])
                case "delay" if given.pop(0):
                    value = Delayed(closure(subject, given))
                case "delay":
                    value = running.run(subject, given)
                case "force":
                    value = force(given[0])
                case "if" if isinstance(given[0], Traced) and not given[0].shape:
                    taken, rest = _resumed(subject, values), _resumed(list(remaining), values)
                    return given[0].tracer.branch(given[0], taken, rest)
                case "if":
                    remaining = iter(subject) if truth(given[0]) else remaining
                case "return":
                    return given[0]
            if len(results) == 1:
                values[results[0]] = value
            elif results:
                values.update(zip(results, value))
    finally:
        calls.depth, calls.place = calls.depth - 1, called_at


def _resumed(body: list[Statement], values: dict[Variable, Value]) -> Callable[[], Value]:
    """One branch of a guard, as a thunk. A tracer may run either branch, or both."""
    rest = Procedure("branch")
    rest.parameters, rest.body = list(values), body
    return lambda: run(rest, list(values.values()))


class PlainEngine:
    """Does everything in the simplest way. See `runtime/engine.py`."""

    run: Callable[..., Value] = staticmethod(run)

    def caller(self, f: Value, arity: int, times: int) -> Callable[..., Value]:
        return monadic(f) if arity == 1 else dyadic(f)

    def iterate(self, loop: Loop, step: Callable[..., Value] | None = None) -> Value:
        state, steps, cells, watch = loop.state, loop.steps, loop.cells, loop.watch
        step = step or self.caller(loop.f, loop.arity, loop.times or 0)
        # The target of the `for` keeps `loop.done` up to date, for an error to report.
        for loop.done in steps:
            state.append(step(state.pop(), cells[loop.done]) if cells else step(state.pop()))
            if watch and watch(state[0] if loop.part is None else state[0][loop.part]):
                break
        return state.pop()

    def batched(
        self, name: str, f: Value, arguments: list[Array], frame: Shape, call: Any
    ) -> Array:
        return ()

    def shortcut(self, plain: Callable[..., Value], arguments: Sequence[Value]) -> Value:
        return None

    def note_unbatched(self, name: str, times: int, reason: str) -> None:
        pass


# `diagnostics/errors.py` finds these two by name in the globals of a traceback's frames.


def place_of_frame(frame: FrameType, line: int) -> Span | None:
    node = frame.f_locals.get("node")
    return node.span if node else None


def locals_of_frame(frame: FrameType) -> tuple[Procedure, dict[Variable, Value]] | None:
    names = frame.f_locals if frame.f_code is run.__code__ else {}
    return (names["procedure"], names["values"]) if "values" in names else None
