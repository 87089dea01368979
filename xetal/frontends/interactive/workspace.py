"""What a sitting has built up: its names, and the inputs that made them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from xetal.analysis.help.documentation import entry_of
from xetal.frontends.interactive.post_mortem import symbols_of, take_calls
from xetal.language.checker.symbols import Resolved, Symbol
from xetal.language.checker.types import Type
from xetal.language.diagnostics.errors import FailedCall, XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.evaluator.program import Report
from xetal.language.interpreter import Interpreter
from xetal.language.modules.imports import statements_of
from xetal.language.syntax.reading import read_source
from xetal.language.syntax.scanner import scan
from xetal.language.syntax.tokens import SEPARATORS
from xetal.language.syntax.tree import Bind, Name, bound_names, walk
from xetal.language.values.arrays import Value


class Accepted(NamedTuple):
    source: Source
    program: Path | None  # the file that data was looked for near


class Workspace:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter, self.host = interpreter, interpreter.host
        self.first_seed = self.host.dice.seed  # chosen now, so that a saved program can name it
        self.inputs: list[Accepted] = []
        self.binders: dict[str, Name] = {}  # where each name was last bound or assigned
        self.result_type: Type | None = None  # of the value that is being reported
        self.failed_calls: list[FailedCall] = []  # of the last input that ran, if it failed
        self.host.settings.keeps_locals = True

    def enter(self, source: Source, report: Report) -> float:
        """Run an input and keep it, unless it fails. Gives the seconds that running it took."""
        interpreter, reporting_time = self.interpreter, 0.0

        def report_next(value: Value) -> None:
            nonlocal reporting_time
            self.result_type, paused = next(types), time.perf_counter()
            report(value)
            reporting_time += time.perf_counter() - paused

        with interpreter.attempt():
            units = interpreter.check(source, growing=source.path is None)
            interpreter.report_warnings()
            types = (each.type for each in units[-1].statements if not isinstance(each, Bind))
            started = time.perf_counter()
            is_blank = not units[-1].statements
            with nullcontext() if is_blank else self.keeping_failed_calls():
                interpreter.execute(units, report_next)
            elapsed = time.perf_counter() - started - reporting_time
            self.inputs.append(Accepted(source, self.host.settings.program))
            self.binders |= {name.text: name for name in top_level_targets(units[-1])}
        return elapsed

    @contextmanager
    def keeping_failed_calls(self) -> Iterator[None]:
        """Let go of the last failure's values, and keep those of this run if it fails."""
        self.failed_calls = []
        try:
            yield
        except XetalError as error:
            self.failed_calls = take_calls(error)
            raise

    @contextmanager
    def inside_failed_calls(self) -> Iterator[None]:
        """Inputs that see the names of the failed calls. Nothing that they do is kept."""
        calls = self.failed_calls
        try:
            with self.attempt(keep=False):
                self.interpreter.scope.names |= symbols_of(calls)
                yield
        finally:
            self.failed_calls = calls

    @contextmanager
    def attempt(self, keep: bool = True) -> Iterator[None]:
        """Several inputs that are all undone if one fails."""
        count, binders, program = len(self.inputs), dict(self.binders), self.host.settings.program
        is_kept = False
        try:
            with self.interpreter.attempt(keep):
                yield
            is_kept = keep
        finally:
            if not is_kept:
                self.inputs, self.binders = self.inputs[:count], binders
                self.host.settings.program = program

    def load(self, path: Path, report: Report) -> None:
        """Run a file. From then on, data is looked for beside it too."""
        source, earlier = read_source(path), self.host.settings.program
        self.host.settings.program = path
        try:
            self.enter(source, report)
        except BaseException:
            self.host.settings.program = earlier
            raise

    def definition(self, name: str) -> str:
        """The statement that last bound a name, in ASCII, below its `##` lines."""
        symbol = self.interpreter.scope.names[name]
        if name not in self.binders or self.binders[name].meaning is not symbol:
            return f"# {name} comes from Python"
        doc = entry_of(name, symbol).doc
        place = self.binders[name].span.with_calls()[-1]
        statement = next(
            it for it in statements_of(scan(place.source)) if it[-1].span.end > place.start
        )
        last = statement[-2] if statement[-1].kind in SEPARATORS else statement[-1]
        comments = [f"## {line}".rstrip() for line in doc.splitlines()]
        return "\n".join([*comments, statement[0].span.to(last.span).text])

    def stale_functions(self) -> list[str]:
        """The functions that use a replaced binding, directly or through one another."""
        names = self.interpreter.scope.names
        uses = {name: self._uses(symbol) for name, symbol in names.items() if symbol.function}
        stale: set[Symbol] = set()
        found = {it for used in uses.values() for it in used if names.get(it.name, it) is not it}
        while found:
            stale |= found
            found = {names[name] for name, used in uses.items() if used & stale} - stale
        return [name for name in uses if names[name] in stale]

    def _uses(self, symbol: Symbol) -> set[Symbol]:
        """The session's own top-level bindings that a function mentions."""
        assert symbol.function
        return {
            node.meaning
            for node in walk(symbol.function)
            if isinstance(node, Name) and isinstance(node.meaning, Symbol) and node.meaning.slot
            if node.text in self.binders or not node.meaning.binder  # or it came from Python
        }


def top_level_targets(unit: Resolved) -> list[Name]:
    bindings = [each for each in unit.statements if isinstance(each, Bind)]
    return [name for binding in bindings for name in bound_names(binding.target)]
