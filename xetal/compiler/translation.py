"""The plain translation of every form of the tree. Optimisations override its methods."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from xetal.checker.symbols import Symbol
from xetal.checker.types import spine
from xetal.compiler.instances import Context, Definition, is_recursive, uncurried
from xetal.compiler.writer import Operand, Writer
from xetal.primitives.axes import subscripted
from xetal.primitives.record import Builtin
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Delayed, Function, apply, apply_two, force, is_lazy
from xetal.runtime.host import UNSET, Cell
from xetal.runtime.values import FLOAT, INT, Value, boxes, from_items, from_text, truth
from xetal.syntax.tree import (
    Apply,
    Bind,
    Guard,
    Lambda,
    Literal,
    Name,
    Node,
    Pattern,
    Strand,
    Subscript,
    Tuple,
)

MAX_INSTANCES = 1024

_BATCH = 100  # statements compiled together; Python's tree of a whole long program would be huge

Program = Callable[[Callable[[Value], None]], None]


class Callee(NamedTuple):
    """A function known before the run, which can be called with all its arguments at once."""

    code: Operand
    arity: int
    lazy: int = 0
    given: tuple[Operand, ...] = ()


class Compiler:
    def __init__(self) -> None:
        self.code = Writer()
        self.context = self._top = Context(ChainMap(), frozenset())
        self._definitions: dict[Symbol, Definition] = {}
        # Local recursive functions get themselves as an argument. Were they to close over their
        # own names, the cycle would keep every array that they see alive after the call.
        self._self_passing: set[Operand] = set()

    def compile(self, statements: list[Node]) -> Program:
        """A function that runs the statements, and gives each result to its argument."""
        starts = range(0, len(statements), _BATCH)
        batches = [self._batch(statements[start : start + _BATCH]) for start in starts]

        def run(report: Callable[[Value], None]) -> None:
            for batch in batches:
                batch(report)

        return run

    def _batch(self, statements: list[Node]) -> Program:
        main, report = self.code.variable(), self.code.variable()
        with self.code.function(statements[0].span, main, [report]):
            for statement in statements:
                value = self.statement(statement)
                if not isinstance(statement, Bind):
                    self.code.emit(statement.span, "F(X)", F=report, X=value)
                self.code.release(statement.span, value)
        program: Program = self.code.load(main)
        return program

    @property
    def in_function(self) -> bool:
        return self.context is not self._top

    @contextmanager
    def within(self, context: Context) -> Iterator[None]:
        outer, self.context = self.context, context
        yield
        self.context = outer

    # Statements

    def statement(self, node: Node) -> Operand:
        if isinstance(node, Guard):
            return self.guard(node)
        if not isinstance(node, Bind):
            return self.expression(node)
        if isinstance(node.target, Name) and node.target.meaning.function:
            return self.define(node.target.meaning, node)
        if isinstance(node.target, Name) and node.target.meaning.is_mutable:
            # A lambda may mention the `!` variable that it is being bound to.
            if node.target.meaning not in self.context.variables:
                self.context.variables[node.target.meaning] = self.code.variable()
        value = self.expression(node.value)
        self.bind(node.target, value.kept())
        return value

    def guard(self, node: Guard) -> Operand:
        condition, span = self.expression(node.condition), node.condition.span
        test = "if C is not False and (C is True or TRUTH(C)): pass"
        test = test if type(condition.code) is str else "if TRUTH(C): pass"
        branch = self.code.emit(span, test, C=condition, TRUTH=self.code.constant(truth))
        self.code.release(span, condition._replace(scalar=True))
        with self.code.inside(branch.body):
            self.give(node.result, self.expression(node.result))
        return self.code.constant(None)

    def give(self, node: Node, result: Operand) -> None:
        self.code.emit(node.span, "return X", X=result)
        self.code.release(node.span, result._replace(scalar=True))

    def define(self, symbol: Symbol, node: Bind) -> Operand:
        """Nothing of a function is written until a use asks for an instance of it."""
        assert symbol.function
        if symbol.cell:
            self.code.emit(node.span, "C.value = True", C=self.code.constant(symbol.cell))
        else:
            block = self.code.emit(node.span, "if True: pass").body
            self.context.variables[symbol] = Definition(symbol.function, self.context, block)
        return self.code.constant(None)

    def bind(self, target: Name | Pattern, value: Operand) -> None:
        code, span = self.code, target.span
        if isinstance(target, Pattern):
            for index, part in enumerate(target.parts):
                item = code.compute(span, "R = X[I]", X=value, I=code.constant(index))
                self.bind(part, item.kept())
                code.release(span, item)
        elif target.meaning.binder is not target:
            code.emit(span, "C.assign(X)", C=self.cell(target), X=value)
        elif target.meaning.cell:
            code.emit(span, "C.value = X", C=code.constant(target.meaning.cell), X=value)
        else:
            self.make_local(target, target.meaning, value)

    def make_local(self, node: Node, symbol: Symbol, value: Operand) -> None:
        variable = self.context.variables.get(symbol) or self.code.variable()
        if symbol.is_mutable:
            self.code.emit(node.span, "V = F(X)", V=variable, F=self.code.constant(Cell), X=value)
        else:
            variable = variable._replace(scalar=value.scalar)
            self.code.emit(node.span, "V = X", V=variable, X=value)
        self.context.variables[symbol] = variable

    def cell(self, name: Name) -> Operand:
        """The cell of a top-level or `!` variable."""
        if not name.meaning.cell:
            local: Operand = self.context.variables[name.meaning]
            return local
        cell = self.code.constant(name.meaning.cell)
        if name.early:
            test = "if C.value is UNSET: FAIL(N)"
            holes = {"UNSET": UNSET, "FAIL": _too_early, "N": name.text}
            holes = {hole: self.code.constant(value) for hole, value in holes.items()}
            self.code.emit(name.span, test, C=cell, **holes)
        return cell

    # Expressions

    def expression(self, node: Node) -> Operand:
        code = self.code
        match node:
            case Literal():
                return code.constant(self.literal(node))
            case Name():
                return self.name(node)
            case Apply():
                return self.application(node)
            case Strand():
                return self.strand(node)
            case Tuple():
                return code.compute(node.span, "R = (ALL,)", ALL=self.from_right(node.parts))
            case Subscript():
                if known := self.builtin(node):
                    return code.constant(known)
                rule = map(code.constant, (node.axes, self.argument_count(node)))
                return code.call(node.span, subscripted, self.name(node.function), *rule)
        return self.function_value(node)

    def from_right(self, nodes: list[Node]) -> list[Operand]:
        return [self.expression(node) for node in reversed(nodes)][::-1]

    def literal(self, node: Literal) -> Value:
        if isinstance(node.value, str):
            return from_text(node.value)
        return (
            float(node.value)
            if node.value is not None and self.context.is_float(node.type)
            else node.value
        )

    def strand(self, node: Strand) -> Operand:
        if is_ready(node):
            return self.code.constant(self.literal_strand(node))
        items = self.code.compute(node.span, "R = (ALL,)", ALL=self.from_right(node.items))
        return self.code.call(node.span, from_items, items, self.code.constant((-1,)))

    def literal_strand(self, node: Strand) -> Value:
        values = [item.value for item in node.items if isinstance(item, Literal)]
        if isinstance(values[0], str):
            return boxes([from_text(str(text)) for text in values])
        is_float = self.context.is_float(node.type) or float in map(type, values)
        return np.array(values, FLOAT if is_float else INT)

    def name(self, node: Name) -> Operand:
        code, meaning = self.code, node.meaning
        if isinstance(meaning, XetalError):  # only without the checker
            return code.call(node.span, _fail, code.constant(meaning))
        if known := self.builtin(node):
            return code.constant(known) if known.needs else code.call(node.span, known.call)
        if meaning.function:
            return self.function_value(node)
        if meaning.cell or meaning.is_mutable:
            value = code.compute(node.span, "R = C.value", C=self.cell(node))
        else:
            value = self.context.variables[meaning]
        return code.call(node.span, force, value) if meaning.lazy else value

    # Functions

    def builtin(self, node: Node) -> Function | None:
        """The function value, if the node names a built-in, with or without a subscript."""
        if isinstance(node, Subscript):
            plain = self.builtin(node.function)
            return plain and subscripted(plain, node.axes, self.argument_count(node))
        if not (isinstance(node, Name) and isinstance(node.meaning, Builtin)):
            return None
        dtype = self.context.dtype(node.type and spine(node.type)[-1])
        if node.meaning.scalar:  # a generic fold of no items learns their type from its operand
            return replace(node.meaning, dtype=dtype).function()
        if node.meaning.hidden == "dtype":
            return node.meaning.function(dtype)
        if node.meaning.hidden == "folder":
            return node.meaning.function(node.span.source.folder)
        return node.meaning.function()

    def argument_count(self, node: Node) -> int:
        return len(spine(node.type)) - 1 if node.type else 0

    def callee(self, node: Node) -> Callee | None:
        if known := self.builtin(node):
            given = tuple(map(self.code.constant, known.given))
            return Callee(self.code.constant(known.call), known.needs, given=given)
        if isinstance(node, Lambda):
            function, code = node, self.code.variable()
            self.write_function(node, code)
        elif isinstance(node, Name) and isinstance(node.meaning, Symbol) and node.meaning.function:
            function, code = node.meaning.function, self.instance(node)
        else:
            return None
        parameters, _, lazy = uncurried(function)
        return Callee(code, len(parameters), lazy, (code,) if code in self._self_passing else ())

    def function_value(self, node: Node, callee: Callee | None = None) -> Operand:
        callee = callee or self.callee(node)
        assert callee
        arity, lazy = self.code.constant(callee.arity), self.code.constant(callee.lazy)
        template, maker = "R = F(CODE, ARITY, (GIVEN,), LAZY)", self.code.constant(Function)
        holes = {"CODE": callee.code, "ARITY": arity, "LAZY": lazy}
        return self.code.compute(node.span, template, False, F=maker, GIVEN=callee.given, **holes)

    def definition(self, symbol: Symbol) -> Definition:
        assert symbol.function
        if not symbol.cell:
            local: Definition = self.context.variables[symbol]
            return local
        return self._definitions.setdefault(
            symbol, Definition(symbol.function, self._top, self.code.module)
        )

    def instance(self, use: Name) -> Operand:
        """The Python function for a name bound to a lambda, at the types of this use."""
        if use.early:
            self.cell(use)
        definition, floats = self.definition(use.meaning), self.context.floats_at(use)
        if floats not in definition.instances:
            if len(definition.instances) >= MAX_INSTANCES:
                message = f"this function is used at more than {MAX_INSTANCES} types"
                raise XetalError("too-large", message, use.span)
            definition.instances[floats] = self.code.variable()
            if not use.meaning.cell and is_recursive(definition.function):
                self._self_passing.add(definition.instances[floats])
            with self.code.inside(definition.block), self.within(definition.context_for(floats)):
                self.write_function(definition.function, definition.instances[floats])
        return definition.instances[floats]

    def write_function(self, node: Lambda, name: Operand, scalars: bool = False) -> None:
        """`scalars` says that the function will get no arrays as arguments."""
        parameters, body, _ = uncurried(node)
        arguments = [self.code.variable(scalars) for _ in parameters]
        inner = Context(self.context.variables.new_child(), self.context.floats)
        itself = [name] if name in self._self_passing else []
        with self.code.function(node.span, name, itself + arguments), self.within(inner):
            self.enter(node, name, arguments)
            self.body(body)

    def body(self, statements: list[Node]) -> None:
        *others, last = statements
        for statement in others:
            self.code.release(statement.span, self.statement(statement))
        result = self.statement(last)
        if isinstance(last, Guard):
            self.code.call(last.span, _no_guard_matched)
        else:
            self.give(last, result)

    def enter(self, node: Lambda, name: Operand, arguments: list[Operand]) -> None:
        """What a function does before its first statement."""
        for parameter, argument in zip(uncurried(node).parameters, arguments, strict=True):
            if parameter.symbol.is_mutable:
                self.make_local(parameter, parameter.symbol, argument)
            else:
                self.context.variables[parameter.symbol] = argument

    # Calls

    def application(self, node: Apply) -> Operand:
        calls = [node]
        while isinstance(calls[0].function, Apply):
            calls.insert(0, calls[0].function)
        head = calls[0].function
        callee = self.callee(head)
        totals = list(accumulate(len(call.arguments) for call in calls))
        if callee and callee.arity in totals:
            direct = totals.index(callee.arity) + 1
            arguments: list[Operand] = []
            for call in calls[:direct]:
                arguments += self.known_arguments(call.arguments, callee.lazy >> len(arguments))
            function, calls = self.call_known(calls[direct - 1], callee, arguments), calls[direct:]
        elif callee and not self.builtin(head):
            function = self.function_value(head, callee)
        else:
            function = self.expression(head)
        for call in calls:
            function = self.call_unknown(call, function)
        return function

    def known_arguments(self, nodes: list[Node], lazy: int) -> list[Operand]:
        return [
            self.code.call(node.span, Delayed, self.delay(node))
            if lazy >> at & 1
            else self.expression(node)
            for at, node in reversed(list(enumerate(nodes)))
        ][::-1]

    def call_known(self, node: Apply, callee: Callee, arguments: list[Operand]) -> Operand:
        return self.code.compute(
            node.span, "R = F(ALL)", F=callee.code, ALL=[*callee.given, *arguments]
        )

    def call_unknown(self, node: Apply, function: Operand) -> Operand:
        """Only the function's value knows whether its parameters are lazy, so it is asked."""
        code, arguments = self.code, []
        for at, argument in reversed(list(enumerate(node.arguments))):
            if is_ready(argument):
                arguments.append(self.expression(argument))
                continue
            template = "R = DELAYED(X) if IS_LAZY(F, AT) else X()"
            helpers = {"DELAYED": code.constant(Delayed), "IS_LAZY": code.constant(is_lazy)}
            holes = {"X": self.delay(argument), "F": function.kept(), "AT": code.constant(at)}
            arguments.append(code.compute(node.span, template, False, **holes, **helpers))
        helper = apply if len(arguments) == 1 else apply_two
        return code.call(node.span, helper, function, *reversed(arguments))

    def delay(self, node: Node) -> Operand:
        """A Python function of no arguments that evaluates the node."""
        name = self.code.variable()
        with self.code.function(node.span, name, []):
            self.code.emit(node.span, "return X", X=self.expression(node))
        return name


def is_ready(node: Node) -> bool:
    """Whether evaluating the node cannot fail, has no effect, and gives the same at any time."""
    match node:
        case Name(meaning=Symbol() as symbol):
            return not (node.early or symbol.lazy or symbol.is_mutable)
        case Name(meaning=Builtin() as record):
            return record.arity > 0
        case Strand():
            return all(isinstance(item, Literal) for item in node.items)
    return isinstance(node, Literal | Lambda)


def _fail(error: XetalError) -> None:
    raise error


def _too_early(name: str) -> None:
    hint = "move its definition above the statement that needs it"
    raise XetalError("undefined-name", f"`{name}` is used before its definition has run", hint=hint)


def _no_guard_matched() -> None:
    hint = "end the lambda with a result that has no guard"
    raise XetalError("no-guard-matched", "no guard of this lambda was true", hint=hint)
