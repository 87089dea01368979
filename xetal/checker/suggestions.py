"""Guesses at what a misspelt name was meant to be."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from itertools import pairwise

from xetal import libraries
from xetal.checker.numpy_names import equivalents_of
from xetal.checker.symbols import Scope, is_function_name
from xetal.runtime.errors import XetalError
from xetal.syntax.tokens import CLOSERS, SEPARATORS, Token
from xetal.system import all_builtins

_PRODUCT = "the matrix product of X and W is `X '+ '* i_nner W`"


def visible_names(scope: Scope) -> list[str]:
    """Every name that can be used at the top level: its own, the imported, then the built-in."""
    imported = [alias + name for alias, it in scope.imports.items() for name in it.exports or ()]
    return [*scope.names, *imported, *all_builtins()]


def letters_of(name: str) -> str:
    """A name without its namespace, underline, mark or case, which are what people get wrong."""
    return re.sub("[^a-z0-9]", "", name.rpartition(":")[2].lower())


def did_you_mean(name: str, candidates: Iterable[str], cutoff: float = 0.7) -> str | None:
    spellings: dict[str, list[str]] = {}
    for candidate in candidates:
        if candidate != name and letters_of(candidate) and " " not in candidate:
            spellings.setdefault(letters_of(candidate), []).append(candidate)
    closest = get_close_matches(letters_of(name)[:100], spellings, 1, cutoff)
    if not closest:
        return None
    return f"did you mean `{get_close_matches(name, spellings[closest[0]], 1, 0)[0]}`?"


def _in_a_library(name: str, scope: Scope) -> str | None:
    """How to reach the function of this name in a bundled library, if there is one."""
    found = _bundled_functions().get(letters_of(name))
    imported = [it.name for it in scope.imports.values()]
    if not found or found[0] in imported:
        return None
    library, export = found
    alias = library.lower() + ":"
    return (
        f'the library {library} has it: write `"{alias}" u_se< "{library}"`, then `{alias}{export}`'
    )


@cache
def _bundled_functions() -> dict[str, tuple[str, str]]:
    """A library and its export, by the export's letters. Those written in Python come first."""
    exports = {name: list(libraries.python_module(name).EXPORTS) for name in libraries.IN_PYTHON}
    for file in sorted(libraries.FOLDER.glob("*.xtl")):
        exports[file.stem] = re.findall(r"^l:(\S+) :=", file.read_text("utf-8"), re.MULTILINE)
    found: dict[str, tuple[str, str]] = {}
    for library, names in exports.items():
        for name in filter(is_function_name, names):
            found.setdefault(letters_of(name), (library, name))
    return found


def for_unknown_function(name: str, known: list[str], scope: Scope, cutoff: float) -> str | None:
    """A known name with the same letters, else another way to say it, else a name much like it."""
    return (
        did_you_mean(name, known, 1.0)
        or (_PRODUCT if letters_of(name) in ("matmul", "dot") else _in_a_library(name, scope))
        or next(map(str, equivalents_of(letters_of(name))), None)
        or did_you_mean(name, known, cutoff)
    )


def with_spelling_hint(error: XetalError, tokens: list[Token], scope: Scope) -> XetalError:
    """`reshape` for `r_eshape` is read as a variable, and so shows up as a fault of syntax."""
    if error.code not in ("adjacent-values", "bad-quote", "bad-train"):
        return error
    places = [error._span, *(span for span, _ in error._labels)]
    words = [span.text.lstrip("'") for span in places if span]
    if "@" in words and any(
        _is_infix_at(*three) for three in zip(tokens, tokens[1:], tokens[2:], strict=False)
    ):
        error._hint = f"`@` is the unit value; {_PRODUCT}"
        return error
    bound = {*scope.names, *(t.text for t, after in pairwise(tokens) if after.kind == ":=")}
    unknown = [word for word in words if _is_plain_word(word) and word not in bound]
    written = [token.text for token in tokens if token.kind == "FUNCTION"]
    functions = [name for name in written + visible_names(scope) if "_" in name]
    hints = [for_unknown_function(word, functions, scope, 0.8) for word in unknown]
    hints += [
        f"`{word}` is not defined, and a function's name has an underline, as in `r_ev`"
        for word in reversed(unknown)
        if sum(token.text == word for token in tokens) == 1  # so it is no parameter
    ]
    error._hint = next(filter(None, hints), error._hint)
    return error


def _is_plain_word(text: str) -> bool:
    return text.replace(":", "").isalnum() and text[0].isalpha() and len(text) > 1


def _is_infix_at(before: Token, token: Token, after: Token) -> bool:
    is_value = before.kind in ("VARIABLE", "ARGUMENT", "NUMBER", ")")
    return token.kind == "@" and is_value and after.kind not in (*SEPARATORS, *CLOSERS, "->")
