"""The runner for `--engine jax`, which compiles a graph for whatever devices JAX finds.

JAX's own settings are changed only inside `_settings`, so a host that uses JAX too never notices.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import and_
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from xetal import cores
from xetal.fast.staging.graph import Graph, Node
from xetal.fast.staging.jax_rules import FUNCTIONS, computed
from xetal.fast.staging.runners import Copies, Program
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import tell
from xetal.language.primitives.scalar import Scalar
from xetal.language.runtime import progress
from xetal.language.runtime.recursion import foreign_code
from xetal.language.values.arrays import FLOAT, Shape, Value, as_array, as_value

_EMBEDDED = 64  # items; a larger constant is passed in, or XLA would fold it while it compiles
_COMPILER_OPTIONS: Any = {"xla_cpu_prefer_vector_width": 512}  # where the processor has it


class JaxRunner:
    converts = True

    def __init__(self, float32: bool) -> None:
        with _settings():
            devices = jax.local_devices()
        self.float32, self.shards = float32, len(devices) > 1
        self.name = "JAX, in single precision" if float32 else "JAX"
        self.flags = ["--float32"] * float32 + ["--engine", "jax"]
        self._mesh = Mesh(np.array(devices), ("batch",))
        self._everywhere = NamedSharding(self._mesh, PartitionSpec())
        self._copies = Copies(self._on_devices)
        tell(f"JAX runs on {', '.join(f'{each.device_kind} {each.id}' for each in devices)}")

    def supports(self, function: Scalar) -> bool:
        return function in FUNCTIONS

    def put(self, leaf: Value) -> Any:
        return self._copies.of(leaf) if type(leaf) is np.ndarray else as_array(leaf)

    def _on_devices(self, array: Any) -> Any:
        """Always a copy: JAX might use the array itself, which its owner may yet amend."""
        with _settings():
            return jax.device_put(np.array(array, self._dtype(array), order="C"), self._everywhere)

    def _dtype(self, x: Any) -> Any:
        """A scalar stays double, since it may be counting steps."""
        return np.dtype(np.float32) if self.float32 and x.dtype == FLOAT and x.shape else x.dtype

    def get(self, leaf: Any) -> Value:
        return as_value(np.array(leaf, FLOAT if leaf.dtype.kind == "f" else leaf.dtype))

    def compiled(self, graph: Graph) -> Program:
        passed = [it for it in graph.nodes if it.operation == "constant" and it.size > _EMBEDDED]
        constants = [self.put(each.parameters[0]) for each in passed]
        executable: list[Any] = []  # it is compiled for the first inputs
        function = jax.jit(
            lambda inputs, constants: self._traced(graph, inputs, dict(zip(passed, constants))),
            in_shardings=self._everywhere,
            out_shardings=self._everywhere,
        )

        def replay(inputs: Sequence[Any]) -> list[Any] | None:
            with _settings():
                if not executable:
                    progress.make_way()
                    tell(f"compiling {len(graph.nodes):,} operations for JAX")
                    lowered = function.lower(list(inputs), constants)
                    # Another thread compiles, so that Ctrl-C reaches this one.
                    executable.append(
                        cores.pool().submit(lowered.compile, _COMPILER_OPTIONS).result()
                    )
                holds, outputs = executable[0](list(inputs), constants)
                return list(outputs) if np.asarray(holds) else None

        return replay

    def _traced(self, graph: Graph, inputs: Sequence[Any], values: dict[Node, Any]) -> Any:
        """Whether every check holds, and the outputs."""
        conditions: dict[Shape, Any] = {(): True}  # those of one shape are reduced in one pass
        split = self._to_shard(graph)
        for node in graph.nodes:
            if node.operation == "input":
                values[node] = inputs[node.parameters[0]]
            elif node not in values:
                arguments = [values[each] for each in node.inputs]
                values[node] = computed(node, arguments, self._dtype(node))
            if node.operation == "check":
                shape = values[node].shape
                conditions[shape] = conditions.get(shape, True) & values[node]
            elif node in split:
                by_rows = NamedSharding(self._mesh, PartitionSpec("batch"))
                values[node] = jax.lax.with_sharding_constraint(values[node], by_rows)
        holds = reduce(and_, map(jax.numpy.all, conditions.values()))
        return holds, [values[each] for each in graph.outputs]

    def _to_shard(self, graph: Graph) -> list[Node]:
        """What to split: the arguments of batches, or else the rows of the first product."""
        marked = [node for node in graph.nodes if node.operation == "shard"]
        rows = [node.inputs[0] for node in graph.nodes if node.operation == "product"]
        count = self._mesh.size
        return [each for each in marked or rows[:1] if count > 1 and each.shape[0] >= count]


@contextmanager
def _settings() -> Iterator[None]:
    """Ints have 64 bits, and single precision is not cut further to a GPU's own formats."""
    try:
        with foreign_code(), jax.enable_x64(True), jax.default_matmul_precision("highest"):
            with jax.numpy_rank_promotion("allow"), jax.numpy_dtype_promotion("standard"):
                yield
    except RuntimeError as failure:
        if "RESOURCE_EXHAUSTED" in str(failure):
            raise MemoryError from None
        raise XetalError("engine", f"JAX failed: {str(failure).splitlines()[0]}") from None
