"""Which statements surely do nothing with their inputs but read them."""

from xetal.evaluator.ir import WRAPPING, Input, Procedure, Statement, Variable, all_statements
from xetal.fast import plans
from xetal.runtime.functions import Function


def closures_in(body: list[Statement]) -> dict[Variable, Procedure]:
    return {
        each.results[0]: each.subject for each in all_statements(body) if each.kind == "closure"
    }


def only_reads(statement: Statement, closures: dict[Variable, Procedure]) -> bool:
    """Whether it can change no `!` variable, and can keep its inputs only in its result."""
    if statement.kind == "call":
        return _is_pure(statement.subject)
    if statement.kind != "builtin":
        return False
    record = statement.subject.builtin
    if not (record and record.is_pure):
        return False
    operands = zip(statement.inputs, record.operand_arities, strict=False)
    return all([_is_pure_operand(operand, arity, closures) for operand, arity in operands])


def _is_pure_operand(operand: Input, arity: int, closures: dict[Variable, Procedure]) -> bool:
    """One that takes fewer arguments than it gets gives a function, which could do anything."""
    if type(operand) is Variable:
        procedure = closures.get(operand)
        return bool(procedure and procedure.arity >= arity and _is_pure(procedure))
    record = type(operand) is Function and operand.needs >= arity and operand.builtin
    return bool(record and record.is_pure and not record.operands)


def _is_pure(procedure: Procedure) -> bool:
    plan = plans.plan_of(procedure)
    if plan.is_pure is None:
        plan.is_pure, closures = False, closures_in(procedure.body)  # for now, as it may recurse
        plan.is_pure = all(
            [
                each.kind in (*WRAPPING, "load", "if", "return")
                or (each.kind == "call" and each.subject is procedure)
                or only_reads(each, closures)
                for each in all_statements(procedure.body)
            ]
        )
    return plan.is_pure
