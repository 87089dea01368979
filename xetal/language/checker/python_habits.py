"""Recognises Python around a fault, and says how the same is written here."""

import re
from collections.abc import Iterator

from xetal.language.diagnostics.source import Span

_REACH = 200  # characters on each side of the fault that are looked at
_PROSE = re.compile(r'"(?:\\.|[^"\\])*"|#.*')
_START = r"(?:^|(?<=[;{])|(?<=->))\s*"  # of a statement

_DOTTED = re.compile(r"(?:\b[A-Za-z]\w*|[)\]\"])(?:\.[A-Za-z_]\w*)+")
_ASSIGNMENT = re.compile(_START + r"(\w+!?|\([\w, ]+\))\s*(?:=(?!=)|<-)(?=([^;?}]+)(?:[;}]|$))")

# The first pattern that covers the fault gives the hint.
_STATEMENTS = {
    r"(from \S+ )?import \w.*": 'arrays are built in; import a library as `"s:" u_se< "Stats"`',
    r"def \w.*": "a function is defined as `u:d_ouble := { x -> 2 * x }`",
    r"for .* in .*": "there is no `for`: write `'f_ e_ach v` for each item, "
    "or `n 'f_ p_ower x` for n steps",
    r"while .*:.*": "there is no `while`: write `n 'f_ p_ower x`, or use `u_ntil` of Arrays",
    r"(if|elif|else)\b.*:.*": "a choice is a guard in a lambda, as in `{ x -> x < 0 ? 0; x }`",
    r"return (?!:=).*": "there is no `return`: a lambda gives the value of its last statement",
}
_EXPRESSIONS = {
    r"\blambda\b[\w, ]*:": "a lambda is written `{ x -> 2 * x }`",
    r"(?<=[\w)])\[[-\w ]*:[-\w :,]*\]": "there are no slices: `2 t_ake v` keeps the first two "
    "cells, and `2 d_rop v` the rest",
    r"(?<=[\w)])\[[-\w ,:]+\]": "there is no `v[i]`: `2 s_elect v` picks a cell, counting from 1, "
    "and `2 s_elect_2 X` a column",
    r"\[\s*\[.*\]\s*,.*\]": "a matrix is a shape and its items, as in `2 2 r_eshape 1 2 3 4`",
    r'\[\s*".*\]': 'a list of texts has no brackets or commas: `"cat" "dog"`',
    r"\[[^][()]*,[^][()]*\]": "a vector has no brackets or commas: `1 2 3`; "
    "arrays are joined as `v c_at w`",
    r"(?<![\w'])'[A-Za-z][\w .]*(?<! )'(?!\w)": 'a text is in double quotes, as in `"hello"`',
    r"\*\*": "a power is `x ^ 2`",
    r"==": "equality is `=`",
    r"//": "whole division is `d_iv`, and a comment starts with `#`",
    r"[-+*/]=": "a variable that changes ends in `!`, as in `n! := n! + 1`",
    r"&&|\|\||\b(and|or) +\S+": "conditions are joined by `&` and `|`, as in `(0 < x) & (x < 9)`",
    r"\b(True|False)\b": "a condition is `1` or `0`",
}
_HABITS = {_START + pattern: hint for pattern, hint in _STATEMENTS.items()} | _EXPRESSIONS


def habit_at(fault: Span) -> str | None:
    """The hint for a fault of syntax that lies in a piece of Python."""
    for pattern, hint in _HABITS.items():
        if any(_covering(re.compile(pattern), fault)):
            return hint
    return None


def dotted_name_at(fault: Span) -> str | None:
    """The `mean` of `np.mean` or `v.mean`, if the fault is one of its points."""
    found = next(_covering(_DOTTED, fault), None) if fault.text == "." else None
    return found[0].rpartition(".")[2] if found else None


def assignment_at(fault: Span) -> str | None:
    """The hint for a fault on the left of `x = 1`, which compares instead of binding."""
    for found in _covering(_ASSIGNMENT, fault):
        name = re.sub("(?<=[A-Za-z0-9])_+(.)", lambda it: it[1].upper(), found[1])
        value = found[2].strip() if len(found[2]) <= 40 and '"' not in found[2] else "..."
        return f"to bind a name, write `{name} := {value}`; `=` compares"
    return None


def _covering(pattern: re.Pattern[str], fault: Span) -> Iterator[re.Match[str]]:
    """The matches in the fault's line that include its start. Strings count as blank."""
    text, at = fault.source.text, min(fault.column - 1, _REACH)
    line = text[fault.start - at : fault.start + _REACH].partition("\n")[0]
    code = _PROSE.sub(_blanked, line).rstrip()
    return (found for found in pattern.finditer(code) if found.start() <= at < found.end())


def _blanked(prose: re.Match[str]) -> str:
    length = len(prose[0])
    return " " * length if prose[0].startswith("#") else '"' + " " * (length - 2) + '"'
