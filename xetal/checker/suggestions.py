"""Guesses at what a misspelt name was meant to be."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import pairwise

from xetal.checker.symbols import Scope
from xetal.runtime.errors import XetalError
from xetal.syntax.tokens import Token
from xetal.system import all_builtins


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


def with_spelling_hint(error: XetalError, tokens: list[Token], scope: Scope) -> XetalError:
    """`reshape` for `r_eshape` is read as a variable, and so shows up as a fault of syntax."""
    if error.code not in ("adjacent-values", "bad-quote", "bad-train"):
        return error
    places = [error._span, *(span for span, _ in error._labels)]
    words = [span.text.lstrip("'") for span in places if span]
    bound = {*scope.names, *(t.text for t, after in pairwise(tokens) if after.kind == ":=")}
    unknown = [word for word in words if _is_plain_word(word) and word not in bound]
    written = [token.text for token in tokens if token.kind == "FUNCTION"]
    functions = [name for name in written + visible_names(scope) if "_" in name]
    hints = [did_you_mean(word, functions, 0.8) for word in unknown]
    hints += [
        f"`{word}` is not defined, and a function's name has an underline, as in `r_ev`"
        for word in reversed(unknown)
        if sum(token.text == word for token in tokens) == 1  # so it is no parameter
    ]
    error._hint = next(filter(None, hints), error._hint)
    return error


def _is_plain_word(text: str) -> bool:
    return text.replace(":", "").isalnum() and text[0].isalpha() and len(text) > 1
