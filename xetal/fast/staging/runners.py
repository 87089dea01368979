"""The interface of a runner of graphs, and a cache of the arrays that it has converted."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol
from weakref import ref

from xetal.fast.staging.graph import Graph
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import Array, Value

# It takes the inputs and gives the outputs, all in the runner's form, or None if a check fails.
Program = Callable[[Sequence[Any]], list[Any] | None]

_WORTH_KEEPING = 256  # items


class Runner(Protocol):
    name: str  # for `)time`
    flags: list[str]  # the options that choose it
    float32: bool
    converts: bool  # whether its form of an array is a copy
    shards: bool  # whether it has several devices

    def supports(self, function: Scalar) -> bool: ...

    def put(self, leaf: Value) -> Any:
        """A scalar or a flat array, in the runner's own form."""

    def get(self, leaf: Any) -> Value:
        """The inverse of `put`."""

    def compiled(self, graph: Graph) -> Program: ...


class Copies:
    """An array never changes, so its converted copy serves for as long as it lives."""

    def __init__(self, convert: Callable[[Array], Any]) -> None:
        self._convert = convert
        self._kept: dict[int, tuple[ref[Any], Any]] = {}

    def of(self, array: Array) -> Any:
        if array.size < _WORTH_KEEPING:
            return self._convert(array)
        address, owner = id(array), ref(self)

        def forget(_: object) -> None:
            if copies := owner():
                del copies._kept[address]

        if address not in self._kept:
            self._kept[address] = ref(array, forget), self._convert(array)
        return self._kept[address][1]
