"""A growing program: the one evaluator, which every front end drives."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from xetal.checker.program import Checker, type_listing
from xetal.checker.symbols import FileKind, Scope, Unit
from xetal.compiler import OptimisingCompiler
from xetal.compiler.translation import Compiler
from xetal.modules.loader import Loader
from xetal.runtime.errors import XetalError
from xetal.runtime.host import Host, running
from xetal.runtime.printing import show
from xetal.runtime.source import Source
from xetal.runtime.values import Value

Report = Callable[[Value], None]


class Interpreter:
    """Checks and runs one input after another. An input that fails changes nothing.

    An input that is `growing` follows a session's rules, under which a name may be bound again.
    """

    def __init__(self, host: Host, untyped: bool = False) -> None:
        self.host = host
        self.untyped = untyped
        self.scope = Scope()
        self.checker = Checker()
        self.warnings: list[XetalError] = []  # those of the last input that passed the checker
        self._libraries: dict[object, Any] = {}

    def run(self, source: Source, growing: bool = False, report: Report = show) -> Unit:
        """Run an input, giving the value of each of its expression statements to `report`."""
        with self.attempt():
            units = self.check(source, growing)
            self.execute(units, report)
        return units[-1]

    def types(self, source: Source, growing: bool = False, kind: FileKind = "program") -> list[str]:
        """The type of each statement. Nothing is run or kept."""
        with self.attempt(keep=False):
            self.scope.kind, self.untyped = kind, False
            return type_listing(self.check(source, growing)[-1])

    def expand(self, source: Source, growing: bool = False, kind: FileKind = "program") -> str:
        """The source with its macros expanded. Nothing is run or kept."""
        with self.attempt(keep=False):
            self.scope.kind = kind
            return Loader(self._libraries).expanded_text(source, self.scope, growing)

    @contextmanager
    def attempt(self, keep: bool = True) -> Iterator[None]:
        """The conditions for `check` and `execute`, whose effects are undone if either fails."""
        host, scope, libraries, untyped = self.host, self.scope, self._libraries, self.untyped
        self.scope, self._libraries = scope.copy(), dict(libraries)
        restore_types, seed, outer_journal = self.checker.checkpoint(), host.seed, host.journal
        host.journal = []
        succeeded = False
        try:
            with running(host):
                yield
            succeeded = True
        finally:
            if not (succeeded and keep):
                self.scope, self._libraries, self.untyped, host.seed = (
                    scope,
                    libraries,
                    untyped,
                    seed,
                )
                restore_types()
                for cell, value in reversed(host.journal):
                    cell.value = value
            host.journal.clear()
            host.journal = outer_journal

    def check(self, source: Source, growing: bool = False) -> list[Unit]:
        """The libraries that an input newly needs, and then the input, all ready to run."""
        self.warnings, loader = [], Loader(self._libraries)
        loader.load(source, self.scope, growing)
        if not self.untyped:
            self.checker.check(loader.units)
        self.warnings = [warning for warning in loader.warnings if not _is_allowed(warning)]
        return loader.units

    def execute(self, units: list[Unit], report: Report, compiler: Compiler | None = None) -> None:
        if self.untyped:
            from xetal.compiler.untyped import Untyped

            compiler = Untyped()
        statements = [statement for unit in units for statement in unit.statements]
        (compiler or OptimisingCompiler()).compile(statements)(report)


def _is_allowed(warning: XetalError) -> bool:
    """Whether a `# lint: allow CODE` comment on or above its line silences the warning."""
    assert warning._span
    span = warning._span.written()
    allows = rf": *allow\b.*\b{warning.code}\b"
    lines = span.source.text.split("\n")[: span.line]
    if re.search(f"[#⍝] *lint-file{allows}", span.source.text):
        return True
    # A statement goes on in the lines that are indented under it.
    start = max((at for at, line in enumerate(lines) if line[:1].strip()), default=0)
    above = [line for line in lines[max(start - 1, 0) : -1] if line.lstrip().startswith(("#", "⍝"))]
    return any(re.search(f"[#⍝] *lint{allows}", line) for line in [*above, lines[-1]])
