"""Python for built-ins on small arrays, where the checks would cost as much as the work.

A built-in has some cases. Each is an expression, with a test that no stand-in passes.
"""

from collections.abc import Callable, Iterator
from math import prod

from numpy import ndarray

from xetal.evaluator.ir import Input, Statement
from xetal.primitives import core, folds, rearranging, structure
from xetal.primitives.arithmetic import add, maximum, minimum, multiply
from xetal.primitives.foldings import FEW, float_sum
from xetal.primitives.products import inner
from xetal.primitives.record import is_builtin, scalar_of
from xetal.primitives.scalar import EXACT_BELOW
from xetal.runtime.host import host
from xetal.runtime.values import FLOAT, INT, MAX_ITEMS, MAX_RANK, as_value

Text = Callable[[Input], str]  # gives the Python for an input
Cases = Iterator[tuple[str, str]]


def cases(statement: Statement, text: Text) -> Cases:
    function, inputs = statement.subject, statement.inputs
    if is_builtin(function, rearranging.flip):
        yield f"{text(inputs[0])}.T", f"type({text(inputs[0])}) is ndarray"
    elif is_builtin(function, structure.reshape):
        yield from _repeating(inputs[0], text(inputs[1]), text)
    elif is_product(statement):
        yield from _multiplying(text(inputs[2]), text(inputs[3]), text)
    elif function.call in (folds.reduce, folds.reduce_on) and _gives_floats(statement):
        yield from _reducing(statement, text)


def is_product(statement: Statement) -> bool:
    """Whether it is `'+ '* i_nner` on Floats, and may use BLAS."""
    if statement.subject.call is not inner or not _gives_floats(statement):
        return False
    operands = [scalar_of(each) for each in statement.inputs[:2]]
    return operands == [multiply, add] and not host().exact


def are_matrices(a: str, b: str) -> str:
    return (
        f"type({a}) is ndarray is type({b}) and {a}.ndim == 2 == {b}.ndim"
        f" and {a}.shape[1] == len({b}) and 0 < {a}.size <= 16384 >= {b}.size > 0"
    )


def is_exact(a: str, b: str) -> str:
    return f"{a}.size < {EXACT_BELOW} > {b}.size"


def matrix_product(a: str, b: str, text: Text) -> str:
    return f"({text(core.product)}({a}, {b}, True) if {is_exact(a, b)} else {a}.dot({b}))"


def _gives_floats(statement: Statement) -> bool:
    return any(each.dtype is FLOAT for each in statement.results)


def _multiplying(a: str, b: str, text: Text) -> Cases:
    yield matrix_product(a, b, text), are_matrices(a, b)
    is_by_vector = f"type({a}) is ndarray is type({b}) and {a}.shape[-1:] == {b}.shape"
    yield (
        f"{text(as_value)}({text(float_sum)}(({a} * {b}).T))",
        f"{is_by_vector} and {a}.ndim <= 2 and 0 < {a}.size < {EXACT_BELOW}",
    )


def _reducing(statement: Statement, text: Text) -> Cases:
    """Along the first axis, or the rows of a matrix. These foldings never decline Floats."""
    function, operand = statement.subject, scalar_of(statement.inputs[0])
    if operand in (add, multiply, maximum, minimum):
        fold, x = text(operand.folding.fold), text(statement.inputs[1])
        is_small = f"type({x}) is ndarray and 0 < {x}.size < {FEW}"
        if function.call is folds.reduce:
            yield f"{text(as_value)}({fold}({x}))", is_small
        elif function.given[0] == (2,):
            yield f"{fold}({x}.T)", f"{is_small} and {x}.ndim == 2"


def _repeating(extents: Input, x: str, text: Text) -> Cases:
    """An `r_eshape` to a constant shape, which holds whole copies of x."""
    if type(extents) is ndarray and extents.dtype is INT and 0 < extents.size <= MAX_RANK:
        shape = tuple(extents.ravel().tolist())
        if min(shape) > 0 and prod(shape) <= MAX_ITEMS:
            ends = {shape[axis:] for axis in range(len(shape))}
            test = f"type({x}) is ndarray and {x}.shape in {text(ends)}"
            yield f"{text(core.spread)}({x}, {text(shape)})", test
