"""The values of the type Table: named columns, each of numbers or of texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import takewhile
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.caching import cached_property
from xetal.language.syntax.strings import literal_of
from xetal.language.values.arrays import FLOAT, INT, Array, checked_shape
from xetal.libraries.data.tables.cells import Cells, Rows
from xetal.libraries.data.tables.printing import ROWS_SHOWN, Summary, printed
from xetal.libraries.data.tables.rows import quoted

_AS_TEXTS = "`t_exts` gives the cells as they were written, and `l_abels` numbers the distinct ones"


class Column(NamedTuple):
    name: str
    cells: Cells
    is_index: bool = False  # it holds the row labels that pandas and R write without a name
    rows: Rows = slice(None)  # those of the cells that it has

    def numbers(self) -> Array | None:
        return None if self.cells.numbers is None else self.cells.numbers[self.rows]

    def texts(self) -> list[str]:
        return self.cells.texts(self.rows)

    def floats(self) -> Array:
        """Its numbers, in memory that it may share."""
        if (numbers := self.numbers()) is None:
            raise self.refusal()
        return numbers

    def refusal(self) -> XetalError:
        """The error for using its texts as numbers."""
        message, hint = f"{quoted(self.name)} is a column of texts", _AS_TEXTS
        if obstacle := self.cells.obstacle():
            message = f"{obstacle}, so {message}"
        if self.cells.seem_numbers:
            name = literal_of(self.name)
            hint = (
                f"`({name}, {name} d:c_oerce T) d:w_ith T` reads numbers and amounts, and makes "
                f"any other cell NaN. `(e_nclose {name}) d:w_ithout T` leaves the column out"
            )
        return XetalError("bad-data", message, hint=hint)

    def labels(self) -> tuple[list[str], Array]:
        """Its distinct texts, where those that look alike are one, and each row's index there."""
        written, indices = distinct(self.texts())
        labels, merged = distinct(list(map(_as_seen, written)))
        return labels, merged[indices]

    def order(self) -> Array:
        """The indices that sort it, stably, with the missing cells last."""
        if (keys := self.numbers()) is None:
            labels, indices = self.labels()
            ranks = {it: rank for rank, it in enumerate(sorted(labels))} | {"": len(labels)}
            keys = np.array([ranks[label] for label in labels], INT)[indices]
        return np.argsort(keys, kind="stable")

    def content(self) -> tuple[str, list[str] | bytes]:
        """What it is compared by. Numbers count by their values, and every gap is the same."""
        if (numbers := self.numbers()) is None:
            return self.name, self.texts()
        return self.name, np.where(np.isnan(numbers), np.nan, numbers + 0.0).tobytes()

    def summary(self) -> Summary:
        if (numbers := self.numbers()) is None:
            cells = self.texts()
            missing = sum(not cell.strip() for cell in cells)
            return Summary(self.name, False, missing, cells[:ROWS_SHOWN])
        first = slice(ROWS_SHOWN) if isinstance(self.rows, slice) else self.rows[:ROWS_SHOWN]
        return Summary(self.name, True, int(np.isnan(numbers).sum()), self.cells.texts(first))


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    rows: int

    HOW_TO_PICK = "a Table is one item; for its rows, use Data's `(w_here mask) d:p_ick T`"

    @cached_property
    def _by_folded_name(self) -> dict[str, list[Column]]:
        found: dict[str, list[Column]] = {}
        for column in self.columns:
            found.setdefault(_folded(column.name), []).append(column)
        return found

    def column(self, name: str) -> Column:
        """The column of this name, or the only one that differs in letter case or outer spaces."""
        alike = self._by_folded_name.get(_folded(name), [])
        found = [it for it in alike if it.name == name] or alike
        if len(found) == 1:
            return found[0]
        nearest = get_close_matches(_folded(name)[:100], self._by_folded_name, 5, 0)
        found = found or [self._by_folded_name[it][0] for it in nearest]
        message = f"the table has no column {quoted(name)}"
        if found:
            message += f"; the nearest are {', '.join(quoted(it.name) for it in found)}"
        raise XetalError("bad-data", message, hint="`n_ames` gives all the names")

    def numeric(self) -> list[Column]:
        """The columns of numbers, but for an index. One that only seems to be one is refused."""
        features = [column for column in self.columns if not column.is_index]
        if doubtful := [column for column in features if column.cells.seem_numbers]:
            error = doubtful[0].refusal()
            others = ", ".join(quoted(column.name) for column in doubtful[1:21])
            others += f" and {len(doubtful) - 21} more" if len(doubtful) > 21 else ""
            message = error.message + (f". The same holds for {others}" if others else "")
            raise XetalError(error.code, message, hint=error.hint)
        return [column for column in features if column.cells.numbers is not None]

    def matrix(self, columns: list[Column]) -> Array:
        shape = checked_shape((self.rows, len(columns)))
        vectors = [column.floats() for column in columns]
        return np.stack(vectors, axis=1) if vectors else np.empty(shape, FLOAT)

    def picked(self, indices: Array) -> "Table":
        """The table of these rows. No cell is copied: a column keeps the indices of its own."""
        earlier = {id(column.rows): column.rows for column in self.columns}
        now = {
            key: indices if isinstance(it, slice) else it[indices] for key, it in earlier.items()
        }
        return Table([it._replace(rows=now[id(it.rows)]) for it in self.columns], len(indices))

    def with_column(self, new: Column) -> "Table":
        columns = {column.name: column for column in [*self.columns, new]}
        return replace(self, columns=list(columns.values()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table) or self.rows != other.rows:
            return False
        return list(map(Column.content, self.columns)) == list(map(Column.content, other.columns))

    def __hash__(self) -> int:
        return hash((self.rows, *(column.name for column in self.columns)))

    def __str__(self) -> str:
        return printed(map(Column.summary, self.columns), self.rows, len(self.columns))


def table_of(names: list[str], cells: Sequence[Cells], rows: int) -> Table:
    """A table whose names are as a file has them: some may be empty, or used twice."""
    unnamed = len(list(takewhile(lambda name: name in ("", "Unnamed: 0"), names)))
    indices = unnamed if unnamed < len(names) else 0
    named = zip(_distinct_names(names), cells, strict=True)
    return Table([Column(name, it, at < indices) for at, (name, it) in enumerate(named)], rows)


def distinct(texts: list[str]) -> tuple[list[str], Array]:
    """The texts in order of first appearance, and the index of each among those."""
    indices = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    return list(indices), np.fromiter(map(indices.get, texts), INT, len(texts))


def _distinct_names(names: list[str]) -> list[str]:
    """An unnamed column is called by its position. A second `x` is `x.1`, as in pandas and R."""
    taken, seen, repeats = set(names), set(), Counter[str]()
    found = []
    for position, written in enumerate(names, 1):
        name = stem = written or str(position)
        if not written or written in seen:
            while name in taken:
                repeats[stem] += 1
                name = f"{stem}.{repeats[stem]}"
        seen.add(written)
        taken.add(name)
        found.append(name)
    return found


def _as_seen(text: str) -> str:
    """The text without differences that nobody sees: outer and no-break spaces, split accents."""
    return normalize("NFC", text).replace("\xa0", " ").strip()


def _folded(name: str) -> str:
    return _as_seen(name).casefold()
