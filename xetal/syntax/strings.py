"""String literals: their forms and their escapes."""

import re

# A whole literal of any form. `r` and `c` are prefixes only at the start of a token.
LITERAL = (
    r'(?<![A-Za-z0-9_])(?:r"[^"]*+"|[rc](?P<hashes>\#++)"(?s:.*?)"(?P=hashes)'
    r'|c"(?:[^"\\]|\\(?s:.))*+")|"(?:[^"\\\n]|\\.)*+"'
)
ESCAPE = re.compile(r"\\(?s:.)")
ESCAPES = {'\\"': '"', "\\\\": "\\", "\\n": "\n", "\\t": "\t"}


def split_literal(literal: str) -> tuple[str, str, str]:
    """Its opening (prefix, hashes and quote), its inside as typed, and its closing."""
    start, end = literal.index('"') + 1, literal.rindex('"')
    return literal[:start], literal[start:end], literal[end:]


def has_escapes(literal: str) -> bool:
    return literal.startswith(('"', 'c"'))


def value_of(literal: str) -> str:
    inside = split_literal(literal)[1]
    if not has_escapes(literal):
        return inside
    return ESCAPE.sub(lambda escape: ESCAPES.get(escape[0], escape[0]), inside)


def with_value(literal: str, value: str) -> str:
    """A code string of the same form as `literal` that holds `value`."""
    opening, _, closing = split_literal(literal)
    if has_escapes(literal):
        value = value.replace("\\", "\\\\").replace('"', '\\"')
    return opening + value + closing


def literal_of(value: str) -> str:
    """A plain string literal that holds `value`."""
    return with_value('""', value).replace("\n", "\\n")


def offset_in(literal: str, index: int) -> int:
    """Where the character at `index` of the literal's value is typed in the literal."""
    offset = literal.index('"') + 1 + index
    if has_escapes(literal):
        for escape in ESCAPE.finditer(literal):
            offset += escape.start() < offset
    return offset
