"""Program text, and places in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple


@dataclass(eq=False, repr=False)
class Source:
    """Text that someone wrote, or text derived from it: a translation or a macro's result."""

    name: str
    text: str
    path: Path | None = None
    origin: Callable[[int, int], Span] | None = None  # where a stretch of derived text came from
    call: Span | None = None  # the macro call that this text replaces

    @property
    def folder(self) -> Path:
        """What the paths written in this text are relative to."""
        return self.path.parent if self.path else Path()

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def derive(self, text: str, origin: Callable[[int, int], Span], call: Span | None) -> Source:
        return Source(self.name, text, self.path, origin, call)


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
        """The same place in the text as its author spelled it."""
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
