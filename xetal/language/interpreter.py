"""The interpreter that every front end drives. It keeps a program's names between inputs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from xetal.language.checker.holds import Hold, hold_names
from xetal.language.checker.lint import is_allowed
from xetal.language.checker.program import Checker, type_listing
from xetal.language.checker.symbols import FileKind, Resolved, Scope, Symbol
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import complain
from xetal.language.diagnostics.source import Source
from xetal.language.evaluator.ir import Lifetime
from xetal.language.evaluator.program import Report, lowered, run_program
from xetal.language.evaluator.walking import PlainEngine
from xetal.language.modules.loader import Loader, kind_of
from xetal.language.runtime import progress
from xetal.language.runtime.engine import Engine, using
from xetal.language.runtime.host import Calls, Host, running
from xetal.language.text.printing import show
from xetal.language.values.slots import Journal, journaling
from xetal.language.values.traced import RUNNING, tracers


class Interpreter:
    """Checks and runs one input after another. An input that fails changes nothing.

    An input is a file, a line at the prompt, or a call from Python. One that is `growing` follows
    a session's rules, under which a name may be bound again.
    """

    def __init__(self, host: Host, engine: Engine | None = None, untyped: bool = False) -> None:
        self.host, self.engine, self.untyped = host, engine or PlainEngine(), untyped
        self.turn = RLock()  # held for a whole input, so that threads take turns
        self.scope = Scope()
        self.holds: dict[Symbol | str, Hold] = {}  # these keep the running input's values alive
        self.checker = Checker()
        self.warnings: list[XetalError] = []  # those of the last input that passed the checker
        self._pending_warnings: list[XetalError] = []  # dropped if the checker finds an error
        self._journal: Journal | None = None  # what the running input has changed
        self._undos: tuple[Callable[[], None], ...] = ()  # one per running input, innermost first
        self._libraries: dict[object, Any] = {}  # the libraries that are loaded so far

    def run(self, source: Source, growing: bool = False, report: Report = show) -> Resolved:
        """Run an input, giving the value of each of its expression statements to `report`."""
        with self.attempt():
            units = self.check(source, growing)
            self.execute(units, report)
        return units[-1]

    def run_file(self, source: Source, kind: FileKind | None = None) -> None:
        """Run a program, or list the types of a library, and then report the warnings."""
        kind = kind or kind_of(source, self.host.libraries)
        try:
            if kind == "program":
                self.run(source)
            else:
                self.host.console.print("\n".join(self.types(source, kind=kind)))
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
        """The context that `check` and `execute` must run in. If either fails, both are undone."""
        with (
            self.turn,
            self._fresh_state(),
            self._undoing(keep),
            using(self.engine),
            running(self.host),
        ):
            yield

    @contextmanager
    def _fresh_state(self) -> Iterator[None]:
        """An input starts from a known state, whatever Ctrl-C cut short in the one before.

        A call back from Python is part of the input that is running, and shares its state.
        """
        if self._journal:
            yield
            return
        self.host.calls, outer = Calls(), tracers()
        RUNNING.set(())
        line = progress.LINE.get()
        try:
            yield
        finally:
            self._journal = None
            RUNNING.set(outer)
            progress.LINE.set(line)

    @contextmanager
    def _undoing(self, keep: bool) -> Iterator[None]:
        """Restore names, types, variables and dice afterwards, on a failure or if not `keep`."""
        scope, libraries, untyped = self.scope, self._libraries, self.untyped
        self.scope, self._libraries = scope.copy(), dict(libraries)
        restore_types, drawn = self.checker.checkpoint(), self.host.dice.drawn
        outer, outer_holds, self.holds = self._journal, self.holds, {}
        is_kept = False
        with journaling(outer) as own:

            def undo() -> None:
                self.scope, self._libraries, self.untyped = scope, libraries, untyped
                self.host.dice.drawn = drawn
                restore_types()
                own.undo()

            undos = self._undos
            try:
                self._journal, self._undos = own, (undo, *undos)
                yield
                is_kept = keep
            finally:
                if not is_kept:
                    undo()
                self._journal, self._undos, self.holds = outer, undos, outer_holds

    def after_fork(self) -> None:
        """In a forked child, undo the input that another thread was running, as it is gone."""
        if self.turn.acquire(blocking=False):
            self.turn.release()
            return
        for undo in self._undos:
            undo()
        self.turn, self._journal, self._undos = RLock(), None, ()

    def check(self, source: Source, growing: bool = False) -> list[Resolved]:
        """Load and type-check an input. The result has its new libraries first, and it last."""
        units = self.load(source, growing)
        self.verify(units)
        return units

    def load(self, source: Source, growing: bool = False) -> list[Resolved]:
        """The first half of `check`: parse, import, expand macros and resolve names."""
        self.warnings, loader = [], Loader(self._libraries)
        loader.load(source, self.scope, growing)
        self._pending_warnings = loader.warnings
        return loader.units

    def verify(self, units: list[Resolved]) -> None:
        """The second half of `check`: infer types."""
        if not self.untyped:
            self.checker.check(units)
        self.holds |= hold_names(units[-1])
        self.warnings = [each for each in self._pending_warnings if not is_allowed(each)]

    def execute(self, units: list[Resolved], report: Report) -> None:
        lifetime = Lifetime()
        run_program(lowered(units, self.untyped, lifetime), report)
