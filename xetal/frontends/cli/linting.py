"""`xetal lint`: the findings of each file, as text or as JSON."""

import json
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from xetal.analysis import Analysis, Finding
from xetal.analysis.lint.lints import DESCRIPTIONS
from xetal.frontends.cli.options import Options, source_from, source_named
from xetal.language.checker.lint import GROUP_OF, LEVELS, NAMES
from xetal.language.checker.suggestions import did_you_mean
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import complain, printable_line, tell
from xetal.language.diagnostics.source import Source, Span


def run_lint(options: Options) -> None:
    levels = {name: level for level in LEVELS for name in getattr(options, level)}
    for name in levels:
        if name not in NAMES:
            raise _unknown(name)
    if options.list_lints:
        _print_table()
    elif options.explain is not None:
        _explain(options.explain)
    else:
        _lint_files(options, levels)


def _print_table() -> None:
    rows = [
        (lint, GROUP_OF[lint], "warn", text.split("\n")[0]) for lint, text in DESCRIPTIONS.items()
    ]
    for lint, group, level, summary in [("LINT", "GROUP", "LEVEL", "SUMMARY"), *rows]:
        print(f"{lint:20} {group:12} {level:6} {summary}")


def _explain(lint: str) -> None:
    if lint not in DESCRIPTIONS:
        raise _unknown(lint)
    print(f"{lint} ({GROUP_OF[lint]}, warn by default)\n\nIt reports {DESCRIPTIONS[lint]}")


def _unknown(name: str) -> XetalError:
    hint = did_you_mean(name, DESCRIPTIONS) or "`xetal lint --list` names those that there are"
    return XetalError("unknown-lint", f"xetal has no lint `{name}`", hint=hint)


def _lint_files(options: Options, levels: dict[str, str]) -> None:
    counts, explained = Counter[str](), set[str]()
    readers = [partial(source_named, file) for file in options.files]
    for read in readers or [partial(source_from, options)]:
        try:
            source = read()
        except XetalError as error:
            if len(options.files) < 2:
                raise
            complain(error)
            counts["error"] += 1
            continue
        byte_at = _byte_offsets(source)
        for finding in Analysis(source, levels, options.cfg).findings:
            counts[_severity(finding)] += 1
            if options.format == "json":
                print(json.dumps(_record(finding, byte_at)))
            else:
                _tell_finding(finding, explained)
    if counts and options.format != "json":
        tell(f"{counts['warning']} warning(s), {counts['error']} error(s)")
    if counts["error"]:
        raise XetalError("lint-denied", f"{counts['error']} of the findings must be mended")


def _severity(finding: Finding) -> str:
    return "error" if finding.is_error else "warning"


def _tell_finding(finding: Finding, explained: set[str]) -> None:
    code, span = finding.code, finding.span
    place = f"{span.source.name}:{span.line}:{span.column}"
    tell(printable_line(f"{_severity(finding)}[{code}]: {finding.text} at {place}"))
    if finding.is_lint and code not in explained:
        tell(f"  note: {code} is in the group {GROUP_OF[code]}; see `xetal lint --explain {code}`")
        explained.add(code)


def _record(finding: Finding, byte_at: Callable[[int], int]) -> dict[str, object]:
    span = finding.span
    end = Span(span.source, span.end, span.end)
    return {
        "lint": finding.code,
        "group": GROUP_OF[finding.code] if finding.is_lint else "error",
        "level": "deny" if finding.is_error else "warn",
        "file": span.source.name,
        "line": span.line,
        "col": span.column,
        "end_line": end.line,
        "end_col": end.column,
        "message": finding.text,
        "fix": [
            {
                "start": byte_at(edit.start),
                "end": byte_at(edit.end),
                "replacement": edit.replacement,
            }
            for edit in finding.fix
        ],
    }


def _byte_offsets(source: Source) -> Callable[[int], int]:
    """Where each character is in the file as saved, which may have more at the ends of its lines.

    That is a byte order mark or a listing's number before a line, and a carriage return after it.
    """

    @cache
    def line_ends() -> list[int]:
        is_saved = source.path and source.path.is_file()
        saved = source.path.read_bytes() if source.path and is_saved else _encoded(source.text)
        lines = list(re.finditer(rb"([^\r\n]*)(?:\r\n?|\n|\Z)", saved))
        if re.sub(rb"\r\n?", b"\n", saved).removeprefix(BOM_UTF8) != _encoded(source.text):
            lines = [line for line in lines if line[1].strip()][1:]  # the numbered lines
        return [line.end(1) for line in lines]

    def byte_at(offset: int) -> int:
        line_end = source.text.find("\n", offset)
        rest = source.text[offset : line_end if line_end >= 0 else None]
        return line_ends()[Span(source, offset, offset).line - 1] - len(_encoded(rest))

    return byte_at


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
