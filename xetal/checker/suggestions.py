"""Guesses at what a misspelt name was meant to be."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from xetal.checker.symbols import Scope
from xetal.primitives import all_builtins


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
