"""Types, the classes that constrain their variables, and unification."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from xetal.language.diagnostics.errors import XetalError

NUM, TRUTHY, EQ, ORD, MATCH, ARR, FLOATS = (1 << bit for bit in range(7))
CLASSES = {"Num": NUM, "Truthy": TRUTHY, "Eq": EQ, "Ord": ORD, "Match": MATCH, "Floats": FLOATS}
GENERIC = 1 << 30  # the level of a quantified variable
MAX_SIZE, MAX_DEPTH = 10_000, 512


class Var:
    """A type variable. `classes` is a bit set of its constraints, and `link` its solution, if any.

    `level` is the depth of the outermost binding that mentions it, which guides generalisation.
    """

    __slots__ = ("classes", "level", "link", "never")

    def __init__(self, classes: int, level: int, never: bool = False) -> None:
        self.classes = classes
        self.level = level
        self.never = never  # it is the result of something that cannot return
        self.link: Type | None = None


class Con(NamedTuple):
    """A type constructor and its arguments. A function's name is "->", and a tuple's is ","."""

    name: str
    parts: tuple[Type, ...] = ()


Type: TypeAlias = Var | Con

INT, FLOAT, BOOL, CHAR, UNIT = map(Con, ("Int", "Float", "Bool", "Char", "Unit"))
NAMED = ("Error", "Key", "Color", "Event", "Scale", "Table")

# The classes that each constructor belongs to. ARR is the class of everything but tuples.
ADMITTED = {
    "Int": NUM | TRUTHY | EQ | ORD | MATCH | ARR,
    "Float": NUM | EQ | ORD | MATCH | ARR | FLOATS,
    "Bool": TRUTHY | EQ | MATCH | ARR,
    "Char": EQ | ORD | MATCH | ARR,
    ",": MATCH | FLOATS,
    "Box": EQ | MATCH | ARR | FLOATS,
    **dict.fromkeys(NAMED, EQ | MATCH | ARR),
    **dict.fromkeys(("Unit", "->", "Outcome"), ARR),
}


class MismatchError(Exception):
    """The innermost pair of types that could not be unified."""

    def __init__(self, expected: Type, found: Type, infinite: bool = False) -> None:
        self.expected, self.found, self.infinite = expected, found, infinite


def function_type(*spine: Type) -> Type:
    """The curried function type `a -> b -> ... -> result`, given those types in order."""
    result = spine[-1]
    for parameter in reversed(spine[:-1]):
        result = Con("->", (parameter, result))
    return result


def resolve(type_: Type) -> Type:
    while isinstance(type_, Var) and type_.link:
        type_ = type_.link
    return type_


def is_a(type_: Type, name: str) -> bool:
    type_ = resolve(type_)
    return isinstance(type_, Con) and type_.name == name


def spine(type_: Type) -> list[Type]:
    """The types of all the arguments, then of the final result."""
    found = []
    while isinstance(type_ := resolve(type_), Con) and type_.name == "->":
        found.append(type_.parts[0])
        type_ = type_.parts[1]
    return [*found, type_]


def variables(*types: Type) -> list[Var]:
    """The unsolved variables, in order of appearance. This also enforces the limits on size."""
    found: dict[Var, None] = {}
    for whole in types:
        waiting, size = [(whole, 1)], 0
        while waiting:
            type_, depth = waiting.pop()
            if (size := size + 1) > MAX_SIZE or depth > MAX_DEPTH:
                limits = f"{MAX_SIZE} parts, nested {MAX_DEPTH} deep"
                raise XetalError("too-large", f"this type is past the limit of {limits}")
            if isinstance(type_ := resolve(type_), Var):
                found[type_] = None
            else:
                waiting += [(part, depth + 1) for part in reversed(type_.parts)]
    return list(found)


def substitute(type_: Type, mapping: dict[Var, Type]) -> Type:
    type_ = resolve(type_)
    if isinstance(type_, Var):
        return mapping.get(type_, type_)
    return Con(type_.name, tuple([substitute(part, mapping) for part in type_.parts]))


def renewed(type_: Type, generic: list[Var]) -> Type:
    """Instantiate the type with fresh variables, so that unifying it affects no program."""
    return substitute(type_, {var: Var(var.classes, 0) for var in generic})


def unify(expected: Type, found: Type) -> None:
    expected, found = resolve(expected), resolve(found)
    if expected is found:
        return
    if isinstance(found, Var):
        _bind(found, expected, MismatchError(expected, found))
    elif isinstance(expected, Var):
        _bind(expected, found, MismatchError(expected, found))
    elif expected.name != found.name or len(expected.parts) != len(found.parts):
        raise MismatchError(expected, found)
    else:
        for pair in zip(expected.parts, found.parts, strict=True):
            unify(pair[0], pair[1])


def _bind(var: Var, type_: Type, mismatch: MismatchError) -> None:
    inside = variables(type_)
    mismatch.infinite = var in inside
    if mismatch.infinite or not _constrain(type_, var.classes):
        raise mismatch
    for other in inside:
        other.level = min(other.level, var.level)
    if isinstance(type_, Var):
        type_.never = False
    var.link = type_


def _constrain(type_: Type, classes: int) -> bool:
    """Constrain a type to these classes. Returns False if it cannot belong to them."""
    type_ = resolve(type_)
    if isinstance(type_, Var):
        type_.classes |= classes
        type_.never = type_.never and not classes
        if type_.classes & FLOATS and type_.classes & ~ADMITTED["Box"]:  # only Float is left
            type_.link = FLOAT if not type_.classes & TRUTHY else None
            return bool(type_.link)
        return True
    if classes & ~ADMITTED[type_.name]:
        return False
    passed_on = classes & ~ARR
    return not passed_on or all([_constrain(part, passed_on) for part in type_.parts])


def is_condition(var: Var) -> bool:
    return var.classes & (TRUTHY | NUM | ORD) == TRUTHY


def default(var: Var) -> None:
    """Default an unsolved number to Int, and an unsolved condition to Bool."""
    if var.classes & (NUM | TRUTHY):
        var.link = BOOL if is_condition(var) else INT
