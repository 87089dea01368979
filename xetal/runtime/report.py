"""Errors and warnings as the user sees them: the message, the line, and a mark under the fault."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, TextIO

from xetal.runtime.source import Span
from xetal.runtime.width import width

if TYPE_CHECKING:
    from xetal.runtime.errors import XetalError

_CONTEXT = 100  # characters shown on each side of a mark in a very long line
_COLORS = {"error": "1;31", "warning": "1;33", "margin": "1;34"}
_PRINTABLE = {code: chr(0x2400 + code) for code in range(32)} | {9: "    ", 127: "␡"}


def wants_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def complain(error: XetalError, level: str = "error") -> None:
    """Write a report to standard error, after all that was printed before it."""
    sys.stdout.flush()
    print(report(error, level, wants_color(sys.stderr)), file=sys.stderr)


def report(error: XetalError, level: str = "error", color: bool = False) -> str:
    def paint(text: str, role: str) -> str:
        return f"\x1b[{_COLORS[role]}m{text}\x1b[0m" if color else text

    marks = _marks(error)
    gutter = max((len(str(span.line)) for span, _, _ in marks), default=0)

    def row(margin: str, text: str = "") -> str:
        return paint(f"{margin:>{gutter}} |", "margin") + (f" {text}" if text else "")

    lines = [f"{paint(f'{level}[{error.code}]', level)}: {error.message}"]
    source, excerpt = None, None
    for span, sign, label in marks:
        if span.source is not source:
            arrow = paint(":::" if source else "-->", "margin")
            lines += [f"{'':{gutter}}{arrow} {span.source.name}:{span.line}:{span.column}", row("")]
            source, excerpt = span.source, None
        before, marked, after = _cut(span)
        line = row(str(span.line), before + marked + after)
        if line != excerpt:
            lines.append(line)
            excerpt = line
        mark = f"{sign * max(width(marked), 1)} {label}".rstrip()
        lines.append(row("", " " * width(before) + paint(mark, level if sign == "^" else "margin")))
    if error._hint:
        lines.append(f"{'':{gutter}} = help: {error._hint}")
    return "\n".join(lines)


def _marks(error: XetalError) -> list[tuple[Span, str, str]]:
    """Each place to show, with the sign that underlines it and its label."""
    if not error._span:
        return []
    fault = error._span.written()
    marks = [(fault, "^", "")] + [(span.written(), "-", label) for span, label in error._labels]
    callers: dict[object, Span] = {}
    for span in map(Span.written, error._callers):
        callers.setdefault((span.source, span.line), span)
    callers.pop((fault.source, fault.line), None)
    # The nearest call, the first from another file (into a library), and the outermost.
    calls = list(callers.values())
    foreign = [span for span in calls if span.source is not fault.source]
    shown = dict.fromkeys(calls[:1] + foreign[:1] + calls[-1:])
    return marks + [(span, "-", "called from here") for span in shown]


def _cut(span: Span) -> tuple[str, str, str]:
    """The span's first line in three parts: before the span, inside it, and after it."""
    text = span.source.text
    before = text[span.start - span.column + 1 : span.start]
    rest = text[span.start : span.start + 2 * _CONTEXT + 1].partition("\n")[0]
    if len(before) > _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(rest) > 2 * _CONTEXT:
        rest = rest[:-1] + "..."
    marked, after = rest[: span.end - span.start], rest[span.end - span.start :]
    return before.translate(_PRINTABLE), marked.translate(_PRINTABLE), after.translate(_PRINTABLE)
