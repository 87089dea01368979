"""The macros that need no import. Each gives the text that replaces its call."""

import re
from collections.abc import Callable
from typing import NamedTuple

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Span
from xetal.language.modules.contracts import Contract
from xetal.language.modules.imports import statements_of
from xetal.language.syntax.reading import MAX_SOURCE
from xetal.language.syntax.scanner import scan
from xetal.language.syntax.strings import literal_of
from xetal.language.syntax.tokens import SEPARATORS, Token, contents_of
from xetal.language.system.errors import coded_error
from xetal.language.system.hooks import MacroCall, is_configured

_BLANKS = " \t\n"

Expansion = Callable[[MacroCall], str]


class SystemMacro(NamedTuple):
    doc: str
    contract: Contract
    expansion: Expansion

    def run(self, call: MacroCall) -> str:
        self.contract.check_call(call)
        return self.expansion(call)


SYSTEM_MACROS: dict[str, SystemMacro] = {}


def macro(name: str, takes: str, binds: tuple[str, ...] = ()) -> Callable[[Expansion], Expansion]:
    def record(expansion: Expansion) -> Expansion:
        contract = Contract(tuple(takes.split()), binds=binds)
        SYSTEM_MACROS[name] = SystemMacro(expansion.__doc__ or "", contract, expansion)
        return expansion

    return record


def _trimmed(side: Token) -> str:
    return str(side.value).strip(_BLANKS)


def _code(code: str) -> str:
    """The code, made safe to append to: a line feed ends any trailing comment."""
    return code.strip(_BLANKS) + ("\n" if "#" in code or "⍝" in code else "")


def _block(code: str) -> str:
    return f"{{ @ -> {_code(code)} }}"


def _expression(code: str) -> str:
    """The code as one expression. It is wrapped in a lambda if it may have several statements."""
    is_more = re.search(r"[;◆←?\n]|:=", code.strip(_BLANKS))
    return f"({_block(code)} @)" if is_more else f"({_code(code)})"


def _words(side: Token) -> list[str]:
    words = re.findall(f"[^{_BLANKS}]+", side.value)
    if not words:
        raise XetalError("bad-macro-argument", "this needs at least one word", side.span)
    return words


def _noted(message: str, note: Token) -> str:
    return message if note.kind == "@" else f"{message} ({note.value})"


def _interpolated(side: Token) -> str:
    """Code for a text with each `{expression}` replaced by its value."""
    parts, text = [], ""
    for found in re.finditer(r"\{\{|\}\}|\{[^}]*\}?|\}|[^{}]+", side.value):
        if found[0] in ("{{", "}}") or found[0][0] not in "{}":
            text += found[0][0] if found[0] in ("{{", "}}") else found[0]
        elif found[0].endswith("}") and found[0][1:-1].strip(_BLANKS):
            parts += [literal_of(text), f"(f_ormat ({_code(found[0][1:-1])}))"]
            text = ""
        else:
            message = "a hole is `{expression}`, and a brace of its own is written twice"
            raise XetalError("bad-format", message, Span(contents_of(side), *found.span()))
    parts.append(literal_of(text))
    while len(parts) > 64:  # one long chain would be too deep
        parts = [f"({' c_at '.join(parts[at : at + 32])})" for at in range(0, len(parts), 32)]
    return " c_at ".join(parts)


@macro("i_f<", "code code")
def _if(call: MacroCall) -> str:
    """Evaluate the first of two expressions if the condition holds, and otherwise the second.

    >> "2 > 1" i_f< "10; 1 d_iv 0"
    10
    """
    statements = statements_of(scan(contents_of(call.right)))
    parts = [part for each in statements if (part := _without_separator(each))]
    if len(parts) != 2:
        message = f"`i_f<` takes two branches with `;` between them, not {len(parts)}"
        raise XetalError("bad-macro-argument", message, call.right.span)
    yes, no = (part[0].span.to(part[-1].span).text for part in parts)
    return f"{{ @ -> {_expression(call.left.value)} ? {_expression(yes)}; {no} }} @"


def _without_separator(statement: list[Token]) -> list[Token]:
    return statement[:-1] if statement[-1].kind in SEPARATORS else statement


@macro("u_nless<", "code code")
def _unless(call: MacroCall) -> str:
    """Run statements if the condition is false. The value is `@`.

    >> _ := "2 < 1" u_nless< "p_rint! 7"
    7
    """
    body = f"{_block(call.right.value)} @; " if _trimmed(call.right) else ""
    return f"{{ @ -> {_expression(call.left.value)} ? @; {body}@ }} @"


@macro("e_ach<", "text text")
def _each(call: MacroCall) -> str:
    """One copy of a template for each word, with the word in place of `$w`.

    >> "2 3" e_ach< "square$w := $w * $w"; square2 + square3
    13
    """
    if not call.is_statement:
        raise XetalError("misplaced-macro", "`e_ach<` must be a statement of its own")
    words, template = _words(call.left), call.right.value
    if "$w" not in template:
        raise XetalError("bad-macro-argument", "this template has no `$w`", call.right.span)
    if len(words) * len(template) + template.count("$w") * len(call.left.value) > MAX_SOURCE:
        raise XetalError("too-large", "this call's text is past the limit of 64 MiB")
    return "\n".join(template.replace("$w", word) for word in words)


@macro("f_ormat<", "@ text")
def _format(call: MacroCall) -> str:
    """A text with each `{expression}` replaced by its value. `{{` and `}}` are braces.

    >> @ f_ormat< "half of 3 is {3 / 2}"
    half of 3 is 1.5
    """
    return _interpolated(call.right)


@macro("l_ine<", "@ @")
def _line(call: MacroCall) -> str:
    """The line of the call.

    >> @ l_ine< @
    1
    """
    return str(call.line)


@macro("f_ile<", "@ @")
def _file(call: MacroCall) -> str:
    """The path of the calling file.

    >> @ f_ile< @
    -e
    """
    return literal_of(call.file)


@macro("i_nclude<", "@ text")
def _include(call: MacroCall) -> str:
    """The text of a file beside the calling file, read before the run.

    >> @ i_nclude< "nowhere.txt"
    error[missing-file]
    """
    return literal_of(call.included(_trimmed(call.right)))


@macro("c_fg<", "@ text")
def _configured(call: MacroCall) -> str:
    """1 if the name is `cli` or was given with `--cfg`, and otherwise 0.

    >> @ c_fg< "cli"
    1
    """
    return str(int(is_configured(_trimmed(call.right))))


@macro("e_rror<", "text text")
def _error(call: MacroCall) -> str:
    """Stop with this code and message before anything runs.

    >> "not-ready" e_rror< "fill in the table first"
    error[not-ready]
    """
    raise coded_error(_trimmed(call.left), call.right.value)


@macro("d_bg<", "@ code")
def _debug(call: MacroCall) -> str:
    """The value of an expression, which is also written to standard error with its place.

    >> 2 * @ d_bg< "3 + 4"
    14
    """
    label = literal_of(f"[{call.file}:{call.line}] {_trimmed(call.right)} = ")
    return f"{{ []E_RR {label} c_at f_ormat _r; _r }} ({_code(call.right.value)})"


@macro("c_heck<", "code note")
def _check(call: MacroCall) -> str:
    """If the condition is false, say so on standard error and go on.

    >> "1 < 2" c_heck< "order"
    @
    """
    message = (
        f"{_noted(f'check failed: {_trimmed(call.left)}', call.right)} [{call.file}:{call.line}]"
    )
    return f"{{ @ -> {_expression(call.left.value)} ? @; []E_RR {literal_of(message)}; @ }} @"


@macro("a_ssert<", "code note")
def _assert(call: MacroCall) -> str:
    """If the condition is false, raise `error[assertion]`.

    >> "2 < 1" a_ssert< "order"
    error[assertion]: assertion failed: 2 < 1 (order)
    """
    message = literal_of(_noted(f"assertion failed: {_trimmed(call.left)}", call.right))
    return f'{{ @ -> {_expression(call.left.value)} ? @; "assertion" []S_IGNAL {message} }} @'


@macro("p_anic<", "@ text")
def _panic(call: MacroCall) -> str:
    """Raise `error[panic]`, with a message as `f_ormat<` makes it.

    >> @ p_anic< "got {1 + 1}"
    error[panic]: got 2
    """
    return f"[]P_ANIC {_interpolated(call.right)}"


@macro("t_odo<", "@ text")
def _todo(call: MacroCall) -> str:
    """Stand in for code that is not written yet.

    >> @ t_odo< "sorting"
    error[panic]: not yet implemented: sorting
    """
    return f'[]P_ANIC "not yet implemented: " c_at {_interpolated(call.right)}'


@macro("u_nreachable<", "@ note")
def _unreachable(call: MacroCall) -> str:
    """Mark a place that the program should never reach.

    >> @ u_nreachable< @
    error[unreachable]: entered unreachable code
    """
    return f'"unreachable" []S_IGNAL {literal_of(_noted("entered unreachable code", call.right))}'


@macro("t_ry<", "code code", binds=("e",))
def _try(call: MacroCall) -> str:
    """Run the left; if it fails, run the right with the error as `e`, to get an outcome.

    >> "1 d_iv 0" t_ry< "[]R_ECOVER -1"
    -1
    """
    return f"'{_block(call.left.value)} []T_RAP '{{ e -> {_code(call.right.value)} }}"


@macro("f_inally<", "code code")
def _finally(call: MacroCall) -> str:
    """Run the left and then, even if it fails, the right.

    >> "7" f_inally< "p_rint! 0"
    0
    7
    """
    return f"'{_block(call.left.value)} []E_NSURE '{_block(call.right.value)}"


@macro("c_atch<", "text code")
def _catch(call: MacroCall) -> str:
    """In a handler, answer with the outcome if the error has one of these codes.

    >> "9 s_elect 1 2" t_ry< r#""index rank" c_atch< "[]R_ECOVER 0""#
    0
    """
    tests = " | ".join(f"({literal_of(code)} m_atch []E_CODE e)" for code in _words(call.left))
    return f"{tests} ? {_expression(call.right.value)}; []H_ALT e"


@macro("r_ecover<", "@ code")
def _recover(call: MacroCall) -> str:
    """In a handler, the outcome that gives the trap this value.

    >> "1 d_iv 0" t_ry< r#"@ r_ecover< "-1""#
    -1
    """
    return f"[]R_ECOVER ({_code(call.right.value)})"


@macro("r_etry<", "@ @")
def _retry(call: MacroCall) -> str:
    """In a handler, the outcome that runs the body again.

    >> n! := 0; "n! := n! + 1; 6 d_iv n! - 1" t_ry< "@ r_etry< @"
    6
    """
    return "[]R_ETRY e"


@macro("h_alt<", "@ @")
def _halt(call: MacroCall) -> str:
    """In a handler, the outcome that passes the error on.

    >> "1 d_iv 0" t_ry< "@ h_alt< @"
    error[division-by-zero]
    """
    return "[]H_ALT e"


@macro("c_ontinue<", "@ @")
def _continue(call: MacroCall) -> str:
    """In a handler, the outcome that goes on after a warning.

    >> r#"3 []W_ARN "low" "guessing""# t_ry< "@ c_ontinue< @"
    3
    """
    return "[]C_ONTINUE e"
