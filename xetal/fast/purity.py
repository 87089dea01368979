"""Which statements surely do nothing with their inputs but read them."""

from xetal.evaluator.ir import Procedure, Statement, Variable, all_statements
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
    for operand in statement.inputs[: record.operands if record else 0]:
        if type(operand) is Variable:
            if not (operand in closures and _is_pure(closures[operand])):
                return False
        elif not (
            type(operand) is Function
            and operand.builtin
            and operand.builtin.is_pure
            and not operand.builtin.operands
        ):
            return False
    return bool(record and record.is_pure)


def _is_pure(procedure: Procedure) -> bool:
    facts = plans.plan_of(procedure).facts
    if "pure" not in facts:
        facts["pure"], closures = False, closures_in(procedure.body)  # for now, as it may recurse
        harmless = ("closure", "pack", "unpack", "load", "if", "return")
        facts["pure"] = all(
            [
                each.kind in harmless
                or (each.kind == "call" and each.subject is procedure)
                or only_reads(each, closures)
                for each in all_statements(procedure.body)
            ]
        )
    return bool(facts["pure"])
