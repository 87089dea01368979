"""Where the page's requests arrive, in the browser. web/protocol.ts has their types."""

import json
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from xetal.playground import editing, running


def start(send: running.Send) -> Callable[[str], str]:
    """Get ready, and give the function from a request to its answer, both in JSON."""
    calls: dict[str, Callable[..., object]] = {
        "draw": editing.draw,
        "findings": editing.findings,
        "hover": editing.hover,
        "run": partial(running.run, send=send),
    }

    def answer(text: str) -> str:
        request = json.loads(text)
        return json.dumps(calls[request["name"]](*request["parameters"]))

    shutil.unpack_archive(running.EXAMPLES)  # where the analysis finds their libraries
    running.run("0", "", explaining=False, send=lambda kind, content: None)  # builds the parser
    _protect_modules()
    return answer


def _protect_modules() -> None:
    """A program can write files. None of them may be imported, or it could run any code."""
    sys.path[:] = [place for place in sys.path if place.startswith("/lib/")]
    for path in [*Path("/lib").rglob("*"), Path("/lib")]:
        path.chmod(0o555)
