"""`--untyped`: what the checker would have proved is tested as each built-in is called."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.checker.notation import parse_signature
from xetal.checker.types import ADMITTED, NUM, TRUTHY, Con, Type, Var, is_a, spine
from xetal.compiler.instances import uncurried
from xetal.compiler.translation import Compiler
from xetal.compiler.writer import Operand
from xetal.primitives.record import BUILTINS, Builtin, builtin_name
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Function, apply
from xetal.runtime.values import FLOAT, Value, as_array, as_value
from xetal.syntax.tree import Lambda, Name, Node, Pattern

_FORMS = {
    "int": "Int", "int64": "Int", "bool": "Int", "float": "Float", "float64": "Float",
    "uint32": "Char", "NoneType": "Unit", "Function": "->", "XetalError": "Error",
}  # fmt: skip
_CODES = {
    "Int": "not-an-integer",
    "Float": "not-a-number",
    "->": "not-a-function",
    "Unit": "not-unit",
}
_CLOSED = {"+", "-", "*", "m_ax", "m_in"}  # on numbers of one type, these need no checks


class Untyped(Compiler):
    def builtin(self, node: Node) -> Function | None:
        known = super().builtin(node)
        if not (known and isinstance(node, Name) and known.needs):
            return known
        record = _checking(node.meaning)
        return Function(record.call, known.needs, known.given, builtin=record)

    def enter(self, node: Lambda, name: Operand, arguments: list[Operand]) -> None:
        super().enter(node, name, arguments)
        for parameter, argument in zip(uncurried(node).parameters, arguments, strict=True):
            if parameter.name == "@":
                checked = self.code.call(parameter.span, _require_unit, argument)
                self.code.release(parameter.span, checked)

    def bind(self, target: Name | Pattern, value: Operand) -> None:
        if isinstance(target, Pattern) and target.parts:
            size = self.code.constant(len(target.parts))
            self.code.release(target.span, self.code.call(target.span, _require_tuple, value, size))
        super().bind(target, value)


def _require_unit(value: Value) -> None:
    if value is not None:
        raise XetalError("not-unit", "this parameter takes only `@`")


def _require_tuple(value: Value, size: int) -> None:
    if type(value) is not tuple or len(value) != size:
        raise XetalError("type-mismatch", f"this pattern needs a tuple of {size}")


@cache
def _checking(record: Builtin) -> Builtin:
    """The record, with code that first makes the arguments fit its signature."""
    parameters = spine(parse_signature(record.signature))[:-1]
    operands = sum(is_a(parameter, "->") for parameter in parameters)  # they come first

    def checked(call: Callable[..., Value]) -> Callable[..., Value]:
        def check_and_call(*given: Value) -> Value:
            hidden, arguments = given[: -len(parameters)], given[-len(parameters) :]
            result: Value = Function(call, len(parameters), hidden)
            fitted = _fitted(record.name, parameters, arguments)
            if operands:
                fitted[:operands] = _unchecked_if_closed(fitted[:operands], fitted[operands:])
            for argument in fitted:
                result = apply(result, argument)
            return result

        return check_and_call

    on_axes = record.on_axes and checked(record.on_axes)
    return replace(record, call=checked(record.call), on_axes=on_axes, scalar=None)


def _fitted(name: str, parameters: list[Type], arguments: tuple[Value, ...]) -> list[Value]:
    """The arguments, with each Int that meets a Float made one."""
    seen: dict[Var, set[str]] = {}
    for parameter, argument in zip(parameters, arguments, strict=True):
        _check(name, parameter, argument, seen)
    return [_promoted(each, it, seen) for each, it in zip(parameters, arguments, strict=True)]


def _unchecked_if_closed(operands: list[Value], others: list[Value]) -> list[Value]:
    """The plain built-ins in place of the operands, where that is safe: they have fast paths."""
    names = [builtin_name(operand) or "" for operand in operands]
    if set(names) <= _CLOSED and set(map(_form, others)) in ({"Int"}, {"Float"}):
        return [BUILTINS[name].function() for name in names]
    return operands


def _form(value: Value) -> str:
    """The outermost name of the value's type, or "" for an empty array, which fits most types."""
    if type(value) is ndarray:
        return _form(value.flat[0]) if value.size else ""
    return "," if type(value) is tuple else _FORMS.get(type(value).__name__, type(value).__name__)


def _check(name: str, wanted: Type, value: Value, seen: dict[Var, set[str]]) -> None:
    form = _form(value)
    if isinstance(wanted, Var):
        forms = seen.setdefault(wanted, set())
        forms.update([form] if form else [])
        admitted = not wanted.classes & ~ADMITTED[form or "Int"]
        if admitted and (len(forms) < 2 or forms == {"Int", "Float"}):
            return
        codes = {NUM: "not-a-number", TRUTHY: "not-a-bool"}
        code = codes.get(wanted.classes, "type-mismatch")
    elif wanted.name == form == "," and len(value) == len(wanted.parts):
        for part, item in zip(wanted.parts, value, strict=True):
            _check(name, part, item, seen)
        return
    elif wanted.name == form == "Box" and isinstance(wanted.parts[0], Con):
        for box in as_array(value).flat:
            _check(name, wanted.parts[0], box.content, seen)
        return
    elif wanted.name != "," and (form == wanted.name or (wanted.name, form) == ("Float", "Int")):
        return
    elif not form and wanted.name in ("Int", "Float", "Char", "Box"):
        return
    else:
        code = _CODES.get(wanted.name, "type-mismatch")
    found = {"->": "a function", ",": "this tuple", "": "an empty array"}.get(form, form)
    raise XetalError(code, f"`{name}` cannot take {found} here")


def _promoted(wanted: Type, value: Value, seen: dict[Var, set[str]]) -> Any:
    if isinstance(wanted, Con) and wanted.name == ",":
        return tuple(
            _promoted(part, it, seen) for part, it in zip(wanted.parts, value, strict=True)
        )
    is_float = "Float" in (seen[wanted] if isinstance(wanted, Var) else [wanted.name])
    return as_value(np.asarray(as_array(value), FLOAT)) if is_float else value
