"""Writes a procedure that runs often as a Python function, a line or two for each statement.

Nothing of the program's text is in that Python: variables get made-up names, and constants other
than numbers are looked up in the function's globals. Each line remembers its statement's place.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from types import FrameType
from typing import Any

from numpy import ndarray

from xetal.fast.codegen import inlining
from xetal.fast.passes import fusing
from xetal.fast.passes.constants import with_constants
from xetal.fast.passes.freeing import last_uses
from xetal.fast.passes.fusing import CHAIN
from xetal.fast.passes.overwriting import OVERWRITE
from xetal.fast.passes.statements import is_scalar_work, outputs_of, steps_of, takes_operands
from xetal.fast.plans import MAX_ARGUMENTS, Plan, plan_of
from xetal.language.diagnostics.errors import LOCALS_OF, PLACE_OF
from xetal.language.diagnostics.source import Span
from xetal.language.evaluator.ir import Input, Procedure, Statement, Variable, all_statements
from xetal.language.runtime.engine import engine
from xetal.language.syntax.tree import Node
from xetal.language.values.arrays import FLOAT, INT, Value, shape_of, truth
from xetal.language.values.functions import Delayed, Function, apply, closure, force


def generated(plan: Plan, on_scalars: bool = False) -> Callable[..., Value]:
    """The function for any plain values, or a quicker copy for arguments that are not arrays."""
    if on_scalars not in plan.generated:
        plan.generated[on_scalars] = _Writer(plan, on_scalars).function()
    return plan.generated[on_scalars]


def keeps_to_scalars(plan: Plan) -> bool:
    """Whether scalar arguments surely give a scalar, by induction over its own calls."""

    def is_on_scalars(statement: Statement) -> bool:
        if any(type(each) is ndarray for each in statement.inputs):
            return False
        if statement.kind == "call":
            callee = plan_of(statement.subject)
            return callee is plan or keeps_to_scalars(callee)
        return is_scalar_work(statement)

    if plan.keeps_to_scalars is None:
        plan.keeps_to_scalars = False  # for now, as another procedure may call it back
        if len(plan.plain.parameters) <= MAX_ARGUMENTS:
            plan.keeps_to_scalars = all(map(is_on_scalars, all_statements(_scalar_form(plan).body)))
    return plan.keeps_to_scalars


def _scalar_form(plan: Plan) -> Procedure:
    """The procedure to run on scalars, which gain nothing from freeing or fusing."""
    return with_constants(plan.plain)


class _Writer:
    def __init__(self, plan: Plan, on_scalars: bool) -> None:
        self._plan, self._on_scalars = plan, on_scalars
        self._procedure = _scalar_form(plan) if on_scalars else plan.optimised
        self._ranks = dict.fromkeys(self._procedure.parameters if self._on_scalars else (), 0)
        self._names: dict[Variable, str] = {}
        self._renamed: dict[Variable, str] = {}  # while the steps of a chain are being written
        self._lines: list[str] = []
        self._places: list[Span | None] = []
        self._indent = ""
        places, names, procedure = self._places, self._names, plan.plain

        def locals_of(frame: FrameType) -> tuple[Procedure, dict[Variable, Value]]:
            held = {each: frame.f_locals.get(name) for each, name in names.items()}
            return procedure, {each: value for each, value in held.items() if value is not None}

        self._globals: dict[str, Any] = {
            "ndarray": ndarray,
            LOCALS_OF: locals_of,
            PLACE_OF: lambda _, line: places[line - 1],
        }

    def function(self) -> Any:
        parameters = self._procedure.parameters
        with self._under(f"def function({self._texts(parameters)}):"):
            if not self._on_scalars and parameters and keeps_to_scalars(self._plan):
                copy = self._text(generated(self._plan, on_scalars=True))
                with self._under(f"if {self._none_is_array(parameters)}:"):
                    self._line(f"return {copy}({self._texts(parameters)})")
            self._body(self._procedure.body)
        exec(compile("\n".join(self._lines), "<xetal>", "exec"), self._globals)
        # Only a copy for scalars calls itself by name. Any other would keep its arrays in a cycle.
        return self._globals["function"] if self._on_scalars else self._globals.pop("function")

    def _text(self, value: Input) -> str:
        """The Python expression for a variable or a constant."""
        if type(value) is Variable:
            return self._renamed.get(value) or self._names.setdefault(value, f"v{len(self._names)}")
        if type(value) is int or (type(value) is float and math.isfinite(value)):
            return f"({value!r})"
        self._globals[f"k{id(value)}"] = value
        return f"k{id(value)}"

    def _rank_of(self, value: Input) -> int | None:
        """The rank, if it is known at this point. Anything but an array counts as a scalar."""
        return self._ranks.get(value) if type(value) is Variable else len(shape_of(value))

    def _is_scalar(self, value: Input) -> bool:
        return self._rank_of(value) == 0

    def _texts(self, values: Iterable[Input]) -> str:
        return ", ".join(map(self._text, values))

    def _none_is_array(self, values: Iterable[Input]) -> str:
        return " and ".join(f"type({self._text(each)}) is not ndarray" for each in values)

    def _line(self, code: str, node: Node | None = None) -> None:
        for line in code.split("\n"):
            self._lines.append(self._indent + line)
            self._places.append(node.span if node else None)

    @contextmanager
    def _under(self, heading: str, node: Node | None = None) -> Iterator[None]:
        self._line(heading, node)
        indent, ranks = self._indent, dict(self._ranks)
        self._indent += " "
        yield
        self._indent, self._ranks = indent, ranks

    def _body(self, body: list[Statement]) -> None:
        """Write the body. One that indexes is written twice, to save a test at each index.

        The first copy runs if the arguments that it indexes are vectors and the other numbers are
        scalars. The second handles everything else.
        """
        start = [*takewhile(lambda each: each.kind == "unpack", body)]
        self._block(start)
        body = body[len(start) :]
        arrays = {id(it) for each in all_statements(body) for it in inlining.indexed(each)}
        given = [*self._procedure.parameters, *(it for each in start for it in each.results)]
        read = last_uses(body)
        numbers = [it for it in given if it in read and (it.dtype is INT or it.dtype is FLOAT)]
        if arrays and numbers:
            guesses = {each: int(id(each) in arrays) for each in numbers}
            tests = [
                inlining.is_vector(self._text(each)) if rank else self._none_is_array([each])
                for each, rank in guesses.items()
            ]
            with self._under(f"if {' and '.join(tests)}:"):
                self._ranks |= guesses
                self._block(body)
        self._block(body)

    def _block(self, body: Iterable[Statement], spared: Sequence[Variable] = ()) -> None:
        for statement in body:
            dead = [
                each for each in statement.frees if not (self._is_scalar(each) or each in spared)
            ]
            unread = [each for each in dead if each not in statement.variables]
            self._delete(unread)
            self._statement(statement)
            self._delete([each for each in dead if each not in unread])

    def _delete(self, variables: list[Variable]) -> None:
        if variables:
            self._line(f"del {self._texts(variables)}")

    def _statement(self, statement: Statement) -> None:
        kind, subject, inputs, _, node, _ = statement
        if kind == "if":
            test, check = self._text(inputs[0]), self._text(truth)
            if type(inputs[0]) is Variable:
                test = f"{test} is not False and ({test} is True or {check}({test}))"
            else:
                test = f"{check}({test})"
            with self._under(f"if {test}:", node):
                self._block(subject)
        elif kind == "return":
            self._line(f"return {self._text(inputs[0])}")
        elif subject is CHAIN:
            self._chain(statement)
        else:
            self._line(self._code(statement), node)

    def _code(self, statement: Statement) -> str:
        """The Python for a statement, written out in place if it can be."""
        call = self._expression(statement)
        if statement.kind == "builtin" and (
            inline := inlining.inlined(statement, call, self._text, self._rank_of)
        ):
            self._ranks |= {} if inline.rank is None else {statement.results[0]: inline.rank}
            return inline.code
        return f"{self._texts(statement.results) or '_'} = {call}"

    def _expression(self, statement: Statement) -> str:
        kind, subject, inputs, *_ = statement
        first, rest = self._texts(inputs[:1]), self._texts(inputs[1:])
        match kind:
            case "builtin" if subject is OVERWRITE or takes_operands(statement):
                arguments = [*map(self._text, subject.given), *self._handed_over(statement, inputs)]
                return f"{self._text(subject.call)}({', '.join(arguments)})"
            case "builtin":
                return f"{self._text(subject.call)}({self._texts([*subject.given, *inputs])})"
            case "call":
                return self._call(statement, inputs)
            case "closure":
                return f"{self._text(closure)}({self._text(subject)}, [{self._texts(inputs)}])"
            case "apply":
                return self._application(statement)
            case "pack":
                return f"({self._texts(inputs)},)"
            case "unpack":
                return first
            case "load":
                return f"{first}.read({self._text(subject)})"
            case "store":
                return f"{first}.assign({rest})"
            case "delay":
                at_once = self._call(statement._replace(results=()), inputs[1:])
                compute = f"{self._text(closure)}({self._text(subject)}, [{rest}])"
                return f"{self._text(Delayed)}({compute}) if {first} else {at_once}"
        return f"{self._text(force)}({first})"

    def _application(self, statement: Statement) -> str:
        function, *arguments = statement.inputs
        f = curried = self._text(function)
        for argument in arguments:
            curried = f"{self._text(apply)}({curried}, {self._text(argument)})"
        test = f"type({f}) is {self._text(Function)} and {f}.needs == {len(arguments)}"
        direct = f"{f}.call({', '.join(self._handed_over(statement, arguments))})"
        return f"{direct} if {test} and not {f}.given else {curried}"

    def _call(self, statement: Statement, inputs: Sequence[Input]) -> str:
        callee = plan_of(statement.subject)
        if all(map(self._is_scalar, inputs)) and keeps_to_scalars(callee):
            self._ranks |= dict.fromkeys(statement.results, 0)
            is_itself = self._on_scalars and callee is self._plan
            name = "function" if is_itself else self._text(generated(callee, on_scalars=True))
            return f"{name}({self._texts(inputs)})"
        arguments, plan = ", ".join(self._handed_over(statement, inputs)), self._text(callee)
        by_engine = f"{self._text(engine)}().run({self._text(statement.subject)}, [{arguments}])"
        return f"({plan}.direct({arguments}) if {plan}.direct else {by_engine})"

    def _handed_over(self, statement: Statement, inputs: Sequence[Input]) -> Iterator[str]:
        """The arguments of a call. A dead variable is cleared as it is passed, to free it."""
        variables = [each if type(each) is Variable else None for each in inputs]
        for at, text in enumerate(map(self._text, inputs)):
            is_last = variables[at] in statement.frees and variables[at] not in variables[at + 1 :]
            is_dying = is_last and not self._is_scalar(inputs[at])
            yield f"({text}, {text} := None)[0]" if is_dying else text

    def _chain(self, statement: Statement) -> None:
        """Write a chain as its steps for scalars and small arrays, and as a call for large ones."""
        chain, *inputs = statement.inputs
        steps, inner = steps_of(chain), [*chain.parameters, *outputs_of(chain)]
        renamed = dict(zip(inner, map(self._text, [*inputs, *statement.results]), strict=True))

        def write_steps() -> None:
            self._renamed = renamed
            self._block(steps, chain.parameters)
            self._renamed = {}

        unknown = [each for each in inputs if type(each) is Variable and not self._is_scalar(each)]
        arrays = [each for each in inputs if type(each) is ndarray]
        if not (unknown or arrays):
            write_steps()
            self._ranks |= dict.fromkeys(statement.results, 0)
            return
        texts = map(self._text, [*arrays, *unknown])
        tests = [f"type({each}) is ndarray and {each}.size >= {fusing.LARGE}" for each in texts]
        if not arrays:
            with self._under(f"if {self._none_is_array(unknown)}:"):
                self._ranks |= dict.fromkeys(unknown, 0)
                write_steps()
        with self._under(f"{'if' if arrays else 'elif'} {' or '.join(tests)}:"):
            self._line(self._code(statement), statement.node)
        with self._under("else:"):
            write_steps()
