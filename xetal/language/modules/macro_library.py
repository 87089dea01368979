"""A `.xtlm` file, whose macros are ordinary functions, run while another file is being loaded."""

import io
from dataclasses import replace

from xetal.language.checker.notation import show_type
from xetal.language.checker.program import Checker
from xetal.language.checker.symbols import Resolved, Symbol
from xetal.language.checker.types import (
    CHAR,
    UNIT,
    MismatchError,
    Type,
    Var,
    function_type,
    renewed,
    unify,
    variables,
)
from xetal.language.diagnostics.errors import XetalError, labelled
from xetal.language.evaluator.program import Program, lowered, run_program
from xetal.language.evaluator.walking import PlainEngine
from xetal.language.modules.contracts import read_contract
from xetal.language.modules.system_macros import SYSTEM_MACROS
from xetal.language.runtime.caching import cached_property
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.engine import using
from xetal.language.runtime.host import Calls, Console, host, running
from xetal.language.syntax.tree import Name
from xetal.language.system.hooks import MacroCall
from xetal.language.text.printing import text_of
from xetal.language.values.arrays import Value, from_text
from xetal.language.values.functions import apply_two
from xetal.language.values.slots import journaling


class MacroLibrary:
    def __init__(self, units: list[Resolved]) -> None:
        """`units` are the libraries that the file imports, and then the file."""
        self._units = units
        exported = units[-1].scope.names.items()
        self.symbols = {name[2:]: symbol for name, symbol in exported if name.startswith("m:")}
        self.names = list(self.symbols)
        self._contracts = {}
        for name, symbol in self.symbols.items():
            assert symbol.binder
            span = symbol.binder.span
            if not name.endswith("<"):
                raise XetalError("misdefined-macro", "a macro's name ends in `<`", span)
            if name in (*SYSTEM_MACROS, "u_se<"):
                raise XetalError("system-macro-redefined", f"`{name}` is a system macro", span)
            self._contracts[name] = read_contract(span, self.names)

    def run(self, name: str, call: MacroCall) -> str:
        """The expansion of a call. The library starts afresh each time, so no state survives."""
        if name not in self.symbols:
            raise XetalError("not-exported", f"the library has no macro `{name}`", call.name.span)
        self._contracts[name].check_call(call)
        printed, macros = io.StringIO(), list[Value]()
        sides = [None if it.kind == "@" else from_text(it.value) for it in (call.left, call.right)]

        def expansion(program: Program) -> str:
            run_program(program, macros.append)
            result = apply_two(macros[self.names.index(name)], *sides)
            return printed.getvalue() + text_of(result)

        world = replace(host(), console=Console(printed), dice=Dice(0), calls=Calls(macro=call))
        try:
            # Each call binds the library's names anew, which only the plain engine allows.
            with running(world), using(PlainEngine()), journaling(None):
                program = self._program
                _check_types(self.symbols[name], call)
                text = host().settings.supervise(lambda: expansion(program))
        except XetalError as error:
            if error.span and error.span.source.path != call.span.source.path:
                labelled(error, call.span, "while expanding this")
            raise
        return text

    def check_text(self, call: MacroCall, text: str) -> None:
        self._contracts[call.name.text.partition(":")[2]].check_text(call, text)

    @cached_property
    def _program(self) -> Program:
        """A program that runs the library's bindings, and then yields each macro as a value."""
        uses = [
            Name(it.binder.span, it.name, meaning=it) for it in self.symbols.values() if it.binder
        ]
        Checker().check(self._units)
        return lowered([*self._units, self._units[-1]._replace(statements=[*uses])])


def _check_types(macro: Symbol, call: MacroCall) -> None:
    type_ = renewed(macro.type, variables(macro.type))
    left, right = (UNIT if side.kind == "@" else CHAR for side in (call.left, call.right))
    wanted: dict[str, Type] = {
        "bad-macro-argument": function_type(left, right, Var(0, 0)),
        "macro-not-text": function_type(left, right, CHAR),
    }
    for code, expected in wanted.items():
        try:
            unify(expected, type_)
        except MismatchError:
            message = f"this call needs a macro of type `{show_type(wanted['macro-not-text'])}`"
            raise XetalError(code, f"{message}, not `{show_type(macro.type)}`", call.span) from None
