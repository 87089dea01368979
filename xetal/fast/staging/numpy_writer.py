"""Writes a graph as a Python function of NumPy calls, which work in buffers planned beforehand.

As in `codegen/`, nothing of the program's text is in that Python.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np

from xetal import cores
from xetal.fast.staging import kernels
from xetal.fast.staging.buffers import SharedMemory
from xetal.fast.staging.graph import VIEWS, Graph, Node
from xetal.fast.staging.lines import Line, Term, by_items, by_rows
from xetal.fast.staging.numpy_forms import masked
from xetal.fast.staging.runners import Program
from xetal.fast.staging.script import Script
from xetal.language.primitives import arithmetic as a
from xetal.language.primitives import core
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import CHAR, Array, Shape, as_value
from xetal.tracing.stand_in import conversion

_SMALL = 1024  # items, below which the time goes to starting a call of NumPy
_EXTREMES = (a.maximum, a.minimum)


class Writer(Script):
    """It has a method for each operation, which takes the node and then its parameters."""

    def __init__(
        self, graph: Graph, floats: Any, converted: Callable[[Array], Array], blocks: SharedMemory
    ) -> None:
        """`floats` is the dtype of Float arrays, and `converted` gives a constant in it."""
        super().__init__(blocks)
        self._graph, self._floats, self._converted = graph, floats, converted
        self._terms: dict[Node, Term] = {}
        self._scalar_arrays: dict[Node, Term] = {}  # scalars, as arrays with no axes
        self._readers = Counter(graph.outputs)
        self._escaping = {*graph.outputs}  # these need new memory in each replay
        for node in reversed(graph.nodes):
            if node.operation == "check" or self._readers[node]:
                self._readers.update(_read_by(node))
            if node in self._escaping and node.operation in VIEWS and node.shape:
                self._escaping.add(node.inputs[0])

    def program(self) -> Program:
        for node in self._graph.nodes:
            if node.operation == "check" or self._readers[node]:
                self._write(node)
        return self.function(
            self._graph.input_count, [self._terms[it] for it in self._graph.outputs]
        )

    def _write(self, node: Node) -> None:
        if result := getattr(self, f"_{node.operation}")(node, *node.parameters):
            self.hold(result, self._readers[node] if node.shape else 1)
            if not node.shape and result.array is not None:  # take the scalar out of its array
                item = f"{self.name(as_value)}({{}})" if node.dtype == CHAR else "{}.item()"
                array, result = result, self.variable(None, item, result)
                self.release(array)
            self._terms[node] = result
        for each in _read_by(node):
            self.release(self._terms[each])

    def _dtype(self, node: Node) -> Any:
        return self._floats if node.is_float else node.dtype

    def _allocate(self, node: Node, shape: Shape | None = None, like: Array = None) -> Term:
        """Memory for a node's result."""
        shape = node.shape if shape is None else shape
        if node in self._escaping and node.shape:
            return self.new_array(shape, self._dtype(node))
        return self.buffered(shape, self._dtype(node), like)

    def _array(self, node: Node) -> Term:
        if node.shape:
            return self._terms[node]
        if node not in self._scalar_arrays:
            self._scalar_arrays[node] = box = self.fixed(np.zeros((), self._dtype(node)))
            if node.number is None:
                self.add(Line("{}[()] = {}", (box, self._terms[node])))
            else:
                box.array[()] = node.number
        return self._scalar_arrays[node]

    def _arrays(self, node: Node) -> list[Term]:
        return [self._array(each) for each in node.inputs]

    def _computed(self, node: Node, code: Callable[..., Any], *terms: Term) -> Term:
        """The result of a function that makes an array of its own."""
        out = self._allocate(node)
        self.add(Line(f"{{}}[...] = {self.call(code, len(terms))}", (out, *terms), out))
        return out

    # Inputs and checks

    def _input(self, node: Node, position: int) -> Term:
        model = np.empty(node.shape, self._dtype(node)) if node.shape else None
        return Term(f"i{position}", model, False)

    def _constant(self, node: Node, value: Any) -> Term:
        return (
            self.fixed(self._converted(value)) if node.shape else Term(self.name(value), None, True)
        )

    def _check(self, node: Node, expected: bool) -> None:
        (source,) = _read_by(node)
        code = kernels.all_hold if source is node.inputs[0] else kernels.is_finite
        test = self.call(code, 1) if source.shape else "{}"
        template, x = f"if {'not ' * expected}{test}: raise MissedError", self._terms[source]
        self.add(
            by_items(template, (x,), None) if expected and source.shape else Line(template, (x,))
        )

    # Views

    def _viewed(self, node: Node) -> Term:
        """What a view is taken of. An output may not view a scalar's array, which is reused."""
        (x,) = node.inputs
        if x.shape or node not in self._escaping:
            return self._array(x)
        room = self._allocate(node, ())
        self.add(Line("{}[()] = {}", (room, self._terms[x]), room))
        return room

    def _reshape(self, node: Node) -> Term:
        x, reshape = self._viewed(node), methodcaller("reshape", node.shape)
        if x.buffer and not kernels.reshapes_freely(x.array, node.shape):
            x = self.copy(x, self._allocate(node, x.array.shape))
        return self.view(x, reshape)

    def _spread(self, node: Node) -> Term:
        return self.view(self._viewed(node), partial(np.broadcast_to, shape=node.shape))

    def _transpose(self, node: Node, order: tuple[int, ...]) -> Term:
        return self.view(self._viewed(node), methodcaller("transpose", order))

    def _cut(self, node: Node, index: core.Index) -> Term:
        return self.view(self._viewed(node), itemgetter((*index, ...)))

    # Item by item

    def _itemwise(self, node: Node, function: Scalar, exact: bool) -> Term:
        if not node.shape:
            numbers = [self._terms[each] for each in node.inputs]
            return self.variable(None, self.call(function.item, len(numbers)), *numbers)
        terms = self._arrays(node)
        code = function.exact if exact and function.exact else function.bulk
        is_one_call = type(code) is np.ufunc or function is masked
        whole = [it for it in terms if it.array.shape == node.shape and 0 not in it.array.strides]
        out = self._dying(node, whole) if is_one_call else None
        out = out or self._allocate(node, like=whole[0].array if whole else None)
        arguments = "{}, " * len(terms)
        if function is masked:  # multiplying its bits by 1 or 0 is exact, and has no branches
            bits = self.name(np.dtype(f"i{out.array.itemsize}"))
            template = f"{self.name(np.multiply)}({{}}.view({bits}), {{}}, {{}}.view({bits}))"
        elif is_one_call:
            template = (
                f"{self.name(code)}({arguments}{'out=' * (code in (np.maximum, np.minimum))}{{}})"
            )
        elif function in _EXTREMES and node.is_float:
            template = self.call(partial(kernels.pair_extremes, function, exact), 3)
        elif function is conversion(node.dtype):
            return self.copy(terms[0], out)
        else:
            template = f"{self.name(kernels.store)}({self.name(code)}({arguments}), {{}})"
        self.add(by_items(template, (*terms, out), out))
        return out

    def _dying(self, node: Node, terms: list[Term]) -> Term | None:
        """An argument that nothing else will read, and that the result can take the place of."""
        for each in terms:
            if each.buffer and each.buffer.readers == terms.count(each):
                fills = (
                    each.array.dtype == self._dtype(node)
                    and each.array.nbytes == each.memory.nbytes
                )
                if fills and each.array.flags.writeable and node not in self._escaping:
                    return each
        return None

    # The rest

    def _overlay(self, node: Node, *indexes: core.Index) -> Term:
        patches, out = self._arrays(node), self._allocate(node)
        # A patch is added where an earlier one lies, and copied elsewhere.
        is_filled, adds, needs_blanks = np.zeros(node.shape, bool), [], False
        for index in indexes:
            adds.append(is_filled[index].any())
            needs_blanks |= bool(adds[-1] and not is_filled[index].all())
            is_filled[index] = True
        if needs_blanks or not is_filled.all():
            self.add(by_items(f"{{}}.fill({ord(' ') if node.dtype == CHAR else 0})", (out,), out))
        for patch, index, is_added in zip(patches, indexes, adds, strict=True):
            part = self.view(out, itemgetter((*index, ...)))
            if is_added:
                self.add(by_items(self.call(np.add, 3), (part, patch, part), part))
            else:
                self.copy(patch, part)
        return out

    def _join(self, node: Node, axis: int) -> Term:
        out, start = self._allocate(node), 0
        for each in self._arrays(node):
            index = (*[slice(None)] * axis, slice(start, start := start + each.array.shape[axis]))
            self.copy(each, self.view(out, itemgetter(index)))
        return out

    def _gather(self, node: Node) -> Term:
        terms = (*self._arrays(node), out := self._allocate(node))
        self.add(Line(self.call(kernels.gather, 3), terms, out))
        return out

    def _scatter(self, node: Node, adds: bool) -> Term:
        x, indices, cells = self._arrays(node)
        out = self.copy(x, self._allocate(node))
        self.add(
            Line(self.call(np.add.at, 3) if adds else "{}[{}] = {}", (out, indices, cells), out)
        )
        return out

    def _fold(self, node: Node, function: Scalar, exact: bool, axis: int) -> Term:
        (x,) = self._arrays(node)
        x = self.view(x, partial(core.move_axis, source=axis, destination=0)) if axis else x
        if function is a.add and node.is_float and x.array.size < _SMALL:
            # On few items, a running sum from the last is the quickest exact one.
            sums = self._allocate(node, x.array.shape)
            backwards = self.view(x, itemgetter(np.s_[::-1]))
            template = f"{self.name(np.add.accumulate)}({{}}, 0, None, {{}})"
            self.add(Line(template, (backwards, sums), sums))
            return self.view(sums, itemgetter((-1, ...)))
        if function in _EXTREMES and node.is_float:
            out = self._allocate(node)
            template = self.call(partial(kernels.fold_extremes, function, exact), 2)
            self.add(by_items(template, (x, out), out))
            return out
        return self._computed(node, partial(kernels.fold, function), x)

    def _scan(self, node: Node, function: Scalar, exact: bool, _: int) -> Term:
        return self._computed(node, partial(kernels.scan, function, exact), *self._arrays(node))

    def _sort(self, node: Node) -> Term:
        return self._computed(node, core.sort, *self._arrays(node))

    def _grade(self, node: Node) -> Term:
        return self._computed(node, kernels.grade, *self._arrays(node))

    def _product(self, node: Node, exact: bool) -> Term:
        x, y = self._arrays(node)
        if exact or not node.is_float or node.size * x.array.shape[-1] > core.FLOATS_AT_ONCE:
            return self._computed(node, partial(core.product, exact=exact), x, y)
        out = self._allocate(node)
        # `dot` starts sooner, but `matmul` shares a large product among the cores.
        is_small = len(node.shape) == 2 and max(x.array.size, y.array.size) < 8 * _SMALL
        line = by_rows(self.call(np.dot, 3) if is_small else "matmul({}, {}, {})", x, y, out)
        # OpenBLAS's own threads, if it has any, must not be called on from several of ours.
        self.add(line if cores.is_in_charge() else line._replace(axes=()))
        return out


def _read_by(node: Node) -> tuple[Node, ...]:
    """Its inputs. But a check that an array is finite reads the array itself, and needs no mask."""
    is_such = (
        node.operation == "check" and node.inputs[0].function is a.finite and node.inputs[0].shape
    )
    return node.inputs[0].inputs if is_such else node.inputs
