"""The bundled libraries: those of IN_PYTHON in Python, the others in X_eTaL."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

FOLDER = Path(__file__).parent
IN_PYTHON = {"NN": "nn", "Data": "data", "Plot": "plot", "Grad": "grad", "Arrays": "arrays"}


def python_module(name: str) -> ModuleType:
    """Its EXPORTS are a table of records, like those of the built-ins."""
    return import_module(f"{__name__}.{IN_PYTHON[name]}")


def python_part(path: Path) -> ModuleType | None:
    """The same for a file in parts/: the piece of an X_eTaL library that needs Python."""
    if path.match("[a-z]*.py") and path.parent.samefile(FOLDER / "parts"):
        return import_module(f"{__name__}.parts.{path.stem}")
    return None


def names() -> list[str]:
    return sorted({*IN_PYTHON, *(file.stem for file in FOLDER.glob("*.xtl*"))})
