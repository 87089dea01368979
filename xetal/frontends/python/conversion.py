"""Python objects as the language's values and types, and back."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.frontends.python.sequences import (
    array_of,
    as_floats,
    as_ints,
    is_nested,
    require_no_mask,
)
from xetal.language.checker import types
from xetal.language.checker.notation import show_type
from xetal.language.checker.types import Con, MismatchError, Type, Var, resolve, unify
from xetal.language.diagnostics.errors import XetalError
from xetal.language.values.arrays import (
    BOOL,
    CHAR,
    FLOAT,
    INT,
    MAX_INT,
    MAX_ITEMS,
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
    items_of,
    shape_of,
    to_text,
)
from xetal.language.values.functions import Function
from xetal.language.values.nested import map_leaves
from xetal.language.values.traced import Traced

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
        from xetal.libraries.data.tables.frames import from_dict

        return from_dict(thing), Con("Table")
    if hasattr(thing, "columns") and _is_frame(thing):
        from xetal.libraries.data.tables.frames import from_frame

        return from_frame(thing), Con("Table")
    if isinstance(thing, tuple):
        if len(thing) < 2:
            raise TypeError("an X_eTaL tuple has two or more parts")
        values, parts = zip(*map(from_python, thing), strict=True)
        return values, Con(",", parts)
    if isinstance(thing, int) and not MIN_INT <= thing <= MAX_INT:
        raise TypeError("this int does not fit in 64 bits")
    if isinstance(thing, range):
        checked_shape([len(thing[: MAX_ITEMS + 1])])
        thing = list(thing) or np.empty(0, INT)
    if is_nested(type(thing)):
        items = array_of(thing)
        return _boxed(list(thing), (len(thing),)) if items is None else _from_array(items)
    with suppress(ValueError):
        array = np.asanyarray(thing)
        require_no_mask(array)
        if array.dtype != OBJECT or array.ndim:
            return _from_array(np.asarray(array))
    raise TypeError(f"a {type(thing).__name__} is not an X_eTaL value")


def _is_frame(thing: Any) -> bool:
    """Whoever has a frame has imported its library, so this never needs to."""
    kinds = (getattr(sys.modules.get(it), "DataFrame", ()) for it in ("pandas", "polars"))
    return any(isinstance(thing, kind) for kind in kinds)


def _from_array(array: Array) -> tuple[Value, Type]:
    kind, shape = array.dtype.kind, checked_shape(array.shape)
    if kind == "b":
        return _lent(array), Var(types.TRUTHY, types.GENERIC)
    if kind in "iu":
        return _lent(as_ints(array)), types.INT
    if kind == "f":
        floats = array.astype(FLOAT, copy=False)
        if array.itemsize > FLOAT.itemsize and (np.isinf(floats) != np.isinf(array)).any():
            raise TypeError(f"an item of this {array.dtype} array is too large for a Float")
        return _lent(floats), types.FLOAT
    if array.dtype in ("<U1", ">U1"):
        return as_value(array.astype("U1", copy=False).view(CHAR)), types.CHAR
    if kind in "UTO":
        return _boxed(array.ravel().tolist(), shape)
    raise TypeError(f"X_eTaL has no type for items of {array.dtype}")


def _lent(array: Array) -> Value:
    """A new object each time, so that no copy made of the old items is used again."""
    view = array.view()
    view.flags.writeable = False
    return as_value(view)


def _boxed(things: list[Any], shape: tuple[int, ...]) -> tuple[Value, Type]:
    converted = list(map(from_python, things))
    content = Var(0, types.GENERIC)
    for _, type_ in converted:
        _unify(content, type_, "the items of a list share one type")
    values = [widened(*each, content) for each in converted]
    return as_value(boxes(values).reshape(shape)), Con("Box", (settled(content),))


def fitted(value: Value, found: Type, wanted: Type, complaint: str) -> Value:
    """The value as one of the wanted type, to which only Ints are converted, to Floats."""
    _unify(wanted, found, complaint)
    return widened(value, found, settled(wanted))


def _unify(wanted: Type, found: Type, complaint: str) -> None:
    try:
        unify(wanted, loosened(found))
    except MismatchError:
        types_met = f"found {show_type(found)}, not {show_type(settled(wanted))}"
        raise TypeError(f"{complaint}: {types_met}") from None


def loosened(type_: Type) -> Type:
    """The type with "any number" in place of each Int that could be converted."""
    type_ = resolve(type_)
    if isinstance(type_, Var) or type_.name == "->":
        return type_
    if type_.name == "Int":
        return Var(types.NUM, types.GENERIC)
    return Con(type_.name, tuple([loosened(part) for part in type_.parts]))


def settled(type_: Type) -> Type:
    """The type, now that each number in it that need not be a Float has become an Int."""
    for var in types.variables(type_):
        if var.classes & types.NUM:
            var.link = types.INT
    return types.substitute(type_, {})


def with_floats(found: Type, loose: Type) -> Type:
    """The type with Float for each Int that its loosened form has since been unified with."""
    found, loose = resolve(found), resolve(loose)
    if isinstance(found, Var) or isinstance(loose, Var):
        return found
    if found.name == "Int":
        return types.FLOAT if loose.name == "Float" else found
    return Con(found.name, tuple(map(with_floats, found.parts, loose.parts)))


def widened(value: Value, found: Type, wanted: Type) -> Value:
    """The value with Floats in place of its Ints, wherever the wanted type has them."""
    found, wanted = resolve(found), resolve(wanted)
    if isinstance(found, Var) or isinstance(wanted, Var) or found == wanted:
        return value
    if found.name == "Int":
        return as_value(as_floats(as_array(value)))
    if found.name == ",":
        return tuple(map(widened, value, found.parts, wanted.parts))
    contents = [widened(box.content, *found.parts, *wanted.parts) for box in items_of(value)]
    return as_value(boxes(contents).reshape(shape_of(value)))


def copied(value: Value) -> Value:
    """The value in memory of its own."""
    return map_leaves(lambda it: it.copy() if type(it) is ndarray else it, value, functions=False)


def to_python(value: Value, type_: Type, wrap: Wrap) -> Any:
    """The value for Python's use, in memory of its own. `wrap` makes a callable of a function."""
    if isinstance(value, Traced):
        message = "Python cannot be given a value that needs a gradient"
        raise XetalError("not-differentiable", message, hint="pass it through Grad's `c_onstant`")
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
        from xetal.libraries.data.tables.frames import to_dict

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
    own = (array.view("U1") if array.dtype == CHAR else array).copy("K")
    own.flags.writeable = False
    return own if own.ndim else own.item()
