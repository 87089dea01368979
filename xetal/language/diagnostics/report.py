"""Errors and warnings as the user sees them: the message, the line, and a mark under the fault."""

import os
import sys
from typing import Protocol, TextIO, TypeGuard

from xetal.language.diagnostics.source import Span
from xetal.language.runtime.recursion import foreign_code
from xetal.language.text.width import width

_CONTEXT = 100  # characters shown on each side of a mark in a very long line
_COLORS = {"error": "1;31", "warning": "1;33", "margin": "1;34"}
# Characters that a terminal would obey: controls, line separators, and those that reorder text.
_OBEYED = [
    *range(0x80, 0xA0),
    0x61C,
    0x200E,
    0x200F,
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
]
_IN_A_LINE = {code: f"<U+{code:04X}>" for code in _OBEYED} | {127: "␡"}
_IN_A_LINE |= {code: chr(0x2400 + code) for code in range(32)} | {9: "    "}
_IN_LINES = _IN_A_LINE | {9: "\t", 10: "\n"}


class Diagnostic(Protocol):
    """What a report needs to know of an error or a warning."""

    code: str
    message: str
    span: Span | None
    hint: str | None
    labels: list[tuple[Span, str]]
    callers: list[Span]
    notes: list[str]


def printable(text: str) -> str:
    """Someone's text with its control characters made visible, apart from tabs and line ends."""
    return text.translate(_IN_LINES)


def printable_line(text: object) -> str:
    """Like `printable`, but on one line: tabs become spaces, and line ends are shown too."""
    return str(text).translate(_IN_A_LINE)


def is_open(stream: TextIO | None) -> TypeGuard[TextIO]:
    """A standard stream is None in a process that started without it."""
    return stream is not None and not getattr(stream, "closed", False)


def is_terminal(stream: TextIO | None) -> bool:
    return is_open(stream) and stream.isatty()


def is_dumb() -> bool:
    """Whether the terminal shows control codes, instead of obeying them."""
    return os.environ.get("TERM", "").lower() in ("dumb", "unknown")


def wants_color(stream: TextIO | None) -> bool:
    return is_terminal(stream) and not is_dumb() and not os.environ.get("NO_COLOR")


@foreign_code()  # a host may have put its own objects in place of the streams
def flush_output() -> None:
    if is_open(sys.stdout):
        sys.stdout.flush()


@foreign_code()
def tell(text: str, end: str = "\n") -> None:
    """Write to standard error, if there is one, after all that was printed before."""
    flush_output()
    if is_open(sys.stderr):
        print(text, end=end, file=sys.stderr, flush=True)


def complain(error: Diagnostic, level: str = "error") -> None:
    tell(report(error, level, wants_color(sys.stderr)))


def report(error: Diagnostic, level: str = "error", color: bool = False) -> str:
    def paint(text: str, role: str) -> str:
        return f"\x1b[{_COLORS[role]}m{text}\x1b[0m" if color else text

    marks = _marks(error)
    gutter = max((len(str(span.line)) for span, _, _ in marks), default=0)

    def row(margin: str, text: str = "") -> str:
        return paint(f"{margin:>{gutter}} |", "margin") + (f" {text}" if text else "")

    lines = [
        f"{paint(f'{level}[{printable_line(error.code)}]', level)}: {printable(error.message)}"
    ]
    source, excerpt = None, None
    for span, sign, label in marks:
        if span.source is not source:
            arrow = paint(":::" if source else "-->", "margin")
            place = f"{printable_line(span.source.name)}:{span.line}:{span.column}"
            lines += [f"{'':{gutter}}{arrow} {place}", row("")]
            source, excerpt = span.source, None
        before, marked, after = _cut(span)
        line = row(str(span.line), before + marked + after)
        if line != excerpt:
            lines.append(line)
            excerpt = line
        mark = f"{sign * max(width(marked), 1)} {printable_line(label)}".rstrip()
        lines.append(row("", " " * width(before) + paint(mark, level if sign == "^" else "margin")))
    lines += [f"{'':{gutter}} = note: {printable(note)}" for note in error.notes]
    if error.hint:
        lines.append(f"{'':{gutter}} = help: {printable(error.hint)}")
    return "\n".join(lines)


def _marks(error: Diagnostic) -> list[tuple[Span, str, str]]:
    """Each place to show, with the sign that underlines it and its label."""
    if not error.span:
        return []
    fault = error.span.written()
    marks = [(fault, "^", "")] + [(span.written(), "-", label) for span, label in error.labels]
    callers: dict[object, Span] = {}
    for span in map(Span.written, error.callers):
        callers.setdefault((span.source, span.line), span)
    callers.pop((fault.source, fault.line), None)
    # Show at most three callers: the nearest, the nearest in another file, and the outermost.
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
    return printable_line(before), printable_line(marked), printable_line(after)
