"""The engine that runs by default. See `language/runtime/engine.py` for what each method gives."""

from collections.abc import Callable, Sequence
from math import prod
from types import FunctionType
from typing import TYPE_CHECKING, Any

from xetal.fast.memory import keep_small_arrays
from xetal.fast.metering import Metered
from xetal.fast.passes.statements import takes_gradient
from xetal.fast.plans import MAX_ARGUMENTS, Plan, plan_of
from xetal.language.evaluator import walking
from xetal.language.evaluator.ir import Procedure
from xetal.language.evaluator.walking import PlainEngine
from xetal.language.primitives.loops import Loop
from xetal.language.runtime.caching import cached_property
from xetal.language.values.arrays import Array, Shape, Value
from xetal.language.values.functions import Function, apply, apply_two, spreader
from xetal.language.values.traced import tracers

if TYPE_CHECKING:
    from xetal.fast.staging.runners import Runner
    from xetal.fast.staging.stager import Stager

OFTEN = 8  # a function with fewer calls, or a loop with fewer steps, is never staged
HOT = 60  # after this many calls, a procedure is written as Python
MANY = 16  # fewer calls of an operand are batched only under a tracer

keep_small_arrays()


class FastEngine(PlainEngine):
    """Its parts are imported when they are first needed, since a short program needs none."""

    def __init__(self, runner: "Runner | None" = None) -> None:
        """A `runner` takes the place of the default one for staged graphs."""
        self.notes: dict[str, str] = {}  # for `)time`: how each thing ran, by its name
        self.runner = runner
        self._shortcuts: dict[Callable[..., Value], Callable[..., Value]] = {}

    @cached_property
    def stager(self) -> "Stager":
        from xetal.fast.staging.sites import Context
        from xetal.fast.staging.stager import Stager

        return Stager(Context(self.notes, self.runner))

    def run(self, procedure: Procedure, arguments: list[Value], may_stage: bool = True) -> Value:
        plan, running = procedure.plan or plan_of(procedure), tracers()
        if running:
            metered = [tracer for tracer in running if isinstance(tracer, Metered)]
            form = plan.unfused
            for tracer in metered:
                form = tracer.enter_call(plan)
            result = walking.run(form, arguments)
            for tracer in metered:
                tracer.leave_call()
            return result
        plan.calls += 1
        if may_stage and plan.may_stage and plan.calls >= OFTEN:
            if result := self.stager.call(procedure, arguments, self.run):
                return result.pop()
        if plan.calls < HOT or len(arguments) > MAX_ARGUMENTS:
            return walking.run(plan.optimised, arguments)
        function = _generated(plan)
        plan.direct = None if plan.may_stage else function
        if len(arguments) == 1:  # the commonest cases, without another frame on the stack
            return function(arguments.pop())
        if len(arguments) == 2:
            return function(arguments.pop(0), arguments.pop())
        return spreader(len(arguments))(function, arguments)

    def caller(self, f: Value, arity: int, times: int) -> Callable[..., Value]:
        usual = super().caller(f, arity, times)
        if arity == 2 and takes_gradient(f) and f.needs == 2 and not (f.given or tracers()):
            return lambda operand, point: self.stager.gradient(f, operand, point)
        if not (direct := _direct(f, arity, times)):
            return usual
        if not (plan := plan_of(f.closure[0])).may_stage:
            return direct
        if arity == 1:
            return lambda x: (usual if plan.may_stage else direct)(x)
        return lambda x, y: (usual if plan.may_stage else direct)(x, y)

    def iterate(self, loop: Loop, step: Callable[..., Value] | None = None) -> Value:
        for tracer in tracers():
            if isinstance(tracer, Metered):
                tracer.before_loop(loop.times or 0)
        is_long = loop.times is None or loop.times >= OFTEN
        if is_long and type(loop.f) is Function and not tracers():
            if self.stager.iterate(loop, self._evaluate):
                return loop.state.pop()
            step = _direct(loop.f, loop.arity, loop.times or HOT)
        return super().iterate(loop, step or super().caller(loop.f, loop.arity, 0))

    def _evaluate(self, f: Function, arguments: list[Value]) -> Value:
        """Run a step of a loop without a graph."""
        if f.closure and not f.given and f.needs == len(arguments):
            arguments += f.closure[1]
            return self.run(f.closure[0], arguments, may_stage=False)
        return apply(f, arguments.pop()) if len(arguments) == 1 else apply_two(f, *arguments)

    def batched(
        self, name: str, f: Value, arguments: list[Array], frame: Shape, call: Any
    ) -> Array:
        if prod(frame) < (2 if tracers() else MANY):
            return ()
        from xetal.fast.batches import batching

        return batching.batched(name, f, arguments, frame, call)

    def shortcut(self, plain: Callable[..., Value], arguments: Sequence[Value]) -> Value:
        if plain not in self._shortcuts:
            from xetal.fast.shortcuts import SHORTCUTS

            self._shortcuts = SHORTCUTS
        return self._shortcuts[plain](*arguments)

    def note_unbatched(self, name: str, times: int, reason: str) -> None:
        if times >= MANY and not any(isinstance(each, Metered) for each in tracers()):
            self.notes.setdefault(name, f"`{name}` ran its operand item by item: {reason}")


def _direct(f: Value, arity: int, times: int) -> Callable[..., Value] | None:
    """A lambda's generated function, with its captures as default arguments, if that will pay."""
    is_lambda = type(f) is Function and f.closure and not f.given and f.needs == arity
    plan = plan_of(f.closure[0]) if is_lambda and not tracers() else None
    if not plan or plan.calls + times < HOT or len(plan.plain.parameters) > MAX_ARGUMENTS:
        return None
    plan.calls += times
    code, captured = _generated(plan), tuple(f.closure[1])
    return FunctionType(code.__code__, code.__globals__, None, captured) if captured else code


def _generated(plan: Plan) -> Callable[..., Value]:
    if function := plan.generated.get(False):
        return function
    from xetal.fast.codegen.generator import generated

    return generated(plan)
