"""Reads inputs from a pipe or a terminal, until there are no more."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from xetal import __version__
from xetal.interactive.commands import COMMAND_LINE, Repl, code_start
from xetal.interpreter import Interpreter
from xetal.repl.interrupts import hold_interrupts, interruptible
from xetal.runtime.errors import XetalError
from xetal.runtime.files import reporting
from xetal.runtime.report import complain
from xetal.syntax.drawing import is_unfinished, tolerant_ascii

_DOC_LINES = re.compile(r"(?:[ \t]*##(?!#).*(?:\n|\Z))+")


def run_repl(interpreter: Interpreter, file: Path | None = None) -> None:
    """`file` is run first."""
    repl = Repl(interpreter)
    inputs: Iterator[str]
    if sys.stdin and sys.stdin.isatty():
        from xetal.repl.terminal import Terminal

        hold_interrupts()
        terminal = Terminal(repl, needs_more)
        repl.ask = terminal.ask
        repl.note(f"xetal {__version__}. Type )help for help; Ctrl-D leaves.")
        inputs = (part for text in terminal.inputs() for part in _pasted_inputs(text))
    else:
        inputs = _inputs(_piped_lines())
    if file:
        _carry_out(repl, partial(repl.workspace.load, file, repl.show))
    for text in inputs:
        _carry_out(repl, partial(repl.answer, text))
        if repl.finished:
            break


def needs_more(text: str) -> bool:
    """Whether a bracket is open, or `##` lines still wait for the definition they describe."""
    return _is_doc(text) or is_unfinished(text[code_start(text) :])


def _carry_out(repl: Repl, action: Callable[[], None]) -> None:
    try:
        with interruptible() if repl.ask else nullcontext():
            action()
    except XetalError as error:
        complain(error)
    except KeyboardInterrupt:
        if not repl.ask:
            raise
        print(file=sys.stderr)  # the terminal has echoed ^C
        complain(XetalError("interrupted", "stopped; your names are as they were"))
    sys.stdout.flush()


def _is_doc(text: str) -> bool:
    return bool(_DOC_LINES.fullmatch(tolerant_ascii(text))) and not text.endswith("\n")


def _piped_lines() -> Iterator[str]:
    with reporting("read", "the standard input"):
        for line in sys.stdin or ():
            yield line.removesuffix("\n")


def _inputs(lines: Iterable[str]) -> Iterator[str]:
    """The lines, joined where one needs more."""
    text = ""
    for line in lines:
        if _is_doc(text) and COMMAND_LINE.match(line):
            text = ""
        text = f"{text}\n{line}" if text else line
        if not needs_more(text):
            yield text
            text = ""
    if text:
        yield text


def _pasted_inputs(text: str) -> list[str]:
    """A pasted program is one input, as a file is, unless there are commands among its lines."""
    parts = list(_inputs(text.split("\n")))
    return parts if any(map(COMMAND_LINE.match, parts)) else [text]
