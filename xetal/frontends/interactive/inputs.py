"""Lines as they are typed, piped or pasted, joined into whole inputs."""

from collections.abc import Iterable, Iterator

from xetal.analysis.help.documentation import DOC_LINE
from xetal.frontends.interactive.commands import COMMAND_LINE, code_start
from xetal.language.syntax.drawing import tolerant_ascii
from xetal.language.syntax.lines import Continuation


class Input:
    """An input goes on while a bracket is open, or `##` lines wait for what they describe."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._is_doc = True  # so far
        self._code = Continuation()

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def goes_on_after(self, line: str) -> bool:
        code = line
        if self._is_doc and COMMAND_LINE.match(line):
            self.lines, code = [], line[code_start(line) :]
        self._is_doc = self._is_doc and bool(DOC_LINE.match(tolerant_ascii(line)))
        self.lines.append(line)
        return self._is_doc or self._code.goes_on_after(code)


def inputs_of(lines: Iterable[str]) -> Iterator[str]:
    pending = Input()
    for line in lines:
        if not pending.goes_on_after(line):
            yield pending.text
            pending = Input()
    if pending.lines:
        yield pending.text


def needs_more(text: str) -> bool:
    """Whether the last input of a text is unfinished."""
    pending = Input()
    for line in text.split("\n"):
        if not pending.goes_on_after(line):
            pending = Input()
    return bool(pending.lines)


def parts_of(text: str) -> Iterator[tuple[int, str]]:
    """The commands of a pasted text or a cell, and the stretches of code between them.

    Each comes with the number of lines above it. A stretch is one input, as a file is.
    """
    lines, pending, start = text.split("\n"), Input(), 0
    for end, line in enumerate(lines, 1):
        if pending.goes_on_after(line) and end < len(lines):
            continue
        if COMMAND_LINE.match(pending.text):
            above = end - len(pending.lines)
            if start < above:
                yield start, "\n".join(lines[start:above])
            yield above, pending.text
            start = end
        pending = Input()
    if start < len(lines):
        yield start, "\n".join(lines[start:])
