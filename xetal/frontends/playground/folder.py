"""The files that a program finds: the examples, their data, and those that the visitor added."""

import shutil
from pathlib import Path

from xetal.language.runtime.files import reporting

EXAMPLES = Path(__file__).with_name("examples.zip")  # the builder puts it there

added: dict[str, bytes] = {}


def fill(folder: Path) -> None:
    shutil.unpack_archive(EXAMPLES, folder)
    for name, content in added.items():
        with reporting("add", name):
            (folder / name).write_bytes(content)


def contents(folder: Path) -> dict[str, bytes]:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
