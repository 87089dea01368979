"""A pass: a chain of scalar built-ins becomes one statement, to run in blocks on large arrays.

A chain may end in reductions along axes other than the first. `batches/chains.py` runs it.
"""

from numpy import ndarray

from xetal.fast.passes.freeing import freeing, last_uses
from xetal.fast.passes.statements import is_itemwise, is_reduction, returning
from xetal.language.evaluator import walking
from xetal.language.evaluator.ir import Procedure, Statement, Variable
from xetal.language.evaluator.support import internal
from xetal.language.primitives.arithmetic import add, multiply, negate, subtract
from xetal.language.primitives.record import scalar_of
from xetal.language.values.arrays import FLOAT, Value

LARGE = 2**16  # items

_SAFE_ON_FLOATS = (add, subtract, multiply, negate)
_ENDINGS = ("if", "return")
_WRAPPING = ("pack", "unpack", "closure")  # these have no effects and cannot fail


def _run_chain(chain: Procedure, *inputs: Value) -> Value:
    if any(type(each) is ndarray and each.size >= LARGE for each in inputs):
        from xetal.fast.batches.chains import in_blocks

        if (result := in_blocks(chain, inputs, LARGE)) is not None:
            return result
    return walking.run(chain, list(inputs))  # which also finds any error, and its place


CHAIN = internal("chain", _run_chain)


def fusing(procedure: Procedure) -> Procedure:
    return procedure.with_body(_block(procedure.body))


def _block(body: list[Statement]) -> list[Statement]:
    last, fused = last_uses(body), []
    steps: list[Statement] = []
    made: dict[Variable, bool] = {}  # the results of the steps, and whether each is a reduction's
    can_wait = True  # whether later statements may run before the steps
    for index, statement in enumerate(body):
        is_step = is_itemwise(statement) or is_reduction(statement)
        read = [made[each] for each in statement.variables if each in made]
        overtakes = statement.kind in _WRAPPING or (can_wait and statement.kind not in _ENDINGS)
        # A step ends the chain if it reads a reduction. Another statement does if it needs a step's
        # result, or may not run ahead of the steps.
        ends_chain = any(read) if is_step else (read or not overtakes)
        if ends_chain:
            fused += _chain(steps, [each for each in made if last.get(each, -1) >= index])
            steps, made, can_wait = [], {}, True
        if is_step:
            steps.append(statement)
            made[statement.results[0]] = is_reduction(statement)
            can_wait = can_wait and _cannot_fail(statement)
        elif statement.kind == "if":
            fused.append(statement._replace(subject=_block(statement.subject)))
        else:
            fused.append(statement)
    return fused


def _cannot_fail(step: Statement) -> bool:
    arrays = [each for each in step.inputs if type(each) is not float]
    return (
        scalar_of(step.subject) in _SAFE_ON_FLOATS
        and step.results[0].dtype is FLOAT
        and len(arrays) < 2
    )


def _chain(steps: list[Statement], outputs: list[Variable]) -> list[Statement]:
    """One statement for the steps, if they might meet a large array."""
    made = {step.results[0] for step in steps}
    outside = [each for step in steps for each in step.inputs if type(each) in (Variable, ndarray)]
    inputs = {id(each): each for each in outside if type(each) is ndarray or each not in made}
    may_be_large = any(type(each) is Variable or each.size >= LARGE for each in inputs.values())
    if len(steps) < 2 or not outputs or not may_be_large:
        return steps
    names = {
        key: each if type(each) is Variable else Variable(each.dtype)
        for key, each in inputs.items()
    }
    chain = Procedure("chain", arity=len(names))
    chain.parameters = list(names.values())
    chain.body = [
        step._replace(inputs=tuple([names.get(id(each), each) for each in step.inputs]))
        for step in steps
    ]
    chain.body += returning(outputs)
    return [Statement("builtin", CHAIN, (freeing(chain), *inputs.values()), tuple(outputs))]
