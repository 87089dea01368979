"""The command line's options, and the source and settings that they stand for."""

import sys
from pathlib import Path

from xetal.interpreter import Interpreter
from xetal.runtime.errors import XetalError
from xetal.runtime.files import reporting
from xetal.runtime.host import Host
from xetal.runtime.source import Source
from xetal.syntax.reading import MAX_SOURCE, read_source, source_of


class Options:
    """These are for `xetal FILE`. `parsing.py` says what each means, and sets the others."""

    command = "run"
    words: list[str]  # those that are neither the command nor options
    expr: str | None = None
    load: Path | None = None
    seed: int | None = None
    draw: Path | None = None
    events: list[str] | None = None
    format: str | None = None
    explain: str | None = None
    exact = plain = untyped = box = ascii = echo = False
    raw = color = into = passes = test = list_lints = stdio = serve = False

    def __init__(self, file: str | None = None) -> None:
        self.file = file
        self.arguments: list[str] = []  # for the program
        self.cfg: list[str] = []
        self.allow: list[str] = []
        self.warn: list[str] = []
        self.deny: list[str] = []


def source_from(options: Options) -> Source:
    if options.expr is not None:
        return source_of("-e", options.expr)
    if options.file is None:
        raise XetalError("no-input", f"`xetal {options.command}` needs a FILE, -e TEXT, or -")
    if options.file != "-":
        return read_source(Path(options.file))
    with reporting("read", "the standard input"):
        return source_of("-", sys.stdin.read(MAX_SOURCE + 1))


def interpreter_from(options: Options, source: Source | None = None) -> Interpreter:
    host = Host(ascii=options.ascii, box=options.box, exact=options.exact, seed=options.seed)
    host.plain = options.plain
    host.arguments, host.cfg, host.draw = options.arguments, options.cfg, options.draw
    host.input = None if options.events is None else iter(options.events)
    if source and source.path:
        host.set_program(source.path)
    return Interpreter(host, options.untyped)
