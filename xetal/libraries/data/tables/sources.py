"""The text in a file, which may be packed with gzip."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from xetal.language.diagnostics.errors import XetalError
from xetal.libraries.data.unpacking import unpacked

_HAS_CONTROLS = re.compile(b"[\0-\x08]").search


def format_of(path: Path) -> str:
    """The ending of the file's name, such as `.csv`, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_content(path: Path) -> bytes:
    content = unpacked(path)
    if content.startswith(b"version https://git-lfs"):
        message = f"{path} is a Git LFS pointer, not the data itself"
        raise XetalError("bad-data", message, hint="fetch the data with `git lfs pull`")
    return content


def decoded(path: Path, content: bytes) -> str:
    """The text, without a byte order mark and with every line end as a line feed."""
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-16" if is_utf16 else "utf-8-sig").read()
    except UnicodeDecodeError as failure:
        if _HAS_CONTROLS(content, 0, 8192):
            raise not_text(path) from None
        line = len(failure.object[: failure.end].splitlines())
        message = f"cannot read {path}: line {line} is not UTF-8 text"
        hint = 'save it as UTF-8: in Excel, choose Save As, and the type "CSV UTF-8"'
        raise XetalError("io", message, hint=hint) from None


def not_text(path: Path) -> XetalError:
    message = f"{path} is a binary file, such as a picture or an archive, and not separated text"
    hint = "a table is text in UTF-8, or a file named .gz, .xlsx, .parquet, .json or .jsonl"
    return XetalError("bad-data", message, hint=hint)
