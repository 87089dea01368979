"""Walks the IR as the evaluator does, but with what is known of each value in place of the value.

An error that comes out of a call is certain, if the call is made.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from types import FrameType
from typing import Any

from xetal.analysis.knowledge import (
    UNKNOWN,
    PartialShape,
    Unseen,
    common_shape,
    either,
    has_unknown,
    key_of,
    partial_shape,
    parts_of,
    size_of,
)
from xetal.analysis.probing import DeadEndError, outcome_of
from xetal.analysis.trial import FEW, ITEMS_IN_A_STEP
from xetal.evaluator import support, walking
from xetal.evaluator.instances import uncurried
from xetal.evaluator.ir import Procedure, Statement, Variable, all_statements
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Delayed, Function, apply, closure, is_lazy
from xetal.runtime.host import Slot
from xetal.runtime.source import Span
from xetal.runtime.values import OBJECT, Value, truth
from xetal.syntax.tree import Lambda, Name, Node, Pattern

MAX_STEPS, MAX_STATEMENT_STEPS = 60_000, 15_000
_MAX_DEPTH = 100


class _ExhaustedError(Exception):
    """A top-level statement has had its share of the work."""


class Follower:
    def __init__(self, changing: set[Slot]) -> None:
        """`changing` are the top-level variables that functions assign."""
        self.shapes: dict[Node, PartialShape | None] = {}  # what all the visits to each agree on
        self._changing = changing
        self._slots: dict[Slot, Value] = {}
        self._results: dict[Hashable, Value] = {}  # of the calls that have been followed
        self._waiting: dict[Procedure, list[list[Value]]] = defaultdict(list)  # their arguments
        self._assumed: dict[Hashable, list[Value]] = {}  # results so far, of recursive calls
        self._doubted: set[object] = set()
        self._steps = self._limit = self._depth = 0

    def statement(self, procedure: Procedure) -> None:
        self._limit = min(self._steps + MAX_STATEMENT_STEPS, MAX_STEPS)
        for each in procedure.body:
            if each.kind == "store" and each.inputs[0] in self._slots:
                self._results.clear()  # they may depend on the variable's old value
        try:
            self._walk(procedure.body, {})
        except Exception as failure:
            for each in procedure.body:
                if each.kind == "store":
                    self._slots.pop(each.inputs[0], None)
            if not isinstance(failure, _ExhaustedError):
                raise
            self._doubt(procedure)

    def charge(self, steps: int) -> None:
        self._steps += steps
        if self._steps > self._limit:
            raise _ExhaustedError

    def _key(self, value: Value) -> Any:
        """Whatever is done with a value takes time in proportion to its size."""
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
                    continue
                case "delay":
                    values[results[0]] = self.call(subject, given[1:])
                    continue
                case "force" if type(value) is Delayed and value.compute:
                    value = self.call(value.compute.closure[0], list(value.compute.closure[1]))
                case "if" if value is UNKNOWN or type(value) is Unseen:
                    return self._both_ways(value, [subject, body[at + 1 :]], values)
                case "if" if truth(value):
                    return self._walk(subject, values)
                case "return":
                    return value
            if results:
                values[results[0]] = self._note(node, _typed(value, results[0]))
        raise AssertionError("every body ends in a return")

    def _note(self, node: Node | None, value: Value) -> Value:
        if node:
            shape = partial_shape(value)
            before = self.shapes.setdefault(node, shape)
            if before != shape:
                self.shapes[node] = common_shape(before, shape)
        return value

    def _store(self, target: Node | None, slot: Value, value: Value) -> None:
        if isinstance(target, Name) and not target.meaning.function:
            self._note(target, value)
        if type(slot) is not Slot or slot in self._changing:
            self._doubt(value)
        elif isinstance(target, Name) and not target.meaning.function:
            self._slots[slot] = value

    def _both_ways(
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
        return self._either(results[0], results[-1])

    def _either(self, one: Value, other: Value) -> Value:
        if self._key(one) == self._key(other):
            return one
        merged = either(one, other)
        if has_unknown(merged):
            self._doubt((one, other))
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
        key = (f.call, f.dtype, self._key(arguments))
        if key in self._results:
            return self._results[key]
        result = outcome_of(self, f, arguments)
        if has_unknown(result):
            self._doubt(arguments)
        if not self._assumed:
            self._results[key] = result
        return result

    def call(self, procedure: Procedure, arguments: list[Value]) -> Value:
        waiting = self._waiting[procedure]
        if self._depth > _MAX_DEPTH:
            return self._unknown((procedure, *arguments))
        is_deep = len(waiting) >= FEW
        if is_deep:
            arguments = [self._either(*pair) for pair in zip(waiting[-1], arguments, strict=True)]
        key = (procedure, self._key(tuple(arguments)))
        if key in self._results:
            return self._results[key]
        if key in self._assumed:
            if not self._assumed[key]:
                raise DeadEndError()
            return self._assumed[key][0]
        waiting.append(arguments)
        self._depth += 1
        try:
            result = (
                self._settle(key, procedure, arguments)
                if is_deep
                else self._enter(procedure, arguments)
            )
        finally:
            waiting.pop()
            self._depth -= 1
        if not self._assumed:
            self._results[key] = result
        return result

    def _enter(self, procedure: Procedure, arguments: list[Value]) -> Value:
        for parameter, argument in zip(_parameters(procedure), arguments, strict=False):
            self._note(parameter, argument)
        return self._walk(procedure.body, dict(zip(procedure.parameters, arguments, strict=True)))

    def _settle(self, key: Hashable, procedure: Procedure, arguments: list[Value]) -> Value:
        """A recursion is first taken to give nothing, and then what it gave, until that holds."""
        self._assumed[key] = []
        try:
            result = self._enter(procedure, arguments)
            while True:
                self._assumed[key] = [result]
                before, result = result, self._either(result, self._enter(procedure, arguments))
                if key_of(before) == key_of(result):
                    return result
        finally:
            del self._assumed[key]

    # Functions that may be called out of sight

    def _unknown(self, arguments: Value) -> Value:
        self._doubt(arguments)
        return UNKNOWN

    def _doubt(self, value: Value) -> None:
        """Forget the shapes inside the functions that a value holds, and in all that they use."""
        waiting = parts_of(value)
        while waiting:
            each = waiting.pop()
            if type(each) not in (Function, Delayed, Procedure, Slot) or each in self._doubted:
                continue
            self._doubted.add(each)
            if type(each) is Function:
                procedure, captured = each.closure or (None, ())
                waiting += parts_of((procedure, *captured, *each.given))
            elif type(each) is Delayed:
                waiting.append(each.compute)
            elif type(each) is Slot:
                waiting += parts_of(self._slots.get(each))
            else:
                self.shapes |= dict.fromkeys(_parameters(each))
                for _, subject, inputs, _, node, _ in all_statements(each.body):
                    waiting += [subject, *inputs]
                    self.shapes |= dict.fromkeys(_named(node))


_GUARD = support.internal("guard", truth)


def _typed(value: Value, variable: Variable) -> Value:
    """A type may show that an unknown value is at least an array."""
    is_array = variable.dtype is not None and variable.dtype != OBJECT
    return Unseen(None, variable.dtype) if value is UNKNOWN and is_array else value


def _parameters(procedure: Procedure) -> list[Node]:
    is_function = procedure.arity and isinstance(procedure.node, Lambda)
    return list(uncurried(procedure.node).parameters) if is_function else []


def _named(node: Node | None) -> list[Node]:
    return list(node.parts) if isinstance(node, Pattern) else [node] if node else []


def place_of_frame(frame: FrameType, line: int) -> Span | None:
    """Errors find their places here as they do in the evaluator."""
    is_walking = frame.f_code is Follower._walk.__code__
    return walking.place_of_frame(frame, line) if is_walking else None
