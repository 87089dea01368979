"""Specialisation: a function is compiled once for each choice of Int or Float it is used at."""

from collections import ChainMap
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from xetal.checker.symbols import Symbol
from xetal.checker.types import NUM, TRUTHY, Type, Var, resolve
from xetal.compiler.writer import Block, Operand
from xetal.primitives.record import Builtin
from xetal.runtime.values import CHAR, FLOAT, INT, OBJECT
from xetal.syntax.tree import Apply, Lambda, Name, Node, Parameter, walk

_DTYPES = {"Int": INT, "Bool": INT, "Float": FLOAT, "Char": CHAR}
_MAX_PARAMETERS = 16  # Python makes calls with many more through C, where recursion must not go


class Context(NamedTuple):
    """Where in the program, and in which instance, the code being written runs."""

    variables: ChainMap[Symbol, Any]  # an Operand for each local value, a Definition for functions
    floats: frozenset[Var]  # the generic variables that stand for Float

    def dtype(self, type_: Type | None) -> Any:
        """How values of this type are held, or None if that depends on the caller."""
        type_ = type_ and resolve(type_)
        if isinstance(type_, Var):
            return (
                FLOAT if type_ in self.floats else INT if type_.classes & (NUM | TRUTHY) else None
            )
        return type_ and _DTYPES.get(type_.name, OBJECT)

    def is_float(self, type_: Type | None) -> bool:
        return self.dtype(type_) is FLOAT

    def floats_at(self, use: Name) -> frozenset[Var]:
        """Which generic variables of a function stand for Float where it is used.

        A use inside the function's own group has no instance: it takes the one that is running.
        """
        chosen = use.instance or {}
        numbers = (var for var in use.meaning.generic if var.classes & NUM)
        return frozenset(var for var in numbers if self.is_float(chosen.get(var, var)))


@dataclass(eq=False, repr=False)
class Definition:
    """A name bound to a lambda. Its instances are written into `block` as uses ask for them."""

    function: Lambda
    context: Context
    block: Block
    instances: dict[frozenset[Var], Operand] = field(default_factory=dict)

    def context_for(self, floats: frozenset[Var]) -> Context:
        return Context(self.context.variables, self.context.floats | floats)


def scalar_of(node: Apply) -> Any:
    """The Scalar, if the node applies a scalar built-in to all its arguments."""
    match node.function:
        case Name(meaning=Builtin() as record) if record.arity == len(node.arguments):
            return record.scalar
    return None


def is_recursive(function: Lambda) -> bool:
    names = (node.meaning for node in walk(function) if isinstance(node, Name))
    return any(isinstance(symbol, Symbol) and symbol.function is function for symbol in names)


class Uncurried(NamedTuple):
    """A lambda as a Python function, which takes as many arguments at once as it can."""

    parameters: list[Parameter]
    body: list[Node]
    lazy: int


def uncurried(function: Lambda) -> Uncurried:
    parameters, body = function.parameters, function.body
    while len(body) == 1 and isinstance(body[0], Lambda):
        parameters, body = parameters + body[0].parameters, body[0].body
    lazy = sum(parameter.lazy << index for index, parameter in enumerate(parameters))
    # A `!` parameter is shared by all the calls that complete one partial application.
    mutable = (at for at, each in enumerate(parameters, 1) if each.symbol.is_mutable)
    taken = min(next(mutable, _MAX_PARAMETERS), _MAX_PARAMETERS)
    if taken < len(parameters):
        parameters, body = parameters[:taken], [Lambda(function.span, parameters[taken:], body)]
    return Uncurried(parameters, body, lazy)
