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

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.engine import engine
from xetal.language.values.arrays import Value, paired_shape, shape_of
from xetal.language.values.slots import Slot
from xetal.language.values.traced import tracers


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
        self.given = given  # the arguments that it has so far
        self.lazy = lazy  # bit i is set if the i-th argument still to come is delayed
        self.builtin = builtin  # the record, if this is a built-in
        self.closure = closure  # the procedure and the values it captured, if this is a lambda
        self.dtype: Any = None  # a built-in's result dtype, which an empty fold needs

    def __str__(self) -> str:
        return "<function>"


def closure(procedure: Any, captured: Sequence[Value]) -> Function:
    """A procedure of the IR as a value. What it captured follows its arguments."""

    # `call` holds the Lifetime as a default argument, which keeps the procedure's body alive.
    lifetime = procedure.lifetime()

    def call(*arguments: Any, _owned: object = lifetime) -> Value:
        given = [*arguments, *captured]
        del arguments  # so that the callee has the only references, and can free them
        return engine().run(procedure, given)

    return Function(call, procedure.arity, (), procedure.lazy, None, (procedure, captured))


def apply(f: Value, x: Value) -> Value:
    if type(f) is not Function:
        return _apply_non_function(f, x)
    call, given = f.call, f.given
    if f.needs > 1:
        return Function(call, f.needs - 1, (*given, x), f.lazy >> 1, f.builtin, f.closure)
    if len(given) < 2:
        return call(given[0], x) if given else call(x)
    if len(given) == 2:
        return call(given[0], given[1], x)
    return spreader(len(given) + 1)(call, [*given, x])


def apply_two(f: Value, x: Value, y: Value) -> Value:
    if type(f) is Function and f.needs == 2 and not f.given:
        return f.call(x, y)
    return apply(apply(f, x), y)


def monadic(f: Value) -> Callable[[Value], Value]:
    """`f` as a Python function of one argument."""
    if type(f) is Function and f.needs == 1 and not f.given:
        return f.call
    return lambda x: apply(f, x)


def dyadic(f: Value) -> Callable[[Value, Value], Value]:
    """`f` as a Python function of two arguments."""
    if type(f) is Function and f.needs == 2 and not f.given:
        return f.call
    return lambda x, y: apply(apply(f, x), y)


def with_all_but_last(f: Function, earlier: list[Value]) -> Callable[[Value], Value]:
    """`f` applied to its earlier arguments, as a Python function of the last one."""
    if f.needs == len(earlier) + 1:
        given = (*f.given, *earlier)
        return lambda last: spreader(len(given) + 1)(f.call, [*given, last])
    for argument in earlier:
        f = apply(f, argument)
    return monadic(f)


@cache
def spreader(count: int) -> Callable[[Callable[..., Value], list[Value]], Value]:
    """A function that does `call(*arguments)` without using the C stack, and empties the list."""
    spelled = ", ".join(["arguments.pop(0)"] * count)
    spread: Callable[..., Value] = eval(f"lambda call, arguments: call({spelled})")
    return spread


def _apply_non_function(f: Value, x: Value) -> Value:
    """This is an error, unless f is an empty result of `e_ach`.

    With no items to try its operand on, `e_ach` cannot tell that a second argument will follow.
    """
    if type(f) is ndarray and not f.size:
        return np.empty(paired_shape("e_ach", f, x), f.dtype)
    found = "an array" if shape_of(f) else "a value"
    hint = "there may be an argument too many: a train that is named or quoted takes only one"
    raise XetalError("not-a-function", f"{found} is being applied as a function", hint=hint)


class Delayed(Slot):
    """The argument of a lazy parameter: evaluated when first read, and then kept.

    Its value is `(thunk, None)` before that, and `(None, result)` afterwards.
    """

    __slots__ = ("is_running",)

    def __init__(self, compute: Function) -> None:
        super().__init__((compute, None))
        self.is_running = False

    @property
    def compute(self) -> Function | None:
        compute: Function | None = self.value[0]
        return compute


def is_lazy(f: Value, position: int) -> bool:
    return type(f) is Function and bool(f.lazy >> position & 1)


def force(argument: Value) -> Value:
    """The value of a lazy parameter. Built-ins pass theirs already evaluated."""
    if type(argument) is not Delayed:
        return argument
    if compute := argument.compute:
        if argument.is_running:
            raise XetalError("infinite-recursion", "this lazy argument needs its own value")
        for tracer in tracers():
            tracer.before_force(argument)
        argument.note()
        try:
            argument.is_running = True
            argument.value = None, compute.call()
        finally:
            argument.is_running = False
    return argument.value[1]
