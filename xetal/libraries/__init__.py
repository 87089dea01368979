"""The bundled libraries: those of IN_PYTHON in Python, the others in X_eTaL."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from xetal.language.runtime.bundle import Bundle, Export

FOLDER = Path(__file__).with_name("xtl")
IN_PYTHON = {
    "NN": "nn",
    "Data": "data",
    "Plot": "plot",
    "Grad": "grad",
    "Arrays": "arrays",
    "Optim": "optim",
    "Weights": "weights",
    "Hub": "hub",
}
_DEFINITION = r"(?m)^l:(\S+) :=(?: \{([^{}\n]*?)->)?"


def python_module(name: str) -> ModuleType:
    """Its EXPORTS are a table of records, like those of the built-ins."""
    return import_module(f"{__name__}.{IN_PYTHON[name]}")


def names() -> list[str]:
    return sorted({*IN_PYTHON, *(file.stem for file in FOLDER.glob("*.xtl*"))})


def _python_file(name: str) -> Path:
    module = FOLDER.with_name(IN_PYTHON[name])
    return module / "__init__.py" if module.is_dir() else module.with_suffix(".py")


@cache
def _exports() -> list[Export]:
    """Those written in Python come first. The others are read, since checking them is slow."""
    found = [
        Export(library, name, record.arity - record.operands > 1)
        for library in IN_PYTHON
        for name, record in python_module(library).EXPORTS.items()
    ]
    for file in sorted(FOLDER.glob("*.xtl")):
        for name, parameters in re.findall(_DEFINITION, file.read_text("utf-8")):
            values = [it for it in re.findall(r"\(.*?\)+|\S+", parameters) if it[-1] != "_"]
            found.append(Export(file.stem, name, len(values) > 1))
    return found


class _Bundle:
    """What the language is given, to find them by. See `language/runtime/bundle.py`."""

    names, exports = staticmethod(names), staticmethod(_exports)

    def files(self, name: str) -> list[Path]:
        if name in IN_PYTHON:
            return [_python_file(name)]
        return sorted(file for file in FOLDER.glob("*.xtl*") if file.stem == name)

    def records(self, file: Path) -> Any:
        if file.match("[a-z]*.py") and file.parent.samefile(FOLDER):  # half of an X_eTaL library
            return import_module(f"{__name__}.xtl.{file.stem}").EXPORTS
        found = [name for name in IN_PYTHON if file.suffix == ".py" and file == _python_file(name)]
        return python_module(found[0]).EXPORTS if found else None


BUNDLE: Bundle = _Bundle()
