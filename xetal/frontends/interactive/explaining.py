"""`)explain`: how a line is read, and each of its applications in the order they run."""

import io
from collections.abc import Mapping
from pathlib import Path

from numpy import ndarray

from xetal import libraries
from xetal.checker.notation import show_type
from xetal.checker.program import type_listing
from xetal.checker.symbols import Resolved, Scope, Symbol, is_function_name
from xetal.checker.types import (
    BOOL,
    FLOAT,
    INT,
    NUM,
    Type,
    Var,
    is_condition,
    resolve,
    substitute,
    variables,
)
from xetal.evaluator import walking
from xetal.evaluator.instances import uncurried
from xetal.evaluator.ir import Procedure, Statement
from xetal.evaluator.program import lowered, run_program
from xetal.evaluator.support import IS_LAZY
from xetal.interactive.abridging import one_line
from xetal.interactive.completion import type_of
from xetal.interpreter import Interpreter
from xetal.primitives.scalar import is_float
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Function
from xetal.runtime.host import UNSET, host
from xetal.runtime.leaves import map_leaves
from xetal.runtime.source import Source
from xetal.runtime.traced import concrete, tracers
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


def explain(interpreter: Interpreter, source: Source, into: bool = False) -> None:
    """Run an input and print its steps. Nothing that it binds or assigns is kept.

    With `into`, a statement's first call of each of the user's functions shows its steps too.
    """
    require_types(interpreter)
    with interpreter.attempt(keep=False):
        *imported, unit = interpreter.check(source, growing=source.path is None)
        interpreter.execute(imported, lambda value: None)
        world, steps = host(), _Steps(into)
        usual = world.run, world.fast
        world.run, world.fast = steps.run, None if into else world.fast
        try:
            for index, (statement, procedure) in enumerate(lowered([unit])):
                if index:
                    world.print("")
                steps.begin(statement, unit.source)
                run_program([(statement, procedure)], lambda value: None)
                steps.print()
        finally:
            world.run, world.fast = usual
            steps.print()


def require_types(interpreter: Interpreter) -> None:
    if interpreter.untyped:
        raise XetalError("needs-types", "this shows types, and with `--untyped` there are none")


def load_quietly(interpreter: Interpreter, path: Path) -> None:
    """Run a file for its names alone."""
    world = interpreter.host
    program, world.program, world.output = world.program, path, io.StringIO()
    interpreter.run(read_source(path), report=lambda value: None)
    world.program, world.output = program or path, None


class _Steps:
    """Runs procedures with a statement added after each application, which notes its value."""

    def __init__(self, into: bool) -> None:
        self._into = into
        self._run_unseen = walking.run if into else host().run
        self._shown: set[Node] = set()  # the nodes of the statement or function being shown
        self._entered: set[Procedure] = set()
        self._numbers: dict[Node, str] = {}  # by which a step refers to earlier ones
        self._rows: list[list[str]] = []
        self._indent = ""

    def begin(self, statement: Node, source: Source) -> None:
        host().print(_reading(statement, {}))
        nodes = _outside_lambdas(statement)
        self._shown, self._entered = set(nodes), set()
        if not any(map(_is_step, nodes)):
            for line in type_listing(Resolved(source, [statement], Scope())):
                host().print(f"  {line}")
            return
        names = {node.meaning: node.text for node in nodes if isinstance(node, Name)}
        for symbol, text in names.items():
            if isinstance(symbol, Symbol) and symbol.slot and not is_function_name(text):
                if not symbol.function and symbol.slot.value is not UNSET:
                    self._rows.append(["", text, type_of(symbol), *_facts(symbol.slot.value)])

    def run(self, procedure: Procedure, arguments: list[Value]) -> Value:
        outer = self._shown, self._indent
        if procedure.arity and self._enters(procedure):
            self._enter(procedure, arguments)
        elif procedure.arity or procedure.node not in self._shown:  # else a statement or argument
            return self._run_unseen(procedure, arguments)
        try:
            return walking.run(procedure.with_body(self._noting(procedure.body)), arguments)
        finally:
            self._shown, self._indent = outer

    def _enters(self, procedure: Procedure) -> bool:
        path = procedure.node.span.source.path
        is_bundled = path and path.is_relative_to(libraries.FOLDER)
        is_new = procedure not in self._entered and not procedure.node.is_train
        return self._into and is_new and not is_bundled and len(self._numbers) < MAX_STEPS

    def _enter(self, procedure: Procedure, arguments: list[Value]) -> None:
        self._entered.add(procedure)
        parameters, body, _ = uncurried(procedure.node)
        self._shown = {it for each in body for it in _outside_lambdas(each)}
        self._rows.append(["", f"{self._indent}in {procedure.name}", "", "", ""])
        self._indent += "  "
        for parameter, value in zip(parameters, arguments, strict=False):
            if not parameter.lazy:
                name = self._indent + _shortened(
                    parameter.span.text if " " in parameter.name else parameter.name
                )
                type_ = _type_text(parameter.symbol.type, value)
                self._rows.append(["", name, type_, *_facts(value)])

    def _noting(self, body: list[Statement]) -> list[Statement]:
        noted = []
        for each in body:
            noted.append(
                each._replace(subject=self._noting(each.subject)) if each.kind == "if" else each
            )
            is_application = (
                each.kind in ("builtin", "call", "apply") and each.subject is not IS_LAZY
            )
            if is_application and _is_step(each.node):
                note = Function(self._note, 1, (each.node,))
                noted.append(Statement("builtin", note, each.results))
        return noted

    def _note(self, node: Apply, value: Value) -> None:
        number = f"#{len(self._numbers) + 1}"
        if len(self._numbers) < MAX_STEPS:
            reading = self._indent + _reading(node, self._numbers)
            self._rows.append([number, reading, _type_text(node.type, value), *_facts(value)])
        self._numbers[node] = number

    def print(self) -> None:
        widths = [max(map(width, column)) for column in zip(*self._rows, strict=True)]
        for row in self._rows:
            host().print("  " + "  ".join(map(pad, row, widths)).rstrip())
        if len(self._numbers) > MAX_STEPS:
            host().print(f"  and {len(self._numbers) - MAX_STEPS} more steps")
        self._rows, self._numbers = [], {}


def _is_step(node: Node | None) -> bool:
    return isinstance(node, Apply) and not node.is_operand


def _type_text(type_: Type, value: Value) -> str:
    """Inside a generic function, the value tells which kind of number this call has."""
    if isinstance(open_type := resolve(type_), Var) and open_type.classes & NUM:
        return show_type(FLOAT if is_float(value) else INT)
    conditions = [] if type(value) is Function else filter(is_condition, variables(type_))
    return show_type(substitute(type_, dict.fromkeys(conditions, BOOL)))


def _facts(value: Value) -> list[str]:
    """The shape of a value, and the value if it is small."""
    value = map_leaves(concrete, value) if tracers() else value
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
