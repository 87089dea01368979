"""`)explain`: how a line is read, and each of its applications in the order they run."""

import io
from collections.abc import Mapping
from pathlib import Path
from shutil import get_terminal_size

from xetal import libraries
from xetal.analysis.help.completion import type_of
from xetal.frontends.interactive.value_table import Row, row_of, table_lines, wrapped
from xetal.language.checker.notation import show_type
from xetal.language.checker.program import type_listing
from xetal.language.checker.symbols import Resolved, Scope, Symbol, is_function_name
from xetal.language.checker.types import (
    BOOL,
    FLOAT,
    INT,
    NUM,
    Type,
    Var,
    is_a,
    is_condition,
    resolve,
    substitute,
    variables,
)
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.evaluator import walking
from xetal.language.evaluator.instances import uncurried
from xetal.language.evaluator.ir import Procedure, Statement
from xetal.language.evaluator.program import lowered, run_program
from xetal.language.evaluator.support import IS_LAZY
from xetal.language.evaluator.walking import PlainEngine
from xetal.language.interpreter import Interpreter
from xetal.language.primitives.scalar import is_float
from xetal.language.runtime.engine import engine, using
from xetal.language.runtime.host import host
from xetal.language.syntax.reading import read_source
from xetal.language.syntax.strings import literal_of
from xetal.language.syntax.tree import (
    Apply,
    Bind,
    Lambda,
    Literal,
    Name,
    Node,
    Pattern,
    Subscript,
    Tuple,
    bound_names,
    children,
)
from xetal.language.values.arrays import Value
from xetal.language.values.functions import Function
from xetal.language.values.nested import map_leaves
from xetal.language.values.slots import UNSET
from xetal.language.values.traced import concrete, tracers

MAX_STEPS = 50  # shown for one statement

_TEXT_ROOM = 40  # for a lambda or a literal


def explain(interpreter: Interpreter, source: Source, into: bool = False, columns: int = 0) -> None:
    """Run an input and print its steps. Nothing that it binds or assigns is kept.

    With `into`, a statement's first call of each of the user's functions shows its steps too.
    The lines fit in `columns`, or else in the terminal.
    """
    require_types(interpreter)
    with interpreter.attempt(keep=False):
        *imported, unit = interpreter.check(source, growing=source.path is None)
        interpreter.execute(imported, lambda value: None)
        steps = _Steps(into, columns or get_terminal_size().columns)
        try:
            with using(steps):
                for index, (statement, procedure) in enumerate(lowered([unit])):
                    if index:
                        host().console.print("")
                    steps.begin(statement, unit.source)
                    run_program([(statement, procedure)], steps.result)
                    steps.bindings()
                    steps.print()
        finally:
            steps.print()


def require_types(interpreter: Interpreter) -> None:
    if interpreter.untyped:
        raise XetalError("needs-types", "this shows types, and with `--untyped` there are none")


def load_quietly(interpreter: Interpreter, path: Path) -> None:
    """Run a file for its names alone."""
    world = interpreter.host
    program = world.settings.program
    world.settings.program, world.console.output = path, io.StringIO()
    interpreter.run(read_source(path), report=lambda value: None)
    world.settings.program, world.console.output = program or path, None


class _Steps:
    """An engine that adds a statement after each application, to note its value."""

    def __init__(self, into: bool, columns: int) -> None:
        self._into, self._columns = into, columns
        self._stepless: Node | None = None  # the statement, if no step will show its value
        self._unseen = unseen = PlainEngine() if into else engine()  # for all that is not shown
        self.caller, self.iterate, self.batched = unseen.caller, unseen.iterate, unseen.batched
        self.shortcut, self.note_unbatched = unseen.shortcut, unseen.note_unbatched
        self._shown: set[Node] = set()  # the nodes of the statement or function being shown
        self._entered: set[Procedure] = set()
        self._numbers: dict[Node, str] = {}  # by which a step refers to earlier ones
        self._rows: list[Row] = []
        self._indent = ""

    def begin(self, statement: Node, source: Source) -> None:
        self._print_wrapped(_reading(statement, {}))
        nodes = _outside_lambdas(statement)
        self._shown, self._entered, self._stepless = set(nodes), set(), None
        if not any(map(_is_step, nodes)):
            if is_a(statement.type, "->") or isinstance(statement, Lambda):
                for line in type_listing(Resolved(source, [statement], Scope())):
                    self._print_wrapped(f"  {line}")
                return
            self._stepless = statement
        self._add_variables([node for node in nodes if isinstance(node, Name)])

    def result(self, value: Value) -> None:
        """Show the value of a statement that is only a literal, a tuple or a built-in's name."""
        node = self._stepless
        if node and not (isinstance(node, Name) and self._rows):
            self._add(_shortened(_reading(node, {})), _type_text(node.type, value), value)

    def bindings(self) -> None:
        if isinstance(self._stepless, Bind):
            self._add_variables(bound_names(self._stepless.target))

    def _add_variables(self, names: list[Name]) -> None:
        for symbol, text in {name.meaning: name.text for name in names}.items():
            if isinstance(symbol, Symbol) and symbol.slot and not is_function_name(text):
                if not symbol.function and symbol.slot.value is not UNSET:
                    self._add(text, type_of(symbol), symbol.slot.value)

    def _add(self, label: str, type_text: str, value: Value, number: str = "") -> None:
        value = map_leaves(concrete, value) if tracers() else value
        self._rows.append(row_of(self._indent + label, type_text, value, number))

    def run(self, procedure: Procedure, arguments: list[Value]) -> Value:
        outer = self._shown, self._indent
        if procedure.arity and self._enters(procedure):
            self._enter(procedure, arguments)
        elif procedure.arity or procedure.node not in self._shown:  # else a statement or argument
            return self._unseen.run(procedure, arguments)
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
        self._rows.append(Row(("", f"{self._indent}in {procedure.name}", "", "")))
        self._indent += "  "
        for parameter, value in zip(parameters, arguments, strict=False):
            if not parameter.lazy:
                name = parameter.span.text if " " in parameter.name else parameter.name
                self._add(_shortened(name), _type_text(parameter.symbol.type, value), value)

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
            self._add(_reading(node, self._numbers), _type_text(node.type, value), value, number)
        self._numbers[node] = number

    def print(self) -> None:
        for line in table_lines(self._rows, self._columns):
            host().console.print(line)
        if len(self._numbers) > MAX_STEPS:
            host().console.print(f"  and {len(self._numbers) - MAX_STEPS} more steps")
        self._rows, self._numbers = [], {}

    def _print_wrapped(self, line: str) -> None:
        host().console.print("\n".join(wrapped(line, self._columns)))


def _is_step(node: Node | None) -> bool:
    return isinstance(node, Apply) and not node.is_operand


def _type_text(type_: Type, value: Value) -> str:
    """Inside a generic function, the value tells which kind of number this call has."""
    if isinstance(open_type := resolve(type_), Var) and open_type.classes & NUM:
        return show_type(FLOAT if is_float(value) else INT)
    conditions = [] if type(value) is Function else filter(is_condition, variables(type_))
    return show_type(substitute(type_, dict.fromkeys(conditions, BOOL)))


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
