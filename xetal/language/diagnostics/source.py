"""Program text, and places in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from xetal.language.runtime.caching import cached_property


@dataclass(eq=False, repr=False)
class Source:
    """Text that someone wrote, or text derived from it: its ASCII form or a macro's expansion."""

    name: str
    text: str
    path: Path | None = None
    origin: Callable[[int, int], Span] | None = None  # maps offsets to the original's span
    call: Span | None = None  # the macro call that this text replaces
    is_bundled: bool = False  # it is one of the libraries that come with the language

    @property
    def folder(self) -> Path:
        """The folder that relative paths in this text start from."""
        return self.path.parent if self.path else Path()

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def derive(self, text: str, origin: Callable[[int, int], Span], call: Span | None) -> Source:
        return Source(self.name, text, self.path, origin, call, self.is_bundled)


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end

    def written(self) -> Span:
        """This span, mapped back to the text that its author wrote."""
        span = self
        while span.source.origin:
            span = span.source.origin(span.start, span.end)
        return span

    def with_calls(self) -> list[Span]:
        """This place, then each macro call that it lies in, innermost first."""
        return [self, *self.source.call.with_calls()] if self.source.call else [self]

    def to(self, last: Span) -> Span:
        """From here to the end of `last`, in the innermost text that holds both."""
        if self.source is last.source:
            return Span(self.source, self.start, last.end)
        ends = {span.source: span.end for span in last.with_calls()}
        first = next(span for span in self.with_calls() if span.source in ends)
        return Span(first.source, first.start, ends[first.source])
