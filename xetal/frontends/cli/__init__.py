"""The `xetal` command: its streams, its exit status, and which command to run."""

import io
import os
import sys

from xetal.frontends.cli.commands import COMMANDS
from xetal.frontends.cli.parsing import parse_options
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import complain


def main() -> int:
    _replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)
    try:
        try:
            return run(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except OSError as failure:  # files report their own failures, so this is the output's
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(failure, BrokenPipeError):
            return 141  # as if ended by SIGPIPE
        complain(XetalError("io", f"cannot write the output: {failure.strerror}"))
        return 1


def _replace_closed_streams() -> None:
    """Python drops what is printed to a closed stream, and gives its number to the next file.

    These take the numbers. The first two are opened the wrong way round, so that using them fails.
    """
    sys.stdin = sys.stdin or open(os.open(os.devnull, os.O_WRONLY), encoding="utf-8")
    sys.stdout = sys.stdout or open(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8")
    sys.stderr = sys.stderr or open(os.devnull, "w", encoding="utf-8")


def run(words: list[str]) -> int:
    """Carry out a command line, and give its exit status."""
    options = parse_options(words, {name: it.__doc__ or "" for name, it in COMMANDS.items()})
    try:
        return COMMANDS[options.command](options) or 0
    except XetalError as error:
        complain(error)
        return 1
