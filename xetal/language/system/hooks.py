"""What a running macro can ask about its call."""

from collections.abc import Iterator
from dataclasses import dataclass
from os.path import isabs, isfile
from re import fullmatch
from typing import NoReturn

from xetal.language.diagnostics.errors import XetalError, with_place
from xetal.language.diagnostics.source import Span
from xetal.language.runtime.files import read_text, watched
from xetal.language.runtime.host import host
from xetal.language.syntax.reading import MAX_SOURCE
from xetal.language.syntax.tokens import Token
from xetal.language.system import system
from xetal.language.system.errors import coded_error
from xetal.language.values.arrays import Array, Value, from_text, to_text


@dataclass(eq=False, repr=False)
class MacroCall:
    left: Token
    name: Token
    right: Token
    is_statement: bool
    serials: Iterator[int]  # the calling file's counter for fresh names

    @property
    def span(self) -> Span:
        return self.left.span.to(self.right.span)

    @property
    def file(self) -> str:
        return self.span.source.name if self.span.source.path else "-e"

    @property
    def line(self) -> int:
        return self.span.with_calls()[-1].written().line

    def included(self, name: str) -> str:
        path = self.span.source.folder / name
        if isabs(name):
            raise XetalError("bad-include", "an included file's path is relative", self.right.span)
        if not isfile(watched(path)):
            raise XetalError("missing-file", f"there is no file {path}", self.right.span)
        return read_text(path, MAX_SOURCE)


def is_configured(name: str) -> bool:
    return name == "cli" or name in host().settings.cfg


def _call() -> MacroCall:
    call: MacroCall | None = host().calls.macro
    if not call:
        raise XetalError("hook-outside-macro", "this function only works while a macro is running")
    return call


@system("[]R_EJECT", "Char -> Char -> Char")
def reject(code_and_place: Value, message: Value) -> NoReturn:
    """In a macro, fail the call. The left is a code, then optionally `call`, `left` or `right`.

    >> u:n_o := { @ -> "too-long right" []R_EJECT "one word will do" }
    """
    call, (code, _, side) = _call(), to_text(code_and_place).strip().partition(" ")
    span = {"left": call.left.span, "right": call.right.span}.get(side.strip(), call.span)
    raise with_place(coded_error(code, to_text(message)), span)


@system("[]S_TATEMENT", "Truthy a => Unit -> a")
def is_statement(unit: None) -> bool:
    """In a macro, whether the call is a whole statement.

    >> u:w_hat := { @ -> []S_TATEMENT @ ? "x := 1"; "1" }
    """
    return _call().is_statement


@system("[]F_ILE", "Unit -> Char")
def calling_file(unit: None) -> Array:
    """In a macro, the path of the calling file.

    >> u:w_here := { @ -> "in " c_at []F_ILE @ }
    """
    return from_text(_call().file)


@system("[]L_INE", "Unit -> Int")
def calling_line(unit: None) -> int:
    """In a macro, the line of the call.

    >> []L_INE @
    error[hook-outside-macro]
    """
    return _call().line


@system("[]I_NCLUDE", "Char -> Char")
def include(path: Value) -> Array:
    """In a macro, the text of a file beside the calling file.

    >> u:s_ize := { name -> f_ormat t_ally []I_NCLUDE name }
    """
    return from_text(_call().included(to_text(path)))


@system("[]C_FG", "Truthy a => Char -> a")
def configured(name: Value) -> bool:
    """In a macro, whether a name is `cli` or was given with `--cfg`.

    >> u:l_evel := { @ -> []C_FG "debug" ? "2"; "0" }
    """
    _call()
    return is_configured(to_text(name))


@system("[]G_ENSYM", "Char -> Char")
def fresh_name(name: Value) -> Array:
    """In a macro, a name like this one that no other code has.

    >> u:b_ind := { code -> ([]G_ENSYM "k") c_at " := " c_at code }
    """
    call, text = _call(), to_text(name)
    if not fullmatch(r"[A-Za-z][A-Za-z0-9]*(!|(?<=[A-Za-z])_[A-Za-z0-9]*[-|/\\+*>~!?%$&]?)?", text):
        raise XetalError("bad-gensym", f"{text!r} is not a name without a prefix")
    return from_text(f"g{next(call.serials)}:{text}")
