"""`xetal examples`: a folder of programs to start from."""

import os
from pathlib import Path

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import printable_line
from xetal.language.runtime.files import replacing

_PACKAGE = Path(__file__).parents[2]
# A wheel holds examples/, data/ and some of docs/ inside the package; a checkout, beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def example_files() -> dict[str, Path]:
    """The examples and their data, by the names that they have in a copy."""
    programs = {file.name: file for file in (BUNDLED / "examples").glob("*.*")}
    return programs | {f"data/{file.name}": file for file in (BUNDLED / "data").glob("*.*")}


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
