"""Reading and writing users' files, with failures in the language's terms."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xetal.runtime.errors import XetalError
from xetal.runtime.host import host, permit
from xetal.runtime.report import flush_output
from xetal.runtime.values import MAX_ITEMS

_CHUNK = 2**22
_MAX_LINKS = 40  # followed in a row, as Linux does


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
    """A file to write, which takes the place of `path` only once it is complete.

    Write with its `write` method, which notices a full disk. C code given its descriptor may not.
    """
    permit("write a file")
    with reporting("write", path):
        descriptor = _descriptor_of(path)
        if descriptor is not None or (path.exists() and not path.is_file()):
            flush_output()  # a stream, a device or a pipe is written in place, and in turn
            with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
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


def _descriptor_of(path: Path) -> int | None:
    """The open stream that a path such as /dev/stdout stands for. A plain file may be behind it."""
    descriptors = {os.path.realpath(it) for it in ("/dev/fd", "/proc/thread-self/fd")}
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) in descriptors:
            return int(path.name) if os.path.lexists(path) else None
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
