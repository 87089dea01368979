"""Cuts text that may be half typed into tokens and statements, going on after each fault."""

from collections.abc import Iterator

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source, Span
from xetal.language.syntax.scanner import Scanner
from xetal.language.syntax.spelling import to_ascii
from xetal.language.syntax.tokens import CLOSERS, OPENERS, SEPARATORS, Token

# The kind of a token that stands for text that cannot be scanned. Its value is the error.
FAULT = "FAULT"


def tolerant_tokens(source: Source) -> list[Token]:
    """All the tokens of a source in either spelling, with its comments and faults."""
    misspelt: list[XetalError] = []
    plain = to_ascii(source, misspelt)
    by_place = {error.span.start: error for error in misspelt if error.span}
    scanner, tokens = Scanner(plain), list[Token]()
    while True:
        try:
            tokens += scanner
            return tokens
        except XetalError as error:
            start = scanner.start
            if error.code == "bad-string":  # the rest of the line is not code
                line_end = plain.text.find("\n", scanner.end)
                scanner.end = len(plain.text) if line_end < 0 else line_end
            span = Span(plain, start, scanner.end)
            cause = by_place.get(span.written().start, error) if by_place else error
            tokens.append(Token(FAULT, span.text, span, cause.with_traceback(None)))


def tolerant_statements(tokens: list[Token]) -> list[list[Token]]:
    """The top-level statements, without their separators.

    Where the brackets do not pair, indentation tells how far a statement goes.
    """
    partners = _partners(tokens)
    statements: list[list[Token]] = []
    index = 0
    while index < len(tokens):
        end = _end_of_statement(tokens, index, partners)
        statement, index = tokens[index:end], end + 1
        if statement and statement[0].kind in CLOSERS:
            statement = _take_block(statements, statement[0]) + statement
        if statement:
            statements.append(statement)
    return statements


def _partners(tokens: list[Token]) -> dict[int, int]:
    """The index of the closer of each opener that has one."""
    partners, opened = {}, list[int]()
    for index, token in enumerate(tokens):
        if token.kind in OPENERS:
            opened.append(index)
        elif token.kind in CLOSERS:
            # In `{ ( }` it is the `(` that has no partner. In `( }` the closer is mistyped.
            near = [at for at in opened[-4:] if OPENERS[tokens[at].kind] == token.kind]
            while near and opened[-1] != near[-1]:
                opened.pop()
            if opened and (near or tokens[opened[-1]].span.line == token.span.line):
                partners[opened.pop()] = index
    return partners


def _end_of_statement(tokens: list[Token], start: int, partners: dict[int, int]) -> int:
    index, is_unclosed = start, False
    while index < len(tokens):
        kind = tokens[index].kind
        if kind in SEPARATORS and not is_unclosed:
            break
        if kind == "NEWLINE" and index + 1 < len(tokens):
            first = tokens[index + 1]
            goes_on = first.kind in (*CLOSERS, "NEWLINE") or _is_under(first, tokens[start])
            if not goes_on:
                break
        is_unclosed |= kind in OPENERS and index not in partners
        index = partners.get(index, index) + 1
    return index


def _take_block(statements: list[list[Token]], closer: Token) -> list[Token]:
    """Remove and join the indented lines that a stray closer ends, and the line above them."""
    start = len(statements)
    while start and _is_under(statements[start - 1][0], closer):
        start -= 1
    start -= 0 < start < len(statements)
    block, statements[start:] = statements[start:], []
    return [token for statement in block for token in statement]


def _is_under(token: Token, other: Token) -> bool:
    """Whether a token is indented further than another."""
    return token.span.column > other.span.column


def bound_by(statement: list[Token]) -> Iterator[Token]:
    """The names that a statement was meant to bind, though it may not parse."""
    kinds = [token.kind for token in statement]
    head = statement[: kinds.index(":=")] if ":=" in kinds else []
    if "{" not in kinds[: len(head)]:
        yield from (token for token in head if token.kind in ("VARIABLE", "FUNCTION", "MACRO"))
