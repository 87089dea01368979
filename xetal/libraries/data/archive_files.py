"""Data's exports for files of named arrays."""

from contextlib import AbstractContextManager

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import indices_of
from xetal.language.runtime.files import find_data
from xetal.language.values.arrays import INT, Array, Value, as_array, as_value, to_text
from xetal.libraries.data import archives
from xetal.libraries.data.exports import boxed, export


def _opened(path: Value) -> AbstractContextManager[archives.Archive]:
    return archives.opened(find_data(to_text(path)))


@export("n_amesIn", "Char -> Box Char", rank=1)
def names_in(path: Value) -> Array:
    """The names of the arrays in a `.npz` or `.safetensors` file.

    >> "w:" u_se< "Weights"; _ := (5, 6 7) w:s_ave "w.npz"; m_ix d:n_amesIn "w.npz"
    1
    2
    """
    with _opened(path) as archive:
        return boxed(archive.names)


@export("s_hapeIn", "Char -> Char -> Int", rank=1)
def shape_in(name: Value, path: Value) -> Array:
    """The shape of the array named on the left, without reading its items.

    >> "w:" u_se< "Weights"; _ := (2 3 r_eshape 0) w:s_ave "w.npz"; "1" d:s_hapeIn "w.npz"
    2 3
    """
    with _opened(path) as archive:
        return np.array(archive.shape(to_text(name)), INT)


@export("r_eadArray", "Char -> Char -> Float")
def read_array(name: Value, path: Value) -> Value:
    """The array named on the left, as Floats. Half precision and bfloat16 widen exactly.

    >> "w:" u_se< "Weights"; _ := (5, 6 7) w:s_ave "w.npz"; "2" d:r_eadArray "w.npz"
    6.0 7.0
    """
    with _opened(path) as archive:
        return as_value(archive.array(to_text(name)))


@export("r_eadCells", "(Char, Int) -> Char -> Float")
def read_cells(wanted: tuple[Value, Value], path: Value) -> Value:
    """`(name, positions)` picks cells of an array. Of a `.safetensors` file, no others are read.

    >> "w:" u_se< "Weights"; _ := 5 6 7 w:s_ave "w.npz"; ("1", 3 1) d:r_eadCells "w.npz"
    7.0 5.0
    """
    name = to_text(wanted[0])
    with _opened(path) as archive:
        if not (shape := archive.shape(name)):
            raise XetalError("rank", f"array {name} of {archive.path} is a scalar, with no cells")
        return as_value(
            archive.cells(name, as_array(indices_of("r_eadCells", wanted[1], shape[0])))
        )
