"""Describes a character that is not allowed in code, and guesses what was meant."""

import unicodedata

from xetal.language.syntax.spelling import UNDERLINE

_MEANT = {
    "“”„″«»": 'a straight double quote, `"`',
    "‘’′´`": "a straight quote, `'`",
    "‐‑‒–—¯": "a minus, `-`",
    "∗⋅·∙": "`*`",
    "∕⁄": "`/`",
    "%": "`m_od`",
    ".": "a number with a digit on each side of its point, as in `0.5`",
    ":": "`:=` (there are no type annotations)",
    "!": "`n_ot` or `!=`",
}


def describe_stray(character: str) -> tuple[str, str | None]:
    """The error message for a stray character, and a hint if there is one."""
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
    shown = f"`{character}` ({name})" if character.isprintable() else name
    return f"{shown} may only stand in a string or a comment", _hint(character)


def _hint(character: str) -> str | None:
    category = unicodedata.category(character)
    plain = unicodedata.normalize("NFKD", character)
    meant = next((meant for found, meant in _MEANT.items() if character in found), None)
    if character == "\0":
        return "if the file is UTF-16, save it as UTF-8"
    if character == "\x1b":
        return "it starts a terminal's colour code: save the text without colours"
    if category == "Cf":
        return "it is invisible: delete it"
    if category.startswith("Z"):
        meant = "an ordinary space"
    elif plain.endswith("\u0331"):  # a line below, which looks like the underline
        meant = f"`{plain[:-1]}_` or `{plain[:-1]}{UNDERLINE}`, with U+0332 as the underline"
    elif plain != character and plain[0].isascii() and not meant:
        meant = f"`{plain.encode('ascii', 'ignore').decode()}`"
    return meant and f"did you mean {meant}?"
