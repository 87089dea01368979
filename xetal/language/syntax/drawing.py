"""Draws ASCII source in the decorated spelling, token by token."""

import re
from typing import NamedTuple

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.syntax import strings
from xetal.language.syntax.scanner import Scanner
from xetal.language.syntax.spelling import (
    GLYPHS,
    LOWERED_DIGITS,
    RAISED_DIGITS,
    RAISED_LETTERS,
    UNDERLINE,
    to_ascii,
)
from xetal.language.syntax.tokens import NAMES, Token, namespace_of

_STYLES = {
    "VARIABLE": "variable", "MACRO": "macro", "ARGUMENT": "lambdaarg", "APPLIED": "lambdaarg",
    "_u": "lambdaarg", "NUMBER": "number", "EXPONENT": "exponent", "STRING": "string",
    "SYMBOL": "symbol", "'": "quote", "@": "unit", "COMMENT": "comment", "NEWLINE": "space",
}  # fmt: skip
COLORS = {
    "builtin": 34, "symbol": 34, "quote": 34, "userfunc": 36, "libfunc": 36, "macro": 35,
    "lambdaarg": 35, "number": 33, "exponent": 33, "string": 32, "comment": 90, "error": 31,
}  # fmt: skip


class Piece(NamedTuple):
    """A token, the space between two, or text that does not lex (whose style is "error")."""

    typed: str
    drawn: str
    style: str


def decorate(text: str, color: bool = False) -> str:
    """An ASCII text in the decorated spelling. `color` adds ANSI colour codes."""
    return "".join(
        f"\x1b[{COLORS[style]}m{drawn}\x1b[0m" if color and style in COLORS else drawn
        for _, drawn, style in pieces(text)
    )


def tolerant_ascii(text: str) -> str:
    """The text in the ASCII spelling, or unchanged if its decoration is malformed."""
    try:
        return to_ascii(Source("", text)).text
    except XetalError:
        return text


def pieces(text: str, in_string: bool = False) -> list[Piece]:
    """Split ASCII text into pieces, each with its decorated form and style. It need not lex."""
    found: list[Piece] = []
    parentheses: list[int] = []  # the index in `found` of each open parenthesis
    scanner = Scanner(Source("", text))
    opener, done = None, 0

    def add(start: int, end: int, style: str, drawn: str | None = None) -> int:
        if start > done:
            found.append(Piece(text[done:start], text[done:start], "space"))
        found.append(Piece(text[start:end], drawn or text[start:end], style))
        return end

    while done < len(text):
        try:
            for token in scanner:
                drawn = None if in_string and token.kind == "STRING" else _draw(token)
                done = add(token.span.start, token.span.end, style_of(token), drawn)
                if token.kind == "(":
                    parentheses.append(len(found) - 1)
                elif token.kind == ")":
                    opener = parentheses.pop() if parentheses else None
                elif token.kind == "APPLY" and opener is not None:
                    found[opener] = Piece("(", "(" + UNDERLINE, "punct")
            done = add(done, len(text), "space") if done < len(text) else done
        except XetalError as error:
            if error.code == "bad-string":  # the rest of the line is not code
                scanner.end = (text + "\n").index("\n", scanner.end)
            start = len(text) - len(text[done:].lstrip(" \t\r"))
            done = add(start, scanner.end, "error")
    return found


def style_of(token: Token) -> str:
    if token.kind == "FUNCTION":
        prefix = namespace_of(token.text)
        return "userfunc" if prefix in ("u:", "h:") else "libfunc" if prefix else "builtin"
    return _STYLES.get(token.kind, "punct")


def _draw(token: Token) -> str:
    text = token.text
    match token.kind:
        case kind if kind in NAMES:
            return _draw_name(text) + "".join(LOWERED_DIGITS[str(axis)] for axis in token.value)
        case "EXPONENT" if "e" not in text.lower():
            return "".join(RAISED_DIGITS[digit] for digit in text[1:])
        case "APPLY":
            return UNDERLINE
        case "APPLIED":
            return GLYPHS[text[:2]] + UNDERLINE
        case "COMMENT":
            return _draw_comment(token)
        case "STRING" if text.startswith("c"):
            code = pieces(token.value, in_string=True)
            return strings.with_value(text, "".join(piece.drawn for piece in code))
    return GLYPHS.get(text, text)


def _draw_name(name: str) -> str:
    prefix = namespace_of(name)
    rest = name.removeprefix(prefix).replace("_", UNDERLINE).replace("[]", GLYPHS["[]"])
    if set(prefix[:-1]) <= RAISED_LETTERS.keys():
        prefix = "".join(RAISED_LETTERS[letter] for letter in prefix[:-1])
    return prefix + rest


def _draw_comment(token: Token) -> str:
    source, start, _ = token.span
    if not source.text[start - token.span.column + 1 : start].strip(" \t\r"):
        if re.match(r"##([ \r]|$)", token.text):
            return "⍝│" + token.text[2:]
        if token.text.startswith("### "):
            return "⍝━━" + token.text[3:]
    return "⍝" + token.text[1:]
