"""A pass: a top-level value that is bound for good by now becomes a constant."""

from xetal.language.evaluator.ir import Procedure, Statement, Variable
from xetal.language.syntax.tree import Name
from xetal.language.values.arrays import Value
from xetal.language.values.slots import UNSET


def with_constants(procedure: Procedure) -> Procedure:
    return procedure.with_body(_block(procedure.body, {}))


def _block(body: list[Statement], known: dict[Variable, Value]) -> list[Statement]:
    kept = []
    for statement in body:
        if statement.kind == "load" and _is_settled(statement):
            known[statement.results[0]] = statement.inputs[0].value
            continue
        inputs = [
            known.get(each, each) if type(each) is Variable else each for each in statement.inputs
        ]
        subject = _block(statement.subject, known) if statement.kind == "if" else statement.subject
        kept.append(statement._replace(subject=subject, inputs=tuple(inputs)))
    return kept


def _is_settled(load: Statement) -> bool:
    slot, node = load.inputs[0], load.node
    assert isinstance(node, Name)
    return not node.meaning.is_mutable and slot.value is not UNSET
