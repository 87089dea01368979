"""Types as text: reading the signatures of built-ins, and showing inferred types."""

import re
from collections import defaultdict
from functools import cache

from xetal.language.checker.types import (
    ADMITTED,
    ARR,
    CLASSES,
    EQ,
    GENERIC,
    MATCH,
    NUM,
    ORD,
    TRUTHY,
    Con,
    Type,
    Var,
    function_type,
    resolve,
    variables,
)
from xetal.language.diagnostics.errors import XetalError

_WRAPPERS = ("Box", "Outcome")
_IMPLIED = {NUM: ORD | EQ | MATCH, TRUTHY: EQ | MATCH, ORD: EQ | MATCH, EQ: MATCH}


@cache
def parse_signature(text: str) -> Type:
    """A type such as `(Num a, Any b) => a -> Box b`, with every variable quantified."""
    context, _, body = text.rpartition("=>")
    named: dict[str, Var] = defaultdict(lambda: Var(ARR, GENERIC))
    words = re.findall(r"->|\w+|\S", body)[::-1]
    malformed = XetalError(
        "bad-type", f"`{text}` is not a type", hint="one is `Num a => a -> Float`"
    )

    for constraint in filter(str.strip, context.strip(" ()").split(",")):
        kind, _, name = constraint.strip().partition(" ")
        if kind not in (*CLASSES, "Any"):
            raise malformed
        named[name].classes = named[name].classes & ~ARR | CLASSES.get(kind, 0)

    def accept(word: str) -> bool:
        return words[-1:] == [word] and bool(words.pop())

    def arrows() -> Type:
        first = atom()
        return function_type(first, arrows()) if accept("->") else first

    def atom() -> Type:
        word = words.pop() if words else ""
        if word == "(":
            parts = [arrows()]
            while accept(","):
                parts.append(arrows())
            if accept(")"):
                return Con(",", tuple(parts)) if len(parts) > 1 else parts[0]
        elif word == "Never":
            return Var(0, GENERIC, never=True)
        elif word.islower():
            return named[word]
        elif word.isalpha() and word in ADMITTED:
            return Con(word, (atom(),) if word in _WRAPPERS else ())
        raise malformed

    type_ = arrows()
    if words:
        raise malformed
    return type_


def show_type(type_: Type) -> str:
    """The type with its constraints, as `xetal type` prints it."""
    letters = name_variables(type_)
    constraints = [f"{kind} {letters[var]}" for var in letters for kind in class_names(var)]
    body = show_bare(type_, letters)
    if len(constraints) > 1:
        return f"({', '.join(constraints)}) => {body}"
    return " => ".join([*constraints, body])


def name_variables(*types: Type) -> dict[Var, str]:
    lettered = [var for var in variables(*types) if not var.never]
    return {var: f"{chr(97 + at % 26)}{at // 26 or ''}" for at, var in enumerate(lettered)}


def class_names(var: Var) -> list[str]:
    shown = var.classes
    for kind, implied in _IMPLIED.items():
        shown &= ~implied if var.classes & kind else shown
    return [name for name, kind in CLASSES.items() if shown & kind] if shown else ["Any"]


def show_bare(type_: Type, letters: dict[Var, str], bracketed: tuple[str, ...] = ()) -> str:
    type_ = resolve(type_)
    if isinstance(type_, Var):
        return letters.get(type_, "Never")
    if type_.name == ",":
        return f"({', '.join([show_bare(part, letters) for part in type_.parts])})"
    if type_.name == "->":
        parameter, result = type_.parts
        text = f"{show_bare(parameter, letters, ('->',))} -> {show_bare(result, letters)}"
    else:
        parts = [show_bare(part, letters, ("->", *_WRAPPERS)) for part in type_.parts]
        text = " ".join([type_.name, *parts])
    return f"({text})" if type_.name in bracketed else text
