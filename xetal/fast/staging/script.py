"""The Python of one graph while it is being written: its lines, its names and its memory."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy import ndarray

from xetal import cores
from xetal.fast.staging.buffers import Pool, SharedMemory
from xetal.fast.staging.lines import Line, Term, by_items
from xetal.fast.staging.runners import Program
from xetal.fast.staging.segments import in_blocks
from xetal.fast.threads import share_out
from xetal.language.diagnostics.errors import XetalError
from xetal.language.values.arrays import Array, Shape


class MissedError(Exception):
    """A check has failed."""


# A line on scalars may go ahead of a check on arrays, and then be the first to find the fault.
_MISSES = (MissedError, XetalError)


class Script:
    def __init__(self, blocks: SharedMemory) -> None:
        self._pool, self._lines = Pool(blocks), list[Line]()
        self._globals: dict[str, Any] = {"MissedError": MissedError, "share_out": share_out}
        self._globals |= {"matmul": cores.matmul, "matmul_alone": np.matmul}

    def function(self, input_count: int, outputs: Sequence[Term]) -> Program:
        body = [*in_blocks(self._lines), f"return [{', '.join(each.name for each in outputs)}]"]
        lines = [
            "def replay(inputs):",
            f" [{', '.join(f'i{at}' for at in range(input_count))}] = inputs",
            " try:",
            *(f"  {line}" for line in body),
            f" except {self.name(_MISSES)}:",
            "  return None",
        ]
        exec(compile("\n".join(lines), "<graph>", "exec"), self._globals)
        program: Program = self._globals.pop("replay")
        return program

    def add(self, line: Line) -> None:
        self._lines.append(line)

    def name(self, value: Any) -> str:
        self._globals[f"k{id(value)}"] = value
        return f"k{id(value)}"

    def call(self, function: Any, count: int) -> str:
        """The template of a call with so many terms."""
        return f"{self.name(function)}({', '.join(['{}'] * count)})"

    def fixed(self, array: Array) -> Term:
        return Term(self.name(array), array, True)

    def variable(self, model: Array, template: str, *terms: Term) -> Term:
        name = f"v{len(self._lines)}"
        self.add(Line(f"{name} = {template}", terms))
        return Term(name, model, False)

    def view(self, x: Term, take: Callable[[Array], Array]) -> Term:
        array = take(x.array)
        view = self.fixed(array) if x.is_fixed else self.variable(array, self.call(take, 1), x)
        view.memory, view.buffer = x.memory, x.buffer
        return view

    def copy(self, x: Term, out: Term) -> Term:
        self.add(by_items("{}[...] = {}", (out, x), out))
        return out

    # Memory

    def new_array(self, shape: Shape, dtype: Any) -> Term:
        """An array that each replay makes anew."""
        made = self.variable(
            np.empty(shape, dtype), f"{self.name(np.empty)}({shape}, {self.name(dtype)})"
        )
        made.memory = made.array
        return made

    def buffered(self, shape: Shape, dtype: Any, like: Array = None) -> Term:
        """An array in a free buffer, with its axes laid out as those of `like` are."""
        model = np.empty(shape, dtype) if like is None else np.empty_like(like, dtype)
        buffer = self._pool.take(model.nbytes)
        array = ndarray(shape, dtype, buffer.bytes, strides=model.strides)
        return Term(self.name(array), array, True, buffer.bytes, buffer)

    def hold(self, term: Term, readers: int) -> None:
        if term.buffer:
            term.buffer.readers += readers

    def release(self, term: Term) -> None:
        """One of its readers has been written. After the last, its buffer is free."""
        if buffer := term.buffer:
            buffer.readers -= 1
            if not buffer.readers:
                self._pool.give_back(buffer)
