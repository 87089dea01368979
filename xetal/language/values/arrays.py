"""How the language's values are held.

| Type         | Scalar      | Array of rank 1 or more                            |
| ------------ | ----------- | -------------------------------------------------- |
| Int, Bool    | int or bool | int64 or bool: either form may stand for either type |
| Float        | float       | float64                                            |
| Char         | np.uint32   | uint32 code points                                 |
| Box          | Box         | object                                             |
| Unit, tuples | None, tuple | object (Unit only)                                 |

An array is never changed once it is visible, so views are free. The dtype of an array with no
items only records its kind for printing, and may disagree with its type. Wherever there may be
numbers or characters, there may also be a stand-in for them: see `traced.py`.
"""

import sys
from collections.abc import Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.values.traced import Traced, concrete, tracers

Value: TypeAlias = Any
Array: TypeAlias = Any  # an ndarray, or a stand-in for one
Shape: TypeAlias = tuple[int, ...]

INT, FLOAT, BOOL = np.dtype(np.int64), np.dtype(np.float64), np.dtype(np.bool_)
CHAR, OBJECT = np.dtype(np.uint32), np.dtype(object)
MIN_INT, MAX_INT = -(2**63), 2**63 - 1
MAX_ITEMS = 2**24 if sys.platform == "emscripten" else 2**28  # a browser has less memory
MAX_RANK = 32

_SHAPED = (ndarray, Traced)


class Box:
    """A scalar that holds any value."""

    __slots__ = ("content",)

    def __init__(self, content: Value) -> None:
        self.content = content

    def __eq__(self, other: object) -> bool:
        return matches(self, other)

    def __hash__(self) -> int:
        return _content_hash(self)


def as_array(value: Value) -> Array:
    """The value as an array, of rank 0 if it is a scalar."""
    if isinstance(value, _SHAPED):
        return value
    return np.asarray(value, INT if type(value) is int else None)  # never the platform's integer


def as_cells(value: Value) -> Array:
    """The value as an array with a first axis: a scalar becomes a one-item vector."""
    return value if shape_of(value) else as_array(value).reshape((1,))


def as_value(result: Any) -> Value:
    """What NumPy returned, in the language's form: rank 0 is always a plain scalar."""
    if type(result) is ndarray:
        if result.ndim:
            return result
        result = result[()]
    if type(result) is np.float64:
        return float(result)
    return result.item() if isinstance(result, np.generic) and result.dtype != CHAR else result


def shape_of(value: Value) -> Shape:
    return getattr(value, "shape", ())


def items_of(value: Value) -> list[Value]:
    """Every item as a scalar, in row-major order."""
    if type(value) is ndarray:
        return list(value.flat) if value.dtype == CHAR else value.ravel().tolist()
    return list(value.ravel()) if shape_of(value) else [value]


def cells_of(array: Array) -> list[Value]:
    """The items of a vector, the rows of a matrix, the planes of a rank-3 array."""
    return items_of(array) if array.ndim == 1 else list(array)


def from_items(items: Sequence[Value], shape: Shape) -> Value:
    """The array of these scalars."""
    forms = set(map(type, items))
    if forms <= {bool, int, float}:
        dtype: Any = FLOAT if float in forms else BOOL if forms == {bool} else INT
    elif len(forms) > 1 or tuple in forms:  # only without the type checker
        raise XetalError("type-mismatch", "an array holds items of one type, and no tuples")
    else:
        dtype = CHAR if np.uint32 in forms else OBJECT
    return as_value(np.fromiter(items, dtype, len(items)).reshape(shape))


def empty_like(kind: Value, shape: Shape) -> Array:
    """An empty array with the dtype of another value. Its type is unknown, so Bool becomes Int."""
    dtype = as_array(kind).dtype
    return np.empty(shape, INT if dtype == BOOL else dtype)


def boxes(contents: Sequence[Value]) -> Array:
    """A vector with a box for each value."""
    return np.fromiter(map(Box, contents), OBJECT, len(contents))


def from_text(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), CHAR)


def to_text(value: Value) -> str:
    """The characters of a Char value, in row-major order."""
    return str(as_array(value).tobytes(), "utf-32-le", "surrogatepass")


def matches(x: Value, y: Value) -> bool:
    """Whether two values have the same shape and equal items, to any depth."""
    x, y = concrete(x), concrete(y)
    if type(x) is not type(y) and {type(x), type(y)} & {Box, tuple, ndarray}:
        return False
    if type(x) is Box:
        return matches(x.content, y.content)
    if type(x) is tuple:
        pairs = zip(x, y, strict=False)
        return len(x) == len(y) and all([matches(a, b) for a, b in pairs])
    if type(x) is not ndarray:
        return bool(x == y)
    if x.shape != y.shape:
        return False
    if x.dtype == OBJECT:
        return matches(tuple(x.flat), tuple(y.flat))
    return bool((x == y).all())


def _content_hash(value: Value) -> int:
    """A hash that is the same for any two values that match."""
    value = concrete(value)
    if type(value) is Box:
        return hash((_content_hash(value.content),))
    if type(value) is tuple:
        return hash(tuple([_content_hash(part) for part in value]))
    if type(value) is not ndarray:
        return hash(value)
    if value.dtype == OBJECT:
        return hash((value.shape, _content_hash(tuple(value.flat))))
    return hash((value.shape, *value.ravel().tolist()))


def checked_shape(shape: Sequence[int]) -> Shape:
    """The shape, if it is within the limits. Call this before allocating an array."""
    if len(shape) > MAX_RANK:
        raise XetalError("too-large", f"an array has at most {MAX_RANK} axes, not {len(shape)}")
    if (prod(shape) or prod(filter(None, shape))) > MAX_ITEMS:  # an empty array's axes count too
        limit = f"2^{MAX_ITEMS.bit_length() - 1} ({MAX_ITEMS}) items"
        message = f"{describe_shape(shape)} is past the limit of {limit}"
        raise XetalError("too-large", message)
    for tracer in tracers():
        tracer.before_making(tuple(shape))
    return tuple(shape)


def describe_shape(shape: Sequence[int]) -> str:
    return f"shape {' '.join(map(str, shape))}" if len(shape) else "a scalar"


def shape_mismatch(name: str, left: Shape, right: Shape, hint: str | None = None) -> XetalError:
    sides = f"{describe_shape(left)} on the left and {describe_shape(right)} on the right"
    return XetalError("shape-mismatch", f"`{name}` cannot combine {sides}", hint=hint)


def paired_shape(name: str, x: Value, y: Value) -> Shape:
    """The shape of an item-by-item result: the two must agree, unless one is a scalar."""
    left, right = shape_of(x), shape_of(y)
    if left and right and left != right:
        raise shape_mismatch(name, left, right, _how_to_extend(left, right))
    return left or right


def _how_to_extend(left: Shape, right: Shape) -> str | None:
    """A hint that shows how to repeat the argument of lower rank to the other's shape."""
    if (1,) in (left, right):
        return "a one-item vector is not a scalar: `f_irst` takes its item"
    small, large = sorted((left, right), key=len)
    is_matrix, ways = len(large) == 2, []
    if large[-len(small) :] == small:
        code = f"({_any_array(large[: -len(small)])}) 'r_ight t_able v"
        ways.append((code, "as every row" if is_matrix else "along new first axes"))
    if large[: len(small)] == small:
        code = f"v 'l_eft t_able {_any_array(large[len(small) :])}"
        ways.append((code, "as every column" if is_matrix else "along new last axes"))
    if not ways:
        return None
    side, form = ("left", "`({})`") if small == left else ("right", "`{}`")
    choices = ", and ".join(f"{form.format(code)} repeats it {how}" for code, how in ways)
    pairing = "r_ows" if len(small) == 1 and large[-1:] == small else "c_ells"
    library = f"Or pair them with `{pairing}`, from the library Arrays"
    return f"only a scalar extends. If v is the {side} argument, {choices}. {library}"


def _any_array(shape: Shape) -> str:
    """X_eTaL code for some array of this shape."""
    extents = " ".join(map(str, shape))
    return f"r_ange {extents}" if len(shape) == 1 else f"{extents} r_eshape 0"


def truth(value: Value) -> bool:
    """A guard's condition as a bool. It must be a scalar 0 or 1."""
    if shape_of(value):
        message = f"a guard needs one condition, but this has {describe_shape(value.shape)}"
        hint = "use `f_irst`, `m_atch`, or `'& r_/` to make it one"
        raise XetalError("not-a-scalar", message, hint=hint)
    if type(value) not in (bool, int) or value not in (0, 1):
        raise XetalError("not-a-bool", "a guard's condition must be 0 or 1")
    return bool(value)
