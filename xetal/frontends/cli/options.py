"""The command line's options, and the source and settings that they stand for."""

import sys
from argparse import Namespace
from pathlib import Path

from xetal.frontends.engines import new_engine
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.files import reporting
from xetal.language.runtime.host import Console, Gallery, Host, Settings
from xetal.language.syntax.reading import MAX_SOURCE, read_source, source_of
from xetal.libraries import BUNDLE


class Options(Namespace):
    """A parsed command line. `parsing.py` says what each option means."""

    command: str
    files: list[str]  # only `lint` takes more than one
    arguments: list[str]  # the program's own, which follow `--`
    expr: str | None
    load: Path | None
    seed: int | None
    draw: Path | None
    events: list[str] | None
    cfg: list[str]

    @property
    def file(self) -> str | None:
        return self.files[0] if self.files else None


def source_from(options: Options) -> Source:
    if options.expr is not None:
        return source_of("-e", options.expr)
    if options.file is None:
        raise XetalError("no-input", f"`xetal {options.command}` needs a FILE, -e TEXT, or -")
    return source_named(options.file)


def source_named(file: str) -> Source:
    if file != "-":
        return read_source(Path(file))
    with reporting("read", "the standard input"):
        return source_of("-", sys.stdin.read(MAX_SOURCE + 1))


def interpreter_from(options: Options, source: Source | None = None) -> Interpreter:
    settings = Settings(options.exact, options.ascii, options.box, options.cfg, options.arguments)
    console = Console(input=None if options.events is None else iter(options.events))
    host = Host(BUNDLE, settings, console, Dice(options.seed), Gallery(options.draw))
    if options.engine == "jax":
        from xetal.fast.memory import keep_all_arrays

        keep_all_arrays()  # the process is ours, as a host's is not
    if source and source.path:
        host.set_program(source.path)
    return Interpreter(
        host, new_engine(options.plain, options.float32, options.engine), options.untyped
    )
