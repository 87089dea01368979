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
    Shape,
    Value,
    items_of,
    paired_shape,
)

EXACT_BELOW = 256  # items; from here on, Floats may differ from the specified in the last digits

_NEAR_OVERFLOW = 9.2e18  # a Float estimate below this is surely a 64-bit Int
_KINDS = {bool: "b", int: "i", float: "f"}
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

    def on_arrays(
        self, arguments: Sequence[Value], exact: bool, bounded: bool = False, spare: Any = None
    ) -> Array:
        """The result for arguments with items, under NumPy's broadcasting.

        `bounded` says that the caller has ruled out overflow. `spare` is an array of the
        result's shape that may be overwritten.
        """
        first = arguments[0]
        kind = first.dtype.kind if type(first) is ndarray else _KINDS.get(type(first))
        may_overflow = self.overflows and kind != "f" and not bounded
        if may_overflow or self.doubtful:
            self._check(arguments, may_overflow)
        if kind in ("b", "i") and self.result is not BOOL:
            # NumPy adds Bools as "or", and adds an int to them in the platform's integer.
            arguments = [np.asarray(first, INT), *arguments[1:]]
        if exact and self.exact:
            return self.exact(*arguments)
        if spare is not None and type(self.bulk) is np.ufunc:
            if spare.dtype != BOOL if self.result is None else spare.dtype == self.result:
                arguments = [*arguments, spare]
        return self.bulk(*arguments)

    def _check(self, arguments: Sequence[Value], may_overflow: bool) -> None:
        """Raise the error of the first item that has one."""
        doubtful = self.doubtful(*arguments) if self.doubtful else False
        if may_overflow and self.growth and self.growth(*map(magnitude, arguments)) > MAX_INT:
            estimate = self.bulk(*(np.asarray(each, FLOAT) for each in arguments))
            doubtful = doubtful | ~(np.abs(estimate) < _NEAR_OVERFLOW)
        if doubtful is not False and np.count_nonzero(doubtful):
            mask, *spread = np.broadcast_arrays(doubtful, *arguments)
            for items in zip(*(items_of(each[mask]) for each in spread), strict=True):
                self.item(*items)

    def on_nothing(self, shape: Shape, *arguments: Value) -> Array:
        same = FLOAT if any(map(is_float, arguments)) else INT
        return np.empty(shape, same if self.result is None else self.result)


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
        if type(x) is not ndarray:
            return function.item(x)
        if not x.size:
            return function.on_nothing(x.shape, x)
        return function.on_arrays((x,), x.size < EXACT_BELOW or host().exact)

    return call


def _extend_dyadic(function: Scalar) -> Callable[..., Value]:
    def call(x: Value, y: Value) -> Value:
        array = x if type(x) is ndarray else y
        if type(array) is not ndarray:
            return function.item(x, y)
        if type(y) is ndarray and y.shape != array.shape:
            paired_shape(function.name, x, y)
        if not array.size:
            return function.on_nothing(array.shape, x, y)
        return function.on_arrays((x, y), array.size < EXACT_BELOW or host().exact)

    return call


def wants_exact(size: int) -> bool:
    """Whether Floats must be as specified to the last bit, given the largest argument's size."""
    return size < EXACT_BELOW or host().exact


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
