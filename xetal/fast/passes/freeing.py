"""A liveness pass: each variable is dropped after its last use, so a dead array is freed."""

from collections import defaultdict
from collections.abc import Iterable

from xetal.language.evaluator.ir import Procedure, Statement, Variable, all_statements


def freeing(procedure: Procedure) -> Procedure:
    return procedure.with_body(_block(procedure.body, procedure.parameters))


def last_uses(body: list[Statement]) -> dict[Variable, int]:
    """The index of the last statement that reads each variable, itself or inside its branch."""
    return {
        variable: index
        for index, outer in enumerate(body)
        for statement in (all_statements([outer]) if outer.kind == "if" else [outer])
        for variable in statement.variables
    }


def _block(body: list[Statement], held: Iterable[Variable]) -> list[Statement]:
    """`held` are the variables that have values at the start."""
    last, alive, dying, freed = last_uses(body), dict.fromkeys(held), defaultdict(list), []

    def schedule(variable: Variable, earliest: int) -> None:
        index = last.get(variable, -1)
        is_for_branch = index >= earliest and body[index].kind == "if"  # the branch still needs it
        dying[max(index + is_for_branch, earliest)].append(variable)

    for variable in alive:
        schedule(variable, 0)
    for index, statement in enumerate(body):
        frees = () if statement.kind == "return" else tuple(dying.pop(index, ()))
        for variable in frees:
            del alive[variable]
        subject = _block(statement.subject, alive) if statement.kind == "if" else statement.subject
        freed.append(statement._replace(subject=subject, frees=frees))
        for variable in statement.results:
            alive[variable] = None
            schedule(variable, index + 1)
    return freed
