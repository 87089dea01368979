"""How much room text takes on a terminal."""

import unicodedata


def width(text: str) -> int:
    """Columns taken: none for a combining mark, two for an East Asian wide character."""
    return len(text) if text.isascii() else sum(map(_columns, text))


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
