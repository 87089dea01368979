"""Guesses at what was meant by a name that is unknown, or by a line that does not parse."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import pairwise

from xetal.language.checker.numpy_names import equivalents_of
from xetal.language.checker.python_habits import assignment_at, dotted_name_at, habit_at
from xetal.language.checker.symbols import Import, Scope, is_function_name
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Span
from xetal.language.runtime.bundle import Export
from xetal.language.runtime.host import host
from xetal.language.syntax.tokens import CLOSERS, SEPARATORS, Token, namespace_of
from xetal.language.syntax.tree import Name
from xetal.language.system import all_builtins

_PRODUCT = "the matrix product of X and W is `X '+ '* i_nner W`"
_NO_METHODS = "there are no methods or modules: a function comes before its argument, as `r_ev v`"
_MOST_EXPORTS = 40  # that a hint lists


_ENDS_IN_A_VALUE = re.compile(r'(?:[)"]|(?<![\w\'])[A-Za-z0-9]+!?|_[lr])\s+$')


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


# Unknown names


def for_unknown_name(name: Name, locals_: list[str], scope: Scope) -> str | None:
    """The hint for a name that is not bound, not exported, or under no alias."""
    text, alias = name.text, namespace_of(name.text)
    known = [*locals_, *_visible_names(scope)]
    if is_function_name(text) and not text.startswith("[]"):
        guess = _for_function(text, _has_left(name.span), known, scope, 0.7)
    else:
        guess = did_you_mean(text, known)
    if alias in ("", "u:", "h:", "l:", "m:", "[]"):
        binding = None if guess and _is_indented(name.span) else assignment_at(name.span)
        return binding or (habit_at(name.span) if text in ("True", "False") else guess)
    if (library := scope.imports.get(alias)) and library.exports is not None:
        return _with_exports(guess, library)
    meant = next((it.library for it in _exports_like(text) if alias + it.name == text), "Name")
    return f'import one with `"{alias}" u_se< "{meant}"`'


def _visible_names(scope: Scope) -> list[str]:
    """Every name that can be used at the top level: its own, the imported, then the built-in."""
    imported = [alias + name for alias, it in scope.imports.items() for name in it.exports or ()]
    return [*scope.names, *imported, *all_builtins()]


def _with_exports(guess: str | None, library: Import) -> str:
    names = list(library.exports or ())
    listed = ", ".join(names[:_MOST_EXPORTS]) + ", ..." * (len(names) > _MOST_EXPORTS)
    exports = f"{library.name} exports {listed}"
    return f"{guess}{'' if guess.endswith('?') else ';'} {exports}" if guess else exports


def _for_function(
    name: str, has_left: bool, known: list[str], scope: Scope, cutoff: float
) -> str | None:
    """A known name with the same letters, else another way to say it, else a name much like it.

    A dyadic function with nothing on its left would only give `<function>`, so it comes late.
    """
    letters, exports = letters_of(name), _exports_like(name)
    fitting = [it for it in exports if it.is_dyadic == has_left]
    translation = None if has_left and fitting else _translation(name)
    if same := did_you_mean(name, known, 1.0):
        meant = same.split("`")[1]
        if has_left or not _is_dyadic(meant, scope):
            return same
        instead = _in_a_library(fitting, scope) or translation
        return f"{same} It takes two arguments; {instead}" if instead else same
    return (
        (_PRODUCT if letters in ("matmul", "dot") else _in_a_library(fitting, scope))
        or translation
        or _in_a_library(exports, scope)
        or did_you_mean(name, known, cutoff)
    )


def _translation(name: str) -> str | None:
    found = equivalents_of(name) or equivalents_of(letters_of(name))
    return "; ".join(map(str, found)) or None


def _has_left(place: Span) -> bool:
    """Whether a value stands just before a place, in its line."""
    start = place.start - min(place.column - 1, 100)
    return bool(_ENDS_IN_A_VALUE.search(place.source.text[start : place.start]))


def _is_indented(place: Span) -> bool:
    """Whether a place is probably inside a lambda, where `x = y` may well be the result."""
    before = place.source.text[place.start - place.column + 1 : place.start]
    return before[:1].isspace() or "{" in before


# The bundled libraries


def _is_dyadic(name: str, scope: Scope) -> bool:
    """Whether a built-in, or an import from a bundled library, takes an argument on its left."""
    if library := scope.imports.get(namespace_of(name)):
        return any(it.is_dyadic for it in _exports_like(name) if it.library == library.name)
    record = all_builtins().get(name)
    return bool(record and record.arity - record.operands > 1)


def _in_a_library(exports: list[Export], scope: Scope) -> str | None:
    """How to reach the first of these functions, unless its library is imported already."""
    if not exports or exports[0].library in (it.name for it in scope.imports.values()):
        return None
    library, name, is_dyadic = exports[0]
    alias = library.lower() + ":"
    steps = f'write `"{alias}" u_se< "{library}"`, then `{alias}{name}`'
    return f"the library {library} has it: {steps}" + " between two arguments" * is_dyadic


def _exports_like(name: str) -> list[Export]:
    letters = letters_of(name)
    if len(letters) < 2:  # `u:f_` has nothing to do with the combinator `F_`
        return []
    exports = world.libraries.exports() if (world := host(None)) else []
    return [it for it in exports if is_function_name(it.name) and letters_of(it.name) == letters]


# Faults of syntax


def with_syntax_hint(error: XetalError, tokens: list[Token], scope: Scope) -> XetalError:
    """The error, with a better hint if its line is Python, or a function lacks its underline."""
    if not error.span:
        return error
    if method := dotted_name_at(error.span):
        known = _function_names(tokens, scope)
        hint = _translation(method) or _for_function(method, False, known, scope, 0.9)
        error.hint = habit_at(error.span) or hint or _NO_METHODS
    elif hint := habit_at(error.span) or assignment_at(error.span):
        error.hint = hint
    elif error.code in ("adjacent-values", "bad-quote", "bad-train"):
        error.hint = _for_adjacent_values(error, tokens, scope) or error.hint
    return error


def _for_adjacent_values(error: XetalError, tokens: list[Token], scope: Scope) -> str | None:
    """`reshape` for `r_eshape` is read as a variable, and so shows up as a fault of syntax."""
    places = [error.span, *(span for span, _ in error.labels)]
    words = {span.text.lstrip("'"): span for span in places if span}
    if "@" in words and any(map(_is_infix_at, tokens, tokens[1:], tokens[2:])):
        return f"`@` is the unit value; {_PRODUCT}"
    bound = {*scope.names, *(t.text for t, after in pairwise(tokens) if after.kind == ":=")}
    unknown = [word for word in words if _is_plain_word(word) and word not in bound]
    functions = _function_names(tokens, scope)
    hints = [_for_function(it, _has_left(words[it]), functions, scope, 0.8) for it in unknown]
    hints += [
        f"`{word}` is not defined, and a function's name has an underline, as in `r_ev`"
        for word in reversed(unknown)
        if sum(token.text == word for token in tokens) == 1  # so it is no parameter
    ]
    return next(filter(None, hints), None)


def _function_names(tokens: list[Token], scope: Scope) -> list[str]:
    written = [token.text for token in tokens if token.kind == "FUNCTION"]
    return [name for name in written + _visible_names(scope) if "_" in name]


def _is_plain_word(text: str) -> bool:
    return text.replace(":", "").isalnum() and text[0].isalpha() and len(text) > 1


def _is_infix_at(before: Token, token: Token, after: Token) -> bool:
    is_value = before.kind in ("VARIABLE", "ARGUMENT", "NUMBER", ")")
    return token.kind == "@" and is_value and after.kind not in (*SEPARATORS, *CLOSERS, "->")
