"""Python for the commonest built-ins, which saves a call. It falls back on the call for the rest.

In a template, r is the result, a, b and c are the arguments, and `call` is the ordinary call.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from xetal.evaluator.ir import Input, Statement, Variable
from xetal.fast import overwriting
from xetal.primitives import arithmetic, core, logic, structure
from xetal.primitives.products import inner
from xetal.primitives.record import scalar_of
from xetal.primitives.scalar import EXACT_BELOW, Scalar
from xetal.runtime.host import host
from xetal.runtime.values import FLOAT, INT, MAX_INT, MIN_INT, as_array

_SMALL = 2**30 - 1  # Python compares Ints up to this size quickest
_TOO_HIGH = f"{{r}} > {_SMALL} and {{r}} > {MAX_INT}"
_TOO_LOW = f"{{r}} < {-_SMALL} and {{r}} < {MIN_INT}"
_ON_NUMBERS = {
    logic.equal: "{r} = {a} == {b}",
    logic.unequal: "{r} = {a} != {b}",
    logic.less: "{r} = {a} < {b}",
    logic.greater: "{r} = {a} > {b}",
    logic.at_most: "{r} = {a} <= {b}",
    logic.at_least: "{r} = {a} >= {b}",
    arithmetic.maximum: "{r} = {a} if {a} >= {b} else {b}",
    arithmetic.minimum: "{r} = {a} if {a} <= {b} else {b}",
}
# NumPy's operators are right for arrays of Floats too.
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
_MATH = "{r} = {bulk}({a}) if type({a}) is ndarray and {a}.size >= {inexact} else {call}"
# On small matrices the tests of `i_nner` would cost as much as the product.
_MATRIX_PRODUCT = (
    "{r} = ({a}.dot({b}) if {a}.size >= {inexact} else {product}({a}, {b}, {b}.size < {inexact}))"
    " if type({a}) is ndarray is type({b}) and {a}.ndim == 2 == {b}.ndim"
    " and {a}.shape[1] == len({b}) and 0 < {a}.size <= 16384 >= {b}.size > 0 else {call}"
)
_GIVING_NUMBERS = {
    structure.select: (
        "{r} = {b}.item({a} - 1) if type({a}) is int and type({b}) is ndarray and {b}.ndim == 1"
        " and 0 < {a} <= len({b}) else {call}"
    ),
    overwriting.OVERWRITE.call: (
        "if type(at := {b}[0]) is int and type({b}[1]) is {kind} and type({a}) is ndarray"
        " and {a}.ndim == 1 and {a}.dtype is {dtype} and 0 < at <= len({a}) and not {c}:\n"
        " {a}[at - 1], {r} = {b}[1], {a}\n"
        "else: {r} = {call}"
    ),
    overwriting.DETACH.call: "{r} = {call} if type({a}) is ndarray else {a}",
    overwriting.PEEK.call: "{r} = {a}.value",
}


class Inline(NamedTuple):
    code: str
    gives_scalar: bool


def inlined(statement: Statement, writer: Any) -> Inline | None:
    """`writer` gives the text of each input, and says whether it is known to be a scalar."""
    function, inputs, text = statement.subject, statement.inputs, writer.text
    if len(statement.results) != 1:
        return None
    result, arguments = statement.results[0], dict(zip("abc", inputs))
    constants = {"r": result, "inexact": EXACT_BELOW}
    unknown = [name for name, each in arguments.items() if not writer.is_scalar(each)]
    if scalar := scalar_of(function):
        template = _scalar(scalar, inputs, unknown)
        constants |= {"item": scalar.item, "bulk": scalar.bulk}
    elif _is_matrix_product(statement):
        template, arguments = _MATRIX_PRODUCT, dict(zip("ab", inputs[2:]))
        constants["product"] = core.product
    elif (result.dtype is INT or result.dtype is FLOAT) and function.call in _GIVING_NUMBERS:
        template = _GIVING_NUMBERS[function.call]
        constants |= {"dtype": result.dtype, "kind": int if result.dtype is INT else float}
    else:
        return None
    fields = {name: text(value) for name, value in (constants | arguments).items()}
    call = f"{text(function.call)}({', '.join(map(text, [*function.given, *inputs]))})"
    return Inline(template.format(call=call, **fields), bool(scalar) and not unknown)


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
    if is_float and function in _OPERATORS:
        return (_SHAPES_AGREE if len(unknown) == 2 else "") + _OPERATORS[function]
    if is_float and function is arithmetic.divide and type(inputs[1]) is float and inputs[1]:
        return "{r} = {a} / {b}"
    if is_float and function.exact and not function.doubtful and not host().exact:
        return _MATH
    has_array = " or ".join(f"type({{{name}}}) is ndarray" for name in unknown)
    return f"if {has_array}: {{r}} = {{call}}\nelse:\n " + on_scalars.replace("\n", "\n ")


def _overflows(function: Scalar, inputs: Sequence[Input]) -> str:
    """The test of an Int result. A step by a positive constant can pass only one end."""
    is_positive = [type(each) is int and each > 0 for each in inputs]
    if function is arithmetic.add and any(is_positive):
        return _TOO_HIGH
    if function is arithmetic.subtract and is_positive[1]:
        return _TOO_LOW
    return f"{_TOO_HIGH} or {_TOO_LOW}"


def _is_matrix_product(statement: Statement) -> bool:
    if statement.subject.call is not inner or statement.results[0].dtype is not FLOAT:
        return False
    operands = [scalar_of(each) for each in statement.inputs[:2]]
    return operands == [arithmetic.multiply, arithmetic.add] and not host().exact
