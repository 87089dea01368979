"""How much room text takes on a terminal."""

import re

# Each of these takes one column: ASCII, and the characters that frames are drawn with.
_NARROW = re.compile("[\x00-\x7f┌┐└┘─│→↓⊖⌽∊]*")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def width(text: str) -> int:
    """The columns that one line takes. A control character counts as one."""
    if text.isascii() or _NARROW.fullmatch(text):
        return len(text)
    from wcwidth import wcswidth  # its tables are slow to load, and most runs never need them

    return wcswidth(_CONTROL.sub(" ", text))


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))
