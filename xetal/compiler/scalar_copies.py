"""Optimisation: a recursive function gets a copy for scalars, in which nothing tests for arrays."""

from xetal.checker.symbols import Symbol
from xetal.compiler.instances import scalar_of, uncurried
from xetal.compiler.translation import Callee, Compiler
from xetal.compiler.writer import Operand
from xetal.syntax.tree import Apply, Bind, Guard, Lambda, Literal, Name, Node, walk


class ScalarCopies(Compiler):
    def __init__(self) -> None:
        super().__init__()
        self._copies: dict[Operand, tuple[Operand, bool]] = {}  # and whether it gives a scalar

    def write_function(self, node: Lambda, name: Operand, scalars: bool = False) -> None:
        # Copies within copies would double the code at each level.
        inner = (each for each in walk(*node.body) if isinstance(each, Lambda))
        if _calls_itself(node) and not any(map(_calls_itself, inner)):
            self._copies[name] = self.code.variable(), _gives_scalar(node)
            super().write_function(node, self._copies[name][0], scalars=True)
        super().write_function(node, name, scalars)

    def enter(self, node: Lambda, name: Operand, arguments: list[Operand]) -> None:
        if name in self._copies:
            holes = {f"A{index}": argument for index, argument in enumerate(arguments)}
            test = " and ".join(f"type({hole}) is not ndarray" for hole in holes)
            copy = self._copies[name][0]
            self.code.emit(node.span, f"if {test}: return F(ALL)", F=copy, ALL=arguments, **holes)
        super().enter(node, name, arguments)

    def call_known(self, node: Apply, callee: Callee, arguments: list[Operand]) -> Operand:
        if callee.code not in self._copies or not all(each.scalar for each in arguments):
            return super().call_known(node, callee, arguments)
        copy, gives_scalar = self._copies[callee.code]
        result = super().call_known(node, callee._replace(code=copy), arguments)
        return result._replace(scalar=gives_scalar)


def _calls(node: Node, function: Lambda) -> bool:
    """Whether the node is a call of the function with all its arguments."""
    match node:
        case Apply(function=Name(meaning=Symbol() as symbol)) if symbol.function is function:
            parameters, _, lazy = uncurried(function)
            return len(node.arguments) == len(parameters) and not lazy
    return False


def _calls_itself(function: Lambda) -> bool:
    return any(_calls(node, function) for node in walk(function))


def _gives_scalar(function: Lambda) -> bool:
    """Whether scalar arguments surely give a scalar, by induction over the function's own calls."""
    parameters, body, _ = uncurried(function)
    scalars = {parameter.symbol for parameter in parameters if not parameter.symbol.is_mutable}

    def is_scalar(node: Node) -> bool:
        if isinstance(node, Apply):
            return bool(scalar_of(node) or _calls(node, function)) and all(
                [is_scalar(it) for it in node.arguments]
            )
        if isinstance(node, Guard):
            return is_scalar(node.result)
        if isinstance(node, Literal):
            return not isinstance(node.value, str)
        return isinstance(node, Name) and node.meaning in scalars

    for statement in body:
        match statement:
            case Bind(target=Name(meaning=symbol)) if is_scalar(statement.value):
                scalars |= set() if symbol.is_mutable else {symbol}
    return all(is_scalar(each) for each in body if isinstance(each, Guard) or each is body[-1])
