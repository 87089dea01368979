"""Reads inputs from a pipe or a terminal, until there are no more."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from xetal import __version__
from xetal.frontends.interactive.commands import answer
from xetal.frontends.interactive.inputs import inputs_of, parts_of
from xetal.frontends.interactive.repl import Repl
from xetal.frontends.interactive.screen import Screen
from xetal.frontends.repl import plain_prompt
from xetal.frontends.repl.interrupts import hold_interrupts, interruptible
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import complain, is_dumb, is_terminal, tell
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.files import reporting

_TYPING = "Type ASCII: r_ev 1 2 3, x := 5, u:d_ouble := { 2 * _r }. A line is read from the right."
_KEYS = "Tab completes, Up and Ctrl-R recall, Ctrl-C stops a computation, and Ctrl-D leaves."


def run_repl(interpreter: Interpreter, file: Path | None = None) -> int:
    """Run `file`, then each input. The exit status is 1 if piped input had an error."""
    repl = Repl(interpreter)
    inputs = _typed_inputs(repl) if is_terminal(sys.stdin) else inputs_of(_piped_lines())
    succeeded = not file or _carry_out(repl, partial(repl.workspace.load, file, repl.show))
    for text in inputs:
        succeeded &= _carry_out(repl, partial(answer, repl, text))
        if repl.finished:
            break
    return 0 if succeeded or repl.screen.has_user else 1


def _typed_inputs(repl: Repl) -> Iterator[str]:
    hold_interrupts()
    if is_dumb():
        texts, ask, tips = plain_prompt.inputs(), plain_prompt.ask, _TYPING
    else:
        from xetal.frontends.repl.terminal import Terminal

        terminal = Terminal(repl)
        texts, ask, tips = terminal.inputs(), terminal.ask, f"{_TYPING}\n{_KEYS}"
    size = shutil.get_terminal_size if is_terminal(sys.stdout) else None
    repl.screen = Screen(has_user=True, size=size, ask=ask, tips=tips)
    repl.note(f"xetal {__version__}. Type )help for help; Ctrl-D leaves.")
    return (part for text in texts for _, part in parts_of(text))


def _carry_out(repl: Repl, action: Callable[[], None]) -> bool:
    """Report the action's error, if any, and say whether it succeeded."""
    succeeded = False
    try:
        with interruptible() if repl.screen.has_user else nullcontext(), repl.noting_changes():
            action()
        succeeded = True
    except XetalError as error:
        complain(error)
    except KeyboardInterrupt:
        if not repl.screen.has_user:
            raise
        tell("")  # the terminal has echoed ^C
        complain(XetalError("interrupted", "stopped; your names are as they were"))
    sys.stdout.flush()
    return succeeded


def _piped_lines() -> Iterator[str]:
    with reporting("read", "the standard input"):
        for line in sys.stdin:
            yield line.removesuffix("\n")
