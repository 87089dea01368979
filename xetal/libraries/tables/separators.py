"""Which character separates the cells of a file that does not say."""

import re
from collections import Counter

from xetal.libraries.tables.numbers import is_number
from xetal.libraries.tables.rows import SEPARATORS, SPACES, File, fault, is_comment

_IS_NUMERIC = re.compile(r"[-+\d.,eE\s]+").fullmatch


def with_separator(file: File, or_spaces: bool = False) -> File:
    if file.separator:
        return file
    fits = {separator: _fit(_cut(file, separator)) for separator in SEPARATORS}
    best, second, _ = sorted(fits, key=fits.__getitem__, reverse=True)
    file = file._replace(separator=best)
    if or_spaces and seems_spaced(file):
        return file._replace(separator=SPACES)
    if fits[best] and fits[best] == fits[second]:
        cause = f"either {SEPARATORS[best]} or {SEPARATORS[second]} could separate the cells"
        hint = "say which in a first line of its own, such as `sep=;`"
        raise fault(file.path, file.sample()[0].number, 1, cause, hint)
    return file


def seems_spaced(file: File) -> bool:
    """Whether spaces would have been the better separator."""
    uncommented = [row.cells for row in file.sample() if not is_comment(row.text)]
    return _spaces_do_better(_cut(file, SPACES), uncommented)


def _cut(file: File, separator: str) -> list[list[str]]:
    return [row.cells for row in file._replace(separator=separator).sample()]


def _fit(rows: list[list[str]]) -> tuple[int, ...]:
    """How well a separator cuts the rows: evenly, around quotes, and into numbers."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return ()
    stray_quotes = sum(cell.count('"') for row in rows for cell in row)
    return max(widths.values()), -stray_quotes, all(map(_IS_NUMERIC, filter(None, rows[-1])))


def _spaces_do_better(spaced: list[list[str]], other: list[list[str]]) -> bool:
    """Whether the rows as spaces cut them are a table, and those of the other separator are not."""
    if len(spaced) > 1 and len(spaced[0]) == 1:
        if any(map(is_number, spaced[1])) or not any(map(is_number, spaced[-1])):
            return False  # one name, above cells such as `1 200` or `New York`
        spaced = spaced[1:]  # a title
    of_numbers = sum(len(row) > 1 and all(map(is_number, row)) for row in spaced)
    if _fit(other):  # it may only be a decimal comma, or tabs that line up the columns
        return _is_even(spaced) and not _is_even(other) and 2 * of_numbers >= len(spaced)
    if len(spaced) > 2 and _is_even(spaced[1:]) and any(map(is_number, spaced[-1])):
        return True
    return _is_even(spaced) or 2 * of_numbers > len(spaced)


def _is_even(rows: list[list[str]]) -> bool:
    return len(set(map(len, rows))) == 1 and len(rows[0]) > 1
