"""Reads the command line."""

import argparse
from functools import partial
from pathlib import Path
from typing import NoReturn

from xetal import __version__
from xetal.frontends.cli.options import Options
from xetal.frontends.engines import RUNNERS, conflict
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import printable
from xetal.language.runtime.dice import parse_seed
from xetal.language.runtime.files import read_text

_LINT_OPTIONS = ("allow", "warn", "deny", "format", "list_lints", "explain")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it quotes the words that it was given


def _parser(commands: dict[str, str]) -> _Parser:
    parser = _Parser(
        prog="xetal",
        usage="xetal [COMMAND] [FILE | -e TEXT | -] [OPTIONS] [-- ARGUMENTS]",
        description="Run X_eTaL programs. With only a FILE, run it; with nothing, open the REPL.",
        epilog="commands:\n" + "\n".join(f"  {name:12}{does}" for name, does in commands.items()),
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
        allow_abbrev=False,
    )
    add = parser.add_argument
    switch = partial(add, action="store_true")
    repeated = partial(add, metavar="NAME", action="append", default=[])
    add("files", nargs="*", help=argparse.SUPPRESS)
    add("-V", "--version", action="version", version=f"xetal {__version__}")
    add("-e", "--expr", metavar="TEXT", help="take the program from TEXT, not from a file")
    add("-i", dest="load", metavar="FILE", type=Path, help="with repl or explain: run FILE first")
    add("--seed", metavar="N", type=_seed, help="make r_oll! repeatable (or set XETAL_SEED)")
    switch("--exact", help="give Floats to the last bit at every size, more slowly")
    switch("--plain", help="run with no optimisation, on the plain evaluator alone")
    switch("--float32", help="let staged steps compute in single precision, which is quicker")
    add("--engine", choices=RUNNERS, default="numpy", help="what runs staged steps")
    switch("--untyped", help="skip the type checker")
    switch("--box", help="print every array in a frame")
    switch("--ascii", help="draw frames with ASCII characters")
    switch("--echo", help="show each statement before its output, and go on after an error")
    add("--draw", metavar="DIR", type=Path, help="where []S_HOW writes (or set XETAL_DRAW)")
    add("--events", metavar="FILE", type=_events, help="take input lines from FILE")
    repeated("--cfg", help="make c_fg< of NAME true")
    switch("--raw", help="with render: print the ASCII spelling")
    switch("--color", help="with render: colour the source even into a pipe")
    switch("--into", help="with explain: step into your functions")
    switch("--passes", help="with ir: print it after the passes")
    switch("--staged", help="with ir: run the program, and print the graphs that it stages")
    switch("--test", help="with doc: run the examples in FILE's ## comments")
    for level in ("allow", "warn", "deny"):
        flags, does = (f"-{level[0].upper()}", f"--{level}"), f"with lint: {level} a lint or group"
        repeated(*flags, help=does)
    add("--format", choices=["text", "json"], help="with lint: the form of the findings")
    about_lints = parser.add_mutually_exclusive_group().add_argument
    about_lints("--list", dest="list_lints", action="store_true", help="with lint: list the lints")
    about_lints("--explain", metavar="LINT", help="with lint: describe one")
    switch("--stdio", help="with lsp: talk over standard input and output, as it always does")
    switch("--serve", help="with playground: also serve the site, to this machine only")
    return parser


def _seed(text: str) -> int:
    seed = parse_seed(text)
    if seed is None:
        raise argparse.ArgumentTypeError("a seed is a whole number from 0 to 2^64 - 1")
    return seed


def _events(name: str) -> list[str]:
    try:
        lines = [line.lstrip() for line in read_text(Path(name)).split("\n")]
    except XetalError as error:
        raise argparse.ArgumentTypeError(f"error[{error.code}]: {error.message}") from None
    return [line for line in lines if line and not line.startswith("#")]


def parse_options(words: list[str], commands: dict[str, str]) -> Options:
    """The options, with the `command`, its `files`, and the program's `arguments`."""
    parser, rest, ours = _parser(commands), iter(words), []
    for word in rest:
        if word == "--":
            break
        text = next(rest, None) if word in ("-e", "--expr") else None  # it may start with `-`
        ours.append(word if text is None else f"--expr={text}")
    options = parser.parse_intermixed_args(ours, Options())
    options.arguments, files = list(rest), options.files
    implied = "eval" if options.expr is not None else "run" if files else "repl"
    options.command = files.pop(0) if options.file in commands else implied
    if options.command != "lint" and any(getattr(options, name) for name in _LINT_OPTIONS):
        parser.error("-A, -W, -D, --format, --list and --explain go with lint")
    if options.command == "doc" and files and not options.test:
        files[:] = [" ".join(files)]  # the words of one search
    if len(files[:1] if options.command == "lint" else files) + (options.expr is not None) > 1:
        parser.error("give one command and one FILE or -e TEXT; a program's arguments follow --")
    if options.load and options.command not in ("repl", "explain"):
        parser.error("-i FILE goes with the REPL or with explain")
    if options.command == "repl" and (files or options.expr is not None):
        parser.error("to run a file before the REPL opens, write -i FILE")
    if reason := conflict(
        plain=options.plain, exact=options.exact, float32=options.float32, runner=options.engine
    ):
        parser.error(reason)
    return options
