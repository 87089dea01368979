"""`%%xetal`: X_eTaL cells in a Python notebook, which share one session."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.magic import no_var_expand
from IPython.display import publish_display_data

from xetal.jupyter.cells import INTERRUPTED, run_cell
from xetal.python.session import Session
from xetal.runtime.errors import XetalError
from xetal.runtime.report import report

_USAGE = "write `%%xetal -i NAME -o NAME`, with each option as often as you need"


class CellError(XetalError):
    """An error that IPython shows as our report, without Python's frames."""

    def _render_traceback_(self) -> list[str]:
        return report(self, color=True).split("\n")


def register(shell: Any) -> None:
    session = Session()

    def xetal(line: str, cell: str) -> None:
        """Run the cell as X_eTaL. Its names stay for the `%%xetal` cells that follow.

        -i NAME  copies a Python variable in, before the cell runs
        -o NAME  brings an X_eTaL variable out, afterwards
        """
        try:
            _run(shell, session, line, cell)
            return
        except XetalError as error:
            failure = CellError(error.code, error.message)
            vars(failure).update(vars(error))
        except KeyboardInterrupt:
            failure = CellError("interrupted", INTERRUPTED)
        raise failure

    shell.register_magic_function(no_var_expand(xetal), "cell")


def _run(shell: Any, session: Session, line: str, cell: str) -> None:
    words = line.split()
    options = list(zip(words[::2], words[1::2], strict=False))
    if len(words) % 2 or not all(
        it in ("-i", "-o") and name.isidentifier() for it, name in options
    ):
        raise XetalError("bad-option", f"`%%xetal {line}` is not understood", hint=_USAGE)
    inputs, outputs = ([name for it, name in options if it == flag] for flag in ("-i", "-o"))
    interpreter, results = session._interpreter, {}
    with interpreter.attempt():
        for name in inputs:
            if name not in shell.user_ns:
                raise XetalError("unknown-name", f"Python has no variable `{name}`")
            with _passing(name):
                session[name] = shell.user_ns[name]
        code = "\n" + cell  # the magic's own line is line 1
        run_cell(interpreter, code, publish_display_data, input)
        for name in outputs:
            with _passing(name):
                results[name] = session[name]
    shell.push(results)


@contextmanager
def _passing(name: str) -> Iterator[None]:
    try:
        yield
    except TypeError as failure:
        raise XetalError("type-mismatch", f"`{name}` cannot be passed: {failure}") from None
