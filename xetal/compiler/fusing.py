"""Optimisation: a chain of scalar built-ins on large arrays runs as one kernel, block by block."""

from collections.abc import Callable

from numpy import ndarray

from xetal.compiler.instances import scalar_of
from xetal.compiler.translation import Compiler, is_ready
from xetal.compiler.writer import Operand
from xetal.primitives import kernels
from xetal.runtime.host import host
from xetal.runtime.values import Array, Value
from xetal.syntax.tree import Apply, Name, Node

LARGE = 2**15  # items


class Fusing(Compiler):
    def application(self, node: Apply) -> Operand:
        leaves, steps = _chain(node)
        if len(steps) < 2:
            return super().application(node)
        keys = {leaf: _key(leaf) for leaf in leaves}
        inputs: dict[object, Operand] = {}
        for leaf, key in keys.items():
            if key not in inputs:
                inputs[key] = self.expression(leaf)
        operands = {leaf: inputs[key].kept() for leaf, key in keys.items()}
        arrays = [operand for operand in inputs.values() if not operand.scalar]
        if not arrays:
            result = self._step_by_step(node, operands)
        else:
            code, span, result = self.code, node.span, self.code.temporary()
            fused = code.constant(_fused(_kernel(node, keys), list(inputs)))
            # If any array is large, so is the first: otherwise their shapes differ.
            holes = {f"A{index}": array for index, array in enumerate(arrays)}
            size = "".join(f"{it}.size if type({it}) is ndarray else " for it in holes) + "0"
            template = f"R = F(ALL) if ({size}) >= {LARGE} else None\nif R is None: pass"
            plain = code.emit(span, template, R=result, F=fused, ALL=[*inputs.values()], **holes)
            with code.inside(plain.body):
                value = self._step_by_step(node, operands)
                code.emit(span, "R = X", R=result, X=value)
                code.release(span, value)
        self.code.release(node.span, *inputs.values())
        return result

    def _step_by_step(self, node: Node, operands: dict[Node, Operand]) -> Operand:
        if node in operands:
            return operands[node]
        assert isinstance(node, Apply)
        arguments = [self._step_by_step(each, operands) for each in reversed(node.arguments)]
        callee = self.callee(node.function)
        assert callee
        return self.call_known(node, callee, arguments[::-1])


def _chain(node: Node) -> tuple[list[Node], list[Node]]:
    """The operands of the longest chain that ends in this node, in running order, and its steps.

    All operands are evaluated before any step, so one that could fail or have an effect ends the
    chain on its right.
    """
    if not (isinstance(node, Apply) and scalar_of(node)):
        return [node], []
    leaves, steps = _chain(node.arguments[0])
    if len(node.arguments) == 2:
        right = node.arguments[1]
        earlier, earlier_steps = _chain(right) if all(map(is_ready, leaves)) else ([right], [])
        leaves, steps = earlier + leaves, earlier_steps + steps
    return leaves, [*steps, node]


def _key(leaf: Node) -> object:
    """What tells the inputs apart: a name that is read twice is one input."""
    return leaf.meaning if isinstance(leaf, Name) and is_ready(leaf) else leaf


def _kernel(node: Node, keys: dict[Node, object]) -> kernels.Kernel:
    if node in keys:
        return kernels.variable(keys[node])
    assert isinstance(node, Apply)
    return kernels.operation(scalar_of(node), [_kernel(each, keys) for each in node.arguments])


def _fused(kernel: kernels.Kernel, keys: list[object]) -> Callable[..., Array | None]:
    def run(*values: Value) -> Array | None:
        shape, *others = {value.shape for value in values if type(value) is ndarray}
        if others:
            return None
        return kernels.run(kernel, dict(zip(keys, values, strict=True)), shape, host().exact)

    return run
