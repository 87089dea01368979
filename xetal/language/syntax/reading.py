"""Source files, and listings of them copied from a web page."""

import re
from pathlib import Path

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source, Span
from xetal.language.runtime.files import read_text

MAX_SOURCE = 2**26

_LISTING_TITLE = re.compile(r"\s*[\w./-]+\.xtlm?[ \t]*\n(?:[ \t]*\n)*(?=[ \t]*1)")


def read_source(path: Path) -> Source:
    return source_of(str(path), read_text(path, MAX_SOURCE, is_source=True), path)


def source_of(name: str, text: str, path: Path | None = None) -> Source:
    """The text as a Source. A listing loses its title and its line numbers."""
    if len(text) > MAX_SOURCE:
        raise XetalError("too-large", f"{name} is past the limit of 64 MiB of source")
    source = Source(name, text, path)
    title = _LISTING_TITLE.match(text)
    return Source(name, _without_numbers(source, title.end()), path) if title else source


def _without_numbers(listing: Source, offset: int) -> str:
    lines: list[str] = []
    for line in listing.text[offset:].split("\n"):
        number = str(len(lines) + 1)
        if line.lstrip(" \t").startswith(number):
            lines.append(line.lstrip(" \t").removeprefix(number) + "\n")
        elif line.strip():
            message = f"this file is a listing, so this line should start with its number, {number}"
            raise XetalError("bad-listing", message, Span(listing, offset, offset + len(line)))
        offset += len(line) + 1
    return "".join(lines)
