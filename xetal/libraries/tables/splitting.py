"""A quicker way to the cells of tidy rows, by `str.split`. It gives what the csv module gives."""

import csv

_CUT = "\r"  # reading a file leaves none in its text
_NEXT_ROW = f"{_CUT}\n{_CUT}"


def tidy_columns(text: str, separator: str, width: int) -> list[list[str]] | None:
    """The cells of each column, or None if any row needs a closer look."""
    if separator == " " or len(text) > csv.field_size_limit() or not text.endswith("\n"):
        return None
    parts = text.split('"')
    if len(parts) % 2 == 0:
        return None
    # What lies outside quotes, with one quote in place of each quoted part.
    outline = _CUT + '"'.join(parts[::2]).replace(separator, _CUT).replace("\n", _NEXT_ROW)
    if " " in outline and f"{_CUT} " in outline:
        return None
    rows = outline.count("\n")
    if len(parts) > 1:
        quoted_cells = len(parts) // 2 - parts[2::2].count("")
        is_whole = outline.count(f'{_CUT}"') == outline.count(f'"{_CUT}') == quoted_cells
        if not is_whole or "\n" in parts[1::2]:  # a cell of one line end would pass for _NEXT_ROW
            return None
        parts[::2] = [part or '"' for part in outline.split('"')]  # `""` is one quote
        outline = "".join(parts)
    cells = outline.split(_CUT)[1:-1]
    if len(cells) != rows * (width + 1) or cells[width :: width + 1] != ["\n"] * rows:
        return None
    columns = [cells[at :: width + 1] for at in range(width)]
    # A column with no gap shows that no row is blank.
    return columns if any(all(map(str.strip, column)) for column in columns) else None
