"""Between the analysis's offsets and the protocol's lines and columns.

A column counts units of the encoding that the editor chose, which is usually UTF-16.
"""

from collections.abc import Iterator

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from xetal.language.diagnostics.source import Source, Span


def offset_of(position: Position, source: Source, codec: PositionCodec) -> int:
    """A position past the end of its line, or of the file, counts as that end."""
    if position.line >= len(source.line_starts):
        return len(source.text)
    offset, units = source.line_starts[position.line], 0
    while units < position.character and source.text[offset : offset + 1] not in ("\n", ""):
        units += codec.client_num_units(source.text[offset])
        offset += 1
    return offset


def position_of(offset: int, source: Source, codec: PositionCodec) -> Position:
    line = Span(source, offset, offset).line - 1
    before = source.text[source.line_starts[line] : offset]
    return Position(line, len(before) if before.isascii() else codec.client_num_units(before))


def range_of(span: Span, codec: PositionCodec) -> Range:
    source, start, end = span
    return Range(position_of(start, source, codec), position_of(end, source, codec))


def relative_places(spans: list[Span], codec: PositionCodec) -> Iterator[tuple[int, list[int]]]:
    """Each line of each span, as semantic tokens are sent, with the index of its span.

    A place is the lines down and the columns across from the place before, and then a length.
    """
    done = length = 0
    for index, (source, start, end) in enumerate(spans):
        for part in source.text[start:end].split("\n"):
            if part:
                *above, beside = source.text[done:start].split("\n")
                across = codec.client_num_units(beside) + (0 if above else length)
                done, length = start + len(part), codec.client_num_units(part)
                yield index, [len(above), across, length]
            start += len(part) + 1
