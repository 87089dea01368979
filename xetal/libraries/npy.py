"""NumPy's `.npy` files. Only NumPy's header parser sees the file, so no pickle can be loaded."""

from math import prod
from pathlib import Path
from tokenize import TokenError
from types import SimpleNamespace
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy_format

from xetal.runtime.errors import XetalError
from xetal.runtime.files import replacing, reporting
from xetal.runtime.values import FLOAT, INT, Array, Shape, checked_shape


def read(path: Path, wanted: Any) -> Array:
    """The file's array as FLOAT or INT, if that changes no item."""
    with reporting("read", path), open(path, "rb") as file:
        shape, by_columns, dtype = _header(path, file)
        if dtype.kind not in "biuf":
            kinds = {"O": "pickled objects", "c": "complex numbers", "V": "records"}
            held = kinds.get(dtype.kind, "times" if dtype.kind in "mM" else "text")
            raise XetalError("bad-data", f"{path} holds {held}, not real numbers")
        try:
            size = prod(checked_shape(shape)) * dtype.itemsize
        except XetalError as error:
            raise XetalError(error.code, f"{path}: {error.message}") from None
        content = file.read(size)
        if len(content) < size or file.read(1):
            fault = "is cut short" if len(content) < size else "holds more than its one array"
            raise XetalError("bad-data", f"{path} {fault}")
    # Some releases of NumPy crash when they compare an array of the other byte order.
    native = np.frombuffer(content, dtype).astype(dtype.newbyteorder("="), copy=False)
    stored = native.reshape(shape, order="F" if by_columns else "C")
    array = stored.astype(wanted, order="C", copy=False)
    if dtype.kind != "b" and stored.dtype != wanted and (changed := _changed(stored, array)).any():
        place = np.unravel_index(changed.argmax(), shape)
        item = " ".join(str(index + 1) for index in place) or "1"
        kind, other = ("a Float", "r_eadNpyInts") if wanted == FLOAT else ("an Int", "r_eadNpy")
        message = f"{path}, item {item}: {stored[place]!s} is not exactly {kind}"
        hint = f"read it with `{other}`" if (dtype.kind == "f") == (wanted == INT) else None
        raise XetalError("bad-data", message, hint=hint)
    return array


def write(path: Path, array: Array) -> None:
    with replacing(path) as file:
        # Given the file itself, NumPy would write behind its back, and miss a write cut short.
        np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)


def _header(path: Path, file: BinaryIO) -> tuple[Shape, bool, Any]:
    try:
        major, _ = npy_format.read_magic(file)
        parse = npy_format.read_array_header_1_0 if major == 1 else npy_format.read_array_header_2_0
        header = parse(file)
        if major <= 3 and all(type(extent) is int and extent >= 0 for extent in header[0]):
            return header
    except (ValueError, TypeError, IndexError, SyntaxError, TokenError):
        pass
    hint = "`numpy.save` writes such files; a `.npz` file is a zip archive of them"
    raise XetalError("bad-data", f"{path} is not a `.npy` file, or is damaged", hint=hint)


def _changed(stored: Array, array: Array) -> Any:
    differs = array.astype(stored.dtype) != stored
    # A cast out of range may wrap or saturate, and then undo itself on the way back.
    if array.dtype == INT:
        return differs | (stored >= 2**63) | np.isinf(stored)
    if stored.dtype.kind == "f":
        return differs & ~np.isnan(stored)
    return differs | (array >= np.iinfo(stored.dtype).max + 1)
