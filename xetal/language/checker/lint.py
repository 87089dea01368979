"""The levels of warnings, and the comments that set them: `# lint: allow shadows-builtin`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.syntax.scanner import Scanner
from xetal.language.syntax.spelling import to_ascii
from xetal.language.syntax.tokens import CLOSERS, OPENERS, SEPARATORS, Token

LEVELS = ("allow", "warn", "deny")
# Every lint that a comment may name. Some are the original's, and are never reported here.
GROUPS = {
    "correctness": "shape-mismatch code-check",
    "suspicious": """shadows-builtin unknown-lint unused-binding int-condition
        string-holds-directive macro-capture uneven-reshape""",
    "deprecated": "deprecated-private",
    "complexity": "redundant-lambda",
    "style": "missing-bang mutable-constant needless-raw-hashes string-kind",
    "pedantic": """needless-bang function-name-case upper-case-name shape-check-proven
        needless-raw-string escapes-could-be-raw unused-anaphor macro-internals""",
}
GROUP_OF = {lint: group for group, lints in GROUPS.items() for lint in lints.split()}
NAMES = ("all", *GROUPS, *GROUP_OF)

Settings = dict[str, str]  # the level of each lint or group that is named, or of "all"

_COMMENT = re.compile(r"#[ \t]*(lint(?:-file)?):(.*)")


class Levels:
    """The lint levels that a file's comments set, for the file and for each line."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.faults: list[XetalError] = []  # one for each malformed comment
        self._of_file: Settings = {}
        self._of_line: dict[int, Settings] = {}
        waiting: Settings = {}  # settings that apply to the next statement
        covered: list[tuple[int, Settings]] = []  # the depth and settings of each open statement
        depth, starts_line = 0, True
        for token in tokens:
            depth -= token.kind in CLOSERS
            while covered and covered[-1][0] > depth - (token.kind in SEPARATORS):
                covered.pop()
            if token.kind == "COMMENT":
                place, settings = self._read(token)
                if place.endswith("file"):
                    self._of_file |= settings
                elif starts_line:
                    waiting |= settings
                else:
                    self._cover(token, settings)
            elif token.kind not in SEPARATORS:
                if waiting:
                    covered.append((depth, covered[-1][1] | waiting if covered else waiting))
                    waiting = {}
                if covered:
                    self._cover(token, covered[-1][1])
            depth += token.kind in OPENERS
            starts_line = token.kind == "NEWLINE"

    def of(self, lint: str, line: int, options: Settings) -> str:
        """A line's setting beats the file's, then the options. A lint's name beats its group's."""
        for settings in (self._of_line.get(line, {}), self._of_file, options):
            for name in (lint, GROUP_OF.get(lint, "suspicious"), "all"):
                if name in settings:
                    return settings[name]
        return "warn"

    def _cover(self, token: Token, settings: Settings) -> None:
        first = token.span.written().line
        for line in range(first, first + token.text.count("\n") + 1):
            self._of_line.setdefault(line, {}).update(settings)

    def _read(self, comment: Token) -> tuple[str, Settings]:
        found = _COMMENT.match(comment.text)
        if not found:
            return "", {}
        level, *names = found[2].replace(",", " ").split() or [""]
        unknown = [name for name in names if name not in NAMES]
        if level not in LEVELS:
            fault = "this comment needs a level: `allow`, `warn` or `deny`"
        elif not names:
            fault = "this comment needs the name of a lint or a group, or `all`"
        elif unknown:
            fault = f"there is no lint or group `{unknown[0]}`"
        else:
            return found[1], dict.fromkeys(names, level)
        self.faults.append(XetalError("unknown-lint", fault, comment.span))
        return "", {}


def is_allowed(warning: XetalError) -> bool:
    """Whether the comments in its file silence a warning."""
    assert warning.span
    place = warning.span.written()
    return _levels_in(place.source).of(warning.code, place.line, {}) == "allow"


@lru_cache(maxsize=8)
def _levels_in(source: Source) -> Levels:
    tokens: list[Token] = []
    with suppress(XetalError):  # `--echo` runs a file that may not lex to its end
        tokens += Scanner(to_ascii(source))
    return Levels(tokens)
