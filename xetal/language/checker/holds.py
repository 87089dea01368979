"""How long a top-level variable keeps its value: while it has a name, or a function needs it.

A checked tree is full of cycles, so its symbols last until Python's collector runs, which may be
never. Holds form no cycle, so each goes the moment that its last owner does. Code that has been
lowered refers to slots directly, and needs none.
"""

from xetal.checker.symbols import Resolved, Symbol
from xetal.runtime.host import UNSET, Slot
from xetal.syntax.tree import Bind, Lambda, Name, bound_names, walk

_EMPTY = Slot.__new__(Slot)
_EMPTY.value = UNSET


class Hold:
    """Keeps a variable's slot in its symbol. That of a function keeps the holds that it needs."""

    def __init__(self, variable: Symbol | None = None) -> None:
        self.variable = variable
        self.needs: set[Hold] = set()

    def __del__(self) -> None:
        if self.variable:
            self.variable.slot = _EMPTY


def hold_names(unit: Resolved) -> dict[Symbol | str, Hold]:
    """Bring the scope's holds up to date with an input.

    Gives those that must last until it has run: its own by symbol, and those it ends by name.
    """
    scope = unit.scope
    targets = [each.target for each in unit.statements if isinstance(each, Bind)]
    names = [name for target in targets for name in bound_names(target)]
    symbols: list[Symbol] = [name.meaning for name in names if name.meaning.binder is name]
    holds: dict[Symbol | str, Hold] = {each: Hold(each) for each in symbols if not each.function}
    functions = {each: each.function for each in symbols if each.function}
    awaited: set[Symbol] = set()
    for symbol, function in functions.items():
        if not awaited:  # functions that call forwards share a hold, or they could form a cycle
            group = Hold()
        holds[symbol] = group
        awaited.discard(symbol)
        for used in _top_level_symbols_in(function):
            if used in functions and used not in holds:
                awaited.add(used)
            elif (needed := holds.get(used) or scope.holds.get(used.name)) and needed is not group:
                group.needs.add(needed)
    named = [each for each in symbols if scope.names.get(each.name) is each]
    erased = [name for name in scope.holds.keys() & scope.erased if name not in scope.names]
    ended = [each.name for each in named] + erased
    holds |= {name: scope.holds.pop(name) for name in ended if name in scope.holds}
    scope.holds |= {each.name: holds[each] for each in named}
    return holds


def _top_level_symbols_in(function: Lambda) -> list[Symbol]:
    meanings = [node.meaning for node in walk(function) if isinstance(node, Name)]
    return [each for each in meanings if isinstance(each, Symbol) and each.slot]
