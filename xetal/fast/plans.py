"""How a procedure is run: after the passes, by the evaluator at first, and later as Python."""

from functools import cached_property
from types import FunctionType
from typing import Any

from xetal.evaluator import walking
from xetal.evaluator.ir import Procedure, Statement, all_statements
from xetal.evaluator.support import NO_GUARD_MATCHED
from xetal.fast.constants import with_constants
from xetal.fast.freeing import freeing
from xetal.fast.fusing import fusing, is_itemwise
from xetal.primitives.structure import amend, amend_on
from xetal.runtime.functions import Function, spreader
from xetal.runtime.traced import tracers
from xetal.runtime.values import Value
from xetal.syntax.tree import Name

HOT = 60  # calls, after which generating Python pays
MAX_ARGUMENTS = 24  # Python makes calls with many more through C, where recursion must not go


class Plan:
    """The forms of one procedure, each made when it is first needed."""

    def __init__(self, procedure: Procedure) -> None:
        self.plain = procedure.with_body(procedure.body)  # a copy, so as to make no cycle
        self.calls = 0
        self.versions: dict[Any, Any] = {}  # for callers that own arguments; see `ownership.py`
        # What others have worked out about it, if they have needed to.
        self.is_pure: bool | None = None
        self.keeps_to_scalars: bool | None = None
        self.setback: Any = None  # the last batch that did not pay; see `batching.py`
        self.parts: Any = None  # of a chain, with the shapes that they are for; see `chains.py`

    @cached_property
    def batched(self) -> Procedure:
        from xetal.fast.reusing import reusing

        return reusing(self.unfused, self.unfused.body[-1].variables)

    @cached_property
    def unfused(self) -> Procedure:
        """For scalars and stand-ins, which are neither fused nor amended in place."""
        return freeing(with_constants(self.plain))

    @cached_property
    def fused(self) -> Procedure:
        return fusing(with_constants(self.plain))

    @cached_property
    def optimised(self) -> Procedure:
        if self.amends or any(map(reads_a_variable, all_statements(self.fused.body))):
            from xetal.fast.ownership import owning

            return freeing(owning(self))
        return freeing(self.fused)

    @cached_property
    def compiled(self) -> Any:
        return self._generated("values")

    @cached_property
    def on_scalars(self) -> Any:
        return self._generated("scalars")

    @cached_property
    def taped(self) -> Any:
        return self._generated("taped")

    def _generated(self, mode: Any) -> Any:
        from xetal.fast.generator import generated

        return generated(self, mode)

    def clear(self) -> None:
        """Let go of everything, as the forms of a recursive procedure refer to one another."""
        for version in self.versions.values():
            plan_of(version.procedure).clear()
        if "on_scalars" in vars(self):  # which is among its own globals
            self.on_scalars.__globals__.clear()
        vars(self).clear()

    @cached_property
    def is_light(self) -> bool:
        """Whether it is only scalar built-ins and guards."""
        return all(map(is_scalar_work, all_statements(self.unfused.body)))

    @cached_property
    def amends(self) -> bool:
        """Whether it uses `a_mend`, itself or through a call."""
        statements = list(all_statements(self.plain.body))
        self.amends = itself = any(map(is_amend, statements))  # for now, as it may recurse
        callees = [plan_of(each.subject) for each in statements if each.kind == "call"]
        return any([itself, *[callee.amends for callee in callees]])


def is_scalar_work(statement: Statement) -> bool:
    """Whether it is a scalar built-in, or only decides what is given."""
    is_control = statement.kind in ("if", "return") or statement.subject is NO_GUARD_MATCHED
    return is_control or is_itemwise(statement)


def is_amend(statement: Statement) -> bool:
    return statement.kind == "builtin" and statement.subject.call in (amend, amend_on)


def reads_a_variable(statement: Statement) -> bool:
    """Whether it loads a `!` variable, which is sure to have a value."""
    node = statement.node
    return (
        statement.kind == "load"
        and isinstance(node, Name)
        and node.meaning.is_mutable
        and not node.early
    )


def plan_of(procedure: Procedure) -> Plan:
    plan: Plan = procedure.plan or Plan(procedure)
    procedure.plan = plan
    return plan


def run(procedure: Procedure, arguments: list[Value]) -> Value:
    """What `walking.run` gives, sooner."""
    plan, running = procedure.plan or plan_of(procedure), tracers()
    if running and running[-1].is_batching:
        for tracer in running:
            tracer.enter_call()
        result = walking.run(plan.batched, arguments)
        for tracer in running:
            tracer.leave_call()
        return result
    plan.calls += 1
    if plan.calls < HOT or len(arguments) > MAX_ARGUMENTS or len(running) > 1:
        return walking.run(plan.unfused if running else plan.optimised, arguments)
    function = plan.taped if running else plan.compiled
    if len(arguments) == 1:  # the commonest cases, without another frame on the stack
        return function(arguments.pop())
    if len(arguments) == 2:
        return function(arguments.pop(0), arguments.pop())
    return spreader(len(arguments))(function, arguments)


def plan_for_calls(f: Value, arity: int) -> Plan | None:
    """The plan of a lambda that is about to be called on plain values, with all its arguments."""
    is_lambda = type(f) is Function and f.closure and not f.given and f.needs == arity
    return plan_of(f.closure[0]) if is_lambda and not tracers() else None


def compiled(f: Value, arity: int, times: int) -> Any:
    """See `loops.caller`: a lambda's generated function, with its captures as default arguments."""
    plan = plan_for_calls(f, arity)
    if not plan or plan.calls + times < HOT or len(plan.plain.parameters) > MAX_ARGUMENTS:
        return None
    plan.calls += times
    code, captured = plan.compiled, tuple(f.closure[1])
    return FunctionType(code.__code__, code.__globals__, None, captured) if captured else code
