"""Which character separates the cells of a file that does not say."""

import re
from collections import Counter
from itertools import chain, dropwhile

from xetal.libraries.data.tables.numbers import is_gap, is_grouped, is_number, is_word
from xetal.libraries.data.tables.rows import SPACES, File, Row, fault, has_hash
from xetal.libraries.data.tables.sources import format_of

NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", SPACES: "spaces"}
ALL = "".join(NAMES)
NONE = "\x1f"  # the separator of a file of one column

Cut = list[list[str]]


def with_separator(file: File, candidates: str, refuses_ties: bool) -> File:
    """The file with the candidate that cuts its rows best. The first is the one to fall back on."""
    if file.separator:
        return file
    cuts = {it: _cut(file, it) for it in candidates}
    fits = {it: _fit(rows, it == ",") for it, rows in cuts.items() if it != SPACES}
    best, second, *_ = sorted(fits, key=fits.__getitem__, reverse=True)
    if SPACES in cuts and _spaces_do_better(file, cuts[SPACES], cuts[best]):
        return file._replace(separator=SPACES)
    file = file._replace(separator=best)
    if refuses_ties and fits[best] and fits[best] == fits[second]:
        cause = f"either {NAMES[best]} or {NAMES[second]} could separate the cells"
        hint = f"{file.call(1)} takes {NAMES[best]}. For the other, add a first line `sep={second}`"
        raise fault(file.path, file.sample()[0].number, 1, cause, hint)
    return file._replace(is_padded=_is_padded(file._replace(is_padded=False)))


def usual_width(rows: list[Row]) -> int:
    """The most common number of cells, leaving aside lines without a separator or with a `#`."""
    plain = [row for row in rows if not has_hash(row.text)] or rows
    widths = Counter(len(row.cells) for row in plain if len(row.cells) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def without_comments(rows: list[Row]) -> list[Row]:
    """A comment starts with `#`, and is not as wide as the table."""
    width = usual_width(rows)
    return [row for row in rows if len(row.cells) == width or not has_hash(row.text)]


def _cut(file: File, separator: str) -> Cut:
    return [row.cells for row in without_comments(file._replace(separator=separator).sample())]


def _fit(rows: Cut, is_usual: bool = True) -> tuple[int, ...]:
    """How well a separator cuts the rows: evenly, around quotes, and into numbers."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return ()
    below_titles = list(dropwhile(lambda row: len(row) == 1, rows))
    is_rare = widths.total() == 1 < len(rows) or 2 * widths.total() <= len(below_titles)
    if is_rare and not is_usual:  # it is part of a few texts in one column
        return ()
    stray_quotes = sum(cell.count('"') for row in rows for cell in row)
    return max(widths.values()), -stray_quotes, not any(map(is_word, chain(*rows[1:] or rows)))


def _spaces_do_better(file: File, spaced: Cut, other: Cut) -> bool:
    """Whether the rows as spaces cut them are a table, and those of the other separator are not."""
    if spaced and not other and "," not in "".join(spaced[0]):
        return True  # cells in quotes with spaces between, which nothing else can read
    if format_of(file.path) in (".csv", ".tsv"):
        below = spaced[1:] or spaced
        if not all(is_number(cell) or is_gap(cell) for row in below for cell in row):
            return False
        if all(len(row) == 1 or is_grouped(" ".join(row)) for row in below):
            return False
    elif spaced and not _fit(other) and all(len(it) == 1 and is_number(*it) for it in spaced):
        return True  # a series of numbers, in which a `#` line is a comment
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


def _is_even(rows: Cut) -> bool:
    return len(set(map(len, rows))) == 1 and len(rows[0]) > 1


def _is_padded(file: File) -> bool:
    """Whether a space follows every separator, or comes before the quotes of some cell."""
    rows, mark = file.sample(), f"[{file.separator}]"
    unquoted = re.sub(f'(^|{mark}|\n)"(?:[^"]|"")*+"', r"\1", "".join(row.text for row in rows))
    if re.search(f'{mark} +"', unquoted):
        return True
    header, *below = [list(filter(None, row.cells[1:])) for row in rows] or [[]]
    cells = list(chain.from_iterable(below))
    cells += header if len(cells) < 10 else []  # a header may have been added without spaces
    return bool(cells) and all(cell.startswith(" ") for cell in cells)
