"""Files of named arrays, `.npz` and `.safetensors`, each through the package that owns it."""

import difflib
import lzma
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.extras import require_extra
from xetal.language.runtime.files import replacing, reporting
from xetal.language.values.arrays import FLOAT, Array, Shape, checked_shape
from xetal.libraries.data import npy


class Archive(ABC):
    """An open file. What it gives is Floats, and within the limit on items."""

    def __init__(self, path: Path, names: list[str], contents: Any) -> None:
        self.path, self.names, self._contents = path, names, contents
        self._known = set(names)

    @classmethod
    @abstractmethod
    def open(cls, path: Path, file: BinaryIO) -> AbstractContextManager["Archive"]: ...

    @staticmethod
    @abstractmethod
    def write(file: BinaryIO, arrays: dict[str, Any]) -> None: ...

    @abstractmethod
    def _shape(self, name: str) -> Shape: ...

    @abstractmethod
    def _stored(self, name: str) -> Array: ...

    def _stored_cells(self, name: str, indices: Array) -> Array:
        return self._stored(name)[indices]

    def _source(self, name: str) -> str:
        return f"array {name} of {self.path}"

    def shape(self, name: str) -> Shape:
        if name not in self._known:
            near = difflib.get_close_matches(name, self.names, 1)
            hint = f"the nearest name is {near[0]}; " if near else ""
            message = f"{self.path} has no array {name}"
            raise XetalError("bad-data", message, hint=f"{hint}Data's `n_amesIn` lists them all")
        return self._shape(name)

    def array(self, name: str) -> Array:
        shape = self.shape(name)
        with npy.naming(self._source(name)):
            checked_shape(shape)
        return npy.converted(self._source(name), self._stored(name), FLOAT)

    def cells(self, name: str, indices: Array) -> Array:
        shape = checked_shape(indices.shape + self.shape(name)[1:])
        if 0 in shape:
            return np.empty(shape)
        stored = self._stored_cells(name, indices.ravel()).reshape(shape)
        return npy.converted(f"these cells of {self._source(name)}", stored, FLOAT)


class _Npz(Archive):
    """A zip archive with a `.npy` file for each array."""

    @classmethod
    @contextmanager
    def open(cls, path: Path, file: BinaryIO) -> Iterator[Archive]:
        broken = zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError
        try:
            with zipfile.ZipFile(file) as members:
                names = [name[:-4] for name in members.namelist() if name.endswith(".npy")]
                yield cls(path, names, members)
        except (*broken, OSError, RuntimeError, ValueError) as failure:
            raise _damaged(path, failure) from None

    @staticmethod
    def write(file: BinaryIO, arrays: dict[str, Any]) -> None:
        np.savez(file, **arrays)

    def _shape(self, name: str) -> Shape:
        with self._contents.open(f"{name}.npy") as member:
            return npy.header(self._source(name), member)[0]

    def _stored(self, name: str) -> Array:
        with self._contents.open(f"{name}.npy") as member:
            return npy.load(self._source(name), member)


class _Safetensors(Archive):
    """It is mapped into memory, so that only what is asked for is read."""

    _REAL = frozenset("BOOL U8 I8 U16 I16 U32 I32 U64 I64 F16 BF16 F32 F64".split())

    @classmethod
    @contextmanager
    def open(cls, path: Path, file: BinaryIO) -> Iterator[Archive]:
        require_extra("models", "a `.safetensors` file", "safetensors", "ml_dtypes")
        from safetensors import SafetensorError, safe_open

        import_module("ml_dtypes")  # which teaches NumPy bfloat16
        try:
            with safe_open(path, "numpy") as tensors:
                yield cls(path, list(tensors.keys()), tensors)
        except SafetensorError as failure:
            raise _damaged(path, failure) from None

    @staticmethod
    def write(file: BinaryIO, arrays: dict[str, Any]) -> None:
        require_extra("models", "a `.safetensors` file", "safetensors")
        from safetensors.numpy import save

        file.write(save(arrays))

    def _shape(self, name: str) -> Shape:
        return tuple(self._contents.get_slice(name).get_shape())

    def _stored(self, name: str) -> Array:
        self._require_real(name)
        return self._contents.get_tensor(name)

    def _stored_cells(self, name: str, indices: Array) -> Array:
        self._require_real(name)
        whole, (distinct, places) = self._contents.get_slice(name), np.unique_inverse(indices)
        return np.concatenate([whole[at : at + 1] for at in distinct.tolist()])[places]

    def _require_real(self, name: str) -> None:
        if (kind := self._contents.get_slice(name).get_dtype()) not in self._REAL:
            message = f"{self._source(name)} holds items of type {kind}, which cannot be read"
            raise XetalError("bad-data", message)


_FORMATS: dict[str, type[Archive]] = {".npz": _Npz, ".safetensors": _Safetensors}


def _format(path: Path, code: str) -> type[Archive]:
    if path.suffix.lower() not in _FORMATS:
        raise XetalError(code, f"{path} is not named as a `.npz` or a `.safetensors` file")
    return _FORMATS[path.suffix.lower()]


def _damaged(path: Path, cause: Exception) -> XetalError:
    message = f"{path} is damaged or cut short, or is not a `{path.suffix}` file"
    return XetalError("bad-data", f"{message}: {cause}" if str(cause) else message)


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with reporting("read", path), open(path, "rb") as file:
        with _format(path, "bad-data").open(path, file) as archive:
            yield archive


def write(path: Path, arrays: dict[str, Array]) -> None:
    """As float64. The file takes the place of an earlier one only once it is complete."""
    kind = _format(path, "domain")
    with replacing(path) as file:
        kind.write(file, {name: np.asarray(it, FLOAT, order="C") for name, it in arrays.items()})
