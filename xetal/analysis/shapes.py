"""Shapes before the run, and the operations that are certain to fail on them.

`following.py` walks the program, with the values of `knowledge.py`. For each built-in,
`probing.py` sums up the runs that `trial.py` makes of it on the stand-ins of `tracing/shapes.py`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xetal.analysis.following import Follower
from xetal.analysis.knowledge import PartialShape as PartialShape
from xetal.checker.symbols import Resolved, Symbol
from xetal.evaluator.lowering import Lowering
from xetal.runtime.errors import XetalError, located, with_place
from xetal.runtime.host import Slot
from xetal.syntax.tree import Bind, Literal, Name, Node, Strand, bound_names, walk

SHAPE_ERRORS = {
    "shape-mismatch", "length-mismatch", "length", "shape", "rank",
    "axis", "index", "empty", "no-identity", "not-a-scalar",
}  # fmt: skip


class Shapes(NamedTuple):
    """`of` is for expressions, and for the names that bind variables. What it lacks is unknown."""

    of: dict[Node, PartialShape]
    failures: list[XetalError]  # that are certain, with places and callers as a run would give
    bugs: Sequence[Exception] = ()  # of the analysis itself: each costs only a statement's shapes


def infer_shapes(units: list[Resolved]) -> Shapes:
    """`units` are the libraries and then the file, with the statements that passed the checker."""
    statements = [statement for unit in units for statement in unit.statements]
    follower, lowering = Follower(_assigned_by_functions(statements)), Lowering()
    failures, bugs = [], []
    for statement in statements:
        try:
            follower.statement(lowering.statement(statement))
        except XetalError as error:
            if error.code in SHAPE_ERRORS:
                failures.append(with_place(located(error), statement.span))
        except Exception as bug:
            bugs.append(bug)
    return Shapes(_with_names(follower.shapes, units[-1].statements), failures, bugs)


def _assigned_by_functions(statements: list[Node]) -> set[Slot]:
    inside = walk(*[each.value if isinstance(each, Bind) else each for each in statements])
    targets = [
        name for node in inside if isinstance(node, Bind) for name in bound_names(node.target)
    ]
    return {name.meaning.slot for name in targets if name.meaning.slot}


def _with_names(
    seen: dict[Node, PartialShape | None], statements: list[Node]
) -> dict[Node, PartialShape]:
    """Add the literals and the local names, for which the IR has no statements."""
    for node in walk(*statements):
        if isinstance(node, Bind) and isinstance(node.target, Name):
            seen.setdefault(node.target, _shape(node.value, seen))
        seen[node] = _shape(node, seen)
    return {node: shape for node, shape in seen.items() if shape is not None}


def _shape(node: Node, seen: dict[Node, PartialShape | None]) -> PartialShape | None:
    match node:
        case Literal(value=str() as text):
            return (len(text),)
        case Literal(value=int() | float()):
            return ()
        case Strand():
            return (len(node.items),)
        case Name(meaning=Symbol(binder=Node() as binder, is_mutable=False)) if node not in seen:
            return seen.get(binder)
    return seen.get(node)
