"""Data files, NumPy's `.npy` and CSV, and the program's arguments.

A file to read is looked for as `[]N_GET` looks for it. A writer gives the number of items written.
"""

from pathlib import Path

from xetal.libraries import csv_numbers, csv_texts, npy
from xetal.primitives.arguments import limit_rank
from xetal.primitives.record import Table
from xetal.runtime.files import find_data
from xetal.runtime.host import host
from xetal.runtime.numerals import number_texts
from xetal.runtime.values import (
    FLOAT,
    INT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    boxes,
    from_text,
    to_text,
)

EXPORTS = Table()
export = EXPORTS.define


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
    return array.size


@export("r_eadCsv", "Char -> (Box Char, Float)")
def read_csv(path: Value) -> tuple[Array, Array]:
    """A CSV file's column names (none, if it starts with numbers) and its matrix of numbers.

    >> _ := "x,y\\n1,2.5" []N_PUT "t.csv"; (names, M) := d:r_eadCsv "t.csv"; M
    1.0 2.5
    """
    names, numbers = csv_numbers.split(csv_texts.read(find_data(to_text(path))))
    return _boxed(names), numbers


@export("r_eadCsvTexts", "Char -> Box Char")
def read_csv_texts(path: Value) -> Array:
    """Every cell of a CSV file, the header included, as a matrix of boxed texts.

    >> _ := "pet,age\\ncat,3" []N_PUT "t.csv"; d_isclose f_irst 2 s_elect d:r_eadCsvTexts "t.csv"
    cat
    """
    sheet = csv_texts.read(find_data(to_text(path)))
    return _boxed(sheet.cells).reshape(len(sheet.rows), sheet.width)


@export("w_riteCsv", "Num a => a -> Char -> Int")
def write_csv(x: Value, path: Value) -> int:
    """Write the matrix on the left to a CSV file, with every digit. A vector is one column.

    >> _ := (1 2 r_eshape 0.5 3) d:w_riteCsv "t.csv"; -1 d_rop []N_GET "t.csv"
    0.5,3.0
    """
    limit_rank("w_riteCsv", "left argument", x, 2)
    return _write_rows(number_texts(as_cells(x)), x, path)


@export("w_riteCsvTexts", "Box Char -> Char -> Int")
def write_csv_texts(x: Value, path: Value) -> int:
    """Write a matrix of boxed texts to a CSV file. A vector is one column.

    >> _ := (1 2 r_eshape "pet" "age") d:w_riteCsvTexts "t.csv"; -1 d_rop []N_GET "t.csv"
    pet,age
    """
    limit_rank("w_riteCsvTexts", "left argument", x, 2)
    texts = [box.content for box in as_cells(x).flat]
    for text in texts:
        limit_rank("w_riteCsvTexts", "text for a cell", text)
    return _write_rows(list(map(to_text, texts)), x, path)


@export("a_rguments", "Unit -> Box Char")
def arguments(unit: None) -> Array:
    """The words that follow `--` on the command line.

    >> t_ally d:a_rguments @
    0
    """
    return _boxed(list(host().arguments))


def _boxed(texts: list[str]) -> Array:
    return boxes(list(map(from_text, texts)))


def _write_rows(cells: list[str], x: Value, path: Value) -> int:
    csv_texts.write(Path(to_text(path)), cells, len(cells) // len(as_cells(x)) if cells else 1)
    return len(cells)
