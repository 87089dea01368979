"""Runs the Lark grammar over tokens, and turns its syntax errors into messages."""

from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedToken
from lark.lexer import Lexer

from xetal.language.diagnostics.errors import XetalError, labelled
from xetal.language.syntax.brackets import adapt
from xetal.language.syntax.builder import Builder
from xetal.language.syntax.cache import cache_file
from xetal.language.syntax.tokens import CLOSERS, OPENERS, SEPARATORS, Token
from xetal.language.syntax.tree import Node

GRAMMAR = Path(__file__).with_name("grammar.lark")

_ENDS = {*SEPARATORS, *CLOSERS, "CLOSE_APPLIED", ",", "?", "$END"}
_STARTS = {*SEPARATORS, "(", "{", "->", ":=", "?", ","}


def parse(tokens: list[Token]) -> list[Node]:
    """The statements of a file whose imports are removed and whose macros are expanded."""
    if not tokens:
        return []
    adapted = [*adapt(tokens), Token("$END", "", tokens[-1].span)]
    terminals = {terminal.pattern.value: terminal.name for terminal in _lark().terminals}
    parser = _lark().parse_interactive()
    for index, token in enumerate(adapted):
        token.type = terminals.get(token.kind, token.kind)
        try:
            statements: Any = parser.feed_token(token)  # type: ignore[arg-type]
        except UnexpectedToken:
            raise _explain(adapted[:index], token) from None
    return list(statements)


class _NoLexer(Lexer):
    """Tokens are fed to the parser one by one, so Lark need not build a lexer."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *state: object) -> Any:
        return iter(())


def build_lark(**options: Any) -> Lark:
    return Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        start="statements",
        parser="lalr",
        lexer=_NoLexer,
        transformer=Builder(),
        keep_all_tokens=True,
        **options,
    )


@cache
def _lark() -> Lark:
    return build_lark(cache=cache_file() or False)


def _explain(before: list[Token], token: Token) -> XetalError:
    """The error for an unexpected token. The tokens before it decide the wording."""
    opened: list[Token] = []
    for earlier in before:
        if earlier.text in OPENERS or earlier.kind == "->":
            opened.append(earlier)
        elif earlier.kind in (*CLOSERS, "CLOSE_APPLIED"):
            del opened[-2 if opened[-1].kind == "->" else -1 :]
    inside = opened[-1].kind if opened else None
    bracket = next((each for each in reversed(opened) if each.kind != "->"), None)
    kind, last = token.kind, before[-1].kind if before else "NEWLINE"

    def error(code: str, message: str, hint: str | None = None) -> XetalError:
        return XetalError(code, message, token.span, hint)

    if inside == "OPEN_PATTERN" or (inside, kind) == ("OPEN_PARAMETERS", "_"):
        hint = "a parameter that is ignored is `_u`" if kind == "_" else None
        return error("bad-pattern", "a pattern is two or more names or `_`, as in `(a, b)`", hint)
    if inside == "OPEN_PARAMETERS":
        return error("bad-lambda", "parameters are one or more names, with spaces between them")
    if inside == "(" and (last, kind) in ((",", ","), (",", ")"), ("(", ",")):
        return error("empty-tuple-part", "a part of this tuple is missing")
    if kind == "$END" and bracket and last not in (":=", "?"):
        message = f"this `{bracket.text}` has no `{OPENERS[bracket.text]}`"
        return XetalError("unclosed", message, bracket.span)
    if last in _STARTS and kind in _ENDS and (kind != "}" or last not in SEPARATORS):
        return error("missing-value", "an expression is missing here")
    if kind == "," and inside not in ("(", "["):
        hint = "a tuple is `(a, b)`, a vector `1 2 3`, and a Float `0.5`"
        return error("comma-outside-tuple", "a comma belongs inside parentheses", hint)
    if inside == "[" and kind == "]":
        return error("bad-train", "this train ends with a quoted function")
    if kind == "$END":
        return error("unexpected-token", "the text ends too soon")
    unexpected = error("unexpected-token", f"`{token.text.strip() or 'a line end'}` cannot be here")
    if bracket and kind in _ENDS:
        labelled(unexpected, bracket.span, f"this needs a `{OPENERS[bracket.text]}` first")
    return unexpected
