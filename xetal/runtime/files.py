"""Reading and writing users' files, with failures in the language's terms."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xetal.runtime.errors import XetalError
from xetal.runtime.host import host, permit
from xetal.runtime.values import MAX_ITEMS

_CHUNK = 2**22


@contextmanager
def reporting(verb: str, path: Path | str) -> Iterator[None]:
    """Turn a failure to read or write the file into `error[io]`."""
    try:
        yield
    except UnicodeDecodeError:
        hint = "save it as UTF-8"
        raise XetalError("io", f"cannot read {path}: it is not UTF-8 text", hint=hint) from None
    except (OSError, ValueError) as failure:  # ValueError: a NUL in the path
        cause = getattr(failure, "strerror", None) or failure
        raise XetalError("io", f"cannot {verb} {path}: {cause}") from None


def _permitted(path: Path) -> Path:
    """A file to read. A pipe or a device counts as input, and may never end."""
    if os.path.exists(path) and not os.path.isfile(path):
        permit("read anything but a plain file")
    return path


def read_text(path: Path, limit: int = MAX_ITEMS) -> str:
    """A UTF-8 file, without its byte order mark and with every line end as a line feed."""
    with reporting("read", path), open(_permitted(path), encoding="utf-8-sig") as file:
        chunks, length = [], 0
        # No character takes more than four bytes. A pipe has no size, so count as well.
        too_long = os.fstat(file.fileno()).st_size > 4 * limit
        while not too_long and (chunk := file.read(_CHUNK)):
            chunks.append(chunk)
            length += len(chunk)
            too_long = length > limit
    if too_long:
        raise XetalError("too-large", f"{path} is past the limit of {limit} characters")
    return "".join(chunks)


def find_data(name: str) -> Path:
    """A file in the working directory, else beside the program, else one folder above that."""
    program = host().program
    folders = [Path(), program.parent, program.parent / ".."] if program else [Path()]
    with reporting("read", name):
        places = {os.path.realpath(folder / name): folder / name for folder in reversed(folders)}
    for folder in folders:
        if os.path.exists(folder / name):
            return _permitted(folder / name)
    tried = ", ".join(reversed(places))
    raise XetalError("io", f"cannot read {name}: there is no such file", hint=f"tried {tried}")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete."""
    permit("write a file")
    with reporting("write", path):
        if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped
            with open(path, "wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))  # write through a link, not over it
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".xetal-{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                if target.exists():
                    open(target, "ab").close()  # a read-only file stays so
                    draft.chmod(target.stat().st_mode)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
