"""Top-level statements, lowered and then run in order."""

from collections.abc import Callable, Iterable
from importlib import import_module

from xetal.language.checker.symbols import Resolved
from xetal.language.diagnostics.errors import (
    FAILURES,
    LOCALS_OF,
    FailedCall,
    frames_of,
    located,
    with_place,
)
from xetal.language.evaluator.ir import Lifetime, Procedure, Variable
from xetal.language.evaluator.lowering import Lowering
from xetal.language.runtime.engine import engine
from xetal.language.runtime.host import host
from xetal.language.syntax.tree import Bind, Node
from xetal.language.values.arrays import Value
from xetal.language.values.functions import Delayed
from xetal.language.values.nested import map_leaves
from xetal.language.values.slots import UNSET, Slot
from xetal.language.values.traced import underlying

Report = Callable[[Value], None]
Program = list[tuple[Node, Procedure]]


def lowered(
    units: list[Resolved], untyped: bool = False, lifetime: Lifetime | None = None
) -> Program:
    checks = import_module("xetal.language.evaluator.untyped") if untyped else None
    lowering = Lowering(checks, lifetime)
    return [(each, lowering.statement(each)) for unit in units for each in unit.statements]


def run_program(program: Iterable[tuple[Node, Procedure]], report: Report) -> None:
    """Give the value of each statement that is not a binding to `report`."""
    for statement, procedure in program:
        try:
            if isinstance(statement, Bind):
                engine().run(procedure, [])
            else:
                report(engine().run(procedure, []))
        except FAILURES as failure:
            calls = _failed_calls(failure) if host().settings.keeps_locals else []
            error = with_place(located(failure), statement.span)
            error.locals = calls
            raise error from failure.__cause__


def _failed_calls(failure: BaseException) -> list[FailedCall]:
    """The functions that were running, innermost first, with the values that have names."""
    calls = []
    for frame, _ in frames_of(failure):
        if LOCALS_OF in frame.f_globals and (found := frame.f_globals[LOCALS_OF](frame)):
            procedure, values = found
            if procedure.arity and procedure.node:
                named = {it.name: _plain(value) for it, value in values.items() if it.name}
                for name, it in procedure.names.items():  # names of constants, and aliases
                    value = values.get(it, UNSET) if type(it) is Variable else it
                    named.setdefault(name, _plain(value))
                known = {name: value for name, value in named.items() if value is not UNSET}
                calls.append(FailedCall(procedure.name, procedure.node.span, known))
    return calls


def _plain(value: Value) -> Value:
    """The plain value behind a `!` variable, a lazy argument or a stand-in."""
    if type(value) is Delayed:
        value = UNSET if value.compute else value.value[1]
    elif type(value) is Slot:
        value = value.value
    return map_leaves(underlying, value)
