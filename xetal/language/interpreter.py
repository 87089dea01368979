"""A growing program: the one interpreter, which every front end drives."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from xetal.checker.holds import Hold, hold_names
from xetal.checker.lint import is_allowed
from xetal.checker.program import Checker, type_listing
from xetal.checker.symbols import FileKind, Resolved, Scope, Symbol
from xetal.evaluator import walking
from xetal.evaluator.ir import Lifetime
from xetal.evaluator.program import Report, lowered, run_program
from xetal.modules.loader import Loader, kind_of
from xetal.runtime.errors import XetalError
from xetal.runtime.host import Host, running
from xetal.runtime.printing import show
from xetal.runtime.report import complain
from xetal.runtime.source import Source


class Interpreter:
    """Checks and runs one input after another. An input that fails changes nothing.

    An input that is `growing` follows a session's rules, under which a name may be bound again.
    """

    def __init__(self, host: Host, untyped: bool = False) -> None:
        self.host = host
        host.is_allowed, host.run = is_allowed, walking.run
        if not host.plain:
            from xetal import fast

            host.fast, host.run = fast, fast.run
        self.untyped = untyped
        self.turn = RLock()  # held for a whole input, so that threads take turns
        self.scope = Scope()
        self.holds: dict[Symbol | str, Hold] = {}  # what only the running input still needs
        self.checker = Checker()
        self.warnings: list[XetalError] = []  # those of the last input that passed the checker
        self._warnings_if_sound: list[XetalError] = []
        self._attempts = 0  # more than one when Python code that a program called calls back
        self._libraries: dict[object, Any] = {}

    def run(self, source: Source, growing: bool = False, report: Report = show) -> Resolved:
        """Run an input, giving the value of each of its expression statements to `report`."""
        with self.attempt():
            units = self.check(source, growing)
            self.execute(units, report)
        return units[-1]

    def run_file(self, source: Source, kind: FileKind | None = None) -> None:
        """Run a program, or list the types of a library, and then report the warnings."""
        kind = kind or kind_of(source)
        try:
            if kind == "program":
                self.run(source)
            else:
                self.host.print("\n".join(self.types(source, kind=kind)))
        finally:
            self.report_warnings()

    def report_warnings(self) -> None:
        for warning in self.warnings:
            complain(warning, "warning")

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
        with self.turn, self._undoing(keep):
            yield

    @contextmanager
    def _undoing(self, keep: bool) -> Iterator[None]:
        host, scope, libraries, untyped = self.host, self.scope, self._libraries, self.untyped
        self.scope, self._libraries = scope.copy(), dict(libraries)
        restore_types, seed, outer_journal = self.checker.checkpoint(), host.seed, host.journal
        host.journal, outer_holds, self.holds = [], self.holds, {}
        succeeded, self._attempts = False, self._attempts + 1
        try:
            with running(host):
                yield
            succeeded = True
        finally:
            if not (succeeded and keep):
                self.scope, self._libraries, self.untyped = scope, libraries, untyped
                host.seed = seed
                restore_types()
                for slot, value in reversed(host.journal):
                    slot.value = value
            self._attempts -= 1
            outer_journal += host.journal if self._attempts else []
            host.journal.clear()
            host.journal, self.holds = outer_journal, outer_holds

    def check(self, source: Source, growing: bool = False) -> list[Resolved]:
        """The libraries that an input newly needs, and then the input, all ready to run."""
        units = self.load(source, growing)
        self.verify(units)
        return units

    def load(self, source: Source, growing: bool = False) -> list[Resolved]:
        self.warnings, loader = [], Loader(self._libraries)
        loader.load(source, self.scope, growing)
        self._warnings_if_sound = loader.warnings
        return loader.units

    def verify(self, units: list[Resolved]) -> None:
        if not self.untyped:
            self.checker.check(units)
        self.holds |= hold_names(units[-1])
        self.warnings = [each for each in self._warnings_if_sound if not is_allowed(each)]

    def execute(self, units: list[Resolved], report: Report) -> None:
        lifetime = Lifetime()
        run_program(lowered(units, self.untyped, lifetime), report)
