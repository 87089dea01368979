"""Data's exports that take names, numbers and texts out of a Table."""

import numpy as np

from xetal.language.primitives.arguments import limit_rank
from xetal.language.values.arrays import Array, Value
from xetal.libraries.data.exports import boxed, export
from xetal.libraries.data.tables.given import as_column, as_table, unboxed
from xetal.libraries.data.tables.table import distinct


@export("n_ames", "Table -> Box Char")
def column_names(t: Value) -> Array:
    """The names of the columns.

    >> _ := "pet,age\\ncat,3" []N_PUT "t.csv"; m_ix d:n_ames d:r_eadTable "t.csv"
    pet
    age
    """
    return boxed([column.name for column in as_table("n_ames", t).columns])


@export("r_ows", "Table -> Int", rank=0)
def row_count(t: Value) -> int:
    """The number of rows.

    >> _ := "pet,age\\ncat,3" []N_PUT "t.csv"; d:r_ows d:r_eadTable "t.csv"
    1
    """
    return as_table("r_ows", t).rows


@export("c_olumn", "Char -> Table -> Float", rank=1)
def column(name: Value, t: Value) -> Array:
    """The numbers of the column named on the left. A missing one is NaN.

    >> _ := "pet,age\\ncat,3\\ndog,NA" []N_PUT "t.csv"; "age" d:c_olumn d:r_eadTable "t.csv"
    3.0 NaN
    """
    return as_column("c_olumn", name, t).floats().copy()


@export("c_olumns", "Box Char -> Table -> Float", rank=2)
def columns(names: Value, t: Value) -> Array:
    """A matrix of the columns named on the left, in that order.

    >> _ := "x,y,z\\n1,2,3" []N_PUT "t.csv"; "z" "x" d:c_olumns d:r_eadTable "t.csv"
    3.0 1.0
    """
    limit_rank("c_olumns", "left argument", names)
    source = as_table("c_olumns", t)
    return source.matrix(list(map(source.column, unboxed("c_olumns", names))))


@export("n_umeric", "Table -> (Box Char, Float)")
def numeric(t: Value) -> tuple[Array, Array]:
    """The names and the matrix of all the columns of numbers, but for an unnamed index.

    >> _ := "pet,age,kg\\ncat,3,4.5" []N_PUT "t.csv"; (_, M) := d:n_umeric d:r_eadTable "t.csv"; M
    3.0 4.5
    """
    source = as_table("n_umeric", t)
    found = source.numeric()
    return boxed([column.name for column in found]), source.matrix(found)


@export("c_oerce", "Char -> Table -> Float", rank=1)
def coerce(name: Value, t: Value) -> Array:
    """A column's numbers, without currency signs, grouping or `%`. Any other cell is NaN.

    >> _ := "fee;cut\\n$4.50;12%\\nfree;0%" []N_PUT "t.csv"; "fee" d:c_oerce d:r_eadTable "t.csv"
    4.5 NaN
    """
    found = as_column("c_oerce", name, t)
    return np.array(found.cells.coerced[found.rows])


@export("t_exts", "Char -> Table -> Box Char")
def texts(name: Value, t: Value) -> Array:
    """The cells of any column, as they were written.

    >> _ := "zip\\n02134" []N_PUT "t.csv"; m_ix "zip" d:t_exts d:r_eadTable "t.csv"
    02134
    """
    written, indices = distinct(as_column("t_exts", name, t).texts())
    cells: Array = boxed(written)[indices]  # equal texts share one box
    return cells


@export("l_abels", "Char -> Table -> (Box Char, Int)")
def labels(name: Value, t: Value) -> tuple[Array, Array]:
    """A column's distinct texts in order of appearance, and each row's position among them.

    >> _ := "k\\nb\\na\\nb" []N_PUT "t.csv"; (_, y) := "k" d:l_abels d:r_eadTable "t.csv"; y
    1 2 1
    """
    found, indices = as_column("l_abels", name, t).labels()
    return boxed(found), indices + 1
