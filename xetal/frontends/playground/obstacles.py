"""What cannot work in a browser, found in a program's text so that it is known before the run."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath

from xetal.analysis.lint.statements import tolerant_statements, tolerant_tokens
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.syntax.reading import read_source
from xetal.language.syntax.tokens import Token

ELSEWHERE = "it works with xetal installed on your own computer"

# Each of these needs a package that has no build for WebAssembly.
_LIBRARIES = {"Hub": "the library Hub"}
_FUNCTIONS = {"r_eadImage": "reading an image", "w_riteImage": "writing an image"}
_TABLES = (".xlsx", ".parquet", ".json", ".jsonl")
_FORMATS = {  # by the functions that would open them
    **dict.fromkeys(["r_eadTable", "r_eadTableAs", "w_riteTable"], _TABLES),
    **dict.fromkeys(
        ["s_ave", "l_oad", "n_amesIn", "s_hapeIn", "r_eadArray", "r_eadCells"], (".safetensors",)
    ),
}
_INSTEAD = {".safetensors": "`.npz`", **dict.fromkeys(_TABLES, "`.csv`")}


def obstacles(source: Source, seen: frozenset[str] = frozenset()) -> Iterator[XetalError]:
    """A warning for each use of such a thing, here or in a library beside the program."""
    tokens = tolerant_tokens(source)
    for statement in tolerant_statements(tokens):
        names = {token.text.rpartition(":")[2] for token in statement if _is_export(token)}
        formats = {suffix for name in names for suffix in _FORMATS.get(name, ())}
        for before, token in zip([None, *statement], statement):
            if _is_export(token) and (what := _FUNCTIONS.get(token.text.rpartition(":")[2])):
                yield _warning(what, token)
            elif token.kind == "STRING" and before and before.text == "u_se<":
                yield from _in_library(token, source, seen)
            elif token.kind == "STRING" and (suffix := PurePath(token.value).suffix) in formats:
                yield _warning(f"a `{suffix}` file", token, f"use {_INSTEAD[suffix]} here; ")


def _in_library(token: Token, importer: Source, seen: frozenset[str]) -> Iterator[XetalError]:
    name = token.value
    if name in _LIBRARIES:
        yield _warning(_LIBRARIES[name], token)
    elif name not in seen:
        with suppress(XetalError):  # it is a bundled one, or the checker says what is wrong
            library = read_source(importer.folder / f"{name.removesuffix('.xtl')}.xtl")
            if first := next(obstacles(library, seen | {name}), None):
                yield XetalError(first.code, f"in {name}, {first.message}", token.span, first.hint)


def _is_export(token: Token) -> bool:
    return token.kind == "FUNCTION" and ":" in token.text and not token.text.startswith("u:")


def _warning(what: str, token: Token, instead: str = "") -> XetalError:
    message = f"{what} cannot work in a browser"
    return XetalError("not-in-browser", message, token.span, instead + ELSEWHERE)
