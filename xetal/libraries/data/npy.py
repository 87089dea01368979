"""NumPy's `.npy` format, as a file or as a member of a `.npz`. No pickle is ever loaded."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path
from tokenize import TokenError
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.files import replacing, reporting
from xetal.language.runtime.recursion import foreign_code
from xetal.language.values.arrays import FLOAT, INT, Array, Shape, checked_shape

_LONGEST_HEADER = 2**14  # bytes: more than NumPy will parse
_TOO_DEEP = RecursionError, MemoryError  # how Python's parser refuses deep nesting


def read(path: Path, wanted: Any) -> Array:
    """The file's array as FLOAT or INT, if that changes no item."""
    with reporting("read", path), open(path, "rb") as file:
        stored = load(str(path), file)
    other = "r_eadNpyInts" if wanted == FLOAT else "r_eadNpy"
    is_other_kind = (stored.dtype.kind == "f") == (wanted == INT)
    return converted(
        str(path), stored, wanted, f"read it with `{other}`" if is_other_kind else None
    )


def write(path: Path, array: Array) -> None:
    with replacing(path) as file:
        # Given the file itself, NumPy would write behind its back, and miss a write cut short.
        np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)


def load(source: str, file: IO[bytes]) -> Array:
    """The array as it is stored. Its header is checked before NumPy takes the memory."""
    start = file.read(_LONGEST_HEADER)
    shape, dtype = header(source, io.BytesIO(start))
    if dtype.kind not in "biuf":
        kinds = {"O": "pickled objects", "c": "complex numbers", "V": "records"}
        held = kinds.get(dtype.kind, "times" if dtype.kind in "mM" else "text")
        raise XetalError("bad-data", f"{source} holds {held}, not real numbers")
    with naming(source):
        size = prod(checked_shape(shape)) * dtype.itemsize
    if not file.seekable():  # a pipe
        file = io.BytesIO(start + file.read(size + 1))
    file.seek(0)
    try:
        stored = np.load(file, allow_pickle=False)
    except ValueError:
        raise XetalError("bad-data", f"{source} is cut short") from None
    if file.read(1):
        raise XetalError("bad-data", f"{source} holds more than its one array")
    # Some releases of NumPy crash when they compare an array of the other byte order.
    return stored.astype(dtype.newbyteorder("="), copy=False)


def header(source: str, file: IO[bytes]) -> tuple[Shape, Any]:
    """The array's shape and dtype."""
    try:
        major, minor = npy_format.read_magic(file)
        parse = npy_format.read_array_header_1_0 if major == 1 else npy_format.read_array_header_2_0
        with foreign_code():
            shape, _, dtype = parse(io.BytesIO(file.read(_LONGEST_HEADER)))
        is_known = 1 <= major <= 3 and not minor
        if is_known and all(type(extent) is int and 0 <= extent < 2**63 for extent in shape):
            return shape, dtype
    except (ValueError, TypeError, IndexError, SyntaxError, TokenError, *_TOO_DEEP):
        pass
    hint = "`numpy.save` writes such files; a `.npz` file is read by `r_eadArray`"
    raise XetalError("bad-data", f"{source} is not a `.npy` file, or is damaged", hint=hint)


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the file in front of the message of an error, such as that of a limit."""
    try:
        yield
    except XetalError as error:
        raise XetalError(error.code, f"{source}: {error.message}", hint=error.hint) from None


def converted(source: str, stored: Array, wanted: Any, hint: str | None = None) -> Array:
    """The array as FLOAT or INT, if that changes no item."""
    array = stored.astype(wanted, order="C", copy=False)
    is_widened = wanted == FLOAT and stored.dtype.itemsize < FLOAT.itemsize
    if (
        is_widened
        or stored.dtype in (wanted, bool)
        or not (changed := _changed(stored, array)).any()
    ):
        return array
    place = np.unravel_index(changed.argmax(), array.shape)
    item = " ".join(str(index + 1) for index in place) or "1"
    kind = "a Float" if wanted == FLOAT else "an Int"
    message = f"{source}, item {item}: {stored[place]!s} is not exactly {kind}"
    raise XetalError("bad-data", message, hint=hint)


def _changed(stored: Array, array: Array) -> Any:
    differs = array.astype(stored.dtype) != stored
    # A cast out of range may wrap or saturate, and then undo itself on the way back.
    if array.dtype == INT:
        return differs | (stored >= 2**63) | np.isinf(stored)
    if stored.dtype.kind == "f":
        return differs & ~np.isnan(stored)
    return differs | (array >= np.iinfo(stored.dtype).max + 1)
