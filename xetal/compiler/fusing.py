"""Optimisation: a chain of scalar built-ins on large arrays runs as one kernel, block by block.

So do the last statements of a function, together, if they are all such chains. The plain code is
written too, for small arrays, for shapes that differ, and to report any error.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile

from numpy import ndarray

from xetal.checker.types import is_a
from xetal.compiler.instances import scalar_of
from xetal.compiler.translation import Compiler, is_ready
from xetal.compiler.writer import Operand
from xetal.primitives import kernels
from xetal.primitives.kernels import Kernel
from xetal.runtime.host import host
from xetal.runtime.values import Value
from xetal.syntax.tree import Apply, Bind, Literal, Name, Node, Tuple, walk

LARGE = 2**16  # items

Inputs = dict[object, Operand]


class Fusing(Compiler):
    def application(self, node: Apply) -> Operand:
        leaves, steps = _chain(node)
        if steps < 2:
            return super().application(node)
        inputs = self._evaluate(leaves, {})
        if all(operand.scalar for operand in inputs.values()):
            result = self._step_by_step(node, inputs)
        else:
            result = self._try(node, inputs, [_kernel(node, set(leaves), True)], [set(inputs)])
            with self.code.inside(self.code.emit(node.span, "if R is None: pass", R=result).body):
                value = self._step_by_step(node, inputs)
                self.code.emit(node.span, "R = X", R=result, X=value)
                self.code.release(node.span, value)
        self.code.release(node.span, *inputs.values())
        return result

    def body(self, statements: list[Node]) -> None:
        *others, last = statements
        results = last.parts if isinstance(last, Tuple) else [last]
        bindings = [*takewhile(_binds_a_chain, reversed(others))][::-1]
        if not all(map(_is_pure_chain, results)) or len(bindings) + len(results) < 2:
            super().body(statements)
            return
        for statement in others[: len(others) - len(bindings)]:
            self.code.release(statement.span, self.statement(statement))
        self._return_at_once(last, bindings, results)
        super().body([*bindings, last])

    def _return_at_once(self, last: Node, bindings: Sequence[Node], results: list[Node]) -> None:
        inputs: Inputs = {}
        sources: dict[object, set[object]] = {}  # the inputs that each local name depends on

        def translated(node: Node, is_last: bool) -> tuple[Kernel, set[object]]:
            leaves = _chain(node)[0]
            self._evaluate([leaf for leaf in leaves if _key(leaf) not in sources], inputs)
            needed = {it for leaf in leaves for it in sources.get(_key(leaf), [_key(leaf)])}
            return _kernel(node, set(leaves), is_last), needed

        steps = []
        for binding in bindings:
            assert isinstance(binding, Bind) and isinstance(binding.target, Name)
            kernel, sources[binding.target.meaning] = translated(binding.value, False)
            steps.append((binding.target.meaning, kernel))
        outputs, needs = map(list, zip(*(translated(it, True) for it in results), strict=True))
        for name, kernel in reversed(steps):
            outputs[0] = kernels.binding([name], [kernel], outputs[0])
        if not all(operand.scalar for operand in inputs.values()):
            result = self._try(last, inputs, outputs, needs)
            self.code.emit(last.span, "if R is not None: return R", R=result)
            self.code.release(last.span, result._replace(scalar=True))
        self.code.release(last.span, *inputs.values())

    def _evaluate(self, leaves: list[Node], inputs: Inputs) -> Inputs:
        for leaf in leaves:
            if _key(leaf) not in inputs:
                inputs[_key(leaf)] = self.expression(leaf)
        return inputs

    def _try(
        self, node: Node, inputs: Inputs, outputs: list[Kernel], needs: list[set[object]]
    ) -> Operand:
        """Write the run of the kernels, whose result is None if the plain code must run."""
        arrays = [operand for operand in inputs.values() if not operand.scalar]
        holes = {f"A{index}": array for index, array in enumerate(arrays)}
        # Arrays must have one shape, so the first one's size will do.
        size = "".join(f"{hole}.size if type({hole}) is ndarray else " for hole in holes) + "0"
        template = f"R = F(ALL) if ({size}) >= {LARGE} else None"
        fused, result = self.code.constant(_fused(outputs, needs, [*inputs])), self.code.temporary()
        self.code.emit(node.span, template, R=result, F=fused, ALL=[*inputs.values()], **holes)
        return result

    def _step_by_step(self, node: Node, inputs: Inputs) -> Operand:
        if _key(node) in inputs:
            return inputs[_key(node)].kept()
        assert isinstance(node, Apply)
        arguments = [self._step_by_step(each, inputs) for each in reversed(node.arguments)]
        callee = self.callee(node.function)
        assert callee
        return self.call_known(node, callee, arguments[::-1])


def _chain(node: Node) -> tuple[list[Node], int]:
    """The operands of the longest chain that ends in this node, in running order, and its steps.

    All operands are evaluated before any step, so one that could fail or have an effect ends the
    chain on its right, unless the steps there cannot fail.
    """
    if not (isinstance(node, Apply) and scalar_of(node)):
        return [node], 0
    leaves, steps = _chain(node.arguments[0])
    if len(node.arguments) == 2:
        right = node.arguments[1]
        earlier, earlier_steps = _chain(right)
        if not (all(map(is_ready, leaves)) or _cannot_fail(right, earlier)):
            earlier, earlier_steps = [right], 0
        leaves, steps = earlier + leaves, earlier_steps + steps
    return leaves, steps + 1


def _cannot_fail(node: Node, leaves: list[Node]) -> bool:
    """Whether a chain is sums and products of Floats, with no two arrays that could differ."""
    calls = (each for each in walk(node) if isinstance(each, Apply))
    arrays = {_key(leaf) for leaf in leaves if not isinstance(leaf, Literal)}
    return len(arrays) < 2 and all(
        scalar_of(call) and scalar_of(call).name in "+-*" and is_a(call.type, "Float")
        for call in calls
    )


def _is_pure_chain(node: Node) -> bool:
    leaves, steps = _chain(node)
    return steps > 0 and all(map(is_ready, leaves))


def _binds_a_chain(node: Node) -> bool:
    match node:
        case Bind(target=Name(meaning=symbol)):
            return not symbol.is_mutable and _is_pure_chain(node.value)
    return False


def _key(leaf: Node) -> object:
    """What tells the inputs apart: a name that is read twice is one input."""
    return leaf.meaning if isinstance(leaf, Name) and is_ready(leaf) else leaf


def _kernel(node: Node, leaves: set[Node], is_last: bool) -> Kernel:
    if node in leaves:
        return kernels.variable(_key(node))
    assert isinstance(node, Apply)
    arguments = [_kernel(each, leaves, False) for each in node.arguments]
    return kernels.operation(scalar_of(node), arguments, is_last)


def _fused(
    outputs: list[Kernel], needs: list[set[object]], keys: list[object]
) -> Callable[..., Value]:
    def run(*values: Value) -> Value:
        inputs = dict(zip(keys, values, strict=True))
        shapes = {key: value.shape for key, value in inputs.items() if type(value) is ndarray}
        shape, *others = set(shapes.values())
        if others or any(needed.isdisjoint(shapes) for needed in needs):  # that result is a scalar
            return None
        results = kernels.run(outputs, inputs, shape, host().exact)
        return results and (tuple(results) if len(results) > 1 else results[0])

    return run
