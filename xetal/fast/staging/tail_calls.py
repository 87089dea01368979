"""A tail-recursive function is a loop, and one call of it is a step."""

from xetal.fast.passes.freeing import freeing
from xetal.language.evaluator.ir import Procedure, Statement

AGAIN = object()  # a step gives either the result, or a tuple of this and the next arguments


def calls_itself_last(procedure: Procedure) -> bool:
    branches = [each.subject for each in procedure.body if each.kind == "if"]
    return any(_ends_in_call(procedure, body) for body in (procedure.body, *branches))


def as_step(procedure: Procedure) -> Procedure:
    """The procedure, changed to return `(AGAIN, *arguments)` in place of each tail call."""
    return freeing(procedure.with_body(_block(procedure, procedure.body)))


def _block(procedure: Procedure, body: list[Statement]) -> list[Statement]:
    changed = [
        it._replace(subject=_block(procedure, it.subject)) if it.kind == "if" else it for it in body
    ]
    if _ends_in_call(procedure, body):
        changed[-2] = body[-2]._replace(kind="pack", subject=None, inputs=(AGAIN, *body[-2].inputs))
    return changed


def _ends_in_call(procedure: Procedure, body: list[Statement]) -> bool:
    is_call = len(body) > 1 and body[-2].kind == "call" and body[-2].subject is procedure
    return is_call and body[-1].inputs[0] is body[-2].results[0]
