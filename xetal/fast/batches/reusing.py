"""A pass for batches: a scalar built-in writes its result where that costs least.

That is over an argument that dies there, or straight into the operator's result. A block then
keeps to a few arrays, which stay in the cache.
"""

from collections.abc import Sequence

from xetal.evaluator.ir import Procedure, Statement, Variable, all_statements
from xetal.fast.fusing import is_itemwise
from xetal.runtime.functions import Function
from xetal.runtime.traced import tracer_of, tracers
from xetal.runtime.values import Value


def reusing(procedure: Procedure, results: Sequence[Variable]) -> Procedure:
    """It must come after `freeing`. `results` are what the procedure gives in the end."""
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
        # Under a gradient, the tape might have kept the argument.
        if len(tracers()) == 1 and (batch := tracer_of(arguments)):
            for position in spent:
                if batch.owns(arguments[position]):
                    batch.spend(arguments[position])
            if index is not None:
                batch.deliver(index)
        return function.call(*arguments)

    return Function(call, function.needs) if spent or index is not None else function
