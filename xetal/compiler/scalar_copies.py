"""Optimisation: a recursive scalar function gets a second copy, with no tests for arrays."""

from xetal.checker.symbols import Symbol
from xetal.compiler.instances import is_recursive, scalar_of, uncurried
from xetal.compiler.translation import Callee, Compiler
from xetal.compiler.writer import Operand
from xetal.syntax.tree import Apply, Bind, Guard, Lambda, Literal, Name, Node


class ScalarCopies(Compiler):
    def __init__(self) -> None:
        super().__init__()
        self._copies: dict[Operand, Operand] = {}

    def write_function(self, node: Lambda, name: Operand, scalars: bool = False) -> None:
        if name not in self._self_passing and is_recursive(node) and _keeps_to_scalars(node):
            self._copies[name] = self.code.variable()
            super().write_function(node, self._copies[name], scalars=True)
        super().write_function(node, name, scalars)

    def enter(self, node: Lambda, name: Operand, arguments: list[Operand]) -> None:
        if copy := self._copies.get(name):
            holes = {f"A{index}": argument for index, argument in enumerate(arguments)}
            test = " and ".join(f"type({hole}) is not ndarray" for hole in holes)
            self.code.emit(node.span, f"if {test}: return F(ALL)", F=copy, ALL=arguments, **holes)
        super().enter(node, name, arguments)

    def call_known(self, node: Apply, callee: Callee, arguments: list[Operand]) -> Operand:
        copy = self._copies.get(callee.code)
        if not copy or not all(argument.scalar for argument in arguments):
            return super().call_known(node, callee, arguments)
        return super().call_known(node, callee._replace(code=copy), arguments)._replace(scalar=True)


def _keeps_to_scalars(function: Lambda) -> bool:
    """Whether scalar arguments surely give a scalar, by induction over the function's own calls."""
    parameters, body, lazy = uncurried(function)
    scalars = {parameter.symbol for parameter in parameters}

    def is_scalar(node: Node) -> bool:
        match node:
            case Apply(function=Name(meaning=Symbol() as symbol)):
                is_own = symbol.function is function and len(node.arguments) == len(parameters)
                return is_own and all([is_scalar(each) for each in node.arguments])
            case Apply():
                return bool(scalar_of(node)) and all([is_scalar(each) for each in node.arguments])
            case Guard():
                return is_scalar(node.result)
            case Bind(target=Name(meaning=symbol)) if is_scalar(node.value):
                scalars.add(symbol)
                return True
            case Name():
                return node.meaning in scalars and not node.meaning.is_mutable
        return isinstance(node, Literal) and not isinstance(node.value, str)

    return not lazy and all(map(is_scalar, body))
