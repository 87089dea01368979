"""Optimisation: a pure scalar lambda carries a kernel, which `e_ach` and `t_able` run instead."""

from xetal.checker.symbols import Symbol
from xetal.compiler.instances import scalar_of, uncurried
from xetal.compiler.translation import Callee, Compiler, is_ready
from xetal.compiler.writer import Operand
from xetal.primitives import kernels
from xetal.primitives.at_once import Use, Vectorised
from xetal.primitives.kernels import Kernel
from xetal.primitives.record import Builtin
from xetal.runtime.values import OBJECT, Box
from xetal.syntax.tree import Apply, Bind, Guard, Lambda, Literal, Name, Node, Strand

_MAX_NODES = 2000  # the functions that a lambda calls are written out in its kernel


class _NotScalarError(Exception):
    """The lambda does something that a kernel cannot."""


class Vectorising(Compiler):
    def function_value(self, node: Node, callee: Callee | None = None) -> Operand:
        function, builder = super().function_value(node, callee), _Builder(self)
        try:
            parameters, kernel = builder.function(node)
        except _NotScalarError:
            return function
        form = self.code.constant(Vectorised(kernel, parameters, list(builder.outside)))
        captured = [
            self.cell(name) if name.meaning.is_mutable else self.name(name)
            for name in builder.outside.values()
        ]
        self.code.emit(node.span, "F.kernel = K, (ALL,)", F=function, K=form, ALL=captured)
        self.code.release(node.span, *captured)
        return function


class _Builder:
    def __init__(self, compiler: Compiler) -> None:
        self.outside: dict[Use, Name] = {}
        self._compiler = compiler
        self._inside: set[Symbol] = set()
        self._entered: list[Lambda] = []
        self._last: Node | None = None  # the outermost lambda's last statement
        self._nodes = 0

    def function(self, node: Node) -> tuple[list[Symbol], Kernel]:
        """The parameters and the body of a lambda, or of a name bound to one."""
        context = self._compiler.context
        if isinstance(node, Name) and isinstance(node.meaning, Symbol):
            if node.meaning.function and not node.early and node.meaning not in self._inside:
                definition = self._compiler.definition(node.meaning)
                context = definition.context_for(context.floats_at(node))
                node = definition.function
        if not isinstance(node, Lambda) or node in self._entered:
            raise _NotScalarError
        parameters, body, lazy = uncurried(node)
        symbols = [parameter.symbol for parameter in parameters]
        gives_items = context.dtype(body[-1].type) is not OBJECT
        if lazy or not gives_items or any(symbol.is_mutable for symbol in symbols):
            raise _NotScalarError
        self._inside.update(symbols)
        self._last = self._last or body[-1]
        self._entered.append(node)
        outer, self._compiler.context = self._compiler.context, context
        try:
            return symbols, self._statements(body)
        finally:
            self._compiler.context = outer
            self._entered.pop()

    def _statements(self, body: list[Node]) -> Kernel:
        match body:
            case []:
                return kernels.unmatched
            case [Guard(condition=condition, result=result), *rest]:
                branches = self._expression(result), self._statements(rest)
                return kernels.guard(self._expression(condition), *branches)
            case [Bind(target=Name(meaning=symbol), value=value), *rest] if not symbol.is_mutable:
                self._inside.add(symbol)
                return kernels.binding([symbol], [self._expression(value)], self._statements(rest))
            case [result]:
                return self._expression(result)
        raise _NotScalarError

    def _expression(self, node: Node) -> Kernel:
        self._nodes += 1
        if self._nodes > _MAX_NODES:
            raise _NotScalarError
        match node:
            case Literal(value=int() | float() | None):
                return kernels.constant(self._compiler.literal(node))
            case Name(meaning=symbol) if symbol in self._inside:
                return kernels.variable(symbol)
            case Name():
                return self._from_outside(node, as_vector=False)
            case Apply(function=Name(meaning=Builtin(name="s_elect")), arguments=[at, vector]):
                return kernels.lookup(self._expression(at), self._vector(vector))
            case Apply():
                return self._call(node, [self._expression(each) for each in node.arguments])
        raise _NotScalarError

    def _call(self, node: Apply, arguments: list[Kernel]) -> Kernel:
        if function := scalar_of(node):
            return kernels.operation(function, arguments, is_last=node is self._last)
        match node.function, arguments:
            case Name(meaning=Builtin(name="i_d")), [only]:
                return only
            case Name(meaning=Builtin(name="p_i") as pi), _ if isinstance(
                node.arguments[0], Literal
            ):
                return kernels.constant(pi.call(None))
        parameters, body = self.function(node.function)
        if len(parameters) != len(arguments):
            raise _NotScalarError
        return kernels.binding(parameters, arguments, body)

    def _vector(self, node: Node) -> Kernel:
        if isinstance(node, Literal) and isinstance(node.value, str):
            return kernels.constant(Box(self._compiler.literal(node)))
        if isinstance(node, Strand) and all(_is_number(item) for item in node.items):
            return kernels.constant(Box(self._compiler.literal_strand(node)))
        return self._from_outside(node, as_vector=True)

    def _from_outside(self, node: Node, as_vector: bool) -> Kernel:
        if not (isinstance(node, Name) and isinstance(symbol := node.meaning, Symbol)):
            raise _NotScalarError
        # The value is captured when the lambda is; by then a `!` variable may lack even its cell.
        is_captured = is_ready(node) or (symbol.is_mutable and symbol.cell and not node.early)
        if symbol in self._inside or symbol.function or not is_captured:
            raise _NotScalarError
        self.outside[Use(symbol, as_vector)] = node
        return kernels.variable(Use(symbol, as_vector))


def _is_number(node: Node) -> bool:
    return isinstance(node, Literal) and not isinstance(node.value, str)
