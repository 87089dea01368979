"""Macro expansion: finds each call among a file's tokens, and replaces it by its expansion."""

from collections.abc import Iterator
from itertools import count, islice

from xetal.language.checker.symbols import Scope
from xetal.language.diagnostics.errors import XetalError, with_place
from xetal.language.diagnostics.source import Source
from xetal.language.modules.origins import traced
from xetal.language.modules.system_macros import SYSTEM_MACROS
from xetal.language.runtime.host import host
from xetal.language.syntax.reading import MAX_SOURCE
from xetal.language.syntax.scanner import Scanner, scan
from xetal.language.syntax.spelling import to_ascii
from xetal.language.syntax.tokens import (
    CLOSERS,
    NAMES,
    OPENERS,
    SEPARATORS,
    Token,
    namespace_of,
)
from xetal.language.system.hooks import MacroCall
from xetal.language.text.edits import Edit, applied

MAX_NESTING = 32
# Limits on the calls that other macros write. Without them, a macro that calls itself twice would
# run for minutes before it reached MAX_SOURCE.
MAX_CALLS, MAX_TOKENS = 20_000, 500_000

_SIDES = ("STRING", "@")


class Expander:
    """Expands one file."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._serials = count(1)
        self._size = self._nested_calls = self._nested_tokens = 0

    def expand(self, tokens: list[Token], depth: int = 0) -> list[Token]:
        expanded: list[Token] = []
        for part in self._parts(tokens):
            if isinstance(part, Token):
                expanded.append(part)
                continue
            inside = self.expand(self._result(part, depth)[1], depth + 1)
            if not part.is_statement:
                inside = [
                    Token("(", "(", part.left.span),
                    *inside,
                    Token(")", ")", part.right.span),
                ]
            expanded += inside
        return expanded

    def expanded_text(self, text: str, tokens: list[Token], depth: int = 0) -> str:
        """Like `expand`, but gives text to read. `text` is ASCII, and `tokens` are its tokens."""
        edits = []
        for call in self._parts(tokens):
            if isinstance(call, MacroCall):
                inside = self.expanded_text(*self._result(call, depth), depth + 1)
                written = inside if call.is_statement else f"({inside})"
                edits.append(Edit(call.span.start, call.span.end, written))
        return applied(edits, text)

    def _parts(self, tokens: list[Token]) -> Iterator[Token | MacroCall]:
        """The tokens, with each call's left side, name and right side joined as a MacroCall."""
        kinds = ["NEWLINE"] * 2 + [token.kind for token in tokens] + ["NEWLINE"] * 3
        opened, index = ["{"], 0
        while index < len(tokens):
            token, (before, kind, name, right, after) = tokens[index], kinds[index + 1 : index + 6]
            if kind == "MACRO":
                yield self._definition(token, following=name, at_top=len(opened) == 1)
            elif name == "MACRO" and kind in _SIDES and right in _SIDES:
                if "STRING" in (before, after) or after == "MACRO":
                    raise _bad_call(tokens[index + 1])
                alone = before in (*SEPARATORS, "{", "->") and after in (*SEPARATORS, "}")
                left, macro, argument = tokens[index : index + 3]
                yield MacroCall(left, macro, argument, alone and opened[-1] == "{", self._serials)
                index += 2
            else:
                if kind in OPENERS:
                    opened.append(kind)
                elif kind in CLOSERS and len(opened) > 1:
                    opened.pop()
                yield token
            index += 1

    def _definition(self, name: Token, following: str, at_top: bool) -> Token:
        """Outside a call, a macro's name may only be defined. It is parsed as a function's."""
        if following != ":=":
            raise _bad_call(name)
        if not (at_top and self._scope.kind == "macros" and name.text.startswith("m:")):
            message = "a name that ends in `<` is a macro's, bound under `m:` in a .xtlm file"
            raise XetalError("misdefined-macro", message, name.span)
        return Token("FUNCTION", name.text, name.span, name.value)

    def _result(self, call: MacroCall, depth: int) -> tuple[str, list[Token]]:
        """The text that a call gives, in ASCII, and its tokens."""
        if depth >= MAX_NESTING:
            raise XetalError("macro-depth", f"macros nest more than {MAX_NESTING} deep", call.span)
        try:
            text = self._run(call)
        except XetalError as error:
            raise with_place(error, call.span) from None
        self._size += len(text)
        if self._size > MAX_SOURCE:
            raise _too_large("64 MiB of text", call)
        source = to_ascii(traced(text, call))
        if depth:
            self._nested_calls += 1
            self._nested_tokens += sum(1 for _ in islice(Scanner(source), MAX_TOKENS + 1))
            if self._nested_calls > MAX_CALLS or self._nested_tokens > MAX_TOKENS:
                raise _too_large(f"{MAX_CALLS} nested calls, with {MAX_TOKENS} tokens", call)
        if alias := namespace_of(call.name.text):
            self._scope.imports[alias].macros.check_text(call, text)
            source = traced(_with_alias(source, alias), call)
        tokens = scan(source)
        if any(token.text == "u_se<" for token in tokens):
            raise XetalError("macro-import", "a macro's text may not import", call.span)
        return source.text, tokens

    def _run(self, call: MacroCall) -> str:
        name, alias = call.name.text, namespace_of(call.name.text)
        library = self._scope.imports.get(alias)
        if library and library.macros:
            text: str = library.macros.run(name.removeprefix(alias), call)
            return text
        if name in SYSTEM_MACROS:
            return host().settings.supervise(lambda: SYSTEM_MACROS[name].run(call))
        from xetal.language.checker.suggestions import did_you_mean

        imported = self._scope.imports.items()
        known = [
            prefix + macro for prefix, it in imported if it.macros for macro in it.macros.names
        ]
        hint = did_you_mean(name, [*SYSTEM_MACROS, *known])
        raise XetalError("unknown-macro", f"there is no macro `{name}`", call.name.span, hint)


def _too_large(limit: str, call: MacroCall) -> XetalError:
    return XetalError("too-large", f"this file's macros are past the limit of {limit}", call.span)


def _bad_call(name: Token) -> XetalError:
    message = "a macro is called with one string literal, or `@`, on each side"
    return XetalError("bad-macro-call", message, name.span)


def _with_alias(source: Source, alias: str) -> str:
    """A macro's text, with the caller's alias for its library in place of `m:`."""
    tokens = scan(source) if "m:" in source.text else []
    starts = [it.span.start for it in tokens if it.kind in NAMES and it.text.startswith("m:")]
    return applied([Edit(start, start + len("m:"), alias) for start in starts], source.text)
