"""The analysis of one file, and the questions that an editor asks of it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from xetal.analysis.editing import colours, hovering
from xetal.analysis.lint.bounds import Budget
from xetal.analysis.lint.checking import CheckedFile
from xetal.analysis.lint.findings import CALLED_FROM, Finding, finding_of
from xetal.analysis.lint.lints import Lint, find_lints
from xetal.analysis.lint.occurrences import Occurrence
from xetal.analysis.shapes.inference import infer_shapes
from xetal.language.checker.lint import Levels, Settings
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.runtime import host
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.host import Host, running
from xetal.language.syntax.reading import source_of
from xetal.libraries import BUNDLE


def analyse(text: str, path: Path | None = None) -> Analysis:
    """Analyse a text in either spelling, however faulty. Libraries are sought beside `path`."""
    code = _code_of(text)
    analysis = Analysis(Source(str(path or "-e"), code, path))
    analysis.is_listing = code[1:] != text[1:]
    return analysis


def _code_of(text: str) -> str:
    """The text with spaces for a byte order mark, and for the title and numbers of a listing."""
    text = text.replace("\ufeff", " ", text.startswith("\ufeff"))
    with suppress(XetalError):  # what is no good as a listing is taken as it stands
        if (program := source_of("", text).text) != text:
            shown = iter(["", *program.split("\n")])
            lines = text.split("\n")
            return "\n".join(next(shown).rjust(len(it)) if it.strip() else it for it in lines)
    return text


class Analysis:
    """Nothing is run but macros, which have no effects. Offsets count characters from 0."""

    def __init__(
        self, source: Source, levels: Settings | None = None, cfg: Sequence[str] = ()
    ) -> None:
        """`levels` and `cfg` are those of the command line."""
        self.source, self.is_listing = source, False
        self.host = Host(
            BUNDLE, host.Settings(cfg=cfg, program=source.path, effects=False), dice=Dice(0)
        )
        self.host.settings.supervise = Budget().supervise
        with running(self.host):
            self.file = CheckedFile(source)
            self.shapes = infer_shapes(self.file.sound_units)
            self.findings = self._findings(levels or {})

    def _findings(self, options: Settings) -> list[Finding]:
        """In the order of their places, without duplicates."""
        levels = Levels(self.file.tokens)
        lints = [*find_lints(self.file), *map(Lint, levels.faults + self.shapes.warnings)]
        linted = [finding_of(warning, self.source, fix) for warning, fix in lints]
        for failure in self.shapes.failures:
            linted.append(finding_of(failure, self.source)._replace(code="shape-mismatch"))
        findings = [finding_of(error, self.source) for error in self.file.errors]
        for finding in linted:
            level = levels.of(finding.code, finding.span.line, options)
            calls = [span.line for span, label in finding.related if label == CALLED_FROM]
            if "allow" not in (level, *(levels.of(finding.code, line, options) for line in calls)):
                findings.append(finding._replace(is_lint=True, is_error=level == "deny"))
        unique = {(each.span.start, each.code, each.message): each for each in findings}
        return [unique[key] for key in sorted(unique)]

    def hover(self, offset: int) -> hovering.Hover | None:
        """The type, shape and help of the name or expression at an offset."""
        with running(self.host):
            return hovering.hover(self.file, self.shapes, self.occurrence_at(offset), offset)

    def shape_hints(self) -> list[tuple[int, str]]:
        """The end of each bound name whose value is known to be an array, and its shape: `11 8`."""
        return hovering.shape_hints(self.shapes, self.file.occurrences)

    def token_classes(self) -> list[colours.Coloured]:
        """The class of each token, for colouring."""
        return colours.token_classes(self.file.tokens, self.file.occurrences)

    def occurrence_at(self, offset: int) -> Occurrence | None:
        """The name that the cursor is in, or else the one that it is just after."""
        touching = [
            each for each in self.file.occurrences if each.span.start <= offset <= each.span.end
        ]
        return min(touching, key=lambda each: each.span.end == offset, default=None)
