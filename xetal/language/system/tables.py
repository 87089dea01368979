"""Lists and tables of texts from TOML files, which are found beside the calling file."""

import tomllib
from pathlib import Path
from typing import Any

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.files import read_text
from xetal.language.runtime.recursion import foreign_code
from xetal.language.system import system
from xetal.language.system.errors import two_texts
from xetal.language.values.arrays import Array, Value, boxes, checked_shape, from_text, to_text

_KINDS: dict[type, str] = {str: "a string", list: "an array of strings", dict: "a table"}


def _document(path: Path) -> dict[str, Any]:
    try:
        with foreign_code():
            return tomllib.loads(read_text(path))
    except RecursionError:
        raise XetalError("bad-table", f"{path} is nested too deeply") from None
    except ValueError as failure:
        raise XetalError("bad-table", f"{path} is not TOML: {failure}") from None


def _of_kind(kind: type, value: Any, what: str, path: Path) -> Any:
    if not isinstance(value, kind):
        fault = "is missing" if value is None else f"is not {_KINDS[kind]}"
        raise XetalError("bad-table", f"in {path}, {what} {fault}")
    return value


def _strings(document: dict[str, Any], key: str, path: Path) -> list[str]:
    items = _of_kind(list, document.get(key), f"`{key}`", path)
    return [_of_kind(str, item, f"item {at} of `{key}`", path) for at, item in enumerate(items, 1)]


@system("[]L_IST", "Char -> Char -> Box Char", hidden="folder")
def list_of(folder: Path, file: Value, key: Value) -> Array:
    r"""`file []L_IST key` is that array of strings in a TOML file.

    >> _ := "trees = ['oak', 'elm']" []N_PUT "park.toml"; m_ix "park.toml" []L_IST "trees"
    oak
    elm
    """
    path = folder / to_text(file)
    return boxes([from_text(text) for text in _strings(_document(path), to_text(key), path)])


@system("[]T_ABLE", "Box Char -> Box Char -> Box Char", hidden="folder")
def table_of(folder: Path, file_and_name: Value, keys: Value) -> Array:
    r"""`file name []T_ABLE rows columns` is the matrix of strings `name.ROW.COLUMN` in a TOML file.

    >> _ := "r = ['oak']\nc = ['leaf']\nt.oak.leaf = 'lobed'" []N_PUT "park.toml"
    >> r_avel m_ix "park.toml" "t" []T_ABLE "r" "c"
    lobed
    """
    (file, name), lists = two_texts("[]T_ABLE", file_and_name), two_texts("[]T_ABLE", keys)
    document = _document(path := folder / file)
    rows, columns = (_strings(document, key, path) for key in lists)
    shape = checked_shape((len(rows), len(columns)))
    table, cells = _of_kind(dict, document.get(name), f"`{name}`", path), []
    for row in rows:
        entries = _of_kind(dict, table.get(row, {}), f"`{name}.{row}`", path)
        for column in columns:
            cells.append(_of_kind(str, entries.get(column, ""), f"`{name}.{row}.{column}`", path))
    return boxes([from_text(cell) for cell in cells]).reshape(shape)
