"""Python that does the tape's work for the commonest built-ins, which saves a dozen calls each.

It takes stand-ins apart into a and b, works on those, and records a step as `Tape` would. Only one
tape may be running, so that a and b are plain values.
"""

from collections.abc import Iterator
from typing import Any

from xetal.evaluator.ir import Input, Statement, Variable
from xetal.fast.small_arrays import Text, are_matrices, is_exact, is_product, matrix_product
from xetal.primitives.record import scalar_of
from xetal.runtime.values import FLOAT
from xetal.tracing.slopes import SLOPES
from xetal.tracing.tape import BY_FACTORS, Taped, product_with_care, slope_with_care


def is_recorded(statement: Statement) -> bool:
    """Whether it is one of those built-ins, and may be given a stand-in."""
    if statement.kind != "builtin" or not any(map(_may_be_taped, statement.inputs)):
        return False
    return bool(scalar_of(statement.subject)) or is_product(statement)


def scalar_lines(statement: Statement, text: Text, on_values: str) -> Iterator[str]:
    """`on_values` is the usual Python for the built-in, on a and b."""
    pulls, r = SLOPES.get(scalar_of(statement.subject)), text(statement.results[0])
    names = ", ".join("ab"[: len(statement.inputs)])
    yield from _unwrapping(statement, pulls, text)
    yield on_values
    if pulls:
        step = _step(r, names, slope_with_care, text)
        yield f"if links and (type({r}) is not ndarray or {r}.size): {step}"
    yield f"del {names}"


def product_lines(statement: Statement, text: Text, call: str) -> Iterator[str]:
    """`call` is the ordinary call, for what are not small matrices."""
    r = text(statement.results[0])
    yield from _unwrapping(statement, BY_FACTORS, text)
    yield f"if {are_matrices('a', 'b')}:"
    yield f" {r} = {matrix_product('a', 'b', text)}"
    yield f" if links: {_step(r, 'a, b, ' + is_exact('a', 'b'), product_with_care, text)}"
    yield f"else: {r} = {call}"
    yield "del a, b"


def _may_be_taped(value: Input) -> bool:
    return type(value) is Variable and (value.dtype is None or value.dtype is FLOAT)


def _unwrapping(statement: Statement, pulls: Any, text: Text) -> Iterator[str]:
    yield "links = []"
    for at, (name, argument) in enumerate(zip("ab", statement.inputs[-2:])):
        yield f"{name} = {text(argument)}"
        if _may_be_taped(argument):
            yield f"if type({name}) is {text(Taped)}:"
            if pulls:
                yield f" links.append(({name}.step, {text(pulls[at])}, {name}.shape))"
            yield f" {name} = {name}.value"


def _step(r: str, saved: str, care: Any, text: Text) -> str:
    return f"{r} = {text(Taped)}(tape, {r}, (links, ({r}, {saved}), {text(care)}, world.place))"
