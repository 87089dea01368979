"""What a macro declares about its arguments, and the checks that enforce it at each call."""

import re
from dataclasses import dataclass

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source, Span
from xetal.language.syntax.parser import parse
from xetal.language.syntax.scanner import scan
from xetal.language.syntax.tokens import NAMES, Token, contents_of
from xetal.language.syntax.tree import Bind, Lambda, Node, bound_names, walk
from xetal.language.system.hooks import MacroCall

_KINDS = {"@", "text", "code", "notation"}


@dataclass(eq=False, repr=False)
class Contract:
    takes: tuple[str, ...] = ()  # the kind of each side, if declared; "note" is text or `@`
    copies: bool = True
    binds: tuple[str, ...] = ()

    def check_call(self, call: MacroCall) -> None:
        sides = list(zip((call.left, call.right), self.takes or ("", ""), strict=True))
        for side, kind in sides:
            if kind not in ("", "note") and (kind == "@") != (side.kind == "@"):
                code = "bad-macro-argument" if "note" in self.takes else "bad-macro-call"
                wanted = "`@`" if kind == "@" else f"a string of {kind}"
                raise XetalError(code, f"`{call.name.text}` takes {wanted} here", side.span)
        for side, kind in sides:
            if side.text.startswith("c"):
                _check_code_string(side, kind)
        for side, _ in sides if self.binds else ():
            for name in sorted(_bound_in(side).intersection(self.binds)):
                message = (
                    f"`{call.name.text}` binds `{name}` for this code, which must not bind it too"
                )
                raise XetalError("shadows-anaphor", message, side.span)

    def check_text(self, call: MacroCall, text: str) -> None:
        """A macro must copy every name and number in its arguments to its expansion."""
        # A long argument that appears verbatim in the expansion need not be compared word by word.
        sides = [it for it in (call.left, call.right) if it.value and self.copies]
        sides = [it for it in sides if len(it.value) < 1000 or it.value not in text]
        tokens = lexed(text) if sides else None
        if tokens is None or any(token.text == "e_rror<" for token in tokens):
            return
        copied = _words(tokens, in_strings=True)
        for side in sides:
            for word in sorted(_words(lexed(side.value) or []) - copied):
                message = f"`{call.name.text}` does not use the `{word}` in this argument"
                hint = (
                    "a macro that reads its argument, and does not copy it, says `## uses: parsed`"
                )
                raise XetalError("unused-argument", message, side.span, hint)


def read_contract(definition: Span, macros: list[str]) -> Contract:
    """The contract in the `##` lines directly above a macro's name."""
    declared: dict[str, list[str]] = {}
    for line in reversed(definition.source.text[: definition.start].split("\n")[:-1]):
        if not line.startswith("##"):
            break
        if entry := re.match(r"## *(takes|uses|binds|draws):(.*)", line):
            declared[entry[1]] = entry[2].split()
    takes, uses, draws = declared.get("takes", []), declared.get("uses"), declared.get("draws")
    others = [[name] for name in macros if "m:" + name != definition.text]
    faults = {
        "`takes:` is two of @, text, code and notation": "takes" in declared
        and (len(takes) != 2 or not _KINDS.issuperset(takes)),
        "`uses:` is copied or parsed": uses not in (None, ["copied"], ["parsed"]),
        "`notation` and `draws:` go together": ("notation" in takes) != (draws is not None),
        "`draws:` names another macro of this file": draws not in (None, *others),
    }
    for rule, broken in faults.items():
        if broken:
            raise XetalError("bad-contract", f"in this macro's contract, {rule}", definition)
    return Contract(tuple(takes), uses != ["parsed"], tuple(declared.get("binds", ())))


def lexed(text: str) -> list[Token] | None:
    try:
        return scan(Source("", text))
    except XetalError:
        return None


def _check_code_string(side: Token, kind: str) -> None:
    if kind in ("text", "notation", "note") and lexed(side.value) is None:
        hint = "write it as a plain or raw string"
        raise XetalError(
            "string-kind", "this side is not code, but is a code string", side.span, hint
        )
    tokens = scan(contents_of(side))
    if kind == "code":
        _parsed(tokens)


def _parsed(tokens: list[Token]) -> list[Node]:
    """The statements of an argument. Unexpanded macros in it are parsed as functions."""
    return parse([Token("FUNCTION", t.text, t.span) if t.kind == "MACRO" else t for t in tokens])


def _bound_in(side: Token) -> set[str]:
    try:
        statements = _parsed(lexed(side.value or "") or [])
    except XetalError:  # it may be a fragment; a real error will show in the expansion
        return set()
    names = set()
    for node in walk(*statements):
        if isinstance(node, Lambda):
            names |= {parameter.name for parameter in node.parameters}
        elif isinstance(node, Bind):
            names |= {name.text for name in bound_names(node.target)}
    return names


def _words(tokens: list[Token], in_strings: bool = False) -> set[str]:
    """The names among the tokens, without prefix or axes, and the numbers as written."""
    words = set()
    for token in tokens:
        if token.kind in (*NAMES, "NUMBER", "EXPONENT"):
            words.add(token.text.rpartition(":")[2].removeprefix("^"))
        elif token.kind == "STRING" and in_strings:
            inside = lexed(token.value)
            runs = re.findall("[A-Za-z0-9_!.<]+", token.value)
            words.update(runs if inside is None else _words(inside, in_strings))
    return words
