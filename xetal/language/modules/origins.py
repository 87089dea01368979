"""Where a part of a macro's text was written: in an argument that it copied, or at the call."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from operator import eq

from xetal.runtime.source import Source, Span
from xetal.syntax.tokens import contents_of
from xetal.system.hooks import MacroCall

_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z0-9_])(?:[A-Za-z0-9]|_(?![0-9]))")  # axes are a word apart


def traced(text: str, call: MacroCall) -> Source:
    """A macro's text, whose places lead into the arguments that it copied, or to the call."""

    def origin(start: int, end: int) -> Span:
        # Macros put parentheses round what they copy, and a part takes in those around it.
        while not (copies := _copies(text[start:end], call)) and text.startswith("(", start, end):
            start, end = start + 1, end - 1
        if not copies:
            return call.span
        shared = [_shared_context(text, start, end, copy) for copy in copies]
        most = max(shared)
        best = [index for index, length in enumerate(shared) if length == most]
        if len(best) == 1:
            return copies[best[0]]
        # Where the surroundings cannot tell, the third in the text is the third in the arguments.
        earlier = len(_whole_words(text[start:end], Source("", text[:start])))
        return copies[min(best, key=lambda index: abs(index - earlier))]

    return call.span.source.derive(text, origin, call.span)


def _copies(part: str, call: MacroCall) -> list[Span]:
    """The places in the call's arguments that read the same as a part of its text."""
    sides = [contents_of(side) for side in (call.left, call.right) if side.kind == "STRING"]
    return [span for side in sides for span in _whole_words(part, side)]


def _whole_words(part: str, source: Source) -> list[Span]:
    return [span for span in islice(_occurrences(part, source), 1000) if not _cuts_a_word(span)]


def _occurrences(part: str, source: Source) -> Iterator[Span]:
    start = -1
    while part and (start := source.text.find(part, start + 1)) >= 0:
        yield Span(source, start, start + len(part))


def _cuts_a_word(span: Span) -> bool:
    return any(_INSIDE_A_WORD.match(span.source.text, at) for at in (span.start, span.end))


def _shared_context(text: str, start: int, end: int, copy: Span) -> int:
    """How far a macro's text and its argument agree on either side of a part that they share."""
    reach, argument = 400, copy.source.text
    after = [text[end : end + reach], argument[copy.end : copy.end + reach]]
    before = [text[:start][: -reach - 1 : -1], argument[: copy.start][: -reach - 1 : -1]]
    return sum(sum(takewhile(bool, map(eq, *side))) for side in (before, after))
