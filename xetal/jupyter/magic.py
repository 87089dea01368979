"""`%%xetal`: X_eTaL cells in a Python notebook, which share one session."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.magic import no_var_expand
from IPython.display import publish_display_data

from xetal.frontends.engines import new_engine
from xetal.frontends.python.lending import Borrower
from xetal.frontends.python.session import Session
from xetal.jupyter.cells import INTERRUPTED, Notebook
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import report
from xetal.language.runtime.host import Host
from xetal.libraries import BUNDLE

_OPTION = re.compile(r"\s*-([io])\s+([^\s=]+)(?:\s*=\s*([^\s=]+))?\s*")
_USAGE = "write `-i NAME`, `-o NAME`, or as in `-i X=X_train` the new name and then the old one"


class CellError(XetalError):
    """An error that IPython shows as our report, without Python's frames."""

    def _render_traceback_(self) -> list[str]:
        return report(self, color=True).split("\n")


def register(shell: Any) -> None:
    notebook = Notebook(Borrower(Host(BUNDLE), new_engine()), publish_display_data, lambda: input())

    def xetal(line: str, cell: str | None = None) -> None:
        """Run the cell as X_eTaL. Its names stay for the `%%xetal` cells that follow.

        -i NAME      copies a Python variable in, before the cell runs
        -i NAME=OLD  copies the Python variable OLD in, as NAME
        -o NAME      brings an X_eTaL variable out, afterwards
        -o NAME=OLD  brings the X_eTaL variable or function OLD out, as NAME

        `%xetal CODE` runs one line, and `%xetal )help` lists the commands.
        """
        options, code = ("", line) if cell is None else (line, "\n" + cell)  # it is from line 2
        try:
            _run(shell, notebook, options, code)
            return
        except XetalError as error:
            failure = CellError(error.code, error.message)
            vars(failure).update(vars(error))
        except KeyboardInterrupt:
            failure = CellError("interrupted", INTERRUPTED)
        raise failure

    shell.register_magic_function(no_var_expand(xetal), "line_cell")


def _run(shell: Any, notebook: Notebook, options: str, code: str) -> None:
    inputs, outputs = _names(options)
    results = {}
    with notebook.cell():
        for name, in_python in inputs.items():
            if in_python not in shell.user_ns:
                raise XetalError("unknown-name", f"Python has no variable `{in_python}`")
            with _passing(notebook, in_python) as session:
                session[name] = shell.user_ns[in_python]
        notebook.run(code)
        for in_python, name in outputs.items():
            with _passing(notebook, name) as session:
                results[in_python] = session[name]
    shell.push(results)


def _names(options: str) -> tuple[dict[str, str], dict[str, str]]:
    """What goes in and what comes out: each name to bind, and the name that gives its value."""
    found = _OPTION.findall(options)
    inputs = {new: old or new for flag, new, old in found if flag == "i"}
    outputs = {new: old or new for flag, new, old in found if flag == "o"}
    in_python = [*inputs.values(), *outputs]
    if _OPTION.sub("", options).strip() or not all(map(str.isidentifier, in_python)):
        raise XetalError("bad-option", f"`%%xetal {options}` is not understood", hint=_USAGE)
    return inputs, outputs


@contextmanager
def _passing(notebook: Notebook, name: str) -> Iterator[Session]:
    session, interpreter = Session(), notebook.repl.interpreter
    assert isinstance(interpreter, Borrower)
    session._interpreter = interpreter
    try:
        yield session
    except TypeError as failure:
        raise XetalError("type-mismatch", f"`{name}` cannot be passed: {failure}") from None
    except XetalError as error:
        if error.code == "bad-binding":
            error.hint = f"give it another name, as in `-i X={name}`"
        raise
