"""The shortcut of `e_ach` and `t_able`: a pure scalar operand runs once, on whole arrays."""

from collections.abc import Hashable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from xetal.primitives import kernels
from xetal.primitives.scalar import Scalar, wants_exact
from xetal.runtime.functions import Function
from xetal.runtime.host import Cell
from xetal.runtime.values import OBJECT, Array, Box, Shape, Value, as_array

WORTHWHILE = 24  # items; for fewer, calling the function on each is quicker


class Use(NamedTuple):
    """A name from outside a lambda, read as a scalar or as a vector to select from."""

    name: Hashable
    as_vector: bool


class Vectorised(NamedTuple):
    """A lambda as a kernel. Its function value pairs this with a value for each of `outside`."""

    kernel: kernels.Kernel
    parameters: Sequence[Hashable]
    outside: Sequence[Use]


def at_once(f: Value, arguments: list[Value], shape: Shape) -> Array | None:
    """`f` of arguments that broadcast to `shape`, or None if it must be called item by item."""
    if type(f) is not Function or f.needs != len(arguments) or prod(shape) < WORTHWHILE:
        return None
    arrays = list(map(as_array, arguments))
    if any(array.dtype == OBJECT for array in arrays) or not all(map(_is_simple, f.given)):
        return None
    exact = wants_exact(max(array.size for array in arrays))
    if f.builtin and f.builtin.scalar:
        function: Scalar = f.builtin.scalar
        return function.on_arrays([*f.given, *arguments], exact)
    if not f.kernel:
        return None
    form, captured = f.kernel
    inputs = dict(zip(form.parameters, [*f.given, *arguments], strict=True))
    for use, value in zip(form.outside, captured, strict=True):
        value = value.value if type(value) is Cell else value
        is_vector = type(value) is ndarray and value.ndim == 1 and value.dtype != OBJECT
        if not (is_vector if use.as_vector else _is_simple(value)):
            return None
        inputs[use] = Box(value) if use.as_vector else value
    results = kernels.run([form.kernel], inputs, shape, exact)
    return results[0] if results else None


def _is_simple(value: Value) -> bool:
    return isinstance(value, int | float | np.uint32)
