"""The default runner. It gives the plain run's results, or computes in single precision."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.fast.staging.buffers import SharedMemory
from xetal.fast.staging.graph import Graph
from xetal.fast.staging.numpy_forms import in_numpy_forms
from xetal.fast.staging.numpy_writer import Writer
from xetal.fast.staging.runners import Copies, Program
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import FLOAT, Value

SINGLE = np.dtype(np.float32)


class NumPyRunner:
    """Runs graphs on NumPy. Scalars are Python numbers, and so always have double precision."""

    shards = False

    def __init__(self, float32: bool = False) -> None:
        self.float32 = self.converts = float32
        self.name = "NumPy, in single precision" if float32 else "NumPy"
        self.flags = ["--float32"] * float32
        self._copies = Copies(lambda array: array.astype(SINGLE))
        self._blocks = SharedMemory()

    def supports(self, function: Scalar) -> bool:
        return True

    def put(self, leaf: Value) -> Any:
        """In single precision, convert a Float array. Views of one array share one copy of it.

        A read-only view is converted by itself: Python has lent it, and may change its base.
        """
        if not (self.float32 and type(leaf) is ndarray and leaf.dtype == FLOAT):
            return leaf
        whole: Any = leaf.base
        is_view = type(whole) is ndarray and whole.dtype == FLOAT and whole.flags.forc
        if not (is_view and leaf.flags.writeable and whole.size <= 4 * leaf.size):
            return self._copies.of(leaf)
        offset, strides = leaf.ctypes.data - whole.ctypes.data, [it // 2 for it in leaf.strides]
        return ndarray(leaf.shape, SINGLE, self._copies.of(whole).ravel("K"), offset // 2, strides)

    def get(self, leaf: Any) -> Value:
        return leaf.astype(FLOAT) if type(leaf) is ndarray and leaf.dtype == SINGLE else leaf

    def compiled(self, graph: Graph) -> Program:
        floats = SINGLE if self.float32 else FLOAT
        program = Writer(
            in_numpy_forms(graph, self.float32), floats, self.put, self._blocks
        ).program()
        return partial(_unless_it_overflows, program) if self.float32 else program


def _unless_it_overflows(program: Program, inputs: Sequence[Any]) -> list[Any] | None:
    """Run the program, but decline on an overflow, which double precision might not have had."""
    try:
        with np.errstate(over="raise"):
            return program(inputs)
    except FloatingPointError:
        return None
