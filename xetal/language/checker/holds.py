"""Frees a session's top-level value as soon as it has no name and no function uses it.

A checked tree has reference cycles, so its symbols, and the arrays in their slots, would last until
Python's cycle collector ran. A Hold is a counted reference that is never part of a cycle. When the
last reference to it goes, it detaches the slot from its symbol. Lowered code refers to slots
directly, so it needs no holds.
"""

from xetal.language.checker.symbols import Resolved, Symbol
from xetal.language.syntax.tree import Bind, Lambda, Name, bound_names, walk
from xetal.language.values.slots import UNSET, Slot

_EMPTY = Slot.__new__(Slot)
_EMPTY.value = UNSET


class Hold:
    """Keeps a variable's value alive. A function's hold keeps alive the holds of what it uses."""

    def __init__(self, variable: Symbol | None = None) -> None:
        self.variable = variable
        self.needs: set[Hold] = set()

    def __del__(self) -> None:
        if self.variable:
            self.variable.slot = _EMPTY


def hold_names(unit: Resolved) -> dict[Symbol | str, Hold]:
    """Bring the scope's holds up to date with an input.

    Returns the holds that must last until the input has run: those of its own bindings, by symbol,
    and those of the bindings that it replaces or erases, by name.
    """
    scope = unit.scope
    targets = [each.target for each in unit.statements if isinstance(each, Bind)]
    names = [name for target in targets for name in bound_names(target)]
    symbols: list[Symbol] = [name.meaning for name in names if name.meaning.binder is name]
    holds: dict[Symbol | str, Hold] = {each: Hold(each) for each in symbols if not each.function}
    functions = {each: each.function for each in symbols if each.function}
    awaited: set[Symbol] = set()
    for symbol, function in functions.items():
        # A function shares a hold with the later ones that it calls, so that holds form no cycle.
        if not awaited:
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
