"""Adapts the scanner's tokens to the grammar, by looking further ahead than LALR(1) can."""

from xetal.language.diagnostics.errors import XetalError
from xetal.language.syntax.tokens import CLOSERS, OPENERS, SEPARATORS, Token

MAX_BRACKETS = 64

# What may stand before a lambda's arrow. Common mistakes are included, to get a better error.
_AMONG_PARAMETERS = {"VARIABLE", "FUNCTION", "@", "~", "_u", "_", "(", ")", ",", "STRAND"}


def adapt(tokens: list[Token]) -> list[Token]:
    """The tokens as the grammar expects them.

    A line feed that ends no statement is dropped, adjacent literals become one STRAND, `)_` becomes
    one token, and a bracket that opens parameters or a pattern gets a kind of its own.
    """
    adapted: list[Token] = []
    opened: list[int] = []  # the index in `adapted` of each open bracket
    last_opener = 0  # the index of the opener that was matched most recently
    for token in tokens:
        kind, before = token.kind, adapted[-1].kind if adapted else "NEWLINE"
        if kind == "NEWLINE" and opened:
            if before == "{" or adapted[opened[-1]].kind not in ("{", "OPEN_PARAMETERS"):
                continue
        elif before == "STRAND" and _extends(adapted[-1].value, token):
            adapted[-1].value.append(token)
            continue
        elif kind in ("NUMBER", "STRING"):
            token = Token("STRAND", token.text, token.span, [token])
        elif kind == "APPLY":
            token = Token("CLOSE_APPLIED", ")_", adapted.pop().span.to(token.span))
        elif kind in OPENERS:
            opened.append(len(adapted))
            if len(opened) > MAX_BRACKETS:
                message = f"more than {MAX_BRACKETS} brackets are open at once"
                raise XetalError("too-deep", message, token.span)
        elif kind in CLOSERS and opened:
            last_opener = opened.pop()
        elif kind == ":=" and before == ")" and _starts_statement(adapted, last_opener):
            _mark_binders(adapted, last_opener)
        elif kind == "->" and opened and _has_parameters(adapted, opened[-1]):
            _mark_binders(adapted, opened[-1])
        adapted.append(token)
    return adapted


def _extends(strand: list[Token], token: Token) -> bool:
    return token.kind == strand[0].kind or (token.kind, strand[-1].kind) == ("EXPONENT", "NUMBER")


def _starts_statement(tokens: list[Token], index: int) -> bool:
    return not index or tokens[index - 1].kind in {*SEPARATORS, "{", "->"}


def _has_parameters(tokens: list[Token], opener: int) -> bool:
    inside = range(opener + 1, len(tokens))
    return tokens[opener].kind == "{" and all(tokens[at].kind in _AMONG_PARAMETERS for at in inside)


def _mark_binders(tokens: list[Token], start: int) -> None:
    for index, token in enumerate(tokens[start:], start):
        if kind := {"(": "OPEN_PATTERN", "{": "OPEN_PARAMETERS"}.get(token.kind):
            tokens[index] = Token(kind, token.text, token.span)
