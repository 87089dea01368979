"""The Jupyter kernel: each message of the protocol, answered from one interpreter."""

import re
import sys
from typing import Any

from ipykernel.iostream import OutStream
from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

from xetal import __version__
from xetal.interactive.completion import completions
from xetal.interactive.documentation import help_on
from xetal.interpreter import Interpreter
from xetal.jupyter.cells import INTERRUPTED, run_cell
from xetal.runtime.errors import XetalError
from xetal.runtime.host import Host
from xetal.runtime.report import report
from xetal.syntax.drawing import is_unfinished, pieces, tolerant_ascii

Reply = dict[str, Any]

_HAS_HELP = {"variable", "builtin", "userfunc", "libfunc", "macro", "symbol"}  # styles of token


class XetalKernel(Kernel):
    implementation = "xetal"
    implementation_version = __version__
    banner = f"X_eTaL (xetal {__version__})"
    language_info = {"name": "xetal", "mimetype": "text/x-xetal", "file_extension": ".xtl"}  # noqa: RUF012

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._interpreter = Interpreter(Host())

    async def do_execute(
        self, code: str, silent: bool, *_: Any, allow_stdin: bool = False, **__: Any
    ) -> Reply:
        streams = [stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, OutStream)]
        for stream in streams:  # what is printed belongs to this cell
            stream.set_parent(self.get_parent())
        self._allow_stdin = allow_stdin
        try:
            run_cell(self._interpreter, code, self._display, self.raw_input)
        except XetalError as error:
            return self._failed(error)
        except KeyboardInterrupt:
            return self._failed(XetalError("interrupted", INTERRUPTED))
        return {"status": "ok", "execution_count": self.execution_count, "user_expressions": {}}

    async def do_complete(self, code: str, cursor_pos: int) -> Reply:
        start, found = completions(self._interpreter, code, cursor_pos)
        place = {"cursor_start": start, "cursor_end": cursor_pos}
        return {"status": "ok", "matches": [name for name, _ in found], "metadata": {}, **place}

    async def do_inspect(self, code: str, cursor_pos: int, *_: Any, **__: Any) -> Reply:
        try:
            data = {"text/plain": help_on(_name_at(code, cursor_pos), self._interpreter)}
        except XetalError:
            data = {}
        return {"status": "ok", "found": bool(data), "data": data, "metadata": {}}

    async def do_is_complete(self, code: str) -> Reply:
        return (
            {"status": "incomplete", "indent": "  "}
            if is_unfinished(code)
            else {"status": "complete"}
        )

    def _display(self, data: dict[str, str]) -> None:
        self.send_response(self.iopub_socket, "display_data", {"data": data, "metadata": {}})

    def _failed(self, error: XetalError) -> Reply:
        lines = report(error, color=True).split("\n")
        content = {"ename": f"error[{error.code}]", "evalue": error.message, "traceback": lines}
        sys.stdout.flush()
        self.send_response(self.iopub_socket, "error", content)
        return {"status": "error", "execution_count": self.execution_count, **content}


def _name_at(code: str, cursor: int) -> str:
    """The name or symbol that the cursor is in, or else the nearest one before it."""
    name, left = "", len(tolerant_ascii(code[:cursor] + "x"))  # a raised namespace needs a letter
    for typed, _, style in pieces(tolerant_ascii(code)):
        name = typed if left > 0 and style in _HAS_HELP else name
        left -= len(typed)
    return re.sub(r"(_.*)_\d+$", r"\1", name)  # without its axes


if __name__ == "__main__":
    IPKernelApp.launch_instance(kernel_class=XetalKernel)
