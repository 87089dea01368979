"""The names that a half-typed word may be the start of."""

import re

from xetal.analysis.help.documentation import builtin_entries
from xetal.language.checker.program import symbol_type
from xetal.language.checker.suggestions import letters_of
from xetal.language.checker.symbols import Scope, Symbol
from xetal.language.interpreter import Interpreter
from xetal.language.syntax.drawing import pieces, tolerant_ascii
from xetal.language.syntax.spelling import RAISED_LETTERS, UNDERLINE
from xetal.language.syntax.tokens import namespace_of

_RAISED = "".join(RAISED_LETTERS.values())
_WORD = re.compile(rf"(?<![\w{UNDERLINE}])(?:\[\]|[⎕A-Za-z{_RAISED}])[\w:{UNDERLINE}]*\Z")
_LONGEST_WORD = 200


def completions(
    interpreter: Interpreter, text: str, cursor: int
) -> tuple[int, list[tuple[str, str]]]:
    """Where the word before the cursor starts, and each name it may become, with its type.

    The text may be in either spelling; the names are in ASCII. Those that start with the word
    come first, and then those that do if underline, namespace and case are ignored.
    """
    found = _WORD.search(text, max(0, cursor - _LONGEST_WORD), cursor)
    if not found or _ends_in_prose(text[:cursor]):
        return cursor, []
    word = tolerant_ascii(found[0] + "x")[:-1]  # a raised namespace needs a letter after it
    prefix = "[]" if word.startswith("[]") else namespace_of(word)
    matches = [
        (name, type_)
        for name, type_ in typed_names(interpreter.scope).items()
        if name.startswith(prefix) and letters_of(name).startswith(letters_of(word))
    ]
    return found.start(), sorted(matches, key=lambda match: not match[0].startswith(word))


def typed_names(scope: Scope) -> dict[str, str]:
    """The type of every name in sight: the session's own, the imported, then the built-in."""
    types = {name: type_of(symbol) for name, symbol in scope.names.items()}
    for alias, library in scope.imports.items():
        for name, export in (library.exports or {}).items():
            types[alias + name] = (
                type_of(export) if isinstance(export, Symbol) else export.signature
            )
        types |= {alias + name: "macro" for name in getattr(library.macros, "names", ())}
    return types | {name: entry.type for name, entry in sorted(builtin_entries().items())}


def type_of(symbol: Symbol) -> str:
    return symbol_type(symbol) if symbol.type else "untyped"


def _ends_in_prose(text: str) -> bool:
    """Whether the end of the text is inside a comment, or a string that is not code."""
    typed, _, style = pieces(tolerant_ascii(text))[-1]
    return style == "comment" or (style == "error" and typed.startswith(('"', 'r"', "r#")))
