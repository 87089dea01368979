"""Python objects as the language's values and types, and back."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.checker import types
from xetal.checker.notation import show_type
from xetal.checker.types import Con, MismatchError, Type, Var, is_a, resolve, unify
from xetal.runtime.functions import Function
from xetal.runtime.values import (
    BOOL,
    CHAR,
    FLOAT,
    INT,
    MAX_INT,
    MIN_INT,
    OBJECT,
    Array,
    Box,
    Value,
    as_array,
    as_value,
    boxes,
    checked_shape,
    from_text,
    to_text,
)

_DTYPES = {"Int": INT, "Bool": BOOL, "Float": FLOAT, "Char": CHAR, "Box": OBJECT}
_UNKNOWN = Var(0, 0)

Wrap = Callable[[Function, Type], Any]


def from_python(thing: Any) -> tuple[Value, Type]:
    """The value and its type. An array that needs no conversion is used in place."""
    if thing is None:
        return None, types.UNIT
    if isinstance(thing, str):
        return from_text(thing), types.CHAR
    if isinstance(thing, dict):
        from xetal.libraries.tables.dicts import from_dict

        return from_dict(thing), Con("Table")
    if isinstance(thing, tuple):
        if len(thing) < 2:
            raise TypeError("an X_eTaL tuple has two or more parts")
        values, parts = zip(*map(from_python, thing), strict=True)
        return values, Con(",", parts)
    if isinstance(thing, int) and not MIN_INT <= thing <= MAX_INT:
        raise TypeError("this int does not fit in 64 bits")
    if isinstance(thing, ndarray) and np.any(getattr(thing, "mask", False)):
        raise TypeError("X_eTaL has no masked items: fill them first")
    array = None
    with suppress(ValueError):  # a list of unequal arrays
        array = np.asarray(thing)
    if isinstance(thing, list) and (array is None or array.dtype.kind in "UO"):
        return _boxed(thing, (len(thing),))
    if array is None or (array.dtype == OBJECT and not array.ndim):
        raise TypeError(f"a {type(thing).__name__} is not an X_eTaL value")
    return _from_array(array)


def _from_array(array: Array) -> tuple[Value, Type]:
    kind, shape = array.dtype.kind, checked_shape(array.shape)
    if kind == "b":
        return as_value(array), Var(types.TRUTHY, types.GENERIC)
    if kind == "u" and array.itemsize == 8 and array.max(initial=0) > MAX_INT:
        raise TypeError(f"{array.max()} does not fit in a 64-bit Int")
    if kind in "iuf":
        dtype, type_ = (FLOAT, types.FLOAT) if kind == "f" else (INT, types.INT)
        return as_value(array.astype(dtype, copy=False)), type_
    if array.dtype == "U1":
        return as_value(array.view(CHAR)), types.CHAR
    if kind in "UTO":
        return _boxed(array.ravel().tolist(), shape)
    raise TypeError(f"X_eTaL has no type for items of {array.dtype}")


def _boxed(things: list[Any], shape: tuple[int, ...]) -> tuple[Value, Type]:
    converted = list(map(from_python, things))
    has_floats = any(type_ is types.FLOAT for _, type_ in converted)
    content: Type = types.FLOAT if has_floats else Var(0, types.GENERIC)
    values = [fitted(*each, content, "the items of a list share one type") for each in converted]
    return as_value(boxes(values).reshape(shape)), Con("Box", (content,))


def fitted(value: Value, found: Type, wanted: Type, complaint: str) -> Value:
    """The value as one of the wanted type, to which only Ints are converted, to Floats."""
    if is_a(wanted, "Float") and found is types.INT:
        return as_value(as_array(value).astype(FLOAT))
    try:
        unify(wanted, found)
    except MismatchError:
        raise TypeError(f"{complaint}: found {show_type(found)}, not {show_type(wanted)}") from None
    return value


def copied(value: Value) -> Value:
    """The value in memory of its own."""
    if type(value) is tuple:
        return tuple(map(copied, value))
    if type(value) is Box:
        return Box(copied(value.content))
    if type(value) is ndarray and value.dtype == OBJECT:
        return np.fromiter(map(copied, value.flat), OBJECT).reshape(value.shape)
    return value.copy() if type(value) is ndarray else value


def to_python(value: Value, type_: Type, wrap: Wrap) -> Any:
    """The value for Python's use. `wrap` makes a callable of a function."""
    type_ = resolve(type_)
    name, parts = (None, ()) if isinstance(type_, Var) else type_
    if type(value) is tuple:
        pairs = zip(value, parts or [_UNKNOWN] * len(value), strict=True)
        return tuple(to_python(item, part, wrap) for item, part in pairs)
    if type(value) is Box:
        return to_python(value.content, parts[0] if parts else _UNKNOWN, wrap)
    if type(value) is Function:
        return wrap(value, type_)
    if type(value).__name__ == "Table":  # by name, so that Data loads only when it is used
        from xetal.libraries.tables.dicts import to_dict

        return to_dict(value)
    array = as_array(value)
    if isinstance(type_, Var) and types.is_condition(type_) and not (array >> 1).any():
        name = "Bool"
    array = array.astype(_DTYPES.get(name or "", array.dtype), copy=False)
    if array.dtype == OBJECT and array.ndim:
        return [to_python(as_value(cell), type_, wrap) for cell in array]
    if array.dtype == OBJECT and value is not None:
        raise TypeError(f"Python has no counterpart of `{value}`: give it as text, with `f_ormat`")
    if array.dtype == CHAR and array.ndim < 2:
        return to_text(array)
    view = array.view("U1") if array.dtype == CHAR else array.view()
    view.flags.writeable = False
    return view if view.ndim else view.item()
