"""Checks of the arguments that the exports for tables share."""

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import limit_rank, one
from xetal.language.values.arrays import Array, Value, as_cells, describe_shape, to_text
from xetal.libraries.data.tables.table import Column, Table


def as_table(function: str, t: Value) -> Table:
    found: Table = one(function, t)
    return found


def as_column(function: str, name: Value, t: Value) -> Column:
    limit_rank(function, "name", name)
    return as_table(function, t).column(to_text(name))


def unboxed(function: str, texts: Value) -> list[str]:
    contents = [box.content for box in as_cells(texts).flat]
    for text in contents:
        limit_rank(function, "text for a cell", text)
    return list(map(to_text, contents))


def named_matrix(function: str, given: tuple[Value, Value]) -> tuple[list[str], Array]:
    """The names and the numbers of `(names, M)`, where a vector is one column."""
    limit_rank(function, "names", given[0])
    limit_rank(function, "numbers", given[1], 2)
    names, numbers = unboxed(function, given[0]), as_cells(given[1])
    if len(names) != (numbers.shape[1] if numbers.ndim == 2 else 1):
        sides = f"names of shape {len(names)} and numbers of {describe_shape(numbers.shape)}"
        message = f"`{function}` needs a name for each column, but has {sides}"
        raise XetalError("shape-mismatch", message)
    return names, numbers
