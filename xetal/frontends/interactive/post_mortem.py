"""`)locals`: the names in the calls that an error cut short."""

from collections.abc import Iterator

from numpy import ndarray

from xetal import libraries
from xetal.frontends.interactive.value_table import Row, row_of, table_lines
from xetal.language.checker import types
from xetal.language.checker.notation import parse_signature, show_type
from xetal.language.checker.symbols import Symbol
from xetal.language.checker.types import GENERIC, Con, Type, Var, function_type, spine, variables
from xetal.language.diagnostics.errors import FailedCall, XetalError
from xetal.language.diagnostics.report import printable_line
from xetal.language.values.arrays import BOOL, CHAR, FLOAT, INT, Box, Value, as_array
from xetal.language.values.functions import Function
from xetal.language.values.slots import Slot

_MOST_CALLS = 5
_ITEM_TYPES = {INT: types.INT, FLOAT: types.FLOAT, CHAR: types.CHAR}


def take_calls(error: XetalError) -> list[FailedCall]:
    """The user's own calls, or else the library's. Of a recursion, only the innermost is kept.

    They are taken off the error, since a notebook holds on to that.
    """
    calls, error.locals = [call for call in error.locals if call.values], []
    own = [it for it in calls if not it.span.source.folder.is_relative_to(libraries.FOLDER)]
    innermost = {call.span: call for call in reversed(own or calls)}
    return [call for call in own or calls if innermost[call.span] is call][:_MOST_CALLS]


def point_to(calls: list[FailedCall], error: XetalError) -> None:
    """Mention the command in the error itself, or in that of a local typed at the top level."""
    name = error.span.text if error.span else ""
    if error.code == "undefined-name" and any(name in call.values for call in calls):
        error.hint = f"`)locals {name}` gives its value in the call that failed"
    elif calls and error.callers and not error.hint:
        error.hint = "`)locals` shows the names in the call that failed"


def listing(calls: list[FailedCall], columns: int) -> Iterator[str]:
    for at, (name, span, values) in enumerate(calls):
        place = span.written()
        function = f"`{name}`" if name != "lambda" else "a lambda"
        where = f"{printable_line(place.source.name)}:{place.line}:{place.column}"
        yield f"{'called from' if at else 'in'} {function}, at {where}"
        rows: list[Row] = [row_of(it, _type_text(value), value) for it, value in values.items()]
        yield from table_lines(rows, columns)


def symbols_of(calls: list[FailedCall]) -> dict[str, Symbol]:
    """Top-level names for the values. Where calls share a name, the innermost has it."""
    values = {name: value for call in reversed(calls) for name, value in call.values.items()}
    symbols = {name: Symbol(name, slot=Slot(it), type=_type_of(it)) for name, it in values.items()}
    for symbol in symbols.values():
        symbol.generic = variables(symbol.type)
    return symbols


def _type_text(value: Value) -> str:
    type_ = _type_of(value)
    conditions = [] if type(value) is Function else filter(types.is_condition, variables(type_))
    return show_type(types.substitute(type_, dict.fromkeys(conditions, types.BOOL)))


def _type_of(value: Value) -> Type:
    """The value decides, since a generic function's own types leave open what this call had."""
    if type(value) is tuple:
        return Con(",", tuple(map(_type_of, value)))
    if type(value) is Box:
        return Con("Box", (_type_of(value.content),))
    if type(value) is Function:
        return _type_of_function(value)
    if value is None:
        return types.UNIT
    if type(value).__name__ in types.NAMED:
        return Con(type(value).__name__)
    dtype = as_array(value).dtype
    if dtype == BOOL:
        return Var(types.TRUTHY, GENERIC)
    if dtype in _ITEM_TYPES:
        return _ITEM_TYPES[dtype]
    has_items = type(value) is ndarray and value.size
    return _type_of(value.flat[0]) if has_items else Var(types.ARR, GENERIC)


def _type_of_function(f: Function) -> Type:
    """What is left of its type, after the arguments that it has been given."""
    if f.closure and f.closure[0].node.type:
        procedure = f.closure[0]
        whole, arity = procedure.node.type, procedure.arity
        # A lambda was lowered for one choice of Int or Float.
        pairs = zip(map(types.resolve, spine(whole)[:arity]), procedure.parameters, strict=False)
        chosen = {it: _ITEM_TYPES.get(p.dtype) for it, p in pairs if isinstance(it, Var)}
    elif f.builtin:
        whole, arity, chosen = parse_signature(f.builtin.signature), f.builtin.arity, {}
    else:
        return function_type(*[Var(0, GENERIC) for _ in range(f.needs + 1)])
    fresh = {var: chosen.get(var) or Var(var.classes, GENERIC) for var in variables(whole)}
    return function_type(*spine(types.substitute(whole, fresh))[arity - f.needs :])
