"""The prompt on a terminal that obeys no control codes, as inside Emacs."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from xetal.frontends.interactive.inputs import Input
from xetal.frontends.repl import CONTINUATION, PROMPT
from xetal.frontends.repl.interrupts import interruptible
from xetal.language.diagnostics.report import tell


def inputs() -> Iterator[str]:
    while True:
        pending = Input()
        try:
            while pending.goes_on_after(_line(CONTINUATION if pending.lines else PROMPT)):
                pass
        except KeyboardInterrupt:  # it only drops what was being typed
            tell("")
        except EOFError:
            return
        else:
            yield pending.text


def ask(question: str) -> str:
    with suppress(EOFError, KeyboardInterrupt):
        return _line(question)
    return ""


def _line(prompt: str) -> str:
    with interruptible():
        tell(prompt, end="")
        line = sys.stdin.buffer.readline()  # as bytes, so that one bad byte cannot end the session
    if not line:
        tell("")
        raise EOFError
    return line.decode(errors="replace").rstrip("\r\n")
