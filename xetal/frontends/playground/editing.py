"""What the page's editor asks about a program: its mistakes, its types and its names."""

from functools import lru_cache
from pathlib import Path

from xetal.analysis import Analysis, Finding, analyse
from xetal.analysis.editing.completing import complete
from xetal.analysis.help.documentation import builtin_entries, entry_of
from xetal.analysis.lint.findings import finding_of
from xetal.frontends.playground.obstacles import obstacles
from xetal.frontends.playground.places import Answer, Places

_BUILTINS = builtin_entries()


def findings(text: str, name: str) -> list[Answer]:
    """The mistakes, as CodeMirror's diagnostics."""
    analysis, places = analysis_of(text, name), Places(text)
    found = [*analysis.findings]
    for obstacle in obstacles(analysis.source):
        found.append(finding_of(obstacle, analysis.source)._replace(is_error=False))
    # A function that is called three times with the wrong shapes has one mistake.
    firsts: dict[object, Finding] = {}
    for finding in found:
        firsts.setdefault((finding.span.start, finding.code), finding)
    return [
        {
            **places.between(finding.span.start, finding.span.end),
            "severity": "error" if _would_end_a_run(finding) else "warning",
            "source": finding.code,
            "message": finding.message + (f"\nhelp: {finding.hint}" if finding.hint else ""),
        }
        for finding in firsts.values()
    ]


def hover(text: str, name: str, at: int) -> Answer | None:
    """The type, shape and help of what is at a place."""
    places = Places(text)
    found = analysis_of(text, name).hover(places.offset(at))
    if found is None:
        return None
    place = places.between(found.span.start, found.span.end)
    return {**place, "title": found.heading, "help": found.doc}


def completions(text: str, name: str, at: int) -> list[Answer]:
    """The names that the word before a place may become, the likeliest first."""
    analysis, places = analysis_of(text, name), Places(text)
    return [
        {
            **places.between(found.edit.start, found.edit.end),
            "name": found.name,
            "type": found.type,
            "help": _help_on(found.name, analysis),
        }
        for found in complete(analysis, places.offset(at))
    ]


@lru_cache(1)
def analysis_of(text: str, name: str) -> Analysis:
    return analyse(text, Path(name))


def _would_end_a_run(finding: Finding) -> bool:
    return finding.is_error or finding.code == "shape-mismatch"


def _help_on(name: str, analysis: Analysis) -> str:
    scope, (alias, _, export) = analysis.file.scope, name.rpartition(":")
    library = scope.imports.get(alias + ":")
    if meaning := (library.exports or {}).get(export) if library else scope.names.get(name):
        return entry_of(name, meaning).doc
    return _BUILTINS[name].doc if name in _BUILTINS else ""
