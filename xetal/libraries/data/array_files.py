"""Data's exports for files of arrays."""

from pathlib import Path

import numpy as np

from xetal.language.runtime.files import find_data
from xetal.language.values.arrays import (
    FLOAT,
    INT,
    Array,
    Value,
    as_array,
    as_value,
    to_text,
)
from xetal.libraries.data import npy
from xetal.libraries.data.exports import export
from xetal.libraries.data.unpacking import unpacked


@export("r_eadNpy", "Char -> Float")
def read_npy(path: Value) -> Value:
    """The array in a `.npy` file, as Floats. An item that would change is an error.

    >> _ := 1 2 d:w_riteNpy "v.npy"; d:r_eadNpy "v.npy"
    1.0 2.0
    """
    return as_value(npy.read(find_data(to_text(path)), FLOAT))


@export("r_eadNpyInts", "Char -> Int")
def read_npy_ints(path: Value) -> Value:
    """The array in a `.npy` file, as Ints. An item that would change is an error.

    >> _ := 1 2 d:w_riteNpy "v.npy"; d:r_eadNpyInts "v.npy"
    1 2
    """
    return as_value(npy.read(find_data(to_text(path)), INT))


@export("w_riteNpy", "Num a => a -> Char -> Int")
def write_npy(x: Value, path: Value) -> int:
    """Write the array on the left to a `.npy` file, as int64 or float64.

    >> (2 3 4 r_eshape 0.5) d:w_riteNpy "block.npy"
    24
    """
    array = as_array(x)
    npy.write(Path(to_text(path)), array.astype(FLOAT if array.dtype == FLOAT else INT, copy=False))
    return int(array.size)


@export("r_eadBytes", "Char -> Int", rank=1)
def read_bytes(path: Value) -> Array:
    """The bytes of any file, from 0 to 255. A `.gz` file is unpacked.

    >> _ := "AB" []N_PUT "t.txt"; d:r_eadBytes "t.txt"
    65 66
    """
    found = find_data(to_text(path))
    content = unpacked(found, is_packed=found.suffix.lower() == ".gz")
    return np.frombuffer(content, np.uint8).astype(INT)
