"""Where the table starts in its file: below comments and titles, with or without a header."""

from itertools import pairwise, takewhile, zip_longest
from typing import NamedTuple

from xetal.language.diagnostics.errors import XetalError
from xetal.libraries.data.tables.amounts import is_amount
from xetal.libraries.data.tables.numbers import is_gap, is_number, is_truth, is_word
from xetal.libraries.data.tables.rows import File, Row, fault, has_hash, in_quotes, quoted
from xetal.libraries.data.tables.separators import (
    ALL,
    NONE,
    usual_width,
    with_separator,
    without_comments,
)
from xetal.libraries.data.tables.sources import not_text


class Layout(NamedTuple):
    top: File  # from the table's first row on
    body: File  # from its first row of data on
    width: int
    names: list[str]  # none, if there is no header. Else one for each column, which may be empty
    sample: list[Row]  # the first rows of data
    is_marked: bool = False  # the header has quotes that show it to be one
    title: File | None = None  # from the first title on, if there is one


def given(file: File, named: bool) -> Layout:
    """The layout of a table that starts right here, below any comments."""
    file = with_separator(file, ALL, refuses_ties=False)
    sample = _uncommented(file, named)
    if not named:
        # A row of only separators is data too, though a sample leaves it out.
        starts = (it for it in file.rows() if it == sample[0] or (it.is_empty and it.cells))
        top = file.at(next(starts))
        return Layout(top, top, max(len(row.cells) for row in sample), [], sample)
    if len(sample[0].cells) == 1:
        whole = file.at(sample[0])._replace(separator=NONE, is_padded=False)
        if len(lines := whole.sample()) >= len(sample):
            return _headed(whole, lines)
    return _headed(file, sample)


def guessed(file: File, needs_names: bool) -> Layout:
    """The layout that the file shows. If it could mean two things, it is refused."""
    file = with_separator(file, ALL, refuses_ties=True)
    sample = _uncommented(file, needs_names)
    count = _count_titles(sample)
    titles, table = sample[:count], sample[count:]
    first = table[0]
    _refuse_preamble(file, table)
    layout = _headed(file, table)
    if not (needs_names or titles or layout.is_marked or any(map(is_word, first.cells))):
        return Layout(file.at(first), file.at(first), len(first.cells), [], table)
    if not layout.is_marked:
        _refuse_data_as_names(file, titles, table)
    if titles and (_are_texts(table) or len(titles) > len(table)):
        _refuse_name_as_title(file, titles, first)
    if layout.width == 1 and not layout.is_marked:
        _refuse_title_as_name(file, table)
    return layout._replace(title=file.at(titles[0])) if titles else layout


def _sample(file: File) -> list[Row]:
    sample = file.sample()
    if not sample:
        for _ in file.rows():  # a quote that is left open is the better explanation
            pass
        cause = "has no rows below the skipped lines" if file.offset else "is empty: it has no rows"
        raise XetalError("bad-data", f"{file.path} {cause}")
    if "\0" in sample[0].text and not _is_all_quoted(sample[0], file.separator):
        raise not_text(file.path)
    if sample[0].text.lower().startswith("<!doctype html"):
        hint = (
            "a download may have fetched the page about the data: look for a link to the raw file"
        )
        raise XetalError("bad-data", f"{file.path} is a web page, not a table", hint=hint)
    return sample


def _uncommented(file: File, named: bool) -> list[Row]:
    sample = _sample(file)
    width, kept = usual_width(sample), without_comments(sample)
    block = list(takewhile(lambda row: has_hash(row.text), sample))
    rest = [row for row in kept if row.number > block[-1].number] if block else []
    # CSV quotes only commas, so one `#` line may name a column of texts such as `red;blue`.
    if len(block) == 1 == len(block[0].cells) and file.separator != ",":
        if _are_texts(rest) or (named and not any(map(is_word, rest[0].cells))):
            return block + rest
    # In a block of comments above a header, a line may have that width by chance.
    if any(len(row.cells) != width for row in block) and _heads_numbers(rest):
        return rest
    if width == 1 < len(block) and len(rest) > 2 and all(is_number(it.text) for it in rest[1:]):
        return rest
    return kept or sample


def _are_texts(rows: list[Row]) -> bool:
    """Whether no column is mostly numbers. A stray one may be part of a text, as in `pop;1999`."""
    columns = zip_longest(*[row.cells for row in rows[1:] or rows], fillvalue="")
    filled = ([cell for cell in column if not is_gap(cell)] for column in columns)
    return not any(2 * sum(map(is_number, cells)) >= len(cells) > 0 for cells in filled)


def _heads_numbers(rows: list[Row]) -> bool:
    return len(rows) > 1 and all(map(is_word, rows[0].cells)) and any(map(is_number, rows[1].cells))


def margin_of(rows: list[Row]) -> int:
    """How many empty columns are to the left of the table."""
    return min((filled[0] for row in rows if len(filled := row.filled()) > 1), default=0)


def is_lone(row: Row, margin: int) -> bool:
    """Whether only the row's first cell is filled, as in a title or a note."""
    return len(filled := row.filled()) == 1 and filled[0] <= margin


def _count_titles(sample: list[Row]) -> int:
    margin = margin_of(sample)
    titles = list(takewhile(lambda row: is_lone(row, margin) or not row.filled(), sample))
    table = sample[len(titles) :]
    if not table or (len(table) == 1 and len(titles) > 1):
        return 0
    if any(map(is_number, table[0].cells)):  # a lone number may then be a row with gaps
        titles = list(takewhile(lambda row: not any(map(is_number, row.cells)), titles))
    return len(titles)


def _headed(file: File, table: list[Row]) -> Layout:
    header, *below = table
    is_exact = _is_all_quoted(header, file.separator)
    # Quotes around every cell, unlike the row below, are how R and Data's writers mark a header.
    is_marked = is_exact and not (below and _is_all_quoted(below[0], file.separator))
    names = header.cells if is_exact else [cell.strip() for cell in header.cells]
    if _is_one_short(header, below):
        names = ["", *names]
    return Layout(file.at(header), file.below(header), len(names), names, below, is_marked)


def _is_all_quoted(row: Row, separator: str) -> bool:
    written = separator.join(map(in_quotes, row.cells))
    return any(row.cells) and row.text.strip() == written


def _is_one_short(header: Row, rows: list[Row]) -> bool:
    """Whether most rows have one more cell, as R writes them, and not just a last separator."""
    longer = [row.cells for row in rows if len(row.cells) == len(header.cells) + 1]
    return 2 * len(longer) > len(rows) and any(cells[-1].strip() for cells in longer)


def _refuse_preamble(file: File, table: list[Row]) -> None:
    """Refuse lines such as `Date:,2024-05-01` above a wider table."""
    first, width = table[0], usual_width(table)
    if len(first.cells) + 1 < width:
        start = next(row for row in table if len(row.cells) == width)
    else:  # a spreadsheet pads them, so look for a header that reaches further to the right
        end = max(first.filled(), default=len(first.cells)) + 1 + _is_one_short(first, table[1:])
        wider = (at for at, row in enumerate(table[:-1]) if any(map(str.strip, row.cells[end:])))
        if not (at := next(wider, 0)) or len(table[at + 1].filled()) < 2:
            return
        start = table[at]
        is_set_apart = table[at - 1].number + 1 < start.number and is_word(start.cells[0])
        if not (is_set_apart or (at > 1 and _heads_numbers(table[at:]))):
            return
    cause = f"the table seems to start here, since this row is wider than row {first.number}"
    named = int(len(first.cells) == len(start.cells))
    hint = f"if so, read it with {file.at(start).call(1)}; if not, {file.at(first).call(named)}"
    raise fault(file.path, start.number, len(first.filled()) + 1, cause, hint)


def _refuse_data_as_names(file: File, titles: list[Row], table: list[Row]) -> None:
    first = table[0]
    below = table[1].cells if len(table) > 1 else []
    found = [at for at, cell in enumerate(first.cells) if is_number(cell) and not is_gap(cell)]
    found += [at for at, pair in enumerate(zip(first.cells, below)) if all(map(_is_value, pair))]
    if not found and not all(map(is_gap, first.cells)):
        return
    column, here = min(found, default=0), file.at(first)
    cause = (
        f"the first row holds {quoted(first.cells[column])}, so it may be names or data. "
        f"Read it as names with {here.call(1)}, or as data with {here.call(0)}"
    )
    hint = None
    if titles:
        hint = f"if row {titles[0].number} is the header, use {file.at(titles[0]).call(1)}"
    elif below and all(map(is_word, below)):
        hint = f"if row {table[1].number} is the header, use {file.at(table[1]).call(1)}"
    raise fault(file.path, first.number, column + 1, cause, hint)


def _is_value(cell: str) -> bool:
    """Whether it is such as `5%` or `true`, which is a name only above cells of another kind."""
    return is_truth(cell) or (is_amount(cell) and not is_number(cell))


def _refuse_name_as_title(file: File, titles: list[Row], first: Row) -> None:
    """A title could be the name of one column, some of whose cells hold separators."""
    is_set_apart = next(file.below(titles[-1]).rows()).is_empty
    if not is_set_apart and all(len(row.cells) == 1 for row in titles):
        raise _title_or_name(file, titles[0], first, named=True)


def _refuse_title_as_name(file: File, table: list[Row]) -> None:
    """Above one column, only a blank row or a second `#` line shows that a line may be a title."""
    first, *below = table
    comments = list(takewhile(lambda row: has_hash(row.text), table))[1:]
    rest = [row for row in below[len(comments) :] if row.filled()]
    if not rest:
        return
    named = is_word(rest[0].cells[0])
    is_set_apart = rest[0].number > first.number + 1 and not is_spaced_out(table)
    if comments or (is_set_apart and named):
        raise _title_or_name(file, first, rest[0], named)


def is_spaced_out(rows: list[Row]) -> bool:
    """Whether a blank line follows every row, so that one says nothing."""
    return all(below.number > above.number + 1 for above, below in pairwise(rows))


def _title_or_name(file: File, title: Row, start: Row, named: bool) -> XetalError:
    cause = (
        f"{quoted(title.cells[0])} may be a title, or the name of the only column. "
        f"Read it as a name with {file.at(title).call(1)}, "
        f"or as a title with {file.at(start).call(int(named))}"
    )
    return fault(file.path, title.number, 1, cause)
