"""The IR as text, for `xetal ir`."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from numpy import ndarray

from xetal.language.evaluator.ir import Procedure, Statement, Variable
from xetal.language.primitives.record import name_of
from xetal.language.text.printing import text_of
from xetal.language.values.arrays import CHAR, FLOAT, INT, OBJECT, Value, describe_shape, to_text
from xetal.language.values.functions import Function
from xetal.language.values.slots import Slot

_KINDS = {INT: "Int", FLOAT: "Float", CHAR: "Char"}
_LONGEST_CONSTANT = 30  # characters


def listing(procedures: list[Procedure], passes: Callable[[Procedure], Procedure]) -> list[str]:
    """The lines for some procedures and all that they mention, after `passes`."""
    return _Listing(passes).lines(procedures)


class _Listing:
    def __init__(self, passes: Callable[[Procedure], Procedure]) -> None:
        self._passes = passes
        self._waiting: list[Procedure] = []
        self._made_by_passes: set[Procedure] = set()
        self._names: dict[Procedure | Variable, str] = {}
        self._uses: Counter[str] = Counter()  # how many procedures have each name
        self._local_uses: Counter[str] = Counter()  # the same for the current one's variables

    def lines(self, procedures: list[Procedure]) -> list[str]:
        for procedure in procedures:
            self._text(procedure)
        lines = []
        for original in self._waiting:  # the list grows as procedures mention others
            procedure = original if original in self._made_by_passes else self._passes(original)
            self._local_uses = Counter()
            parameters = [self._declared(each) for each in procedure.parameters]
            heading = f"{self._text(original)}({', '.join(parameters[: procedure.arity])})"
            if captures := parameters[procedure.arity :]:
                heading += f" captures {', '.join(captures)}"
            lines += ["", heading, *self._block(procedure.body, "  ")]
        return lines[1:]

    def _block(self, body: list[Statement], indent: str) -> Iterator[str]:
        for statement in body:
            self._made_by_passes.update(
                each for each in statement.inputs if type(each) is Procedure
            )
            inputs = ", ".join(map(self._text, statement.inputs))
            frees = ", ".join(map(self._text, statement.frees))
            results = ", ".join(map(self._declared, statement.results))
            subject = "" if statement.kind == "if" else self._subject(statement.subject)
            words = [results and f"{results} =", statement.kind, subject, inputs]
            yield indent + " ".join(filter(None, words)) + (frees and f"  ; frees {frees}")
            if statement.kind == "if":
                yield from self._block(statement.subject, indent + "  ")

    def _subject(self, subject: Any) -> str:
        if subject is None or isinstance(subject, str):
            return subject or ""
        return self._text(subject).removeprefix("'")

    def _declared(self, variable: Variable) -> str:
        self._names[variable] = _numbered(variable.name or "%", self._local_uses)
        kind = _KINDS.get(variable.dtype)
        return f"{self._names[variable]}: {kind}" if kind else self._names[variable]

    def _text(self, value: Value) -> str:
        if isinstance(value, Procedure) and value not in self._names:
            self._names[value] = _numbered(value.name, self._uses)
            self._waiting.append(value)
        if isinstance(value, Procedure | Variable):
            return self._names[value]
        if type(value) is Function:
            return "'" + name_of(value)
        return "<slot>" if type(value) is Slot else _constant(value)


def _numbered(name: str, uses: Counter[str]) -> str:
    uses[name] += 1
    return f"%{uses[name]}" if name == "%" else name if uses[name] == 1 else f"{name}.{uses[name]}"


def _constant(value: Value) -> str:
    if type(value) is not ndarray:
        return text_of(value)
    if value.ndim == 1 and value.dtype != OBJECT and value.size <= _LONGEST_CONSTANT:
        return repr(to_text(value)) if value.dtype == CHAR else f"[{text_of(value)}]"
    return f"<{describe_shape(value.shape)}>"
