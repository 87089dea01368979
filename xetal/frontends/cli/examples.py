"""`xetal examples`: a folder of programs to start from."""

import os
from pathlib import Path

from xetal.runtime.errors import XetalError
from xetal.runtime.files import replacing
from xetal.runtime.report import printable_line

_PACKAGE = Path(__file__).parents[1]


def example_files() -> dict[str, Path]:
    """The examples and their data, by the names that they have in a copy."""
    # A wheel holds the two folders inside the package; a checkout, beside it.
    root = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
    programs = {file.name: file for file in (root / "examples").glob("*.*")}
    return programs | {f"data/{file.name}": file for file in (root / "data").glob("*.*")}


def copy_examples(folder: Path) -> None:
    copies = {folder / name: file for name, file in example_files().items()}
    if taken := sorted(filter(os.path.lexists, copies)):
        hint = "name a new folder"
        raise XetalError("io", f"{taken[0]} already exists, so nothing was copied", hint=hint)
    for copy, original in copies.items():
        with replacing(copy) as file:
            file.write(original.read_bytes())
    name = printable_line(folder)
    print(f"Copied {len(copies)} files to {name}. In that folder, try: xetal attention.xtl")
