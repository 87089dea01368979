"""Inline Python for the commonest built-ins, which falls back on a call in unusual cases.

In a template, r is the result, a and b are the arguments, and `call` is the ordinary call.
"""

from collections.abc import Callable, Sequence
from sys import getrefcount
from typing import NamedTuple
from weakref import getweakrefcount

from xetal.fast.passes import overwriting
from xetal.language.evaluator.ir import Input, Statement, Variable
from xetal.language.primitives import arithmetic, logic, structure
from xetal.language.primitives.record import is_builtin, scalar_of
from xetal.language.primitives.scalar import EXACT_BELOW, Scalar
from xetal.language.runtime.host import host
from xetal.language.values.arrays import FLOAT, INT, MAX_INT, MIN_INT, as_array

_SMALL = 2**30 - 1  # Python compares Ints up to this size quickest
_TOO_HIGH = f"{{r}} > {_SMALL} and {{r}} > {MAX_INT}"
_TOO_LOW = f"{{r}} < {-_SMALL} and {{r}} < {MIN_INT}"
# Python compares numbers several times quicker as a condition than as a value.
_ON_NUMBERS = {
    logic.equal: "{r} = True if {a} == {b} else False",
    logic.unequal: "{r} = True if {a} != {b} else False",
    logic.less: "{r} = True if {a} < {b} else False",
    logic.greater: "{r} = True if {a} > {b} else False",
    logic.at_most: "{r} = True if {a} <= {b} else False",
    logic.at_least: "{r} = True if {a} >= {b} else False",
    arithmetic.maximum: "{r} = {a} if {a} >= {b} else {b}",
    arithmetic.minimum: "{r} = {a} if {a} <= {b} else {b}",
}
_OPERATORS = {
    arithmetic.add: "{r} = {a} + {b}",
    arithmetic.subtract: "{r} = {a} - {b}",
    arithmetic.multiply: "{r} = {a} * {b}",
}
_ON_FLOATS = {
    **_ON_NUMBERS,
    **_OPERATORS,
    arithmetic.divide: "{r} = {a} / {b} if {b} else {call}",
}
_ON_INTS = {
    **_ON_NUMBERS,
    **_OPERATORS,
    arithmetic.floor_divide: "{r} = {a} // {b} if {b} > 0 else {call}",
    arithmetic.modulo: "{r} = {a} % {b} if {b} > 0 else {call}",
}
_SHAPES_AGREE = "if type({a}) is ndarray is type({b}) and {a}.shape != {b}.shape: {call}\n"
# The constant is made an array beforehand, or NumPy would spend a third of its time on that.
_NUMBER_AND_ARRAY = "{r} = {array_a} SIGN {b} if type({b}) is ndarray else {a} SIGN {b}"
_ARRAY_AND_NUMBER = "{r} = {a} SIGN {array_b} if type({a}) is ndarray else {a} SIGN {b}"
_MATH = "{r} = {bulk}({a}) if type({a}) is ndarray and {a}.size >= {inexact} else {call}"
_SELECT = "{r} = {b}.item({a} - 1) if {tests} and 0 < {a} <= len({b}) else {call}"
_OVERWRITE = (  # see `passes/overwriting.py`
    "(at, new), held, {a} = {b}, [{a}], None\n"
    "if {count}(held[0]) == {alone} and {is_vector} and {a}.base is None"
    " and type(at) is int and type(new) is {kind} and {a}.dtype is {dtype} and 0 < at <= len({a})"
    " and not {weak}({a}):\n"
    " {a}[at - 1], {r} = new, held.pop()\n"
    "else:\n"
    " {a}, new = held.pop(), None\n"
    " {r} = {call}"
)


class Inline(NamedTuple):
    code: str
    rank: int | None  # of the result, if it is known


def inlined(
    statement: Statement,
    call: str,
    text: Callable[[Input], str],
    rank_of: Callable[[Input], int | None],
) -> Inline | None:
    """`text` gives the Python for an input, and `rank_of` its rank if that is known."""
    function, inputs = statement.subject, statement.inputs
    fields = dict(zip("ab", map(text, inputs)))
    ranks, scalar = [rank_of(each) for each in inputs], scalar_of(function)
    dtype, rank = statement.results[0].dtype if len(statement.results) == 1 else None, None
    if scalar:
        unknown = [name for name, its_rank in zip("ab", ranks) if its_rank != 0]
        template, rank = _scalar(scalar, inputs, unknown), None if unknown else 0
        fields |= {"item": text(scalar.item), "bulk": text(scalar.bulk)}
        for name, each in zip("ab", inputs):
            if f"{{array_{name}}}" in template:
                fields[f"array_{name}"] = text(as_array(each))
    elif function is overwriting.DETACH:
        rank = ranks[0]
        template = "{r} = {a}" if rank == 0 else "{r} = {call} if type({a}) is ndarray else {a}"
    elif dtype is not INT and dtype is not FLOAT:
        return None
    elif function.call is structure.select:
        template, rank = _SELECT, 0 if ranks == [0, 1] else None
        is_scalar = "True" if ranks[0] == 0 else f"type({fields['a']}) is int"
        fields["tests"] = f"{is_scalar} and {'True' if ranks[1] == 1 else is_vector(fields['b'])}"
    elif function is overwriting.OVERWRITE and inputs[2:] == ((1,), None) and _dies(statement):
        template, rank = _OVERWRITE, 1 if ranks[0] == 1 else None
        fields |= {"dtype": text(dtype), "kind": "int" if dtype is INT else "float"}
        fields |= {"count": text(getrefcount), "weak": text(getweakrefcount)}
        taken = f"({fields['a']} := held[0])"
        fields["is_vector"] = (
            f"{taken} is not None"
            if rank
            else f"type{taken} is ndarray and {fields['a']}.ndim == 1"
        )
        fields["alone"] = text(overwriting.ALONE)
    else:
        return None
    result = text(statement.results[0])
    return Inline(template.format(r=result, call=call, inexact=EXACT_BELOW, **fields), rank)


def _dies(statement: Statement) -> bool:
    return type(statement.inputs[0]) is Variable and statement.inputs[0] in statement.frees


def is_vector(name: str) -> str:
    return f"type({name}) is ndarray and {name}.ndim == 1"


def indexed(statement: Statement) -> list[Input]:
    """The array that a statement indexes, in a list, if it is an `s_elect` or an `a_mend`."""
    if statement.subject is overwriting.OVERWRITE:
        return [statement.inputs[0]]
    return [statement.inputs[1]] if is_builtin(statement.subject, structure.select) else []


def _scalar(function: Scalar, inputs: Sequence[Input], unknown: list[str]) -> str:
    """The template for a scalar built-in. `unknown` are the arguments that may be arrays."""
    dtypes = [each.dtype if type(each) is Variable else as_array(each).dtype for each in inputs]
    is_float = any(each is FLOAT for each in dtypes)
    table = _ON_FLOATS if is_float else _ON_INTS if dtypes[0] is INT else {}
    by_call = "{r} = {item}({a}, {b})" if len(inputs) == 2 else "{r} = {item}({a})"
    on_scalars = table.get(function, by_call)
    if table is _ON_INTS and function in _OPERATORS:
        on_scalars += f"\nif {_overflows(function, inputs)}: {{call}}"
    if not unknown:
        return on_scalars
    divides_safely = function is arithmetic.divide and type(inputs[1]) is float and inputs[1]
    if is_float and (function in _OPERATORS or divides_safely):
        return _by_operator(function.name, inputs, unknown)
    if is_float and function.exact and not function.may_fail and not host().settings.exact:
        return _MATH
    has_array = " or ".join(f"type({{{name}}}) is ndarray" for name in unknown)
    return f"if {has_array}: {{r}} = {{call}}\nelse:\n " + on_scalars.replace("\n", "\n ")


def _by_operator(sign: str, inputs: Sequence[Input], unknown: list[str]) -> str:
    """NumPy's operators are right for Floats, once the shapes are known to agree."""
    if float in map(type, inputs):
        template = _NUMBER_AND_ARRAY if type(inputs[0]) is float else _ARRAY_AND_NUMBER
        return template.replace("SIGN", sign)
    may_differ = len(unknown) == 2 and inputs[0] is not inputs[1]
    return _SHAPES_AGREE * may_differ + f"{{r}} = {{a}} {sign} {{b}}"


def _overflows(function: Scalar, inputs: Sequence[Input]) -> str:
    """The overflow test for an Int result. Adding a positive constant can pass only one limit."""
    is_positive = [type(each) is int and each > 0 for each in inputs]
    if function is arithmetic.add and any(is_positive):
        return _TOO_HIGH
    if function is arithmetic.subtract and is_positive[1]:
        return _TOO_LOW
    return f"{_TOO_HIGH} or {_TOO_LOW}"
