"""Data's exports that read and write tables and CSV files."""

from pathlib import Path

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import count_of, limit_rank
from xetal.language.runtime.files import find_data
from xetal.language.values.arrays import Array, Value, as_cells, to_text
from xetal.libraries.data.exports import boxed, export
from xetal.libraries.data.tables import reading, writing
from xetal.libraries.data.tables.given import as_table, named_matrix, unboxed
from xetal.libraries.data.tables.table import Table


@export("r_eadTable", "Char -> Table")
def read_table(path: Value) -> Table:
    """The table in a CSV, Excel, Parquet or JSON file that names its columns.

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
def read_table_as(layout: tuple[Value, Value], path: Value) -> Table:
    """Every row, given `(skip, named)`: how many lines to skip, and whether (1 or 0) names follow.

    >> _ := "1 2\\n3 4" []N_PUT "t.dat"; "2" d:c_olumn (0, 0) d:r_eadTableAs "t.dat"
    2.0 4.0
    """
    skip, named = (count_of("r_eadTableAs", part) for part in layout)
    if skip < 0 or named not in (0, 1):
        wanted = "a number of lines to skip, and 1 or 0 for whether names follow"
        raise XetalError("domain", f"`r_eadTableAs` takes {wanted}, not ({skip}, {named})")
    return reading.read_table_as(find_data(to_text(path)), skip, bool(named))


@export("w_riteTable", "Table -> Char -> Int")
def write_table(t: Value, path: Value) -> int:
    """Write the table on the left as CSV, or as Parquet if the path ends in `.parquet`.

    >> (d:t_able ("x" "y", 3 2 r_eshape r_ange 6)) d:w_riteTable "t.csv"
    6
    """
    table = as_table("w_riteTable", t)
    writing.write_table(Path(to_text(path)), table)
    return table.rows * len(table.columns)


@export("w_riteNamed", "Num a => (Box Char, a) -> Char -> Int")
def write_named(given: tuple[Value, Value], path: Value) -> int:
    """Write `(names, M)` as CSV with a header. NaN is an empty cell, and a vector is one column.

    >> _ := ("x" "y", 1 2 r_eshape 0.5 3) d:w_riteNamed "t.csv"; -1 d_rop []N_GET "t.csv"
    "x","y"
    0.5,3.0
    """
    names, numbers = named_matrix("w_riteNamed", given)
    writing.write_named(Path(to_text(path)), names, numbers)
    return int(numbers.size)


@export("r_eadCsv", "Char -> (Box Char, Float)")
def read_csv(path: Value) -> tuple[Array, Array]:
    """A CSV file's column names (none, if it starts with numbers) and its matrix of numbers.

    >> _ := "x,y\\n1,2.5" []N_PUT "t.csv"; (names, M) := d:r_eadCsv "t.csv"; M
    1.0 2.5
    """
    names, numbers = reading.read_numbers(find_data(to_text(path)))
    return boxed(names), numbers


@export("r_eadCsvTexts", "Char -> Box Char")
def read_csv_texts(path: Value) -> Array:
    """Every cell of a CSV file, the header included, as a matrix of boxed texts.

    >> _ := "pet,age\\ncat,3" []N_PUT "t.csv"; d_isclose f_irst 2 s_elect d:r_eadCsvTexts "t.csv"
    cat
    """
    columns = reading.read_texts(find_data(to_text(path)))
    return np.stack(list(map(boxed, columns)), axis=1) if columns else boxed([]).reshape(0, 0)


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
    cells = unboxed("w_riteCsvTexts", x)
    writing.write_texts(Path(to_text(path)), cells, _width(as_cells(x)))
    return len(cells)


def _width(cells: Array) -> int:
    return cells.size // len(cells) if cells.size else 1
