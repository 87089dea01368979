"""Scalar functions: what they all share, from extending a scalar to noticing an overflow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.primitives.record import BUILTINS, Builtin
from xetal.runtime.errors import XetalError
from xetal.runtime.host import host
from xetal.runtime.traced import Traced, tracer_of
from xetal.runtime.values import (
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
    growth: Any = None  # the magnitude of an Int result, from its arguments'
    overflows: bool = False
    has_several_errors: bool = False  # so which is raised depends on the order of the items
    identity: int | None = None
    folding: Any = None  # how NumPy folds with it: see `foldings.py`

    def monadic(self, x: Value) -> Value:
        if type(x) is ndarray and x.size:  # the commonest case
            return self.on_arrays((x,), wants_exact(x.size))
        size = prod(shape_of(x))
        if not size:
            return self._on_nothing(x.shape, x)
        return itemwise(self, (x,), wants_exact(size))

    def dyadic(self, x: Value, y: Value) -> Value:
        if type(x) is ndarray and x.size:  # the commonest cases
            if type(y) in _KINDS or (type(y) is ndarray and x.shape == y.shape):
                return self.on_arrays((x, y), not self.exact or wants_exact(x.size))
        shape, other = shape_of(x), shape_of(y)
        if shape != other:
            shape = paired_shape(self.name, x, y) if shape and other else shape or other
        if 0 in shape:
            return self._on_nothing(shape, x, y)
        return itemwise(self, (x, y), not self.exact or wants_exact(prod(shape)))

    def __call__(self, *arguments: Value) -> Value:
        """Apply it as a program would."""
        return self.monadic(*arguments) if len(arguments) == 1 else self.dyadic(*arguments)

    def on_arrays(
        self, arguments: Sequence[Value], exact: bool, fits: bool = False, spare: Array = None
    ) -> Array:
        """The result under NumPy's broadcasting.

        `fits` says that no Int can overflow. `spare` is an array of the result's shape that may be
        written over.
        """
        first = arguments[0]
        kind = first.dtype.kind if type(first) is ndarray else _KINDS.get(type(first))
        if self.result is BOOL and kind in ("b", "i"):
            # NumPy compares Bools with an int in the platform's integer, which it may not fit.
            arguments = [np.int64(each) if type(each) is int else each for each in arguments]
        may_overflow = self.overflows and kind != "f" and not fits
        may_overflow = may_overflow and self.growth(*map(magnitude, arguments)) > MAX_INT
        if may_overflow or self.doubtful:
            self._check(arguments, may_overflow)
        if (kind == "b" or type(first) is int) and self.result is not BOOL:
            # NumPy adds Bools as "or", and adds an int to them in the platform's integer.
            arguments = [np.asarray(first, self.result or INT), *arguments[1:]]
        if exact and self.exact:
            return self.exact(*arguments)
        if spare is not None and type(self.bulk) is np.ufunc:
            if spare.dtype == (
                self.result if self.result is not None else FLOAT if kind == "f" else INT
            ):
                return self.bulk(*arguments, spare)
        return self.bulk(*arguments)

    def _check(self, arguments: Sequence[Value], may_overflow: bool) -> None:
        """Raise the error of the first item that has one."""
        doubtful = self.doubtful(*arguments) if self.doubtful else False
        if may_overflow:
            estimate = self.bulk(*(np.asarray(each, FLOAT) for each in arguments))
            doubtful = doubtful | ~(np.abs(estimate) < _NEAR_OVERFLOW)
        if doubtful is not False and np.count_nonzero(doubtful):
            mask, *spread = np.broadcast_arrays(doubtful, *arguments)
            for items in zip(*(each[mask] for each in spread), strict=True):
                self.item(*map(as_value, items))

    def _on_nothing(self, shape: Shape, *arguments: Value) -> Array:
        same = FLOAT if any(map(is_float, arguments)) else INT
        return np.empty(shape, same if self.result is None else self.result)


def itemwise(function: Scalar, arguments: Sequence[Value], exact: bool = True) -> Value:
    """The first of the core operations (see `core.py`). Its arguments broadcast as in NumPy."""
    has_array = False
    for each in arguments:
        if type(each) is ndarray:
            has_array = True
        elif isinstance(each, Traced):
            return tracer_of(arguments).itemwise(function, arguments, exact)
    return function.on_arrays(arguments, exact) if has_array else function.item(*arguments)


def scalar(
    name: str, signature: str, doc: str = "", **how: Any
) -> Callable[[Callable[..., Value]], Scalar]:
    """Define a scalar built-in by its function on items, and `how` arrays get the same."""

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
    return size < EXACT_BELOW or host().exact


def is_float(value: Value) -> bool:
    return bool(value.dtype == FLOAT) if hasattr(value, "dtype") else type(value) is float


def magnitude(ints: Value) -> int:
    """A number that no item exceeds in size. There must be an item."""
    if type(ints) is not ndarray:
        return abs(int(ints))
    if ints.size <= 8:  # NumPy takes longer to start than Python to finish
        return int(max(map(abs, ints.ravel().tolist())))
    if ints.size < 2048:  # and argmax starts up several times faster than max
        return int(max(ints.item(ints.argmax()), -ints.item(ints.argmin())))
    if ints.dtype == BOOL:
        return 1
    whole = ints.base  # a view that repeats items is measured by what it views
    if type(whole) is ndarray and whole.size < ints.size and whole.dtype == ints.dtype:
        return magnitude(whole)
    return max(int(ints.max()), -int(ints.min()))


def overflow(name: str) -> XetalError:
    hint = "Floats reach further: convert with `f_loat`"
    return XetalError("integer-overflow", f"the result of `{name}` is beyond 64 bits", hint=hint)
