"""Where the page's requests arrive, in the browser. web/protocol.ts has their types."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from xetal.frontends.playground import editing, folder, running, spelling
from xetal.language.diagnostics.errors import XetalError
from xetal.libraries import plot

_WORKPLACE = Path("/tmp/editing")  # where the analysis finds libraries and data


def start(page: running.Page, draw: Callable[[dict[str, Any]], str]) -> Callable[[str], str]:
    """Get ready, and give the function from a request to its answer, both in JSON.

    `draw` makes SVG of the description of a picture.
    """
    calls: dict[str, Callable[..., object]] = {
        "draw": spelling.draw,
        "inAscii": spelling.in_ascii,
        "conversions": spelling.conversions,
        "findings": editing.findings,
        "hover": editing.hover,
        "completions": editing.completions,
        "run": partial(running.run, page=page),
    }

    def answer(text: str) -> str:
        request = json.loads(text)
        return json.dumps(calls[request["name"]](*request["parameters"]))

    plot.other_renderer = lambda picture: draw(asdict(picture, dict_factory=_with_flat_arrays))
    add_files([])
    running.run("_ := 0", "", explaining=False, page=page)  # builds the parser
    _protect_modules()
    return answer


def add_files(files: list[tuple[str, memoryview]]) -> None:
    """These take the place of those that the visitor had added."""
    folder.added = {name: bytes(content) for name, content in files}
    os.chdir("/")
    shutil.rmtree(_WORKPLACE, ignore_errors=True)
    with suppress(XetalError):  # a run reports it
        folder.fill(_WORKPLACE)
    os.chdir(_WORKPLACE)
    editing.analysis_of.cache_clear()


def _with_flat_arrays(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """A vector reaches JavaScript as one typed array, but an image would as one for each pixel."""
    return {
        name: {"shape": value.shape, "items": value.ravel()} if _is_image(value) else value
        for name, value in fields
    }


def _is_image(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 1


def _protect_modules() -> None:
    """A program can write files. None of them may be imported, or it could run any code."""
    sys.path[:] = [place for place in sys.path if place.startswith("/lib/")]
    for path in [*Path("/lib").rglob("*"), Path("/lib")]:
        path.chmod(0o555)
