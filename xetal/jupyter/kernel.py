"""The Jupyter kernel: each message of the protocol, answered from one interpreter."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from io import StringIO
from typing import Any

from ipykernel.iostream import OutStream
from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

from xetal import __version__
from xetal.analysis.help.documentation import description
from xetal.frontends.engines import new_engine
from xetal.frontends.interactive.commands import completions
from xetal.frontends.interactive.inputs import needs_more
from xetal.jupyter.cells import INTERRUPTED, Notebook
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import flush_output, printable, report
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.host import Host
from xetal.language.syntax.drawing import pieces, tolerant_ascii
from xetal.libraries import BUNDLE

Reply = dict[str, Any]

_HAS_HELP = {"variable", "builtin", "userfunc", "libfunc", "macro", "symbol"}  # styles of token


class XetalKernel(Kernel):
    implementation = "xetal"
    implementation_version = __version__
    banner = f"X_eTaL (xetal {__version__}). Type )help for help."
    language_info = {  # noqa: RUF012
        "name": "xetal",
        "version": __version__,
        "mimetype": "text/x-xetal",
        "file_extension": ".xtl",
    }

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._notebook = Notebook(
            Interpreter(Host(BUNDLE), new_engine()), self._display, self.raw_input
        )
        self._is_silent = False

    @property
    def kernel_info(self) -> Reply:
        """The base class would offer Python's debugger."""
        info: Reply = super().kernel_info
        features = [it for it in info.get("supported_features", ()) if it != "debugger"]
        return info | {"supported_features": features, "debugger": False}

    async def do_debug_request(self, msg: Reply) -> Reply:
        request = {"request_seq": msg.get("seq"), "command": msg.get("command")}
        return {"type": "response", "success": False, "message": "there is no debugger", **request}

    async def execute_request(self, stream: Any, ident: Any, parent: Reply) -> None:
        content = parent.get("content", {})
        if not content.get("silent") and not content.get("store_history", True):
            self.execution_count -= 1  # it does not count, though the base class will add one
        await super().execute_request(stream, ident, parent)

    async def do_execute(
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: dict[str, str] | None = None,
        allow_stdin: bool = False,
        **_: Any,
    ) -> Reply:
        reply: Reply = {"execution_count": self.execution_count}
        with self._notebook.turn:
            for stream in (sys.stdout, sys.stderr):  # what is printed belongs to this cell
                if isinstance(stream, OutStream):
                    stream.set_parent(self.get_parent())
            self._allow_stdin = allow_stdin
            with self._silence() if silent else nullcontext():
                failure = self._run(code)
            if failure:
                if not silent:
                    flush_output()
                    self.send_response(self.iopub_socket, "error", failure)
                return reply | {"status": "error", **failure}
            values = {key: self._value_of(it) for key, it in (user_expressions or {}).items()}
        return reply | {"status": "ok", "payload": [], "user_expressions": values}

    async def do_complete(self, code: str, cursor_pos: int) -> Reply:
        with self._notebook.turn:
            start, found = completions(self._notebook.repl, code[:cursor_pos])
        place = {"cursor_start": start, "cursor_end": cursor_pos}
        return {"status": "ok", "matches": [name for name, _ in found], "metadata": {}, **place}

    async def do_inspect(self, code: str, cursor_pos: int, *_: Any, **__: Any) -> Reply:
        with self._notebook.turn:
            text = description(_name_at(code, cursor_pos), self._notebook.repl.interpreter)
        data = {"text/plain": text} if text else {}
        return {"status": "ok", "found": bool(data), "data": data, "metadata": {}}

    async def do_is_complete(self, code: str) -> Reply:
        if needs_more(code):
            return {"status": "incomplete", "indent": "  "}
        return {"status": "complete"}

    def _run(self, code: str) -> Reply | None:
        """Run a cell, and describe its error if it has one."""
        try:
            with self._notebook.cell():
                self._notebook.run(code)
        except XetalError as error:
            return _described(error)
        except KeyboardInterrupt:
            return _described(XetalError("interrupted", INTERRUPTED))
        return None

    def _value_of(self, expression: str) -> Reply:
        """What a front end asked for beside a cell. Nothing is sent to the page, or kept."""
        with self._silence() as output, self._notebook.repl.workspace.attempt(keep=False):
            failure = self._run(expression)
        if failure:
            return {"status": "error", **failure}
        data = {"text/plain": output.getvalue().removesuffix("\n")}
        return {"status": "ok", "data": data, "metadata": {}}

    @contextmanager
    def _silence(self) -> Iterator[StringIO]:
        """Send no output. What would have gone to the standard output is given instead."""
        self._is_silent = True
        try:
            with redirect_stdout(StringIO()) as output, redirect_stderr(StringIO()):
                yield output
        finally:
            self._is_silent = False

    def _display(self, data: dict[str, str]) -> None:
        if not self._is_silent:
            self.send_response(self.iopub_socket, "display_data", {"data": data, "metadata": {}})


def _described(error: XetalError) -> Reply:
    lines = report(error, color=True).split("\n")
    return {"ename": f"error[{error.code}]", "evalue": printable(error.message), "traceback": lines}


def _name_at(code: str, cursor: int) -> str:
    """The name or symbol that the cursor is in, or else the nearest one before it."""
    name, left = "", len(tolerant_ascii(code[:cursor] + "x"))  # a raised namespace needs a letter
    for typed, _, style in pieces(tolerant_ascii(code)):
        name = typed if left > 0 and style in _HAS_HELP else name
        left -= len(typed)
    return re.sub(r"(_.*)_\d+$", r"\1", name)  # without its axes


if __name__ == "__main__":
    IPKernelApp.launch_instance(kernel_class=XetalKernel)
