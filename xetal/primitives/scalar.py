"""Scalar functions: what they all share, from extending a scalar to noticing an overflow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.primitives.record import BUILTINS, Builtin, Code
from xetal.runtime.errors import XetalError
from xetal.runtime.host import host
from xetal.runtime.values import (
    BOOL,
    FLOAT,
    INT,
    MAX_INT,
    Array,
    Value,
    as_array,
    items_of,
    paired_shape,
)

EXACT_BELOW = 256  # items; from here on, Floats may differ from the specified in the last digits

_NEAR_OVERFLOW = 9.2e18  # a Float estimate below this is surely a 64-bit Int
_RESULTS = {"Float": FLOAT, "Int": INT, "b": BOOL}


@dataclass(eq=False, repr=False)
class Scalar:
    """A function of items. `item` defines it, and the rest gets the same from whole arrays."""

    name: str
    result: Any  # its dtype, or None for that of the arguments
    item: Callable[..., Value]
    bulk: Callable[..., Array]  # NumPy's version, which checks nothing
    exact: Callable[..., Array] | None = None  # for where `bulk` may differ in the last digits
    doubtful: Callable[..., Any] | None = None  # a mask of the items on which `item` may fail
    growth: Callable[..., int] | None = None  # the magnitude of an Int result, from its arguments'
    overflows: bool = False

    def on_arrays(self, arguments: Sequence[Value], exact: bool, bounded: bool = False) -> Array:
        """The result for arguments with items, under NumPy's broadcasting.

        `bounded` says that the caller has ruled out overflow.
        """
        self.check(arguments, bounded)
        first = arguments[0]
        if self.result is not BOOL and (type(first) is bool or as_array(first).dtype == BOOL):
            arguments = [as_array(first).astype(INT), *arguments[1:]]  # NumPy adds Bools as "or"
        return (self.exact if exact and self.exact else self.bulk)(*arguments)

    def check(self, arguments: Sequence[Value], bounded: bool) -> None:
        """Raise the error of the first item that has one."""
        doubtful = self.doubtful(*arguments) if self.doubtful else False
        if self.overflows and self.growth and not bounded and not is_float(arguments[0]):
            if self.growth(*map(magnitude, arguments)) > MAX_INT:
                estimate = self.bulk(*(np.asarray(each, FLOAT) for each in arguments))
                doubtful = doubtful | ~(np.abs(estimate) < _NEAR_OVERFLOW)
        if doubtful is not False and np.count_nonzero(doubtful):
            mask, *spread = np.broadcast_arrays(doubtful, *arguments)
            for items in zip(*(items_of(each[mask]) for each in spread), strict=True):
                self.item(*items)

    def on_values(self, shape: tuple[int, ...], *arguments: Value) -> Array:
        if 0 in shape:
            same = FLOAT if any(map(is_float, arguments)) else INT
            return np.empty(shape, same if self.result is None else self.result)
        size = arguments[0].size if type(arguments[0]) is ndarray else arguments[-1].size
        return self.on_arrays(arguments, bool(self.exact) and wants_exact(size))


def scalar(name: str, signature: str, doc: str = "", **how: Any) -> Callable[[Code], Code]:
    """Define a scalar built-in by its function on items, and `how` arrays get the same."""

    def record(item: Code) -> Code:
        function = Scalar(name, _RESULTS.get(signature.split()[-1]), item, **how)
        call = _extend_dyadic(function) if signature.count("->") == 2 else _extend_monadic(function)
        BUILTINS[name] = Builtin(name, signature, doc or item.__doc__ or "", call, scalar=function)
        return item

    return record


def _extend_monadic(function: Scalar) -> Callable[..., Value]:
    def call(x: Value) -> Value:
        return function.on_values(x.shape, x) if type(x) is ndarray else function.item(x)

    return call


def _extend_dyadic(function: Scalar) -> Callable[..., Value]:
    def call(x: Value, y: Value) -> Value:
        if type(x) is not ndarray and type(y) is not ndarray:
            return function.item(x, y)
        return function.on_values(paired_shape(function.name, x, y), x, y)

    return call


def wants_exact(*sizes: int) -> bool:
    """Whether arguments of these sizes get Floats that are as specified to the last bit."""
    return max(sizes) < EXACT_BELOW or host().exact


def is_float(value: Value) -> bool:
    return value.dtype.kind == "f" if type(value) is ndarray else type(value) is float


def magnitude(ints: Value) -> int:
    """A number that no item exceeds in size. There must be an item."""
    if type(ints) is not ndarray:
        return abs(int(ints))
    if ints.dtype == BOOL:
        return 1
    whole = ints.base  # a view that repeats items is measured by what it views
    if type(whole) is ndarray and whole.size < ints.size and whole.dtype == ints.dtype:
        return magnitude(whole)
    if ints.size < 2048:  # argmax starts up several times faster than max
        return int(max(ints.item(ints.argmax()), -ints.item(ints.argmin())))
    return max(int(ints.max()), -int(ints.min()))


def overflow(name: str) -> XetalError:
    hint = "Floats reach further: convert with `f_loat`"
    return XetalError("integer-overflow", f"the result of `{name}` is beyond 64 bits", hint=hint)
