"""A pass for batches: a scalar built-in may write its result over an argument that dies there.

A block then keeps to a few arrays, which stay in the cache.
"""

from typing import Any

from xetal.evaluator.ir import Procedure, Statement, Variable, all_statements
from xetal.primitives.record import scalar_of
from xetal.runtime.functions import Function
from xetal.runtime.traced import Traced
from xetal.runtime.values import Value


def reusing(procedure: Procedure) -> Procedure:
    """It must come after `freeing`."""
    statements = list(all_statements(procedure.body))
    made = {result for each in statements if _is_scalar(each) for result in each.results}
    seen_elsewhere = {it for each in statements if not _is_scalar(each) for it in each.variables}
    return procedure.with_body(_block(procedure.body, made - seen_elsewhere))


def _is_scalar(statement: Statement) -> bool:
    return statement.kind == "builtin" and bool(scalar_of(statement.subject))


def _block(body: list[Statement], private: set[Variable]) -> list[Statement]:
    return [each._replace(subject=_subject(each, private)) for each in body]


def _subject(statement: Statement, private: set[Variable]) -> Any:
    if statement.kind == "if":
        return _block(statement.subject, private)
    dying = [each for each in statement.variables if each in private and each in statement.frees]
    if not dying:
        return statement.subject
    position, call = (
        [each is dying[0] for each in statement.inputs].index(True),
        statement.subject.call,
    )

    def spending(*arguments: Value) -> Value:
        if isinstance(spent := arguments[position], Traced):
            spent.tracer.spend(spent)
        return call(*arguments)

    return Function(spending, len(statement.inputs))
