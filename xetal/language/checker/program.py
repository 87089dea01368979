"""The typing rules of the top level: defaulting, generalising, and mutually recursive groups."""

from collections.abc import Callable

from xetal.language.checker.inference import SHARED, STATEMENT, WAITING, Inference, generalise
from xetal.language.checker.notation import show_type
from xetal.language.checker.symbols import Resolved, Symbol
from xetal.language.checker.types import (
    BOOL,
    GENERIC,
    NUM,
    TRUTHY,
    Var,
    default,
    is_condition,
    spine,
    substitute,
    variables,
)
from xetal.language.diagnostics.errors import XetalError, afresh, with_place
from xetal.language.syntax.tree import Bind, Lambda, Name, Node, bound_names


class Checker(Inference):
    """Checks a program, which may grow: each call of `check` continues the ones before."""

    def __init__(self) -> None:
        super().__init__()
        # The definitions of the current recursive group, each with the variables made for it.
        self._open: list[tuple[Symbol, list[Var]]] = []
        self._shared: list[Var] = []  # monomorphic variables that a later statement may solve

    def check(self, units: list[Resolved]) -> None:
        self.level, self.pending, self.never_defined, self._open = STATEMENT, set(), None, []
        for unit in units:
            for statement in unit.statements:
                try:
                    self._statement(statement)
                except XetalError as error:
                    raise with_place(error, statement.span) from None
        if self.never_defined:
            raise afresh(self.never_defined)
        for var in variables(*self._shared):
            default(var)  # lowering needs every number's type

    def checkpoint(self) -> Callable[[], None]:
        """A function that undoes whatever is checked from now on."""
        self._shared = variables(*self._shared)
        saved = [(var, var.classes) for var in self._shared]

        def restore() -> None:
            self._shared = [var for var, _ in saved]
            for var, classes in saved:
                var.classes, var.link = classes, None

        return restore

    def _statement(self, node: Node) -> None:
        self.made = []
        if not isinstance(node, Bind):
            unnamed = Symbol("", type=self.infer(node))
            if isinstance(node, Lambda):
                self._close_functions([unnamed], STATEMENT)
            else:
                variables(unnamed.type)  # this refuses a type that is too large
                self._close_values([], self.made)
            return
        node.type = self.bind(node)
        symbols = [name.meaning for name in bound_names(node.target) if name.meaning.binder is name]
        definitions = [symbol for symbol in symbols if symbol.is_definition]
        others = [symbol for symbol in symbols if not symbol.is_definition]
        self.pending.difference_update(definitions)
        self._open += [(symbol, self.made) for symbol in definitions]
        if others and others[0].function:
            self._close_functions(others, STATEMENT)
        elif others and isinstance(node.value, Lambda):  # a `!` variable is monomorphic
            self._close_values(others, [])
        elif others or not definitions:
            self._close_values(others, self.made)
        if not self.pending:
            self._close_group()

    def _close_group(self) -> None:
        for symbol, made in self._open:
            if not symbol.function:
                self._close_values([symbol], made)
        self._close_functions([symbol for symbol, _ in self._open if symbol.function], WAITING)
        self._open = []

    def _close_functions(self, symbols: list[Symbol], level: int) -> None:
        for symbol in symbols:
            _settle_result(symbol, level)
        for symbol in symbols:
            generalise(symbol, [var for var in variables(symbol.type) if var.level >= level])
            self._share(symbol)

    def _close_values(self, symbols: list[Symbol], made: list[Var]) -> None:
        for symbol in symbols:
            own = [var for var in variables(symbol.type) if var.level >= STATEMENT]
            generic = [var for var in variables(symbol.type) if var.never]
            if not symbol.is_definition and all(v.never or v.classes & (NUM | TRUTHY) for v in own):
                generic += filter(is_condition, own)
            generalise(symbol, generic)
        for var in variables(*made):
            if var.level != GENERIC:
                default(var)
        for symbol in symbols:
            self._share(symbol)

    def _share(self, symbol: Symbol) -> None:
        for var in variables(symbol.type):
            if var.level != GENERIC:
                var.level = SHARED
                self._shared.append(var)


def _settle_result(symbol: Symbol, level: int) -> None:
    """Settle the variables that occur only in a function's result, since no call can."""
    *arguments, result = spine(symbol.type)
    given = variables(*arguments)
    for var in variables(result):
        if var not in given and var.level >= level:
            var.never = not var.classes
            if var.classes & NUM and var.classes & TRUTHY:
                default(var)


def symbol_type(symbol: Symbol) -> str:
    """The type of a top-level name. A condition, which may serve as an Int too, shows as Bool."""
    conditions = [] if symbol.function else filter(is_condition, symbol.generic)
    return show_type(substitute(symbol.type, dict.fromkeys(conditions, BOOL)))


def type_listing(unit: Resolved) -> list[str]:
    """The lines that `xetal type` prints for a checked file."""
    lines = []
    for statement in unit.statements:
        if not isinstance(statement, Bind):
            lines.append(show_type(statement.type))
        elif not isinstance(statement.target, Name) and not statement.target.parts:
            lines.append(f"_ : {show_type(statement.type)}")
        else:
            for name in bound_names(statement.target):
                is_export = name.text.startswith(("l:", "m:"))
                if is_export or (unit.scope.kind == "program" and not name.text.startswith("h:")):
                    lines.append(f"{name.text} : {symbol_type(name.meaning)}")
    return lines
