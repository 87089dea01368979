"""Data's exports that make a Table from another, or from arrays."""

from collections import Counter

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import indices_of, limit_rank
from xetal.language.values.arrays import Array, Value, as_cells, shape_of, to_text
from xetal.libraries.data.exports import export
from xetal.libraries.data.tables.cells import TextCells, number_cells
from xetal.libraries.data.tables.given import as_column, as_table, named_matrix, unboxed
from xetal.libraries.data.tables.rows import quoted
from xetal.libraries.data.tables.table import Column, Table


@export("t_able", "Num a => (Box Char, a) -> Table")
def new_table(given: tuple[Value, Value]) -> Table:
    """A table of `(names, M)`, with a name for each column of the matrix. A vector is one column.

    >> "y" d:c_olumn d:t_able ("x" "y", 2 2 r_eshape 1 2 3 4)
    2.0 4.0
    """
    names, numbers = named_matrix("t_able", given)
    _check_names("t_able", names)
    columns = numbers.reshape(len(numbers), len(names)).T
    return Table([Column(name, number_cells(it)) for name, it in zip(names, columns)], len(numbers))


@export("p_ick", "Int -> Table -> Table")
def pick(positions: Value, t: Value) -> Table:
    """The rows at the positions on the left. With `w_here` it filters, and with `g_rade` it sorts.

    >> "y" d:c_olumn 3 1 d:p_ick d:t_able ("x" "y", 3 2 r_eshape r_ange 6)
    6.0 2.0
    """
    limit_rank("p_ick", "left argument", positions)
    table = as_table("p_ick", t)
    return table.picked(indices_of("p_ick", as_cells(positions), table.rows))


@export("s_ortBy", "Char -> Table -> Table")
def sort_by(name: Value, t: Value) -> Table:
    """The rows in ascending order of a column. Ties keep their order, and missing cells come last.

    >> "y" d:c_olumn "x" d:s_ortBy d:t_able ("x" "y", 2 2 r_eshape 9 1 5 2)
    2.0 1.0
    """
    return as_table("s_ortBy", t).picked(as_column("s_ortBy", name, t).order())


@export("o_nly", "Box Char -> Table -> Table")
def only(names: Value, t: Value) -> Table:
    """Just the columns named on the left, in that order.

    >> m_ix d:n_ames "z" "x" d:o_nly d:t_able ("x" "y" "z", 1 3 r_eshape 0)
    z
    x
    """
    limit_rank("o_nly", "left argument", names)
    table = as_table("o_nly", t)
    columns = list(map(table.column, unboxed("o_nly", names)))
    _check_names("o_nly", [column.name for column in columns])
    return Table(columns, table.rows)


@export("w_ithout", "Box Char -> Table -> Table")
def without(names: Value, t: Value) -> Table:
    """All but the columns named on the left.

    >> m_ix d:n_ames "z" "x" d:w_ithout d:t_able ("x" "y" "z", 1 3 r_eshape 0)
    y
    """
    limit_rank("w_ithout", "left argument", names)
    table = as_table("w_ithout", t)
    dropped = {table.column(name).name for name in unboxed("w_ithout", names)}
    return Table([column for column in table.columns if column.name not in dropped], table.rows)


@export("w_ith", "Num a => (Char, a) -> Table -> Table")
def with_numbers(given: tuple[Value, Value], t: Value) -> Table:
    """The table with the column `(name, v)` added, or in place of the one of that name.

    >> "z" d:c_olumn ("z", 7 8) d:w_ith d:t_able ("x" "y", 2 2 r_eshape 0)
    7.0 8.0
    """
    table = as_table("w_ith", t)
    name, items = _new_column("w_ith", given, table.rows)
    return table.with_column(Column(name, number_cells(items)))


@export("w_ithTexts", "(Char, Box Char) -> Table -> Table")
def with_texts(given: tuple[Value, Value], t: Value) -> Table:
    """The same for a column of texts.

    >> m_ix "z" d:t_exts ("z", "cat" "dog") d:w_ithTexts d:t_able ("x" "y", 2 2 r_eshape 0)
    cat
    dog
    """
    table = as_table("w_ithTexts", t)
    name, items = _new_column("w_ithTexts", given, table.rows)
    return table.with_column(Column(name, TextCells(unboxed("w_ithTexts", items))))


def _new_column(function: str, given: tuple[Value, Value], rows: int) -> tuple[str, Array]:
    """The name, and an item for each row. A scalar serves for them all."""
    limit_rank(function, "name", given[0])
    limit_rank(function, "column", given[1])
    name, items = to_text(given[0]), as_cells(given[1])
    _check_names(function, [name])
    if shape_of(given[1]) and len(items) != rows:
        message = f"`{function}` has {len(items)} items for a table of {rows} rows"
        raise XetalError("length-mismatch", message)
    return name, np.broadcast_to(items, rows)


def _check_names(function: str, names: list[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1 or not name.strip():
            cause = f"two columns named {quoted(name)}" if name.strip() else "an unnamed column"
            raise XetalError("bad-data", f"`{function}` cannot make a table with {cause}")
