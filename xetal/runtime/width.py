"""How much room text takes on a terminal."""

import re
import unicodedata

# Lines are measured again in each frame around them, so common characters are counted in bulk.
_UNCOMMON = "[^\x00-\x7f┌┐└┘─│→↓⊖⌽∊]"


def width(text: str) -> int:
    """Columns taken: none for a combining mark, two for an East Asian wide character."""
    return (
        len(text)
        if text.isascii()
        else len(text) + sum(_columns(each) - 1 for each in re.findall(_UNCOMMON, text))
    )


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
