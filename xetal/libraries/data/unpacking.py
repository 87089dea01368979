"""The bytes of a file that may be packed with gzip, within the limit on items."""

import gzip
import zlib
from pathlib import Path

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.files import reporting
from xetal.language.values.arrays import MAX_ITEMS

_MAGIC = b"\x1f\x8b"


def unpacked(path: Path, is_packed: bool | None = None) -> bytes:
    """If `is_packed` is not given, the file's first bytes tell."""
    with reporting("read", path), open(path, "rb") as raw:
        is_packed = raw.peek().startswith(_MAGIC) if is_packed is None else is_packed
        file = gzip.GzipFile(fileobj=raw) if is_packed else raw
        try:
            if raw.seekable():  # seeking unpacks without keeping, so this takes no memory
                file.seek(MAX_ITEMS)
                limit_size(path, MAX_ITEMS + len(file.read(1)))
                file.seek(0)
            content = file.read(MAX_ITEMS + 1)
        except (gzip.BadGzipFile, zlib.error, EOFError) as failure:
            raise XetalError("bad-data", f"cannot unpack {path}: {failure}") from None
    limit_size(path, len(content))  # a pipe
    return content


def limit_size(path: Path, size: int) -> None:
    if size > MAX_ITEMS:
        raise XetalError("too-large", f"{path} is past the limit of {MAX_ITEMS} bytes")
