"""A pass: `a_mend` changes its array in place, where nothing else can see that array.

An array is *owned* by a variable if no other value shares its memory. The result of `a_mend` is,
and a loop makes its state so by copying it once. Ownership moves with a variable's last use: into a
tuple, out of one, or into a version of a procedure that is made to expect it. An earlier use may
only read, and its result is copied if it turns out to be a view. A `!` variable *lends* its array
on the same terms, and notes at run time whether anything else has seen it.
"""

from functools import cached_property
from itertools import count
from typing import Any

from xetal.evaluator.ir import WRAPPING, Input, Procedure, Statement, Variable
from xetal.fast import claims, plans
from xetal.fast.claims import FRESH, Claim
from xetal.fast.freeing import freeing, last_uses
from xetal.fast.overwriting import AMEND_SLOT, DETACH, OVERWRITE, PEEK, SHARE
from xetal.fast.plans import Plan, is_amend
from xetal.fast.purity import closures_in, only_reads
from xetal.primitives import loops
from xetal.runtime.functions import Function, closure
from xetal.runtime.values import Value


class Version:
    """A procedure, rewritten for callers that own some of its arguments."""

    def __init__(self, procedure: Procedure) -> None:
        self.procedure = procedure
        self.gives: Claim = FRESH  # what the caller then owns of the result
        self.writes: set[Claim] = set()
        self.is_finished = False


def owning(plan: Plan) -> Procedure:
    """The procedure for callers that own nothing."""
    body = _Rewriter(Version(plan.fused), plan.fused.body, {}).rewritten()
    return plan.fused.with_body(body)


def version_of(plan: Plan, owned: tuple[Claim, ...], is_wanted: bool = True) -> Version:
    """If the result is not wanted, it gives none, so that it can lend a `!` variable's array."""
    key = owned, is_wanted
    if key not in plan.versions:
        version = plan.versions[key] = Version(plan.plain.with_body(plan.plain.body))
        body = plan.fused.body if is_wanted else _giving_nothing(plan.fused.body)
        start = {each: part for each, part in zip(plan.fused.parameters, owned) if part}
        body = _Rewriter(version, body, start).rewritten()
        plans.plan_of(version.procedure).optimised = freeing(plan.fused.with_body(body))
        version.is_finished = True
    found: Version = plan.versions[key]
    return found


def loop(f: Function, times: int, state: Value) -> tuple[Any, Value] | None:
    """A step that changes its state in place, and a copy of the state for it to change."""
    procedure, captured = f.closure
    owned, plan = claims.claim_on(state, count(1)), plans.plan_of(procedure)
    while True:  # keep to the parts that a step changes, and then gives back as its own
        version = version_of(plan, (owned,))
        narrowed = claims.common(claims.only(version.writes, owned), version.gives)
        if narrowed == owned:
            break
        owned = narrowed
    step = loops.caller(closure(version.procedure, captured), f.needs, times)
    return step, claims.made_good(owned, state)


class _Rewriter:
    """Rewrites a list of statements, keeping track of who owns what at each."""

    def __init__(self, version: Version, body: list[Statement], owned: dict[Variable, Claim]):
        self._version, self._body, self._owned = version, body, owned
        self.lent: dict[Variable, Input] = {}  # the slot that each lent array is in
        self.holds: dict[Variable, set[Variable]] = {}  # such arrays, inside a tuple or a closure
        self._last, self._index = last_uses(body), 0
        self._written: list[Statement] = []

    def rewritten(self) -> list[Statement]:
        while self._index < len(self._body):
            self._statement(self._body[self._index])
            self._index += 1
        return self._written

    def _statement(self, statement: Statement) -> None:
        kind, results = statement.kind, statement.results
        moved = [
            self._owned.get(each, 0) if self._is_alone(each, statement) else 0
            for each in statement.inputs
        ]
        if kind == "if":
            branch = _Rewriter(self._version, statement.subject, dict(self._owned))
            branch.lent, branch.holds = dict(self.lent), dict(self.holds)
            self._written.append(statement._replace(subject=branch.rewritten()))
        elif plans.reads_a_variable(statement):
            self._borrow(statement.inputs[0], results[0])
        elif kind in WRAPPING:
            self.holds |= dict.fromkeys(results, self._seen_by(statement))
            self._written.append(statement)
            if kind == "pack" and any(moved):
                self._owned[results[0]] = tuple(moved)
            elif kind == "unpack":
                self._owned |= zip(results, claims.parts_of(moved[0], len(results)), strict=True)
        elif is_amend(statement):
            self._amend(statement, moved[0])
        elif kind == "call" and plans.plan_of(statement.subject).amends:
            self._call(statement, tuple(moved))
        else:
            if kind == "return":
                self._version.gives = claims.common(self._version.gives, moved[0])
            self._use(statement)

    def _is_alone(self, variable: Input, statement: Statement) -> bool:
        """Whether this is the last use of a variable, and nothing that is still needed holds it."""
        if type(variable) is not Variable or self._last[variable] > self._index:
            return False
        return statement.variables.count(variable) == 1 and not self._is_held(variable)

    def _is_held(self, array: Variable) -> bool:
        return any(
            array in held and self._last.get(holder, -1) >= self._index
            for holder, held in self.holds.items()
        )

    def _seen_by(self, statement: Statement) -> set[Variable]:
        """The owned and lent arrays that a statement can reach."""
        near = {it for each in statement.variables for it in (each, *self.holds.get(each, ()))}
        return {each for each in near if self._owned.get(each) or each in self.lent}

    def _borrow(self, slot: Input, variable: Variable) -> None:
        self._written.append(Statement("builtin", PEEK, (slot,), (variable,)))
        self.lent[variable] = slot

    def _amend(self, statement: Statement, owned: Claim) -> None:
        (array, change), (result,) = statement.inputs, statement.results
        slot = self.lent.get(array) if self._is_alone(array, statement) else None
        axes, store = next(iter(statement.subject.given), None), self._body[self._index + 1]
        if slot and store.kind == "store" and store.inputs[0] is slot and store.inputs[1] is result:
            del self.lent[array]
            self._share_lent()
            inputs = slot, change, axes
            self._written.append(Statement("builtin", AMEND_SLOT, inputs, node=statement.node))
            self._borrow(slot, result)
            self._index += 1
            return
        if owned:
            self._version.writes.add(owned)
            statement = statement._replace(subject=OVERWRITE, inputs=(array, change, axes))
        self._written.append(statement)
        self._owned[result] = FRESH

    def _call(self, statement: Statement, moved: tuple[Claim, ...]) -> None:
        result = statement.results[0]
        callee = version_of(plans.plan_of(statement.subject), moved, result in self._last)
        self._use(statement, callee.procedure)
        self._version.writes |= callee.writes
        # A call of itself in last place gives whatever its other returns do.
        following = self._body[self._index + 1]
        is_tail = following.kind == "return" and following.inputs[0] is result
        if callee.is_finished:
            self._owned[result] = callee.gives
        elif callee is self._version and is_tail:
            self._owned[result] = FRESH

    def _use(self, statement: Statement, version: Procedure | None = None) -> None:
        """Write a statement that may keep or show the arrays that it is given."""
        seen = self._seen_by(statement)
        kept = [
            each for each in seen if each in self.lent or self._last.get(each, -1) > self._index
        ]
        is_reading = only_reads(statement, self._closures)
        statement = statement._replace(subject=version) if version else statement
        if not is_reading:
            self._share_lent()
            self._owned |= dict.fromkeys(seen, 0)
        if not (is_reading and kept):
            self._written.append(statement)
            return
        views = tuple(Variable(result.dtype) for result in statement.results)
        self._written.append(statement._replace(results=views))
        for view, result in zip(views, statement.results, strict=True):
            self._written.append(Statement("builtin", DETACH, (view, *kept), (result,)))

    def _share_lent(self) -> None:
        """What comes next might change a `!` variable, so arrays still needed must stay."""
        for array, slot in self.lent.items():
            if self._last.get(array, -1) >= self._index or self._is_held(array):
                self._written.append(Statement("builtin", SHARE, (slot,)))
        self.lent = {}

    @cached_property
    def _closures(self) -> dict[Variable, Procedure]:
        return closures_in(self._body)


def _giving_nothing(body: list[Statement]) -> list[Statement]:
    def changed(statement: Statement) -> Statement:
        if statement.kind == "if":
            return statement._replace(subject=_giving_nothing(statement.subject))
        return statement._replace(inputs=(None,)) if statement.kind == "return" else statement

    return list(map(changed, body))
