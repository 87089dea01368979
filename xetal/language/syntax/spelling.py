"""The decorated spelling, and its translation to the ASCII that the scanner reads."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source, Span
from xetal.language.syntax import strings

UNDERLINE = "\u0332"
GLYPHS = {
    "_l": "⍺", "_r": "⍵", "_u": "▁", "[]": "⎕", ":=": "←", "->": "→", ";": "◆",
    "-": "−", "*": "×", "/": "÷", "!=": "≠", "<=": "≤", ">=": "≥", "&": "∧", "|": "∨",
    "|>": "▷", "$": "▹",
}  # fmt: skip
RAISED_LETTERS = dict(zip("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True))
RAISED_DIGITS = dict(zip("0123456789-.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻·", strict=True))
LOWERED_DIGITS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))

_PLAIN = {
    ord(glyph): plain
    for table in (GLYPHS, RAISED_LETTERS, RAISED_DIGITS, LOWERED_DIGITS)
    for plain, glyph in table.items()
}
_DECORATION = re.compile(
    rf"""
      (?P<string>{strings.LITERAL})
    | (?P<copied>\#.* | (?<![A-Za-z0-9_])[rc]\#*"(?s:.*) | ".*)  # also strings that never end
    | (?P<comment>⍝(?:│(?=[ \r\n]|\Z)|━━(?=[ ]))?).*
    | (?P<underline>{UNDERLINE})
    | (?P<raised>[{"".join(RAISED_LETTERS.values())}]+⁼?)
    | (?P<axes>[₀-₉]+)
    | (?P<exponent>[⁰¹²³⁴-⁹⁻][⁰¹²³⁴-⁹⁻·]*)
    | (?P<glyph>[{"".join(GLYPHS.values())}])
    """,
    re.VERBOSE,
)


def to_ascii(source: Source, faults: list[XetalError] | None = None) -> Source:
    """The source in the ASCII spelling. Its spans map back to the text as written.

    A misplaced decoration raises an error, unless `faults` is given to collect the errors.
    """
    if source.text.isascii():
        return source
    pieces: list[str] = []
    # Where each piece starts in either spelling. Copied and translated pieces alternate.
    plain_starts, written_starts = [0], [0]

    def add(piece: str, written_end: int) -> None:
        pieces.append(piece)
        plain_starts.append(plain_starts[-1] + len(piece))
        written_starts.append(written_end)

    for span, translation in decorations(source, faults):
        add(source.text[written_starts[-1] : span.start], span.start)
        add(translation, span.end)
    pieces.append(source.text[written_starts[-1] :])

    def written(offset: int) -> Span:
        piece = bisect_right(plain_starts, offset) - 1
        if piece % 2:
            return Span(source, written_starts[piece], written_starts[piece + 1])
        start = written_starts[piece] + offset - plain_starts[piece]
        return Span(source, start, start + 1)

    def origin(start: int, end: int) -> Span:
        return written(start).to(written(max(start, end - 1)))

    return source.derive("".join(pieces), origin, source.call)


def decorations(source: Source, faults: list[XetalError] | None) -> Iterator[tuple[Span, str]]:
    """The span of each decoration, including those in code strings, with its ASCII form."""
    for match in _DECORATION.finditer(source.text):
        kind = str(match.lastgroup)
        span = Span(source, *match.span(kind))
        if kind not in ("string", "copied"):
            try:
                yield span, _translate(kind, span)
            except XetalError as error:
                if faults is None:
                    raise
                faults.append(error)
        elif kind == "string" and match[0].startswith("c") and not match[0].isascii():
            code = strings.contents(span)
            for inside, translation in decorations(code, faults):
                assert code.origin
                yield code.origin(inside.start, inside.end), strings.escaped(match[0], translation)


def _translate(kind: str, span: Span) -> str:
    found, text = span.text, span.source.text
    match kind:
        case "comment":
            return "#" * len(found)
        case "underline":
            before = text[span.start - 1 : span.start]
            if not (_is_letter(before) or before in ("⍺", "⍵", "(", ")")):
                raise XetalError("bad-underline", "an underline goes under a letter", span)
            return "" if before == "(" else "_"
        case "raised" if found.endswith("⁼"):
            return f'"{found[:-1].translate(_PLAIN)}:" '
        case "raised":
            if not _is_letter(text[span.end : span.end + 1]):
                message = "raised letters are a namespace, so a name must follow directly"
                raise XetalError("bad-namespace", message, span)
            return found.translate(_PLAIN) + ":"
    return {"axes": "_", "exponent": "^"}.get(kind, "") + found.translate(_PLAIN)


def _is_letter(character: str) -> bool:
    return character.isascii() and character.isalpha()
