"""`--untyped`: what the checker would have proved is tested as each built-in is called."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from numpy import ndarray

from xetal.language.checker.notation import parse_signature
from xetal.language.checker.types import ADMITTED, FLOATS, NUM, TRUTHY, Con, Type, Var, spine
from xetal.language.diagnostics.errors import XetalError, afresh
from xetal.language.evaluator.support import internal
from xetal.language.primitives.arithmetic import add, maximum, minimum, multiply, subtract
from xetal.language.primitives.record import BUILTINS, Builtin, name_of
from xetal.language.values.arrays import FLOAT, Value, as_array, as_value
from xetal.language.values.functions import Function, apply
from xetal.language.values.nested import leaves_of, map_leaves
from xetal.language.values.traced import before_effect, concrete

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
# Given numbers of one type, these give that type again, so a fold with them needs no checks.
_CLOSED = {add, subtract, multiply, maximum, minimum}


def _fail(error: XetalError) -> None:
    raise afresh(error)


def _require_unit(value: Value) -> None:
    if value is not None:
        raise XetalError("not-unit", "this parameter takes only `@`")


def _require_tuple(value: Value, size: int) -> None:
    if type(value) is not tuple or len(value) != size:
        raise XetalError("type-mismatch", f"this pattern needs a tuple of {size}")


FAIL = internal("fail", _fail)
REQUIRE_UNIT = internal("require_unit", _require_unit)
REQUIRE_TUPLE = internal("require_tuple", _require_tuple)


@cache
def checking(record: Builtin) -> Builtin:
    """A copy of the record whose code first checks its arguments against the signature."""
    parameters = spine(parse_signature(record.signature))[:-1]
    operands = record.operands
    if not parameters:
        return record

    def checked(call: Callable[..., Value]) -> Callable[..., Value]:
        def check_and_call(*given: Value) -> Value:
            before_effect("is checked value by value, under `--untyped`")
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
    """Check the arguments, and convert Ints to Floats wherever the signature makes them meet."""
    seen: dict[Var, set[str]] = {}
    for parameter, argument in zip(parameters, arguments, strict=True):
        _check(name, parameter, argument, seen)
    return [_promoted(each, it, seen) for each, it in zip(parameters, arguments, strict=True)]


def _is_nested_floats(wanted: Type) -> bool:
    """Whether the type is of the class Floats: Float arrays in any tuples and boxes."""
    return isinstance(wanted, Var) and bool(wanted.classes & FLOATS)


def _unchecked_if_closed(operands: list[Value], others: list[Value]) -> list[Value]:
    """The operands without their checks, where that is safe, so that NumPy can fold with them."""
    records = [
        BUILTINS.get(name_of(it)) for it in operands if type(it) is Function and not it.given
    ]
    closed = [record.function() for record in records if record and record.scalar in _CLOSED]
    is_one_type = set(map(_form, others)) in ({"Int"}, {"Float"})
    return closed if len(closed) == len(operands) and is_one_type else operands


def _form(value: Value) -> str:
    """The outermost name of the value's type, or "" for an empty array, which fits most types."""
    value = concrete(value)
    if type(value) is ndarray:
        return _form(value.flat[0]) if value.size else ""
    return "," if type(value) is tuple else _FORMS.get(type(value).__name__, type(value).__name__)


def _check(name: str, wanted: Type, value: Value, seen: dict[Var, set[str]]) -> None:
    """Raise an error unless the value fits. `seen` gathers the forms of each type variable."""
    form = _form(value)
    if _is_nested_floats(wanted):
        for array in leaves_of(value):
            _check(name, Con("Float"), array, seen)
        return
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
    if _is_nested_floats(wanted):
        return map_leaves(lambda array: _promoted(Con("Float"), array, seen), value)
    if isinstance(wanted, Con) and wanted.name == ",":
        return tuple(
            _promoted(part, it, seen) for part, it in zip(wanted.parts, value, strict=True)
        )
    is_float = "Float" in (seen[wanted] if isinstance(wanted, Var) else [wanted.name])
    return as_value(as_array(value).astype(FLOAT, copy=False)) if is_float else value
