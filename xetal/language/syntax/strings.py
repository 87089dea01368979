"""String literals: their forms and their escapes."""

import re
from bisect import bisect_left

from xetal.language.diagnostics.source import Source, Span

# A whole literal of any form. `r` and `c` are prefixes only at the start of a token.
LITERAL = (
    r'(?<![A-Za-z0-9_])(?:r"[^"]*+"|[rc](?P<hashes>\#++)"(?s:.*?)"(?P=hashes)'
    r'|c"(?:[^"\\]++|\\(?s:.))*+")|"(?:[^"\\\n]++|\\.)*+"'
)
ESCAPE = re.compile(r"\\(?s:.)")
ESCAPES = {'\\"': '"', "\\\\": "\\", "\\n": "\n", "\\t": "\t"}


def split_literal(literal: str) -> tuple[str, str, str]:
    """A literal's opening delimiter, its contents as typed, and its closing delimiter."""
    start, end = literal.index('"') + 1, literal.rindex('"')
    return literal[:start], literal[start:end], literal[end:]


def has_escapes(literal: str) -> bool:
    return literal.startswith(('"', 'c"'))


def value_of(literal: str) -> str:
    inside = split_literal(literal)[1]
    if not has_escapes(literal):
        return inside
    return ESCAPE.sub(lambda escape: ESCAPES.get(escape[0], escape[0]), inside)


def escaped(literal: str, text: str) -> str:
    """The text as it must be typed inside a code string of this form."""
    return text.replace("\\", "\\\\").replace('"', '\\"') if has_escapes(literal) else text


def with_value(literal: str, value: str) -> str:
    opening, _, closing = split_literal(literal)
    return opening + escaped(literal, value) + closing


def literal_of(value: str) -> str:
    """A plain string literal that holds `value`."""
    return with_value('""', value).replace("\n", "\\n")


def contents(literal: Span) -> Source:
    """The value of a literal as source text, whose spans map back into the literal."""
    opening, inside, _ = split_literal(literal.text)
    found = ESCAPE.finditer(inside if has_escapes(opening) else "")
    # An escape is two characters in the literal but one in the value, which shifts later offsets.
    starts = [escape.start() for escape in found if escape[0] in ESCAPES]
    doubles = [start - earlier for earlier, start in enumerate(starts)]

    def typed_at(index: int) -> int:
        return literal.start + len(opening) + index + bisect_left(doubles, index)

    def origin(start: int, end: int) -> Span:
        return Span(literal.source, typed_at(start), typed_at(end))

    return literal.source.derive(value_of(literal.text), origin, literal)
