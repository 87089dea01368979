"""The lexer: splits source text into tokens, and checks which of them need a space between."""

import math
import re
from collections.abc import Iterator
from string import ascii_letters

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source, Span
from xetal.language.syntax import strings
from xetal.language.syntax.spelling import to_ascii
from xetal.language.syntax.tokens import Token, contents_of
from xetal.language.values.arrays import MAX_INT, MIN_INT

_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:[eE]-?[0-9]+)?"
_TOKEN = re.compile(
    rf"""[ \t\r]*+(?:
      (?P<string>{strings.LITERAL})
    | (?P<open_string>(?:[rc]\#*)?")
    | (?P<name>[A-Za-z]|\[\])
    | (?P<number>{_NUMBER})
    | (?P<sign>:= | -> | \|> | [][(){{}};,@'~?$])
    | (?P<SYMBOL>[!<>]= | [-+*/=<>&|])
    | (?P<NEWLINE>\n)
    | (?P<COMMENT>\#.*)
    | (?P<word>_[A-Za-z0-9_@]*)
    | (?P<caret>\^)
    | (?P<stray>.)
    )""",
    re.VERBOSE,
)
_NAME = re.compile(
    r"""(?P<prefix>\[\] | [A-Za-z0-9]++:(?!=))?
        (?: (?P<stem>[A-Za-z][A-Za-z0-9]*+_[A-Za-z0-9]*)
            (?P<mark>[-|/\\+*<>~?%$&] | !(?!=))? (?P<axes>_[0-9]*)?
          | (?P<variable>[A-Za-z][A-Za-z0-9]*+(?:!(?!=))?) )?""",
    re.VERBOSE,
)
# Characters that may not directly follow a number, or the sign that ends a name such as `r_/`.
_AFTER_NUMBER = (*ascii_letters, *"0123456789_.@")
_AFTER_MARK = (*ascii_letters, *"0123456789-|/\\+*<>~!?%$&")
_WORDS = {"_l": "ARGUMENT", "_r": "ARGUMENT", "_l_": "APPLIED", "_r_": "APPLIED", "_u": "_u"}
# Prefix signs: what must directly follow each, and the code and wording of the error if not.
_PREFIXES = {
    "'": (ascii_letters + "-+*/^=!<>&|{[", "bad-quote", "a function: a name, a symbol, `{` or `[`"),
    "~": ([*ascii_letters, "_u"], "bad-lazy", "the name of a parameter"),
    "$": (ascii_letters + "(", "bad-label", "a name or `(`"),
}


def scan(source: Source) -> list[Token]:
    """The tokens of a source in either spelling, without its comments."""
    tokens = [token for token in Scanner(to_ascii(source)) if token.kind != "COMMENT"]
    check_code_strings(tokens)
    return tokens


def check_code_strings(tokens: list[Token]) -> None:
    for index, token in enumerate(tokens):
        if token.kind == "STRING" and token.text.startswith("c"):
            neighbours = tokens[max(index - 1, 0) : index + 2]
            # A macro checks its own sides.
            if not any(other.kind == "MACRO" for other in neighbours):
                scan(contents_of(token))


class Scanner:
    """Iterates over the tokens of ASCII text, comments included."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.text
        self._last: Token | None = None
        self.start = self.end = 0  # the offsets of the token being read

    def __iter__(self) -> Iterator[Token]:
        while match := _TOKEN.match(self._text, self.end):
            kind = str(match.lastgroup)
            self.start, self.end = match.span(kind)
            self._last = self._token(kind) if kind.isupper() else getattr(self, "_" + kind)()
            yield self._last

    @property
    def _found(self) -> str:
        return self._text[self.start : self.end]

    def _token(self, kind: str, value: object = None) -> Token:
        return Token(kind, self._found, Span(self._source, self.start, self.end), value)

    def _error(self, code: str, message: str, hint: str | None = None) -> XetalError:
        return XetalError(code, message, Span(self._source, self.start, self.end), hint)

    def _next_is(self, *texts: str) -> bool:
        return self._text.startswith(texts, self.end)

    def _follows(self, characters: str) -> bool:
        """Whether the token is first in the text or comes after one of these characters."""
        return not self.start or self._text[self.start - 1] in characters

    def _touching(self) -> str | None:
        """The kind of the token before, if nothing separates the two."""
        return self._last.kind if self._last and self._last.span.end == self.start else None

    def _string(self) -> Token:
        literal, start = self._found, self.start
        for escape in strings.ESCAPE.finditer(literal if strings.has_escapes(literal) else ""):
            if escape[0] not in strings.ESCAPES:
                self.start, self.end = start + escape.start(), start + escape.end()
                hint = r'the escapes are \" \\ \n and \t; in r"..." a backslash is itself'
                raise self._error("bad-string", "this is not an escape", hint)
        return self._token("STRING", strings.value_of(literal))

    def _open_string(self) -> Token:
        hint = 'only r"..." may span lines' if self._found == '"' else None
        raise self._error("bad-string", "this string has no closing quote", hint)

    def _number(self) -> Token:
        if self._found.startswith("-") and not self._follows(" \t\r\n({[;,"):
            hint = "put a space after it to subtract, or before it for a negative number"
            raise self._error("ambiguous-minus", "this `-` could be read in two ways", hint)
        return self._token("NUMBER", self._number_value(self._found))

    def _number_value(self, text: str) -> int | float:
        if self._next_is(*_AFTER_NUMBER):
            self.end += 1
            hint = "numbers look like 12, -4, 0.75 or 1.5e-3"
            raise self._error("bad-number", "this is not a number", hint)
        digits = text.lstrip("-")
        if not digits.isdigit():
            if math.isinf(float(text)):
                raise self._error("number-out-of-range", "this number is too large for a Float")
            return float(text)
        number = int(digits.lstrip("0")[:20] or 0) * (1 if digits == text else -1)
        if not MIN_INT <= number <= MAX_INT:
            hint = "write it with `.0` to make it a Float"
            raise self._error("number-out-of-range", "this number does not fit in 64 bits", hint)
        return number

    def _sign(self) -> Token:
        sign = self._found
        if sign in _PREFIXES and not self._next_is(*_PREFIXES[sign][0]):
            _, code, wanted = _PREFIXES[sign]
            raise self._error(code, f"`{sign}` must come directly before {wanted}")
        if sign == "?" and not self._follows(" \t\r\n"):
            raise self._error("bad-guard", "the `?` of a guard needs a space before it")
        return self._token(sign)

    def _word(self) -> Token:
        if self._found == "_":
            return self._token("APPLY" if self._touching() == ")" else "_")
        if self._found not in _WORDS:
            message = "only `_l`, `_r`, `_l_`, `_r_` and `_u` start with an underscore"
            raise self._error("bad-lambda-arg", message)
        return self._token(_WORDS[self._found])

    def _caret(self) -> Token:
        before = self._touching()
        if before in (None, "'"):
            return self._token("SYMBOL")
        number = re.compile(_NUMBER).match(self._text, self.end)
        self.end = number.end() if number else self.end
        if before in ("FUNCTION", "MACRO", "SYMBOL"):
            if before != "SYMBOL" and self._found == "^-1":
                raise self._error("reserved-superscript", "a function has no inverse")
            if before == "SYMBOL" or not self._found[1:].isdigit():
                message = "only a function name takes a power, and that is a whole number"
                raise self._error("bad-power", message)
        elif not number or before not in ("NUMBER", "VARIABLE", "ARGUMENT", ")"):
            message = "a touching `^` goes between a number, a variable or `)` and a number"
            raise self._error("bad-exponent", message, "for any other power, space it: `x ^ n`")
        return self._token("EXPONENT", self._number_value(self._found[1:]))

    def _name(self) -> Token:
        match = _NAME.match(self._text, self.start)
        assert match  # every part of the pattern is optional
        self.end = match.end()
        self._check_prefix(match["prefix"], match["stem"] or match["variable"])
        axes = self._check_function(match) if match["stem"] else ()
        if self._next_is("_"):
            raise self._error("bad-name", "this name has an underscore too many")
        if self._next_is("!=") and (match["variable"] or match.end("stem") == self.end):
            hint = "write `k != 2` to compare k, or `k! = 2` to compare k!"
            raise self._error("ambiguous-bang", "`!=` may not touch a name", hint)
        if self._next_is('"'):
            raise self._error("bad-string", "a string needs a space between it and a name")
        if not match["stem"]:
            return self._token("VARIABLE", axes)
        token = self._token("MACRO" if match["mark"] == "<" else "FUNCTION", axes)
        token.text = token.text.removesuffix(match["axes"] or "")
        return token

    def _check_prefix(self, prefix: str | None, word: str | None) -> None:
        if prefix == "[]":
            if not word or word != word.upper() or (self._next_is(":") and not self._next_is(":=")):
                raise self._error("bad-name", "`[]` starts a system name, which is in capitals")
        elif prefix and not word:
            if self._next_is(" ", "\t") and self._text[: self.start].rstrip().endswith(("(", ",")):
                raise self._error("record-field", "the parts of a tuple have no names")
            hint = "to bind a name, write `:=`"
            raise self._error("bad-namespace", f"a name must follow `{prefix}` directly", hint)
        elif prefix and not (prefix.islower() or prefix.isupper()):
            raise self._error("bad-namespace", "a namespace is lower-case letters and digits")

    def _check_function(self, match: re.Match[str]) -> tuple[int, ...]:
        """The axes of a well-formed function name."""
        digits = (match["axes"] or "")[1:]
        if re.search("[0-9]_", match["stem"]):
            raise self._error("bad-name", "the underscore of a function name follows a letter")
        if match["axes"] and (not digits or self._next_is(*ascii_letters)):
            message = "a second underscore starts an axis subscript, which is digits"
            raise self._error("bad-name", message, "a name has one underscore, as in `l_ogSum`")
        if "0" in digits or len(set(digits)) < len(digits):
            raise self._error("bad-axis", "axes count from 1, and none may be named twice")
        if self._next_is("@"):
            raise self._error("no-niladic-sugar", "`@` needs a space between it and the function")
        if match["mark"] and not digits and self._next_is(*_AFTER_MARK):
            message = f"`{match['mark']}` is read as the last character of this name"
            raise self._error("bad-mark", message, "put a space after the name")
        return tuple(map(int, digits))

    def _stray(self) -> Token:
        from xetal.language.syntax.lookalikes import describe_stray

        code = "unexpected-char" if self._found.isascii() else "non-ascii"
        raise self._error(code, *describe_stray(self._found))
