"""Python for the commonest built-ins, which saves a call. It falls back on the call for the rest.

In a template, r is the result, a and b are the arguments, and f is the built-in.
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
from xetal.runtime.values import FLOAT, INT, MAX_INT, MIN_INT

_SMALL = 2**30 - 1  # Python compares Ints up to this size quickest
_FITS = (
    f"\nif {{r}} > {_SMALL} and {{r}} > {MAX_INT} or {{r}} < {-_SMALL} and {{r}} < {MIN_INT}:"
    " {f}({a}, {b})"
)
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
_ON_SCALARS = {
    FLOAT: _ON_NUMBERS
    | _OPERATORS
    | {arithmetic.divide: "{r} = {a} / {b} if {b} else {f}({a}, {b})"},
    INT: _ON_NUMBERS
    | {function: template + _FITS for function, template in _OPERATORS.items()}
    | {
        arithmetic.floor_divide: "{r} = {a} // {b} if {b} > 0 else {f}({a}, {b})",
        arithmetic.modulo: "{r} = {a} % {b} if {b} > 0 else {f}({a}, {b})",
    },
}
_SHAPES_AGREE = "if type({a}) is ndarray is type({b}) and {a}.shape != {b}.shape: {f}({a}, {b})\n"
_MATH = "{r} = {bulk}({a}) if type({a}) is ndarray and {a}.size >= {inexact} else {f}({a})"
# On small matrices the tests of `i_nner` would cost as much as the product.
_MATRIX_PRODUCT = (
    "{r} = ({a}.dot({b}) if {a}.size >= {inexact} else {product}({a}, {b}, {b}.size < {inexact}))"
    " if type({a}) is ndarray is type({b}) and {a}.ndim == 2 == {b}.ndim"
    " and {a}.shape[1] == len({b}) and 0 < {a}.size <= 16384 >= {b}.size > 0 else {call}"
)
_ON_NUMBERS_OR_ARRAYS = {
    structure.select: (
        "{r} = {b}.item({a} - 1) if type({a}) is int and type({b}) is ndarray and {b}.ndim == 1"
        " and 0 < {a} <= len({b}) else {call}"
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
    result, scalar = statement.results[0], scalar_of(function)
    fields = {"r": text(result), "f": text(function.call)} | dict(
        zip("ab", map(text, inputs), strict=False)
    )
    fields["inexact"] = text(EXACT_BELOW)
    fields["call"] = f"{fields['f']}({', '.join(map(text, [*function.given, *inputs]))})"
    if scalar:
        unknown = [
            f"{{{name}}}"
            for name, each in zip("ab", inputs, strict=False)
            if not writer.is_scalar(each)
        ]
        fields |= {
            "item": text(scalar.item),
            "bulk": text(scalar.bulk),
            "inexact": text(EXACT_BELOW),
        }
        return Inline(_scalar(scalar, inputs, unknown).format_map(fields), not unknown)
    if _is_matrix_product(statement):
        fields |= {"a": text(inputs[2]), "b": text(inputs[3]), "product": text(core.product)}
        return Inline(_MATRIX_PRODUCT.format_map(fields), False)
    if (result.dtype is INT or result.dtype is FLOAT) and function.call in _ON_NUMBERS_OR_ARRAYS:
        return Inline(_ON_NUMBERS_OR_ARRAYS[function.call].format_map(fields), False)
    return None


def _scalar(function: Scalar, inputs: Sequence[Input], unknown: list[str]) -> str:
    """The template for a scalar built-in. `unknown` are the arguments that may be arrays."""
    first = inputs[0]
    dtype: Any = (
        first.dtype if type(first) is Variable else {int: INT, float: FLOAT}.get(type(first))
    )
    arguments = "{a}, {b}" if len(inputs) == 2 else "{a}"
    on_scalars = _ON_SCALARS.get(dtype, {}).get(function) or f"{{r}} = {{item}}({arguments})"
    if not unknown:
        return on_scalars
    is_float = any(getattr(each, "dtype", None) is FLOAT or type(each) is float for each in inputs)
    if is_float and function in _OPERATORS:
        return (_SHAPES_AGREE if len(unknown) == 2 else "") + _OPERATORS[function]
    if is_float and function is arithmetic.divide and type(inputs[1]) is float and inputs[1]:
        return "{r} = {a} / {b}"
    if is_float and function.exact and not function.doubtful and not host().exact:
        return _MATH
    has_array = " or ".join(f"type({each}) is ndarray" for each in unknown)
    return f"if {has_array}: {{r}} = {{call}}\nelse:\n " + on_scalars.replace("\n", "\n ")


def _is_matrix_product(statement: Statement) -> bool:
    if statement.subject.call is not inner or statement.results[0].dtype is not FLOAT:
        return False
    operands = [scalar_of(each) for each in statement.inputs[:2]]
    return operands == [arithmetic.multiply, arithmetic.add] and not host().exact
