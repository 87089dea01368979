"""Reads the command line."""

import argparse
import os
from functools import partial
from pathlib import Path
from typing import NoReturn

from xetal import __version__
from xetal.cli.options import Options
from xetal.primitives.random import parse_seed
from xetal.runtime.errors import XetalError
from xetal.runtime.files import read_text
from xetal.runtime.report import printable

_LEFT_OUT = {"edit", "fmt", "migrate", "lex", "parse", "core", "diagram"}
_LEFT_OUT_OPTIONS = {"--json", "--out", "--html", "--latex", "--delay", "--context", "--fix"}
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
    add, switch = parser.add_argument, partial(parser.add_argument, action="store_true")
    add("words", nargs="*", help=argparse.SUPPRESS)
    add("-V", "--version", action="version", version=f"xetal {__version__}")
    add("-e", "--expr", metavar="TEXT", help="take the program from TEXT, not from a file")
    add("-i", dest="load", metavar="FILE", type=Path, help="with repl or explain: run FILE first")
    add("--seed", metavar="N", type=_seed, help="make r_oll! repeatable (or set XETAL_SEED)")
    switch("--exact", help="give Floats to the last bit at every size, more slowly")
    switch("--plain", help="run with no optimisation, on the plain evaluator alone")
    switch("--untyped", help="skip the type checker")
    switch("--box", help="print every array in a frame")
    switch("--ascii", help="draw frames with ASCII characters")
    switch("--echo", help="show each statement before its output, and go on after an error")
    add("--draw", metavar="DIR", type=Path, help="where []S_HOW writes (or set XETAL_DRAW)")
    add("--events", metavar="FILE", type=_events, help="take input lines from FILE")
    add("--cfg", metavar="NAME", action="append", help="make c_fg< of NAME true")
    switch("--raw", help="with render: print the ASCII spelling")
    switch("--color", help="with render: colour the source even into a pipe")
    switch("--into", help="with explain: step into your functions")
    switch("--passes", help="with ir: print it after the passes")
    switch("--test", help="with doc: run the examples in FILE's ## comments")
    for level in ("allow", "warn", "deny"):
        flags, does = (f"-{level[0].upper()}", f"--{level}"), f"with lint: {level} a lint or group"
        add(*flags, metavar="NAME", action="append", help=does)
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
    """The options, with the `command`, its one `file` if any, and the program's `arguments`."""
    parser, rest, ours = _parser(commands), iter(words), []
    for word in rest:
        if word == "--":
            break
        if word.partition("=")[0] in _LEFT_OUT_OPTIONS:
            parser.error(f"{word} is an option of the original that xetal leaves out")
        text = next(rest, None) if word in ("-e", "--expr") else None  # it may start with `-`
        ours.append(word if text is None else f"--expr={text}")
    options = parser.parse_intermixed_args(ours, Options())
    options.arguments, first = list(rest), options.words[0] if options.words else None
    if first in _LEFT_OUT and not os.path.isfile(first):
        parser.error(f"{first} is a command of the original that xetal leaves out")
    implied = "eval" if options.expr is not None else "run" if first else "repl"
    lints = any(getattr(options, name) for name in _LINT_OPTIONS)
    # A program in a file named like one of these commands runs, unless more is asked.
    is_alone = len(options.words) == 1 and not (lints or options.stdio or implied == "eval")
    is_file = is_alone and first in ("lint", "lsp") and os.path.isfile(first)
    options.command = options.words.pop(0) if first in commands and not is_file else implied
    if lints and options.command != "lint":
        parser.error("-A, -W, -D, --format, --list and --explain go with lint")
    files = options.words[:1] if options.command == "lint" else options.words
    if len(files) + (options.expr is not None) > 1:
        parser.error("give one command and one FILE or -e TEXT; a program's arguments follow --")
    if options.load and options.command not in ("repl", "explain"):
        parser.error("-i FILE goes with the REPL or with explain")
    if options.command == "repl" and (options.words or options.expr is not None):
        parser.error("to run a file before the REPL opens, write -i FILE")
    options.file = options.words[0] if options.words else None
    return options
