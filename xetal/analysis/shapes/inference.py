"""Shapes before the run, and the operations that are certain to fail on them.

`evaluation.py` walks the program on the values of `abstract_values.py`. A built-in has no shape
rule of its own: `transfer.py` joins the results of running its code on stand-ins, in an
`abstract_run.py` for each combination of the guesses in `guesses.py`.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from xetal.analysis.shapes.abstract_values import (
    UNKNOWN,
    AbstractArray,
    PartialShape,
    common_shape,
    join,
    map_parts,
    partial_shape,
)
from xetal.analysis.shapes.evaluation import AbstractEvaluator
from xetal.language.checker.symbols import Resolved, Symbol
from xetal.language.diagnostics.errors import XetalError, located, with_place
from xetal.language.diagnostics.source import Span
from xetal.language.evaluator.lowering import Lowering
from xetal.language.syntax.tree import Bind, Literal, Name, Node, Strand, bound_names, walk
from xetal.language.values.arrays import CHAR, FLOAT, OBJECT, Value
from xetal.language.values.nested import walk as walk_value
from xetal.language.values.slots import Slot
from xetal.libraries import FOLDER
from xetal.libraries.layout import describe_shapes

SHAPE_ERRORS = {
    "shape-mismatch", "length-mismatch", "length", "shape", "rank",
    "axis", "index", "empty", "no-identity", "not-a-scalar",
}  # fmt: skip
_ROOM = 200  # characters for the shapes inside one value


class Shapes(NamedTuple):
    """The nodes are expressions, and the names that bind variables. What is missing is unknown."""

    of: dict[Node, PartialShape]
    seen: dict[Node, list[Value]]  # an abstract value for each time that it is reached
    failures: list[XetalError]  # that are certain, with places and callers as a run would give
    warnings: list[XetalError]  # about operations that succeed, but are probably mistakes
    bugs: Sequence[Exception] = ()  # of the analysis itself: each costs only a statement's shapes

    def describe(self, node: Node) -> str | None:
        """The shape in words, with those inside tuples and boxes, if any is known."""
        value = reduce(join, self.seen.get(node) or [UNKNOWN])
        value = map_parts(lambda it: AbstractArray(None, OBJECT) if it is UNKNOWN else it, value)
        if all(partial_shape(part) is None for part in walk_value(value)):
            return None
        return describe_shapes(value, _ROOM)


def infer_shapes(units: list[Resolved]) -> Shapes:
    """`units` are the libraries and then the file, with the statements that passed the checker."""
    statements = [statement for unit in units for statement in unit.statements]
    evaluator, lowering = AbstractEvaluator(_assigned_by_functions(statements)), Lowering()
    failures, bugs = [], []
    for statement in statements:
        try:
            evaluator.statement(lowering.statement(statement))
        except XetalError as error:
            if error.code in SHAPE_ERRORS:
                failures.append(with_place(located(error), statement.span))
        except Exception as bug:
            bugs.append(bug)
    seen = _with_names(evaluator.seen, units[-1].statements)
    shapes = {node: reduce(common_shape, map(partial_shape, each)) for node, each in seen.items()}
    known = {node: shape for node, shape in shapes.items() if shape is not None}
    return Shapes(known, seen, failures, _one_for_each_place(evaluator.warnings), bugs)


def _one_for_each_place(warnings: list[XetalError]) -> list[XetalError]:
    """The first of each. Those in the bundled libraries are deliberate, and are left out."""
    first: dict[Span, XetalError] = {}
    for warning in warnings:
        if warning.span and not warning.span.source.folder.is_relative_to(FOLDER):
            first.setdefault(warning.span, warning)
    return list(first.values())


def _assigned_by_functions(statements: list[Node]) -> set[Slot]:
    inside = walk(*[each.value if isinstance(each, Bind) else each for each in statements])
    targets = [
        name for node in inside if isinstance(node, Bind) for name in bound_names(node.target)
    ]
    return {name.meaning.slot for name in targets if name.meaning.slot}


def _with_names(
    visited: dict[Node, list[Value]], statements: list[Node]
) -> dict[Node, list[Value]]:
    """Add the literals and the local names, for which the IR has no statements."""
    seen: dict[Node, list[Value]] = dict(visited)

    def values_of(node: Node) -> list[Value]:
        match node:
            case Literal(value=str() as text):
                return [AbstractArray((len(text),), CHAR)]
            case Literal(value=int() | float()):
                return [AbstractArray((), FLOAT)]
            case Strand():
                return [AbstractArray((len(node.items),), FLOAT)]
            case Name(meaning=Symbol(binder=Node() as binder, is_mutable=False)):
                return seen.get(node) or seen.get(binder, [UNKNOWN])
        return seen.get(node, [UNKNOWN])

    for node in walk(*statements):
        if isinstance(node, Bind) and isinstance(node.target, Name):
            seen.setdefault(node.target, values_of(node.value))
        seen[node] = values_of(node)
    return seen
