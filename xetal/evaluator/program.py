"""Top-level statements, lowered and then run in order."""

from collections.abc import Callable, Iterable
from importlib import import_module

from xetal.checker.symbols import Resolved
from xetal.evaluator.ir import Lifetime, Procedure
from xetal.evaluator.lowering import Lowering
from xetal.runtime.errors import FAILURES, located, with_place
from xetal.runtime.host import host
from xetal.runtime.values import Value
from xetal.syntax.tree import Bind, Node

Report = Callable[[Value], None]
Program = list[tuple[Node, Procedure]]


def lowered(
    units: list[Resolved], untyped: bool = False, lifetime: Lifetime | None = None
) -> Program:
    lowering = Lowering(import_module("xetal.evaluator.untyped") if untyped else None, lifetime)
    return [(each, lowering.statement(each)) for unit in units for each in unit.statements]


def run_program(program: Iterable[tuple[Node, Procedure]], report: Report) -> None:
    """Give the value of each statement that is not a binding to `report`."""
    for statement, procedure in program:
        try:
            if isinstance(statement, Bind):
                host().run(procedure, [])
            else:
                report(host().run(procedure, []))
        except FAILURES as failure:
            raise with_place(located(failure), statement.span) from failure.__cause__
