"""What lowering must know of a lambda: its parameters, its captures, and its number types."""

from typing import Any, NamedTuple

from xetal.language.checker.symbols import Symbol
from xetal.language.checker.types import NUM, TRUTHY, Type, Var, resolve
from xetal.language.syntax.tree import Bind, Lambda, Name, Node, Parameter, bound_names, walk
from xetal.language.values.arrays import CHAR, FLOAT, INT, OBJECT

_DTYPES = {"Int": INT, "Bool": INT, "Float": FLOAT, "Char": CHAR}
_MAX_PARAMETERS = 16  # with many more, Python calls through C, and deep recursion would crash

# An instance of a generic function is the set of its type variables that stand for Float.
Floats = frozenset[Var]


def dtype_of(type_: Type | None, floats: Floats) -> Any:
    """How values of this type are held, or None if that depends on the caller."""
    type_ = type_ and resolve(type_)
    if isinstance(type_, Var):
        return FLOAT if type_ in floats else INT if type_.classes & (NUM | TRUTHY) else None
    return type_ and _DTYPES.get(type_.name, OBJECT)


def floats_at(use: Name, floats: Floats) -> Floats:
    """The instance of a function that a use of it needs, where the caller's instance is `floats`.

    A recursive use, inside the function's own binding group, keeps the caller's types.
    """
    symbol, chosen = use.meaning, use.instance or {}
    numbers = [var for var in symbol.generic if var.classes & NUM]
    outer = frozenset() if symbol.slot else floats.difference(numbers)
    return outer | {var for var in numbers if dtype_of(chosen.get(var, var), floats) is FLOAT}


class Uncurried(NamedTuple):
    """A lambda merged with those directly inside it, so as to take their arguments at once."""

    parameters: list[Parameter]
    body: list[Node]
    lazy: int


def uncurried(function: Lambda) -> Uncurried:
    parameters, body = function.parameters, function.body
    while len(body) == 1 and isinstance(body[0], Lambda):
        parameters, body = parameters + body[0].parameters, body[0].body
    lazy = sum(parameter.lazy << index for index, parameter in enumerate(parameters))
    # Stop after a `!` parameter: all the calls that complete a partial application share its slot.
    mutable = (at for at, each in enumerate(parameters, 1) if each.symbol.is_mutable)
    taken = min(next(mutable, _MAX_PARAMETERS), _MAX_PARAMETERS)
    if taken < len(parameters):
        parameters, body = parameters[:taken], [Lambda(function.span, parameters[taken:], body)]
    return Uncurried(parameters, body, lazy)


def captures_of(node: Node, known: dict[Node, list[Symbol]]) -> list[Symbol]:
    """The node's free local variables, including those of the local functions that it names."""
    if node not in known:
        used: list[Any] = []
        bound: set[Symbol] = set()
        for each in walk(node):
            if isinstance(each, Name):
                used.append(each.meaning)
            elif isinstance(each, Lambda):
                bound.update(parameter.symbol for parameter in each.parameters)
            elif isinstance(each, Bind):
                names = bound_names(each.target)
                used += [name.meaning for name in names]
                bound.update(name.meaning for name in names if name.meaning.binder is name)
        needed: list[Symbol] = []
        for symbol in dict.fromkeys(used):
            if isinstance(symbol, Symbol) and not (symbol.slot or symbol in bound):
                if symbol.function is not node:
                    needed += captures_of(symbol.function, known) if symbol.function else [symbol]
        known[node] = list(dict.fromkeys(needed))
    return known[node]
