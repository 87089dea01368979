"""Abstract evaluation: walks the IR as the evaluator does, but on abstract values.

An error that comes out of a call is certain, if the call is made.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from inspect import currentframe
from traceback import walk_stack
from types import FrameType
from typing import Any

from xetal.analysis.shapes.abstract_run import ITEMS_IN_A_STEP
from xetal.analysis.shapes.abstract_values import (
    UNKNOWN,
    AbstractArray,
    join,
    key_of,
    may_hide_functions,
    partial_shape,
    size_of,
)
from xetal.analysis.shapes.guesses import FEW
from xetal.analysis.shapes.reshaping import uneven_reshape
from xetal.analysis.shapes.transfer import DeadEndError, transfer
from xetal.language.diagnostics.errors import XetalError, place
from xetal.language.diagnostics.source import Span
from xetal.language.evaluator import support
from xetal.language.evaluator.instances import uncurried
from xetal.language.evaluator.ir import Procedure, Statement, Variable, all_statements
from xetal.language.primitives.structure import reshape
from xetal.language.syntax.tree import Lambda, Name, Node, Pattern
from xetal.language.values.arrays import OBJECT, Value, truth
from xetal.language.values.functions import Delayed, Function, apply, closure, is_lazy
from xetal.language.values.nested import walk
from xetal.language.values.slots import Slot

MAX_STEPS, MAX_STATEMENT_STEPS = 60_000, 15_000
_MAX_DEPTH = 100
_STEPS_IN_A_WARNING = 20  # finding its place means reading Python's whole stack


class _ExhaustedError(Exception):
    """A top-level statement has had its share of the work."""


class AbstractEvaluator:
    def __init__(self, assigned: set[Slot]) -> None:
        """`assigned` are the top-level variables that functions assign."""
        self.seen: dict[Node, list[Value]] = defaultdict(list)  # a value for each visit
        self.warnings: list[XetalError] = []
        self._assigned = assigned
        self._slots: dict[Slot, Value] = {}
        self._results: dict[Hashable, Value] = {}  # memoised, by function and arguments
        self._active: dict[Procedure, list[list[Value]]] = defaultdict(list)  # arguments, by call
        self._assumed: dict[Hashable, list[Value]] = {}  # results so far, of recursive calls
        self._delayed: set[Delayed] = set()  # those made since a variable last changed
        self._escaped: set[object] = set()
        self._steps = self._limit = self._depth = 0

    def statement(self, procedure: Procedure) -> None:
        self._limit = min(self._steps + MAX_STATEMENT_STEPS, MAX_STEPS)
        try:
            self._walk(procedure.body, {})
        except Exception as failure:
            for each in procedure.body:
                if each.kind == "store":
                    self._assign(each.inputs[0], UNKNOWN)
            if not isinstance(failure, _ExhaustedError):
                raise
            self._escape(procedure)

    def charge(self, steps: int) -> None:
        self._steps += steps
        if self._steps > self._limit:
            raise _ExhaustedError

    def _key(self, value: Value) -> Any:
        """The key for memoising. Making it is charged for, in proportion to the value's size."""
        self.charge(size_of(value, MAX_STATEMENT_STEPS * ITEMS_IN_A_STEP) // ITEMS_IN_A_STEP)
        return key_of(value)

    def _walk(self, body: list[Statement], values: dict[Variable, Value]) -> Value:
        for at, (kind, subject, inputs, results, node, _) in enumerate(body):
            self.charge(1)
            given = [values[each] if type(each) is Variable else each for each in inputs]
            value: Value = given[0] if given else None
            match kind:
                case "builtin" if subject is support.IS_LAZY:
                    values[results[0]] = value is UNKNOWN or is_lazy(*given)
                    continue
                case "builtin" if subject is support.NEW_SLOT:
                    value = UNKNOWN
                case "builtin" if subject is support.SUBSCRIPT:
                    value = subject.call(*given) if type(value) is Function else UNKNOWN
                case "builtin":
                    value = self._builtin(subject, (*subject.given, *given))
                case "call":
                    value = self.call(subject, given)
                case "closure":
                    value = closure(subject, given)
                case "apply":
                    value = self.apply(value, given[1:])
                case "pack":
                    value = tuple(given)
                case "unpack":
                    assert isinstance(node, Pattern)
                    parts = value if type(value) is tuple else [UNKNOWN] * len(results)
                    for result, target, part in zip(results, node.parts, parts, strict=True):
                        values[result] = self._note(target, _typed(part, result))
                    continue
                case "load":
                    value = self._slots.get(value, UNKNOWN)
                case "store":
                    self._store(node, *given)
                case "delay" if value:
                    values[results[0]] = Delayed(closure(subject, given[1:]))
                    self._delayed.add(values[results[0]])
                    continue
                case "delay":
                    values[results[0]] = self.call(subject, given[1:])
                    continue
                case "force" if type(value) is Delayed and value not in self._delayed:
                    value = self._unknown(value)  # it may have been forced before the change
                case "force" if type(value) is Delayed and value.compute:
                    value = self.call(value.compute.closure[0], list(value.compute.closure[1]))
                case "if" if value is UNKNOWN or type(value) is AbstractArray:
                    return self._both_branches(value, [subject, body[at + 1 :]], values)
                case "if" if truth(value):
                    return self._walk(subject, values)
                case "return":
                    return value
            if results:
                values[results[0]] = self._note(node, _typed(value, results[0]))
        raise AssertionError("every body ends in a return")

    def _note(self, node: Node | None, value: Value) -> Value:
        if node:
            self.seen[node].append(value)
        return value

    def _store(self, target: Node | None, slot: Value, value: Value) -> None:
        if isinstance(target, Name) and not target.meaning.function:
            self._note(target, value)
        if type(slot) is not Slot or slot in self._assigned:
            self._escape(value)
        elif isinstance(target, Name) and not target.meaning.function:
            self._assign(slot, value)

    def _assign(self, slot: Slot, value: Value) -> None:
        if slot in self._slots:  # what was worked out so far may depend on its old value
            self._results.clear()
            self._delayed.clear()
        self._slots[slot] = value

    def _both_branches(
        self, condition: Value, branches: list[list[Statement]], values: dict[Variable, Value]
    ) -> Value:
        if partial_shape(condition):
            self._builtin(_GUARD, (condition,))
        results = []
        for branch in branches:
            try:
                results.append(self._walk(branch, values))
            except XetalError:
                continue  # it may not be taken
        if not results:
            raise DeadEndError()
        return self._join(results[0], results[-1])

    def _join(self, one: Value, other: Value) -> Value:
        if self._key(one) == self._key(other):
            return one
        merged = join(one, other)
        if may_hide_functions(merged):
            self._escape((one, other))
        return merged

    # Calls

    def apply(self, f: Value, arguments: Sequence[Value]) -> Value:
        for x in arguments:
            if type(f) is not Function:
                f = self._unknown(x)
            elif f.needs > 1:
                f = apply(f, x)
            elif f.closure:
                f = self.call(f.closure[0], [*f.given, x, *f.closure[1]])
            else:
                f = self._builtin(f, (*f.given, x))
        return f

    def _builtin(self, f: Function, arguments: tuple[Value, ...]) -> Value:
        if f.call is reshape and (warning := uneven_reshape(*arguments)):
            self.charge(_STEPS_IN_A_WARNING)
            place(warning, walk_stack(currentframe()))
            self.warnings.append(warning)
        key = (f.call, f.dtype, self._key(arguments))
        if key in self._results:
            return self._results[key]
        result = transfer(self, f, arguments)
        if may_hide_functions(result):
            self._escape(arguments)
        if not self._assumed:
            self._results[key] = result
        return result

    def call(self, procedure: Procedure, arguments: list[Value]) -> Value:
        active = self._active[procedure]
        if self._depth > _MAX_DEPTH:
            return self._unknown((procedure, *arguments))
        is_deep = len(active) >= FEW
        if is_deep:  # widen the arguments, so that the recursion comes to an end
            arguments = [self._join(*pair) for pair in zip(active[-1], arguments, strict=True)]
        key = (procedure, self._key(tuple(arguments)))
        if key in self._results:
            return self._results[key]
        if key in self._assumed:
            if not self._assumed[key]:
                raise DeadEndError()
            return self._assumed[key][0]
        active.append(arguments)
        self._depth += 1
        try:
            result = (
                self._fixed_point(key, procedure, arguments)
                if is_deep
                else self._enter(procedure, arguments)
            )
        finally:
            active.pop()
            self._depth -= 1
        if not self._assumed:
            self._results[key] = result
        return result

    def _enter(self, procedure: Procedure, arguments: list[Value]) -> Value:
        arguments = list(map(_typed, arguments, procedure.parameters))
        for parameter, argument in zip(_parameters(procedure), arguments, strict=False):
            self._note(parameter, argument)
        return self._walk(procedure.body, dict(zip(procedure.parameters, arguments, strict=True)))

    def _fixed_point(self, key: Hashable, procedure: Procedure, arguments: list[Value]) -> Value:
        """A recursive call is assumed to give bottom, then the last result, until it is stable."""
        self._assumed[key] = []
        try:
            result = self._enter(procedure, arguments)
            while True:
                self._assumed[key] = [result]
                before, result = result, self._join(result, self._enter(procedure, arguments))
                if key_of(before) == key_of(result):
                    return result
        finally:
            del self._assumed[key]

    # Functions that escape, and so may be called with anything

    def _unknown(self, arguments: Value) -> Value:
        self._escape(arguments)
        return UNKNOWN

    def _escape(self, value: Value) -> None:
        """Forget the shapes inside the functions that a value holds, and in all that they use."""
        waiting = list(walk(value))
        while waiting:
            each = waiting.pop()
            if type(each) not in (Function, Delayed, Procedure, Slot) or each in self._escaped:
                continue
            self._escaped.add(each)
            if type(each) is Function:
                procedure, captured = each.closure or (None, ())
                waiting += walk((procedure, *captured, *each.given))
            elif type(each) is Delayed:
                waiting.append(each.compute)
            elif type(each) is Slot:
                waiting += walk(self._slots.get(each))
            else:
                nodes = _parameters(each)
                for _, subject, inputs, _, node, _ in all_statements(each.body):
                    waiting += [subject, *inputs]
                    nodes += _named(node)
                for node in nodes:
                    self._note(node, UNKNOWN)


_GUARD = support.internal("guard", truth)


def _typed(value: Value, variable: Variable) -> Value:
    """A type may show that an unknown value is at least an array, and what its items are."""
    if variable.dtype is None or variable.dtype == OBJECT:
        return value
    if type(value) is AbstractArray and value.dtype == OBJECT:  # it came out of a generic function
        return AbstractArray(value.shape, variable.dtype)
    return AbstractArray(None, variable.dtype) if value is UNKNOWN else value


def _parameters(procedure: Procedure) -> list[Node]:
    is_function = procedure.arity and isinstance(procedure.node, Lambda)
    return list(uncurried(procedure.node).parameters) if is_function else []


def _named(node: Node | None) -> list[Node]:
    return list(node.parts) if isinstance(node, Pattern) else [node] if node else []


def place_of_frame(frame: FrameType, line: int) -> Span | None:
    """Errors find their places here as they do in the evaluator."""
    is_walking = frame.f_code is AbstractEvaluator._walk.__code__
    node = frame.f_locals.get("node") if is_walking else None
    return node.span if node else None
