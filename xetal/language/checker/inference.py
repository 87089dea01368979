"""Hindley-Milner inference for expressions. `program.py` adds the rules of the top level."""

from xetal.language.checker import mismatches
from xetal.language.checker.notation import parse_signature
from xetal.language.checker.symbols import Symbol
from xetal.language.checker.types import (
    ARR,
    CHAR,
    FLOAT,
    GENERIC,
    NUM,
    TRUTHY,
    UNIT,
    Con,
    MismatchError,
    Type,
    Var,
    function_type,
    resolve,
    substitute,
    unify,
    variables,
)
from xetal.language.diagnostics.errors import XetalError, afresh
from xetal.language.syntax.tree import (
    Apply,
    Bind,
    Guard,
    Lambda,
    Literal,
    Name,
    Node,
    Pattern,
    Strand,
    Subscript,
    Tuple,
)

# A type variable's level decides when it may be generalised. A SHARED variable is in the type of a
# top-level name, and never is. A WAITING one belongs to a definition that was used above its
# binding, and is generalised with its group. The current statement's own start at STATEMENT.
SHARED, WAITING, STATEMENT = 0, 1, 2


class Inference:
    def __init__(self) -> None:
        self.level = STATEMENT
        self.made: list[Var] = []  # the variables made for the current top-level statement
        self.pending: set[Symbol] = set()  # definitions that are used but not yet checked
        self.never_defined: XetalError | None = None

    def fresh(self, classes: int = 0, never: bool = False) -> Var:
        self.made.append(Var(classes, self.level, never))
        return self.made[-1]

    def infer(self, node: Node) -> Type:
        type_: Type
        match node:
            case Literal(value=int()):
                type_ = self.fresh(NUM)
            case Literal():
                type_ = {float: FLOAT, str: CHAR}.get(type(node.value), UNIT)
            case Name():
                type_ = self._name(node)
            case Apply():
                type_ = self._application(node)
            case Strand():
                type_ = self._strand(node)
            case Tuple():
                type_ = Con(",", tuple([self.infer(part) for part in node.parts]))
            case Subscript():
                type_ = self.infer(node.function)
            case Lambda():
                type_ = self._lambda(node)
            case Bind():
                type_ = self._local_binding(node)
            case Guard():
                self.expect(self.fresh(TRUTHY), node.condition, "a guard's condition")
                type_ = self.infer(node.result)
        node.type = type_
        return type_

    def expect(self, expected: Type, node: Node, role: str) -> None:
        """Unify `expected` with the node's type. `role` describes the node in an error."""
        found = node.type or self.infer(node)
        try:
            unify(expected, found)
        except MismatchError as mismatch:
            raise mismatches.in_role(mismatch, expected, node, role) from None

    def _name(self, node: Name) -> Type:
        meaning = node.meaning
        if isinstance(meaning, XetalError):
            if ":" not in node.text or meaning.code != "undefined-name":
                raise afresh(meaning)
            self.never_defined = self.never_defined or meaning  # reported last, if at all
            return self.fresh()
        if not isinstance(meaning, Symbol):
            type_ = parse_signature(meaning.signature)
            return self._instance(node, type_, variables(type_))
        return self._instance(node, self.type_of(meaning), meaning.generic)

    def type_of(self, symbol: Symbol) -> Type:
        if symbol.type is None:
            symbol.type = self.fresh()
            if symbol.is_definition:
                symbol.type.level = WAITING
                self.pending.add(symbol)
        type_: Type = symbol.type
        return type_

    def _instance(self, node: Name, type_: Type, generic: list[Var]) -> Type:
        if not generic:
            return type_
        node.instance = {var: self.fresh(var.classes, var.never) for var in generic}
        return substitute(type_, node.instance)

    def _application(self, node: Apply) -> Type:
        result = self.infer(node.function)
        for argument in node.arguments:
            self.infer(argument)
        for argument in node.arguments:
            function = resolve(result)
            if isinstance(function, Con) and function.name == "->":
                (expected, result), found = function.parts, argument.type
            else:
                result = self.fresh()
                expected, found = function_type(argument.type, result), function
            try:
                unify(expected, found)
            except MismatchError as mismatch:
                raise mismatches.in_call(mismatch, node, argument, function) from None
        return result

    def _strand(self, node: Strand) -> Type:
        item_type = self.fresh(ARR | NUM)
        for item in node.items:
            match item:
                case Literal(value=str()):
                    return Con("Box", (CHAR,))
                case Literal(value=int()):  # whole numbers share the item type
                    item.type = item_type
                case _:
                    self.expect(item_type, item, "an item of this vector")
        return item_type

    def _lambda(self, node: Lambda) -> Type:
        for parameter in node.parameters:
            parameter.symbol.type = UNIT if parameter.name == "@" else self.fresh()
        for statement in node.body:
            self.infer(statement)
        result: Type = node.body[-1].type
        for guard in reversed(node.body):
            if isinstance(guard, Guard):
                self.expect(result, guard.result, "this result, like the one after it,")
        return function_type(*[parameter.symbol.type for parameter in node.parameters], result)

    def _local_binding(self, node: Bind) -> Type:
        if not (isinstance(node.target, Name) and node.target.meaning.function):
            return self.bind(node)
        self.level += 1
        type_ = self.bind(node)
        self.level -= 1
        generalise(node.target.meaning, [var for var in variables(type_) if var.level > self.level])
        return type_

    def bind(self, node: Bind) -> Type:
        """Give the names of a binding their types, without generalising them."""
        self.infer(node.value)
        variables(node.value.type)  # this refuses a type that is too large
        self._match(node.target, node.value)
        value_type: Type = node.value.type
        return value_type

    def _match(self, target: Name | Pattern, value: Node) -> None:
        if isinstance(target, Pattern):
            if target.parts:
                parts = [self.fresh() for _ in target.parts]
                self.expect(Con(",", tuple(parts)), value, "the value for this pattern")
                for part, type_ in zip(target.parts, parts, strict=True):
                    part.type = type_
                    self._match(part, part)
        elif target.meaning.type is None and not target.meaning.is_definition:
            target.meaning.type = value.type
        else:  # an assignment, or a name that was used before this point
            self.expect(self._name(target), value, f"the value of `{target.text}`")


def generalise(symbol: Symbol, generic: list[Var]) -> None:
    symbol.generic = generic
    for var in generic:
        var.level = GENERIC
