"""A pass: variables with names live until their function returns, so that `)locals` has them.

They are let go before a recursion, which would pile them up. And an array is let go where it may be
amended, or it could not be changed in place.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xetal.fast.passes.statements import is_amend, is_itemwise, reachable, takes_operands
from xetal.language.evaluator.ir import Procedure, Statement, Variable, all_statements


class _Rules(NamedTuple):
    ignored: set[Variable]
    recurses: Callable[[Statement], bool]
    may_amend: Callable[[Statement], bool]


def keeping_names(procedure: Procedure) -> Procedure:
    amends = any(map(is_amend, reachable(procedure.body)))
    statements = list(all_statements(procedure.body))
    holders = [it.inputs[0] for it in statements if it.kind == "unpack"]
    holders += [it.results[0] for it in statements if it.kind in ("pack", "closure")]
    ignored = {each for each in holders if amends and type(each) is Variable}

    def recurses(statement: Statement) -> bool:
        callees = (each.subject for each in reachable([statement]) if each.kind == "call")
        return statement.kind == "call" and any(each.node is procedure.node for each in callees)

    def may_amend(statement: Statement) -> bool:
        passes_on = statement.kind in ("call", "pack") or takes_operands(statement)
        return statement.kind == "apply" or is_amend(statement) or (amends and passes_on)

    rules = _Rules(ignored, recurses, may_amend)
    return procedure.with_body(_block(procedure.body, procedure.parameters, rules))


def _use(variables: Sequence[Variable]) -> Statement:
    """A statement that only reads the variables, which keeps them alive up to it."""
    return Statement("pack", None, tuple(variables), (Variable(),))


def _block(body: list[Statement], variables: list[Variable], rules: _Rules) -> list[Statement]:
    kept = []
    for statement in body:
        variables = [each for each in variables if each.name and each not in rules.ignored]
        is_end = statement.kind == "return" or rules.recurses(statement)
        ending = variables if is_end else [it for it in variables if it in statement.variables]
        if ending and (is_end or rules.may_amend(statement)):
            # It reads the statement's inputs too, so that fusing cannot move it ahead of them.
            kept.append(_use([*ending, *statement.variables]))
            variables = [each for each in variables if each not in ending]
        if statement.kind == "if":
            statement = statement._replace(subject=_block(statement.subject, variables, rules))
        kept.append(statement)
        if is_itemwise(statement) and statement.results[0].name:
            kept.append(_use(statement.results))  # or it would vanish into a fused chain
        variables = [*variables, *statement.results]
    return kept
