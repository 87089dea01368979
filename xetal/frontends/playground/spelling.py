"""The two spellings in the page's editor, which holds ASCII and draws glyphs over it."""

from contextlib import suppress

from xetal.frontends.playground.places import Answer, Places
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source, Span
from xetal.language.syntax.drawing import COLORS, Piece, pieces, tolerant_ascii
from xetal.language.syntax.reading import source_of
from xetal.language.syntax.spelling import UNDERLINE, decorations, to_ascii


def draw(text: str) -> Answer:
    """The colours of a text, and the glyphs that stand for parts of it."""
    plain, places, start = to_ascii(Source("", text), faults=[]), Places(text), 0
    colors, glyphs = [], []
    for piece in pieces(plain.text):
        written = Span(plain, start, start + len(piece.typed)).written()
        start += len(piece.typed)
        if piece.style in COLORS:
            colors.append({**places.between(written.start, written.end), "style": piece.style})
        if written.text == piece.typed != piece.drawn:  # the text may have glyphs of its own
            for first, last, drawn in _decorated_parts(piece):
                place = places.between(written.start + first, written.start + last)
                glyphs.append({**place, "drawn": drawn})
    return {"colors": colors, "glyphs": glyphs}


def in_ascii(text: str) -> str:
    """A whole file or listing, as the editor should hold it."""
    return tolerant_ascii(_program_in(text))


def conversions(text: str, start: int, end: int) -> list[Answer]:
    """The edits that turn what has just been typed or pasted into ASCII.

    Nothing else changes: while a quote is being typed, the old strings after it look like code.
    """
    places = Places(text)
    start, end = places.offset(start), places.offset(end)
    if _program_in(inserted := text[start:end]) != inserted:
        return [{**places.between(start, end), "insert": in_ascii(inserted)}]
    return [
        {**places.between(span.start, span.end), "insert": plain}
        for span, plain in decorations(Source("", text), faults=[])
        if start <= span.start and span.end <= end
    ]


def _program_in(text: str) -> str:
    """The text without a byte order mark, and without the title and numbers of a listing."""
    text = text.removeprefix("\ufeff")
    with suppress(XetalError):  # a faulty listing stays, and is marked
        return source_of("", text).text
    return text


def _decorated_parts(piece: Piece) -> list[tuple[int, int, str]]:
    """The start and end of each part of a token that is drawn differently, and its glyphs.

    They are kept small, since one can click between ordinary letters but not inside a glyph.
    """
    parts: list[tuple[int, int, str]] = []
    longer = 0  # how many more characters the typed token has so far
    for span, typed in decorations(Source("", piece.drawn), faults=[]):
        start, glyphs = span.start + longer, span.text
        longer += len(typed) - len(glyphs)
        if glyphs == UNDERLINE:  # it is drawn together with what it lies under
            is_under_glyph = parts and parts[-1][1] == start
            letter = (start - 1, start, piece.drawn[span.start - 1])
            start, _, above = parts.pop() if is_under_glyph else letter
            glyphs = above + UNDERLINE
        parts.append((start, span.end + longer, glyphs))
    return parts or [(0, len(piece.typed), piece.drawn)]
