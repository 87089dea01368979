"""Questions about statements and procedures, which several passes ask."""

from collections.abc import Iterator

from xetal.language.evaluator.ir import Procedure, Statement, Variable, all_statements
from xetal.language.evaluator.support import NO_GUARD_MATCHED
from xetal.language.primitives.folds import reduce_on
from xetal.language.primitives.record import scalar_of
from xetal.language.primitives.structure import amend, amend_on
from xetal.language.values.arrays import Value
from xetal.language.values.functions import Function


def is_itemwise(statement: Statement) -> bool:
    return statement.kind == "builtin" and bool(scalar_of(statement.subject))


def is_scalar_work(statement: Statement) -> bool:
    """Whether it is a scalar built-in or control flow."""
    is_control = statement.kind in ("if", "return") or statement.subject is NO_GUARD_MATCHED
    return is_control or is_itemwise(statement)


def is_light(procedure: Procedure) -> bool:
    """Whether it is only scalar built-ins and guards, on its arguments and on variables."""
    return all(it.kind == "load" or is_scalar_work(it) for it in all_statements(procedure.body))


def is_reduction(statement: Statement) -> bool:
    """Whether it is like `'+ r_/_2`, which works on each cell apart from the others."""
    function = statement.subject
    if statement.kind != "builtin" or function.call is not reduce_on:
        return False
    return 1 not in function.given[0] and bool(scalar_of(statement.inputs[0]))


def is_amend(statement: Statement) -> bool:
    return statement.kind == "builtin" and statement.subject.call in (amend, amend_on)


def takes_operands(statement: Statement) -> bool:
    record = statement.kind == "builtin" and statement.subject.builtin
    return bool(record and record.operands)


def takes_gradient(f: Value) -> bool:
    return type(f) is Function and bool(f.builtin and f.builtin.differentiates)


def reachable(body: list[Statement]) -> Iterator[Statement]:
    """These statements, and those of every procedure that they mention, to any depth."""
    waiting, seen = [body], set[Procedure]()
    while waiting:
        for statement in all_statements(waiting.pop()):
            yield statement
            if type(statement.subject) is Procedure and statement.subject not in seen:
                seen.add(statement.subject)
                waiting.append(statement.subject.body)


def returning(outputs: list[Variable]) -> list[Statement]:
    """The statements that return one variable, or a tuple of several."""
    if len(outputs) == 1:
        return [Statement("return", None, (outputs[0],))]
    packed = Variable()
    return [
        Statement("pack", None, tuple(outputs), (packed,)),
        Statement("return", None, (packed,)),
    ]


def steps_of(chain: Procedure) -> list[Statement]:
    return [each for each in chain.body if each.kind == "builtin"]


def outputs_of(chain: Procedure) -> list[Variable]:
    return next(each for each in chain.body if each.kind != "builtin").variables
