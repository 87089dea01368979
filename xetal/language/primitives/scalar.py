"""Scalar functions: what they all share, from extending a scalar to noticing an overflow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.record import BUILTINS, Builtin
from xetal.language.runtime.host import host
from xetal.language.values.arrays import (
    BOOL,
    FLOAT,
    INT,
    MAX_INT,
    Array,
    Shape,
    Value,
    as_value,
    paired_shape,
    shape_of,
)
from xetal.language.values.traced import Traced, tracer_of

EXACT_BELOW = 256  # items; on larger arrays, the last digits of Floats may differ from the spec

_NEAR_OVERFLOW = 9.2e18  # a Float estimate below this is surely a 64-bit Int
_RESULTS = {"Float": FLOAT, "Int": INT, "b": BOOL}


@dataclass(eq=False, repr=False)
class Scalar:
    """A function of items. `item` is its definition, and the other fields serve whole arrays."""

    name: str
    result: Any  # its dtype, or None for that of the arguments
    item: Callable[..., Value]
    bulk: Callable[..., Array]  # NumPy's version, which checks nothing
    exact: Callable[..., Array] | None = None  # a slower one, if `bulk` may differ in last digits
    may_fail: Callable[..., Any] | None = None  # a mask of the items on which `item` may fail
    growth: Any = None  # bounds the magnitude of an Int result, given bounds on the arguments
    overflows: bool = False  # whether an Int result can pass 64 bits
    has_several_errors: bool = False  # if so, the order of the items decides which is raised
    identity: int | None = None  # the result of folding no items
    folding: Any = None  # how NumPy folds with it: see `foldings.py`

    def monadic(self, x: Value) -> Value:
        size = prod(shape_of(x))
        if not size:
            return self._empty_result(x.shape, x)
        return itemwise(self, (x,), not self.exact or wants_exact(size))

    def dyadic(self, x: Value, y: Value) -> Value:
        shape = paired_shape(self.name, x, y)
        if 0 in shape:
            return self._empty_result(shape, x, y)
        return itemwise(self, (x, y), not self.exact or wants_exact(prod(shape)))

    def __call__(self, *arguments: Value) -> Value:
        """Apply it as a program would."""
        return self.monadic(*arguments) if len(arguments) == 1 else self.dyadic(*arguments)

    def on_arrays(self, arguments: Sequence[Value], exact: bool) -> Array:
        """The result under NumPy's broadcasting."""
        may_overflow = self.overflows and not is_float(arguments[0])
        self.check(arguments, may_overflow and self.growth(*map(magnitude, arguments)) > MAX_INT)
        return (self.exact if exact and self.exact else self.bulk)(*self.for_numpy(arguments))

    def check(self, arguments: Sequence[Value], may_overflow: bool) -> None:
        """Raise the first error, if any, by running the definition on the items that may fail."""
        suspect = self.may_fail(*arguments) if self.may_fail else False
        if may_overflow:
            estimate = self.bulk(*(np.asarray(each, FLOAT) for each in arguments))
            suspect = suspect | ~(np.abs(estimate) < _NEAR_OVERFLOW)
        if suspect is not False and np.count_nonzero(suspect):
            mask, *spread = np.broadcast_arrays(suspect, *arguments)
            for items in zip(*(each[mask] for each in spread), strict=True):
                self.item(*map(as_value, items))

    def for_numpy(self, arguments: Sequence[Value]) -> Sequence[Value]:
        """The arguments in dtypes that NumPy gets right.

        It would add Bools as "or", and would mix them with a Python int in the platform's integer.
        """
        first = arguments[0]
        if not (first.dtype == BOOL if type(first) is ndarray else isinstance(first, int)):
            return arguments
        if self.result is BOOL:
            return [np.int64(each) if type(each) is int else each for each in arguments]
        return [np.asarray(first, self.result or INT), *arguments[1:]]

    def _empty_result(self, shape: Shape, *arguments: Value) -> Array:
        same = FLOAT if any(map(is_float, arguments)) else INT
        return np.empty(shape, same if self.result is None else self.result)


def itemwise(function: Scalar, arguments: Sequence[Value], exact: bool = True) -> Value:
    """The core operation that applies a scalar function. Its arguments broadcast as in NumPy."""
    has_array = False
    for each in arguments:
        if type(each) is ndarray:
            has_array = True
        elif isinstance(each, Traced) and (tracer := tracer_of(arguments)):
            return tracer.itemwise(function, arguments, exact)
    return function.on_arrays(arguments, exact) if has_array else function.item(*arguments)


def scalar(
    name: str, signature: str, doc: str = "", **how: Any
) -> Callable[[Callable[..., Value]], Scalar]:
    """Define a scalar built-in by its function on items. `how` has the other fields of Scalar."""

    def record(item: Callable[..., Value]) -> Scalar:
        function = Scalar(name, _RESULTS.get(signature.split()[-1]), item, **how)
        arity, help_ = signature.count("->"), doc or item.__doc__ or ""
        call = function.dyadic if arity == 2 else function.monadic
        BUILTINS[name] = Builtin(
            name, signature, help_, call, is_pure=True, scalar=function, arity=arity
        )
        return function

    return record


def wants_exact(size: int) -> bool:
    """Whether Floats must be as specified to the last bit, given the largest argument's size."""
    return size < EXACT_BELOW or host().settings.exact


def is_float(value: Value) -> bool:
    return bool(value.dtype.kind == "f") if hasattr(value, "dtype") else type(value) is float


def magnitude(ints: Value) -> int:
    """An upper bound on the absolute values of some Ints. The array must not be empty."""
    if type(ints) is not ndarray:
        return abs(int(ints))
    if ints.dtype == BOOL:
        return 1
    whole = ints.base  # for a broadcast view, it is quicker to measure the array behind it
    if type(whole) is ndarray and whole.size < ints.size and whole.dtype == ints.dtype:
        return magnitude(whole)
    return int(max(ints.item(ints.argmax()), -ints.item(ints.argmin())))


def overflow(name: str) -> XetalError:
    hint = "Floats reach further: convert with `f_loat`"
    return XetalError("integer-overflow", f"the result of `{name}` is beyond 64 bits", hint=hint)
