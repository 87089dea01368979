"""Lowers the checked tree to the IR. This is the one place that fixes the order of evaluation."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from xetal.language.checker.symbols import Symbol
from xetal.language.checker.types import Type, spine
from xetal.language.diagnostics.errors import XetalError
from xetal.language.evaluator import support
from xetal.language.evaluator.instances import Floats, captures_of, dtype_of, floats_at, uncurried
from xetal.language.evaluator.ir import Input, Kind, Lifetime, Procedure, Statement, Variable
from xetal.language.primitives.axes import subscripted
from xetal.language.primitives.record import Builtin
from xetal.language.syntax.tree import (
    Apply,
    Bind,
    Guard,
    Lambda,
    Literal,
    Name,
    Node,
    Parameter,
    Pattern,
    Strand,
    Subscript,
    Tuple,
    bound_names,
)
from xetal.language.values.functions import Function

MAX_INSTANCES = 1024


class Lowering:
    """Lowers the statements of one input, and the instances of functions that they turn out to use.

    `checks` is the module `untyped` if the checker was skipped.
    """

    def __init__(self, checks: Any = None, lifetime: Lifetime | None = None) -> None:
        self.checks, self.lifetime = checks, lifetime
        self.captures: dict[Node, list[Symbol]] = {}
        self._instances: dict[Lambda, dict[Floats, Procedure]] = {}

    def statement(self, node: Node) -> Procedure:
        """A top-level statement, as a procedure that gives its value."""
        return self.expression("statement", node, frozenset())

    def expression(self, name: str, node: Node, floats: Floats) -> Procedure:
        procedure = Procedure(name, node)
        _Body(self, procedure, floats).write([], node, [node])
        return procedure

    def function(self, name: str, node: Lambda, floats: Floats) -> Procedure:
        instances = self._instances.setdefault(node, {})
        if floats not in instances:
            if len(instances) >= MAX_INSTANCES:
                message = f"this function is used at more than {MAX_INSTANCES} types"
                raise XetalError("too-large", message, node.span)
            parameters, body, lazy = uncurried(node)
            # It is registered before its body is written, since it may call itself.
            instances[floats] = Procedure(name, node, len(parameters), lazy)
            _Body(self, instances[floats], floats).write(parameters, node, body)
        return instances[floats]


class _Callee(NamedTuple):
    """A function that is known before the run, and so can be given all its arguments at once."""

    kind: Kind
    subject: Any
    arity: int
    lazy: int = 0
    captures: Sequence[Input] = ()


class _Body:
    """Writes the statements of one procedure. Lowering an expression gives its IR input."""

    def __init__(self, lowering: Lowering, procedure: Procedure, floats: Floats) -> None:
        self._lowering, self._procedure, self._floats = lowering, procedure, floats
        self._checks = lowering.checks
        self._block = procedure.body
        self._locals: dict[Symbol, Input] = {}  # for a `!` variable, its slot
        if lowering.lifetime:
            lowering.lifetime.include(procedure)

    def write(self, parameters: list[Parameter], node: Node, body: list[Node]) -> None:
        captures = captures_of(node, self._lowering.captures)
        for symbol in [*(parameter.symbol for parameter in parameters), *captures]:
            self._locals[symbol] = Variable(self._dtype(symbol.type), _name_of(symbol))
        self._procedure.parameters = list(self._locals.values())
        for parameter in parameters:
            argument = self._locals[parameter.symbol]
            if parameter.symbol.is_mutable:
                slot = self._new_slot(parameter.symbol, parameter)
                self._do("store", parameter.name, [slot, argument], parameter)
            elif self._checks and parameter.name == "@":
                self._builtin(self._checks.REQUIRE_UNIT, parameter, argument)
        for statement in body:
            value = self._statement(statement)
        if isinstance(body[-1], Guard):
            value = self._builtin(support.NO_GUARD_MATCHED, body[-1])
        self._do("return", None, [value], None)

    def _do(self, kind: Kind, subject: Any, inputs: Sequence[Input], node: Node | None) -> None:
        self._block.append(Statement(kind, subject, tuple(inputs), (), node))

    def _compute(self, kind: Kind, subject: Any, inputs: Sequence[Input], node: Node) -> Variable:
        result = Variable(self._dtype(node.type))
        self._block.append(Statement(kind, subject, tuple(inputs), (result,), node))
        return result

    def _builtin(self, function: Function, node: Node, *inputs: Input) -> Variable:
        return self._compute("builtin", function, inputs, node)

    def _dtype(self, type_: Type | None) -> Any:
        return dtype_of(type_, self._floats)

    # Statements

    def _statement(self, node: Node) -> Input:
        if isinstance(node, Guard):
            taken: list[Statement] = []
            self._do("if", taken, [self._expression(node.condition)], node.condition)
            outer, self._block = self._block, taken
            self._do("return", None, [self._expression(node.result)], None)
            self._block = outer
            return None
        if not isinstance(node, Bind):
            return self._expression(node)
        for name in bound_names(node.target):  # first, since a lambda may mention its own variable
            if name.meaning.is_mutable and name.meaning.binder is name and not name.meaning.slot:
                self._new_slot(name.meaning, name)
        # A function is lowered where it is used. It is bound to True, only to mark it as defined.
        is_function = isinstance(node.target, Name) and node.target.meaning.function
        value = True if is_function else self._expression(node.value)
        self._bind(node.target, value)
        return value

    def _bind(self, target: Name | Pattern, value: Input) -> None:
        if isinstance(target, Name):
            if type(value) is Variable:
                value.name = value.name or target.text
            if target.meaning.slot or target.meaning.is_mutable:
                self._do("store", target.text, [self._slot(target), value], target)
            else:
                self._locals[target.meaning] = value
                if not target.meaning.function:
                    self._procedure.names[target.text] = value
        elif target.parts:
            if self._checks:
                self._builtin(self._checks.REQUIRE_TUPLE, target, value, len(target.parts))
            parts = tuple(Variable(self._dtype(part.type)) for part in target.parts)
            self._block.append(Statement("unpack", None, (value,), parts, target))
            for part, item in zip(target.parts, parts, strict=True):
                self._bind(part, item)

    def _new_slot(self, symbol: Symbol, node: Node) -> Variable:
        slot = self._locals[symbol] = self._builtin(support.NEW_SLOT, node)
        slot.name = symbol.name
        return slot

    def _slot(self, name: Name) -> Input:
        return name.meaning.slot or self._locals[name.meaning]

    # Expressions

    def _expression(self, node: Node) -> Input:
        match node:
            case Literal() | Strand() if _is_trivial(node):
                return support.literal_value(node, self._dtype(node.type))
            case Strand():
                items = self._compute("pack", None, self._from_right(node.items), node)
                return self._builtin(support.STRAND, node, items)
            case Tuple():
                return self._compute("pack", None, self._from_right(node.parts), node)
            case Apply():
                return self._application(node)
        if callee := self._callee(node):
            return self._function_value(callee, node)
        if isinstance(node, Subscript):
            function = self._expression(node.function)
            return self._builtin(support.SUBSCRIPT, node, function, node.axes, _arity(node))
        assert isinstance(node, Name)
        return self._variable(node)

    def _from_right(self, nodes: list[Node]) -> list[Input]:
        return [self._expression(node) for node in reversed(nodes)][::-1]

    def _variable(self, node: Name) -> Input:
        symbol = node.meaning
        if isinstance(symbol, XetalError):  # only without the checker
            return self._builtin(self._checks.FAIL, node, symbol)
        if symbol.slot or symbol.is_mutable:
            value: Input = self._compute("load", node.text, [self._slot(node)], node)
        else:
            value = self._locals[symbol]
        return self._compute("force", None, [value], node) if symbol.lazy else value

    # Functions

    def _callee(self, node: Node) -> _Callee | None:
        match node:
            case Name(meaning=Builtin()) | Subscript(function=Name(meaning=Builtin())):
                function = self._builtin_function(node)
                return _Callee("builtin", function, function.needs)
            case Name(meaning=Symbol(function=Lambda() as definition)):
                if node.early:  # the load fails if the definition has not run yet
                    self._compute("load", node.text, [node.meaning.slot], node)
                name, floats = node.text, floats_at(node, self._floats)
            case Lambda():
                name, definition, floats = "lambda", node, self._floats
            case _:
                return None
        procedure = self._lowering.function(name, definition, floats)
        captures = self._captured(definition)
        return _Callee("call", procedure, procedure.arity, procedure.lazy, captures)

    def _captured(self, node: Node) -> list[Input]:
        return [self._locals[symbol] for symbol in captures_of(node, self._lowering.captures)]

    def _builtin_function(self, node: Name | Subscript) -> Function:
        if isinstance(node, Subscript):
            return subscripted(self._builtin_function(node.function), node.axes, _arity(node))
        record = self._checks.checking(node.meaning) if self._checks else node.meaning
        dtype = self._dtype(node.type and spine(node.type)[-1])
        function: Function = record.function(dtype, node.span.source.folder)
        return function

    def _function_value(self, callee: _Callee, node: Node) -> Input:
        if callee.kind == "call":
            return self._compute("closure", callee.subject, callee.captures, node)
        return callee.subject if callee.arity else self._builtin(callee.subject, node)

    def _application(self, node: Apply) -> Input:
        """`x 'f g_ y` is two calls in the tree, but one statement if `g_` is known."""
        calls = [node]
        while isinstance(calls[0].function, Apply):
            calls.insert(0, calls[0].function)
        head = calls[0].function
        callee, totals = self._callee(head), [*accumulate(len(call.arguments) for call in calls)]
        if callee and callee.arity in totals:
            direct = totals.index(callee.arity) + 1
            function: Input = self._call_known(callee, calls[:direct])
            del calls[:direct]
        else:
            function = self._function_value(callee, head) if callee else self._expression(head)
        for call in calls:
            function = self._call_unknown(function, call)
        return function

    def _call_known(self, callee: _Callee, calls: list[Apply]) -> Variable:
        arguments: list[Input] = []
        for call in calls:
            start = len(arguments)
            for at, node in reversed([*enumerate(call.arguments, start)]):
                is_delayed = callee.lazy >> at & 1
                value = self._delay(True, node) if is_delayed else self._expression(node)
                arguments.insert(start, value)
        return self._compute(callee.kind, callee.subject, [*arguments, *callee.captures], calls[-1])

    def _call_unknown(self, function: Input, call: Apply) -> Variable:
        """Apply a function value. Whether a parameter is lazy has to be asked at run time."""
        arguments: list[Input] = []
        for at, node in reversed([*enumerate(call.arguments)]):
            if _is_trivial(node) or (type(function) is Function and function.builtin):
                arguments.insert(0, self._expression(node))
            else:
                waits = self._builtin(support.IS_LAZY, call, function, at)
                arguments.insert(0, self._delay(waits, node))
        return self._compute("apply", None, [function, *arguments], call)

    def _delay(self, waits: Input, node: Node) -> Variable:
        procedure = self._lowering.expression("argument", node, self._floats)
        return self._compute("delay", procedure, [waits, *self._captured(node)], node)


def _name_of(symbol: Symbol) -> str:
    """The hidden parameter of a pattern or a train has no name that a program could write."""
    return "" if " " in symbol.name else symbol.name


def _arity(node: Node) -> int:
    return len(spine(node.type)) - 1 if node.type else 0


def _is_trivial(node: Node) -> bool:
    """Whether evaluating the node cannot fail, has no effect, and gives the same at any time."""
    match node:
        case Name(meaning=Symbol() as symbol):
            return not (node.early or symbol.lazy or symbol.is_mutable)
        case Name(meaning=Builtin() as record):
            return record.arity > 0
        case Strand():
            return all(isinstance(item, Literal) for item in node.items)
    return isinstance(node, Literal | Lambda)
