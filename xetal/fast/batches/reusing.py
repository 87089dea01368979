"""A pass for batches: a scalar built-in writes its result into an array that exists already.

That is an argument that is dead afterwards, or the operator's own result. A block then uses only a
few arrays, which stay in the cache.
"""

from collections.abc import Sequence
from typing import Any

from xetal.fast.passes.statements import is_itemwise
from xetal.language.evaluator.ir import Procedure, Statement, Variable, all_statements
from xetal.language.values.arrays import Value
from xetal.language.values.functions import Function
from xetal.language.values.traced import tracer_of, tracers


def reusing(procedure: Procedure, results: Sequence[Variable]) -> Procedure:
    """This must run after `freeing`. `results` are the variables that the procedure returns."""
    statements = list(all_statements(procedure.body))
    made = {result for each in statements if is_itemwise(each) for result in each.results}
    seen_elsewhere = {it for each in statements if not is_itemwise(each) for it in each.variables}
    indices = {each: index for index, each in enumerate(results)}
    return procedure.with_body(_block(procedure.body, made - seen_elsewhere, indices))


def _block(
    body: list[Statement], private: set[Variable], results: dict[Variable, int]
) -> list[Statement]:
    def changed(statement: Statement) -> Statement:
        if statement.kind == "if":
            return statement._replace(subject=_block(statement.subject, private, results))
        if not is_itemwise(statement):
            return statement
        dying = private.intersection(statement.frees)
        spent = [
            at
            for at, each in enumerate(statement.inputs)
            if type(each) is Variable and each in dying
        ]
        index = results.get(statement.results[0])
        return statement._replace(subject=_reusing(statement.subject, spent[:1], index))

    return list(map(changed, body))


def _reusing(function: Function, spent: list[int], index: int | None) -> Function:
    def call(*arguments: Value) -> Value:
        batch: Any = len(tracers()) == 1 and tracer_of(arguments)
        if batch:
            for position in spent:
                if batch.owns(arguments[position]):
                    batch.reuse(arguments[position])
            if index is not None:
                batch.deliver(index)
        return function.call(*arguments)

    return Function(call, function.needs) if spent or index is not None else function
