"""Tokens, as the scanner makes them and the parser takes them."""

from typing import Any

from xetal.language.diagnostics.source import Source, Span
from xetal.language.syntax import strings

OPENERS = {"(": ")", "[": "]", "{": "}"}
CLOSERS = frozenset(OPENERS.values())
SEPARATORS = frozenset({"NEWLINE", ";"})
NAMES = frozenset({"VARIABLE", "FUNCTION", "MACRO"})


class Token:
    """`kind` is a terminal of grammar.lark, or the text itself for punctuation.

    `value` is the number for a NUMBER or an EXPONENT, and the contents for a STRING. For a name it
    is the axis subscript, which `text` leaves out.
    """

    __slots__ = ("kind", "span", "text", "type", "value")
    type: str  # the kind as Lark calls it, set by the parser

    def __init__(self, kind: str, text: str, span: Span, value: Any = None) -> None:
        self.kind = kind
        self.text = text
        self.span = span
        self.value = value


def namespace_of(name: str) -> str:
    """The prefix of a name with its colon, or an empty string."""
    return name[: name.find(":") + 1]


def contents_of(string: Token) -> Source:
    return strings.contents(string.span)


def open_brackets(tokens: list[Token]) -> int:
    """How many brackets are still open after these tokens."""
    return sum((token.kind in OPENERS) - (token.kind in CLOSERS) for token in tokens)
