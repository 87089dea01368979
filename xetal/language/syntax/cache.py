"""Finds a safe place for Lark to cache its parsing tables.

The cache is a pickle, and loading a pickle can run code, so no other user may be able to write it.
"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path


def cache_file() -> str | None:
    """A file that only the user can write, or None if there is no place for one."""
    home = os.path.expanduser("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or home
    if not os.path.isabs(root) or sys.platform == "emscripten":  # a browser keeps no files
        return None
    folder = Path(os.path.realpath(os.path.join(root, "xetal")))
    file = folder / f"parser-{sys.implementation.cache_tag}.pickle"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if sys.platform == "win32":  # modes mean nothing there, and the folder is per user
            return str(file)
        if _is_private(folder) and all(map(_holds_safely, folder.parents)):
            if not (os.path.lexists(file) and _is_private(file)):
                file.unlink(missing_ok=True)
                file.touch(mode=0o600)
            return str(file)
    return None


def _is_private(path: Path) -> bool:
    status = path.lstat()
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _holds_safely(folder: Path) -> bool:
    """Whether the folder is safe from other users replacing its entries."""
    status = folder.stat()
    # Many systems give each user a private group, so that group may have write access.
    others = stat.S_IWOTH | (stat.S_IWGRP if status.st_gid != os.getegid() else 0)
    is_sticky = bool(status.st_mode & stat.S_ISVTX)
    return status.st_uid in (0, os.geteuid()) and (is_sticky or not status.st_mode & others)
