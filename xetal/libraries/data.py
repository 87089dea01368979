"""Data files: tables with named columns, CSV and NumPy's `.npy`. And the program's arguments.

A file to read is looked for as `[]N_GET` looks for it. A writer gives the number of items written.
"""

from pathlib import Path

import numpy as np

from xetal.libraries import npy
from xetal.libraries.tables import matrices, reading, table, writing
from xetal.primitives.arguments import count_of, limit_rank, one
from xetal.primitives.record import Table
from xetal.runtime.errors import XetalError
from xetal.runtime.files import find_data
from xetal.runtime.host import host
from xetal.runtime.values import (
    FLOAT,
    INT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    boxes,
    describe_shape,
    from_text,
    to_text,
)

EXPORTS = Table()
export = EXPORTS.define


@export("r_eadTable", "Char -> Table")
def read_table(path: Value) -> table.Table:
    """The table in a file of separated text, whose first row names the columns.

    >> _ := "pet,age\\ncat,3\\ndog," []N_PUT "t.csv"; d:r_eadTable "t.csv"
    Table of 2 rows and 2 columns
    pet              age
    text          number
    0 missing  1 missing
    ---------  ---------
    cat                3
    dog
    """
    return reading.read_table(find_data(to_text(path)))


@export("r_eadTableAs", "(Int, Int) -> Char -> Table")
def read_table_as(layout: tuple[Value, Value], path: Value) -> table.Table:
    """The same, given `(skip, named)`: how many lines to skip, and whether (1 or 0) names follow.

    >> _ := "1 2\\n3 4" []N_PUT "t.dat"; "2" d:c_olumn (0, 0) d:r_eadTableAs "t.dat"
    2.0 4.0
    """
    skip, named = (count_of("r_eadTableAs", part) for part in layout)
    if skip < 0 or named not in (0, 1):
        wanted = "a number of lines to skip, and 1 or 0 for whether names follow"
        raise XetalError("domain", f"`r_eadTableAs` takes {wanted}, not ({skip}, {named})")
    return reading.read_table(find_data(to_text(path)), skip, bool(named))


@export("n_ames", "Table -> Box Char")
def column_names(t: Value) -> Array:
    """The names of the columns.

    >> _ := "pet,age\\ncat,3" []N_PUT "t.csv"; m_ix d:n_ames d:r_eadTable "t.csv"
    pet
    age
    """
    return _boxed([column.name for column in _table("n_ames", t).columns])


@export("r_ows", "Table -> Int", rank=0)
def row_count(t: Value) -> int:
    """The number of rows.

    >> _ := "pet,age\\ncat,3" []N_PUT "t.csv"; d:r_ows d:r_eadTable "t.csv"
    1
    """
    return _table("r_ows", t).rows


@export("c_olumn", "Char -> Table -> Float", rank=1)
def column(name: Value, t: Value) -> Array:
    """The numbers of the column named on the left. A missing one is NaN.

    >> _ := "pet,age\\ncat,3\\ndog,NA" []N_PUT "t.csv"; "age" d:c_olumn d:r_eadTable "t.csv"
    3.0 NaN
    """
    return _column("c_olumn", name, t).floats().copy()


@export("c_olumns", "Box Char -> Table -> Float", rank=2)
def columns(names: Value, t: Value) -> Array:
    """A matrix of the columns named on the left, in that order.

    >> _ := "x,y,z\\n1,2,3" []N_PUT "t.csv"; "z" "x" d:c_olumns d:r_eadTable "t.csv"
    3.0 1.0
    """
    limit_rank("c_olumns", "left argument", names)
    source = _table("c_olumns", t)
    return source.matrix(list(map(source.column, _texts("c_olumns", names))))


@export("n_umeric", "Table -> (Box Char, Float)")
def numeric(t: Value) -> tuple[Array, Array]:
    """The names and the matrix of all the columns of numbers.

    >> _ := "pet,age,kg\\ncat,3,4.5" []N_PUT "t.csv"; (_, M) := d:n_umeric d:r_eadTable "t.csv"; M
    3.0 4.5
    """
    source = _table("n_umeric", t)
    found = source.numeric()
    return _boxed([column.name for column in found]), source.matrix(found)


@export("t_exts", "Char -> Table -> Box Char")
def texts(name: Value, t: Value) -> Array:
    """The cells of any column, as they were written.

    >> _ := "zip\\n02134" []N_PUT "t.csv"; m_ix "zip" d:t_exts d:r_eadTable "t.csv"
    02134
    """
    distinct, positions = _labels(_column("t_exts", name, t))
    cells: Array = distinct[positions - 1]  # equal texts share one box
    return cells


@export("l_abels", "Char -> Table -> (Box Char, Int)")
def labels(name: Value, t: Value) -> tuple[Array, Array]:
    """A column's distinct texts in order of appearance, and each row's position among them.

    >> _ := "k\\nb\\na\\nb" []N_PUT "t.csv"; (_, y) := "k" d:l_abels d:r_eadTable "t.csv"; y
    1 2 1
    """
    return _labels(_column("l_abels", name, t))


@export("w_riteNamed", "Num a => (Box Char, a) -> Char -> Int")
def write_named(given: tuple[Value, Value], path: Value) -> int:
    """Write `(names, M)` as CSV with a header. NaN is an empty cell, and a vector is one column.

    >> _ := ("x" "y", 1 2 r_eshape 0.5 3) d:w_riteNamed "t.csv"; -1 d_rop []N_GET "t.csv"
    "x","y"
    0.5,3.0
    """
    limit_rank("w_riteNamed", "names", given[0])
    limit_rank("w_riteNamed", "numbers", given[1], 2)
    names, numbers = _texts("w_riteNamed", given[0]), as_cells(given[1])
    if len(names) != (numbers.shape[1] if numbers.ndim == 2 else 1):
        sides = f"names of shape {len(names)} and numbers of {describe_shape(numbers.shape)}"
        message = f"`w_riteNamed` needs a name for each column, but has {sides}"
        raise XetalError("shape-mismatch", message)
    writing.write_named(Path(to_text(path)), names, numbers)
    return int(numbers.size)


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


@export("r_eadCsv", "Char -> (Box Char, Float)")
def read_csv(path: Value) -> tuple[Array, Array]:
    """A CSV file's column names (none, if it starts with numbers) and its matrix of numbers.

    >> _ := "x,y\\n1,2.5" []N_PUT "t.csv"; (names, M) := d:r_eadCsv "t.csv"; M
    1.0 2.5
    """
    names, numbers = matrices.read_numbers(find_data(to_text(path)))
    return _boxed(names), numbers


@export("r_eadCsvTexts", "Char -> Box Char")
def read_csv_texts(path: Value) -> Array:
    """Every cell of a CSV file, the header included, as a matrix of boxed texts.

    >> _ := "pet,age\\ncat,3" []N_PUT "t.csv"; d_isclose f_irst 2 s_elect d:r_eadCsvTexts "t.csv"
    cat
    """
    columns = matrices.read_texts(find_data(to_text(path)))
    return np.stack(list(map(_boxed, columns)), axis=1) if columns else _boxed([]).reshape(0, 0)


@export("w_riteCsv", "Num a => a -> Char -> Int")
def write_csv(x: Value, path: Value) -> int:
    """Write the matrix on the left to a CSV file, with every digit. A vector is one column.

    >> _ := (1 2 r_eshape 0.5 3) d:w_riteCsv "t.csv"; -1 d_rop []N_GET "t.csv"
    0.5,3.0
    """
    limit_rank("w_riteCsv", "left argument", x, 2)
    numbers = as_cells(x)
    writing.write_numbers(Path(to_text(path)), numbers, _width(numbers))
    return int(numbers.size)


@export("w_riteCsvTexts", "Box Char -> Char -> Int")
def write_csv_texts(x: Value, path: Value) -> int:
    """Write a matrix of boxed texts to a CSV file. A vector is one column.

    >> _ := (1 2 r_eshape "pet" "age") d:w_riteCsvTexts "t.csv"; -1 d_rop []N_GET "t.csv"
    pet,age
    """
    limit_rank("w_riteCsvTexts", "left argument", x, 2)
    cells = _texts("w_riteCsvTexts", x)
    writing.write_texts(Path(to_text(path)), cells, _width(as_cells(x)))
    return len(cells)


@export("a_rguments", "Unit -> Box Char")
def arguments(unit: None) -> Array:
    """The words that follow `--` on the command line.

    >> t_ally d:a_rguments @
    0
    """
    return _boxed(list(host().arguments))


def _boxed(texts: list[str]) -> Array:
    return boxes(list(map(from_text, texts)))


def _texts(function: str, boxed: Value) -> list[str]:
    contents = [box.content for box in as_cells(boxed).flat]
    for text in contents:
        limit_rank(function, "text for a cell", text)
    return list(map(to_text, contents))


def _width(cells: Array) -> int:
    return cells.size // len(cells) if cells.size else 1


def _table(function: str, t: Value) -> table.Table:
    found: table.Table = one(function, t)
    return found


def _column(function: str, name: Value, t: Value) -> table.Column:
    limit_rank(function, "name", name)
    return _table(function, t).column(to_text(name))


def _labels(source: table.Column) -> tuple[Array, Array]:
    cells = source.texts()
    positions = {text: at for at, text in enumerate(dict.fromkeys(cells), 1)}
    return _boxed(list(positions)), np.fromiter(map(positions.get, cells), INT, len(cells))
