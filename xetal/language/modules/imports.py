"""The import statement, `"alias:" u_se< "Name"`, and the search for what it names."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from xetal.language.checker.names import FRESH_NAMESPACE
from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.files import library_path, watched
from xetal.language.runtime.host import host
from xetal.language.syntax.tokens import CLOSERS, OPENERS, SEPARATORS, Token

_SUFFIXES = (".xtl", ".xtlm")


class ImportStatement(NamedTuple):
    alias: Token
    library: Token


def statements_of(tokens: list[Token]) -> Iterator[list[Token]]:
    """The top-level statements, each with the separator that ends it."""
    depth = start = 0
    for index, token in enumerate(tokens, 1):
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if (token.kind in SEPARATORS and depth <= 0) or index == len(tokens):
            yield tokens[start:index]
            start = index


def take_imports(tokens: list[Token]) -> tuple[list[ImportStatement], list[Token]]:
    """The file's imports, and its other tokens."""
    imports, others = [], []
    for statement in statements_of(tokens):
        use = next((token for token in statement if token.text == "u_se<"), None)
        if use:
            imports.append(_import([t for t in statement if t.kind not in SEPARATORS], use))
        else:
            others += statement
    return imports, others


def _import(statement: list[Token], use: Token) -> ImportStatement:
    hint = 'an import is a top-level statement of its own, such as `"nn:" u_se< "NN"`'
    if statement[0] is use:
        raise XetalError("missing-alias", "this import has no alias", use.span, hint)
    if len(statement) != 3 or statement[1] is not use:
        raise XetalError("misplaced-macro", "`u_se<` cannot be here", use.span, hint)
    alias, _, library = statement
    for side in (alias, library):
        if side.kind != "STRING":
            raise XetalError("bad-import", "`u_se<` takes string literals", side.span, hint)
    if not re.fullmatch("[a-z][a-z0-9]*:", alias.value):
        message = 'an alias is lower-case letters or digits and a colon, such as "nn:"'
        raise XetalError("bad-alias", message, alias.span)
    if alias.value in ("u:", "l:", "h:") or FRESH_NAMESPACE.match(alias.value):
        raise reserved_alias(alias)
    return ImportStatement(alias, library)


def reserved_alias(alias: Token) -> XetalError:
    return XetalError("reserved-alias", f"`{alias.value}` already has a meaning", alias.span)


def find_library(name: str, beside: Path) -> list[Path]:
    """The `.xtl` file, the `.xtlm` file or both. A library written in Python is its `.py` file."""
    if "/" in name or name.endswith(_SUFFIXES):
        folders, files = [beside], [name]
    else:
        folders = [beside, Path("userlibs"), *library_path()]
        files = [name + suffix for suffix in _SUFFIXES]
    for folder in folders:
        if found := [folder / file for file in files if _is_there(folder / file)]:
            return found
    if found := host().libraries.files(name):
        return found
    from xetal.language.checker.suggestions import did_you_mean

    tried = ", ".join(dict.fromkeys(os.path.abspath(folder) for folder in folders))
    hint = did_you_mean(name, host().libraries.names()) or f"looked in {tried}"
    raise XetalError("library-not-found", f"there is no library {name}", hint=hint)


def _is_there(file: Path) -> bool:
    """Whether a file has this very name. On macOS and Windows a lookup ignores letter case."""
    if not os.path.isfile(watched(file)):
        return False
    try:
        names = os.listdir(file.parent)
    except OSError:  # a folder may let its files be opened, but not listed
        return True
    return normalize("NFC", file.name) in (normalize("NFC", name) for name in names)
