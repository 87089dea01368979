"""A graph: a straight line of core operations on arrays whose shapes are known.

| Operation           | Inputs            | Parameters                          |
| ------------------- | ----------------- | ----------------------------------- |
| input               |                   | its position                        |
| constant            |                   | its value                           |
| itemwise            | the arguments     | a Scalar, whether it must be exact  |
| reshape, spread     | x                 |                                     |
| transpose, cut      | x                 | the order, or the index             |
| overlay             | the patches       | the index of each                   |
| join                | the parts         | the axis                            |
| gather              | x, indices        |                                     |
| scatter             | x, indices, cells | whether cells add                   |
| fold, scan          | x                 | a Scalar, exact or not, the axis    |
| sort, grade         | x                 |                                     |
| product             | x, y              | whether it must be exact            |
| shard               | x                 |                                     |
| check               | Bools             | what `holds` must give for them     |

No operation can fail: what could is preceded by a check. `shard` is x, with the hint that its first
axis may be split among devices.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import prod
from typing import Any, Literal, NamedTuple

from numpy import ndarray

from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import BOOL, FLOAT, Shape, Value, as_array

Operation = Literal[
    "input", "constant", "itemwise", "reshape", "spread", "transpose", "cut", "overlay", "join",
    "gather", "scatter", "fold", "scan", "sort", "grade", "product", "shard", "check",
]  # fmt: skip
VIEWS = ("reshape", "spread", "transpose", "cut", "shard")


class Node:
    __slots__ = ("dtype", "inputs", "operation", "parameters", "shape")

    def __init__(
        self,
        operation: Operation,
        inputs: Sequence["Node"],
        parameters: Sequence[Any],
        shape: Shape,
        dtype: Any,
    ) -> None:
        self.operation, self.inputs, self.parameters = operation, tuple(inputs), tuple(parameters)
        self.shape, self.dtype = shape, dtype

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def form(self) -> tuple[Any, ...]:
        """Its operation and then its parameters, to match patterns against."""
        return self.operation, *self.parameters

    @property
    def is_float(self) -> bool:
        return bool(self.dtype == FLOAT)

    @property
    def function(self) -> Scalar | None:
        """What it applies, if it works item by item."""
        return self.parameters[0] if self.operation == "itemwise" else None

    @property
    def number(self) -> Value:
        """Its value, if it is a constant scalar."""
        return self.parameters[0] if self.operation == "constant" and not self.shape else None


class Graph(NamedTuple):
    nodes: list[Node]  # each comes after its inputs
    outputs: list[Node]
    input_count: int


class Builder:
    """Adds nodes to a list. A node that repeats an earlier one is not added, but shared."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._known: dict[Hashable, Node] = {}

    def add(
        self,
        operation: Operation,
        inputs: Sequence[Node],
        parameters: Sequence[Any],
        shape: Shape,
        dtype: Any = None,
    ) -> Node:
        """Add a node. Its dtype is by default that of its first input."""
        dtype = inputs[0].dtype if dtype is None else dtype
        key = (operation, *inputs, *map(_hashable, parameters), shape, dtype)
        if key not in self._known:
            self._known[key] = Node(operation, inputs, parameters, shape, dtype)
            self.nodes.append(self._known[key])
        return self._known[key]

    def copy(self, node: Node) -> Node:
        return self.add(node.operation, node.inputs, node.parameters, node.shape, node.dtype)

    def constant(self, value: Value) -> Node:
        array = as_array(value)
        return self.add("constant", (), [value], array.shape, array.dtype)

    def check(self, condition: Node, expected: bool = True) -> Node:
        return self.add("check", [condition], [expected], (), BOOL)

    def drop_checks(self, start: int) -> None:
        """Forget the checks from a position on."""
        self.nodes[start:] = [each for each in self.nodes[start:] if each.operation != "check"]
        self._known = {key: it for key, it in self._known.items() if it.operation != "check"}


def _hashable(parameter: Any) -> Hashable:
    if type(parameter) is ndarray:
        return id(parameter)  # the node keeps it alive
    is_plain = isinstance(parameter, float | tuple)  # `repr` tells -0.0 from 0.0, and shows slices
    return repr(parameter) if is_plain else parameter


Rule = Callable[[Builder, Node], Node | None]


def rewritten(graph: Graph, rule: Rule) -> Graph:
    """The graph with each node replaced by what the rule gives for it, or kept if that is None."""
    builder, new = Builder(), dict[Node, Node]()
    for old in graph.nodes:
        inputs = [new[each] for each in old.inputs]
        node = Node(old.operation, inputs, old.parameters, old.shape, old.dtype)
        new[old] = rule(builder, node) or builder.copy(node)
    return Graph(builder.nodes, [new[each] for each in graph.outputs], graph.input_count)


def listing(graph: Graph) -> Iterator[str]:
    """The graph as text, for `xetal ir --staged`."""
    names: dict[Node, str] = {}
    for node in graph.nodes:
        if node.number is not None:
            names[node] = str(node.number)
            continue
        names[node] = f"%{len(names) + 1}"
        kind = {"f": "Float", "i": "Int", "b": "Bool", "u": "Char"}[node.dtype.kind]
        result = f"{names[node]}: {kind}{list(node.shape) or ''} = " * (node.operation != "check")
        words = [*filter(None, _described(node)), ", ".join(names[each] for each in node.inputs)]
        yield f"  {result}{' '.join(words)}".rstrip()
    yield f"  return {', '.join(names[each] for each in graph.outputs)}"


def _described(node: Node) -> list[str]:
    match node.form:
        case "itemwise", function, _:
            return [function.name]
        case (("fold" | "scan"), function, _, axis):
            return [node.operation, function.name, f"along {axis + 1} of"]
        case "check", expected:
            return ["check", "not all" * (not expected)]
        case "cut", index:
            return ["cut", f"[{', '.join(map(_index_text, index))}]"]
    return [node.operation]


def _index_text(part: slice | int) -> str:
    ends = [part] if isinstance(part, int) else [part.start, part.stop, part.step]
    return ":".join("" if each is None else str(each) for each in ends).removesuffix(":")
