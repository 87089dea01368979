"""Maps spans in a macro's expansion back to the source, so that errors point at the user's text.

A macro returns plain text, so each span is found again by searching the call's arguments for it.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from operator import eq

from xetal.language.diagnostics.source import Source, Span
from xetal.language.syntax.tokens import contents_of
from xetal.language.system.hooks import MacroCall

_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z0-9_])(?:[A-Za-z0-9]|_(?![0-9]))")  # `_2` is its own word


def traced(text: str, call: MacroCall) -> Source:
    """The expansion as a Source. A span maps into an argument if it can, and else to the call."""

    def origin(start: int, end: int) -> Span:
        # A span may include parentheses that the macro added, so strip them until it is found.
        while not (copies := _copies(text[start:end], call)) and text.startswith("(", start, end):
            start, end = start + 1, end - 1
        if not copies:
            return call.span
        shared = [_shared_context(text, start, end, copy) for copy in copies]
        most = max(shared)
        best = [index for index, length in enumerate(shared) if length == most]
        if len(best) == 1:
            return copies[best[0]]
        # On a tie, match by order: the nth occurrence here is the nth in the arguments.
        earlier = len(_whole_words(text[start:end], Source("", text[:start])))
        return copies[min(best, key=lambda index: abs(index - earlier))]

    return call.span.source.derive(text, origin, call.span)


def _copies(part: str, call: MacroCall) -> list[Span]:
    """Each occurrence, in the call's arguments, of a part of its expansion."""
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
    """How many characters around a shared part are the same in the expansion and the argument."""
    reach, argument = 400, copy.source.text
    after = [text[end : end + reach], argument[copy.end : copy.end + reach]]
    before = [text[:start][: -reach - 1 : -1], argument[: copy.start][: -reach - 1 : -1]]
    return sum(sum(takewhile(bool, map(eq, *side))) for side in (before, after))
