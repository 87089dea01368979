"""`)explain`: how a line is read, and each of its applications in the order they run."""

import io
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from numpy import ndarray

from xetal.checker.notation import show_type
from xetal.checker.program import type_listing
from xetal.checker.symbols import Scope, Symbol, Unit, is_function_name
from xetal.checker.types import BOOL, is_condition, substitute, variables
from xetal.compiler.translation import Callee, Compiler
from xetal.compiler.writer import Operand
from xetal.interactive.abridging import one_line
from xetal.interactive.completion import type_of
from xetal.interpreter import Interpreter
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Function
from xetal.runtime.host import UNSET, host
from xetal.runtime.source import Source
from xetal.runtime.values import Value, describe_shape
from xetal.runtime.width import pad, width
from xetal.syntax.reading import read_source
from xetal.syntax.strings import literal_of
from xetal.syntax.tree import (
    Apply,
    Bind,
    Lambda,
    Literal,
    Name,
    Node,
    Pattern,
    Subscript,
    Tuple,
    children,
)

MAX_STEPS = 50  # shown for one statement

_SMALL_MATRIX = 12  # items
_VALUE_ROOM = 36
_TEXT_ROOM = 40  # for a lambda or a literal


def explain(interpreter: Interpreter, source: Source) -> None:
    """Run an input and print its steps. Nothing that it binds or assigns is kept."""
    require_types(interpreter)
    with interpreter.attempt(keep=False):
        units = interpreter.check(source, growing=source.path is None)
        tracer = _Tracer(units[-1])
        try:
            interpreter.execute(units, lambda value: None, tracer)
        finally:
            tracer.print_steps()


def require_types(interpreter: Interpreter) -> None:
    if interpreter.untyped:
        raise XetalError("needs-types", "this shows types, and with `--untyped` there are none")


def load_quietly(interpreter: Interpreter, path: Path) -> None:
    """Run a file for its names alone."""
    world = interpreter.host
    program, world.program, world.output = world.program, path, io.StringIO()
    interpreter.run(read_source(path), report=lambda value: None)
    world.program, world.output = program or path, None


class _Tracer(Compiler):
    """Makes a unit's statements note their applications, apart from those inside functions."""

    def __init__(self, unit: Unit) -> None:
        super().__init__()
        self._unit, self._statements = unit, set(unit.statements)
        self._traced = {node for each in unit.statements for node in _outside_lambdas(each)}
        self._numbers: dict[Node, str] = {}  # by which a step refers to earlier ones
        self._rows: list[list[str]] = []

    def statement(self, node: Node) -> Operand:
        if node in self._statements:
            self.code.release(node.span, self.code.call(node.span, partial(self._begin, node)))
        return super().statement(node)

    def call_known(self, node: Apply, callee: Callee, arguments: list[Operand]) -> Operand:
        return self._noted(node, super().call_known(node, callee, arguments))

    def call_unknown(self, node: Apply, function: Operand) -> Operand:
        return self._noted(node, super().call_unknown(node, function))

    def _noted(self, node: Apply, result: Operand) -> Operand:
        if node not in self._traced or node.is_operand:
            return result
        return self.code.call(node.span, partial(self._step, node), result)

    def _begin(self, statement: Node) -> None:
        self.print_steps()
        if statement is not self._unit.statements[0]:
            host().print("")
        host().print(_reading(statement, {}))
        nodes = _outside_lambdas(statement)
        if not any(isinstance(node, Apply) and not node.is_operand for node in nodes):
            for line in type_listing(Unit(self._unit.source, [statement], Scope())):
                host().print(f"  {line}")
            return
        names = {node.meaning: node.text for node in nodes if isinstance(node, Name)}
        for symbol, text in names.items():
            if isinstance(symbol, Symbol) and symbol.cell and not is_function_name(text):
                if not symbol.function and symbol.cell.value is not UNSET:
                    self._rows.append(["", text, type_of(symbol), *_facts(symbol.cell.value)])

    def _step(self, node: Apply, value: Value) -> Value:
        number = f"#{len(self._numbers) + 1}"
        if len(self._numbers) < MAX_STEPS:
            conditions = (
                [] if type(value) is Function else filter(is_condition, variables(node.type))
            )
            type_ = show_type(substitute(node.type, dict.fromkeys(conditions, BOOL)))
            self._rows.append([number, _reading(node, self._numbers), type_, *_facts(value)])
        self._numbers[node] = number
        return value

    def print_steps(self) -> None:
        widths = [max(map(width, column)) for column in zip(*self._rows, strict=True)]
        for row in self._rows:
            host().print("  " + "  ".join(map(pad, row, widths)).rstrip())
        if len(self._numbers) > MAX_STEPS:
            host().print(f"  and {len(self._numbers) - MAX_STEPS} more steps")
        self._rows, self._numbers = [], {}


def _facts(value: Value) -> list[str]:
    """The shape of a value, and the value if it is small."""
    if type(value) is not ndarray:
        return ["" if type(value) in (tuple, Function) else "scalar", one_line(value, _VALUE_ROOM)]
    is_small = value.size <= (_VALUE_ROOM if value.ndim == 1 else _SMALL_MATRIX)
    return [describe_shape(value.shape), one_line(value, _VALUE_ROOM) if is_small else ""]


def _outside_lambdas(node: Node) -> list[Node]:
    inside = [] if isinstance(node, Lambda) else children(node)
    return [node, *[each for child in inside for each in _outside_lambdas(child)]]


def _reading(node: Node, known: Mapping[Node, str]) -> str:
    """A node as code, with brackets round each application inside it that is not `known`."""
    match node:
        case Bind():
            return f"{_reading(node.target, known)} := {_reading(node.value, known)}"
        case Tuple(parts=parts) | Pattern(parts=parts):
            texts = [known.get(part) or _reading(part, known) for part in parts]
            return f"({', '.join(texts)})" if texts else "_"
        case Apply(function=Apply(function=Name(builtin=True))):  # a power, as in `f_^3`
            return node.span.text.lstrip("'")
        case Apply(is_operand=True):
            return f"{_argument(node.arguments[0], known)} {_reading(node.function, known)}"
        case Apply():
            *left, right = [_argument(argument, known) for argument in node.arguments]
            return " ".join([*left, _function(node.function, known), right])
        case Subscript():
            return f"{node.function.text}_{''.join(map(str, node.axes))}"
        case Name():
            return node.text
        case Literal(value=str() as text):
            return _shortened(literal_of(text))
        case Literal():
            return "@" if node.value is None else str(node.value)
    return _shortened(node.span.text.lstrip("'"))


def _argument(node: Node, known: Mapping[Node, str]) -> str:
    if _is_function(node):
        return "'" + _reading(node, known)
    if isinstance(node, Apply):
        return known.get(node) or f"({_reading(node, known)})"
    return _reading(node, known)


def _function(node: Node, known: Mapping[Node, str]) -> str:
    text = known.get(node) or _reading(node, known)
    if not _is_function(node):
        return f"({text})_"
    return f"({text})" if isinstance(node, Apply) else text


def _is_function(node: Node) -> bool:
    """Whether a node is written as a function. A value is not, even if it holds one."""
    if isinstance(node, Name):
        return is_function_name(node.text) or not any(map(str.isalpha, node.text))
    return node.is_operand if isinstance(node, Apply) else isinstance(node, Lambda | Subscript)


def _shortened(text: str) -> str:
    first, more, _ = text.partition("\n")
    if len(text) <= _TEXT_ROOM and not more:
        return text
    return f"{first[: _TEXT_ROOM - 8].rstrip()} ... {text.split()[-1][-8:]}"
