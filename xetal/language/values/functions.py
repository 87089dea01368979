"""Function values, how they are applied, and the delayed arguments of lazy parameters.

Programs recurse hundreds of thousands of calls deep. Python survives that only if no C function
lies between the calls, so nothing that calls a program's function may do so through `map`, a
generator, `functools.partial`, `__call__` or `f(*arguments)`.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.runtime.errors import XetalError
from xetal.runtime.host import host
from xetal.runtime.traced import tracers
from xetal.runtime.values import Value, paired_shape, shape_of


class Function:
    """A curried function: once it has `needs` more arguments, `call` gets them all at once."""

    __slots__ = ("builtin", "call", "closure", "dtype", "given", "lazy", "needs")

    def __init__(
        self,
        call: Callable[..., Value],
        needs: int,
        given: tuple[Value, ...] = (),
        lazy: int = 0,
        builtin: Any = None,
        closure: Any = None,
    ) -> None:
        self.call = call
        self.needs = needs
        self.given = given
        self.lazy = lazy  # bit i is set if the i-th argument still to come is delayed
        self.builtin = builtin  # the record, if this is a built-in
        self.closure = closure  # the procedure and the values it captured, if this is a lambda
        self.dtype: Any = None  # of a built-in's result, for folding no items with it

    def __str__(self) -> str:
        return "<function>"


def closure(procedure: Any, captured: Sequence[Value]) -> Function:
    """A procedure of the IR as a value. What it captured follows its arguments."""

    lifetime = procedure.lifetime()

    def call(*arguments: Value, _owned: object = lifetime) -> Value:
        return host().run(procedure, [*arguments, *captured])

    return Function(call, procedure.arity, (), procedure.lazy, None, (procedure, captured))


def apply(f: Value, x: Value) -> Value:
    if type(f) is not Function:
        return _apply_value(f, x)
    call, given = f.call, f.given
    if f.needs > 1:
        return Function(call, f.needs - 1, (*given, x), f.lazy >> 1, f.builtin, f.closure)
    if len(given) < 2:
        return call(given[0], x) if given else call(x)
    if len(given) == 2:
        return call(given[0], given[1], x)
    return spreader(len(given) + 1)(call, (*given, x))


def apply_two(f: Value, x: Value, y: Value) -> Value:
    if type(f) is Function and f.needs == 2 and not f.given:
        return f.call(x, y)
    return apply(apply(f, x), y)


def monadic(f: Value) -> Callable[[Value], Value]:
    """The quickest way to call `f` on one argument, many times."""
    if type(f) is Function and f.needs == 1 and not f.given:
        return f.call
    return lambda x: apply(f, x)


def dyadic(f: Value) -> Callable[[Value, Value], Value]:
    """The quickest way to call `f` on two arguments, many times."""
    if type(f) is Function and f.needs == 2 and not f.given:
        return f.call
    return lambda x, y: apply(apply(f, x), y)


def with_all_but_last(f: Function, earlier: list[Value]) -> Callable[[Value], Value]:
    if f.needs == len(earlier) + 1:
        given = (*f.given, *earlier)
        return lambda last: spreader(len(given) + 1)(f.call, (*given, last))
    for argument in earlier:
        f = apply(f, argument)
    return monadic(f)


@cache
def spreader(count: int) -> Callable[[Callable[..., Value], Sequence[Value]], Value]:
    """`call(*arguments)` spelled out for `count` arguments, to keep it off the C stack."""
    spelled = ", ".join(f"arguments[{index}]" for index in range(count))
    spread: Callable[..., Value] = eval(f"lambda call, arguments: call({spelled})")
    return spread


def _apply_value(f: Value, x: Value) -> Value:
    if type(f) is ndarray and not f.size:  # `e_ach` over no items could not tell that x would come
        return np.empty(paired_shape("e_ach", f, x), f.dtype)
    found = "an array" if shape_of(f) else "a value"
    hint = "there may be an argument too many: a train that is named or quoted takes only one"
    raise XetalError("not-a-function", f"{found} is being applied as a function", hint=hint)


class Delayed:
    """The argument of a lazy parameter: evaluated when first read, and then kept."""

    __slots__ = ("compute", "level", "running", "value")

    def __init__(self, compute: Function | None, value: Value = None) -> None:
        self.compute = compute  # a function of no arguments
        self.level = len(tracers())  # those that start later must not leave stand-ins in it
        self.running = False
        self.value = value


def is_lazy(f: Value, position: int) -> bool:
    return type(f) is Function and bool(f.lazy >> position & 1)


def force(argument: Value) -> Value:
    """The value of a lazy parameter. Built-ins pass theirs already evaluated."""
    if type(argument) is not Delayed:
        return argument
    if argument.compute:
        if argument.running:
            raise XetalError("infinite-recursion", "this lazy argument needs its own value")
        for tracer in tracers()[argument.level :]:
            tracer.before_force()
        argument.running = True
        try:
            argument.value = argument.compute.call()
        finally:
            argument.running = False
        argument.compute = None
    return argument.value
