"""Reading and writing users' files, with failures in the language's terms."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import flush_output
from xetal.language.runtime import progress
from xetal.language.runtime.host import host, permit
from xetal.language.values.arrays import MAX_ITEMS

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


def library_path() -> list[Path]:
    """The folders that the user has named for libraries."""
    listed = os.environ.get("XETAL_PATH", "").split(os.pathsep)
    return [*host().settings.path, *map(Path, filter(None, listed))]


def stamp_of(path: Path) -> tuple[int, ...]:
    """A fingerprint that changes whenever the file is changed, created or deleted."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()


def watched(path: Path) -> Path:
    """Note that a check depends on this file, so that an editor can tell when to check again."""
    if (world := host(None)) and not world.settings.effects:
        world.stamps.setdefault(path, stamp_of(path))
    return path


def _permitted(path: Path, is_source: bool = False) -> Path:
    """The path, if it may be read. While a file is only checked, its macros may read few others."""
    if (world := host(None)) and not world.settings.effects:
        real = Path(os.path.realpath(watched(path)))
        near = [
            Path(),
            *library_path(),
            *([world.settings.program.parent] if world.settings.program else []),
        ]
        is_library = is_source and real.suffix in (".xtl", ".xtlm")
        if not (is_library or any(real.is_relative_to(os.path.realpath(it)) for it in near)):
            permit("read outside the file's folder, the working folder and the library path")
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device may never end
            permit("read anything but a plain file")
    return path


def read_text(path: Path, limit: int = MAX_ITEMS, is_source: bool = False) -> str:
    """A UTF-8 file, without its byte order mark and with every line end as a line feed."""
    with reporting("read", path), open(_permitted(path, is_source), encoding="utf-8-sig") as file:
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
    """A file in the working directory, or else beside the program.

    `data/x` is also sought one folder above the program, if neither nearer place has a `data`.
    """
    folders, parts = [Path()], Path(name).parts
    if program := host().settings.program:
        folders.append(program.parent)
        if parts[1:] and not any(os.path.lexists(folder / parts[0]) for folder in folders):
            folders.append(program.parent / "..")
    with reporting("read", name):
        tried = ", ".join(dict.fromkeys(os.path.realpath(folder / name) for folder in folders))
    for folder in folders:
        if os.path.lexists(watched(folder / name)):
            return _permitted(folder / name)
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
            progress.make_way(for_good=True)
            flush_output()  # a stream, device or pipe is written directly, after earlier output
            with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))  # write through a link, not over it
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".xetal-{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                if target.exists():
                    open(target, "ab").close()  # this refuses a read-only file
                    _copy_access(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _copy_access(old: Path, new: Path) -> None:
    """Give a new file the permissions of the old one, and its group and owner where allowed."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.stat().st_gid), (old.stat().st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
    shutil.copystat(old, new)  # with its access control list
    new.touch()  # but not its times


def _descriptor_of(path: Path) -> int | None:
    """The file descriptor that a path such as /dev/stdout names, even if it leads to a file."""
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


def create_text(path: Path, text: str) -> bool:
    """Write a new file. If the name is taken, even by another process just now, give False."""
    permit("write a file")
    with reporting("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            return False
    try:
        write_text(path, text)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return True
