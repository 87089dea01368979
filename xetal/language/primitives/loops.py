"""How an operator calls its operand many times: step after step, or on each place of a frame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from math import prod
from typing import Any, Self

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime import progress
from xetal.language.runtime.engine import engine
from xetal.language.runtime.host import host
from xetal.language.values.arrays import Array, Shape, Value, cells_of, checked_shape, shape_of
from xetal.language.values.traced import tracers

_MAX_NOTES = 3  # an error names at most this many of the loops around it
MANY_CELLS = 16  # an operator on fewer leaves the progress line to the loops inside it


class Loop:
    """Applies f to a state repeatedly. Use it in a `with` statement, and let the engine run it.

    If there are `cells`, each step also gets the next one. `watch` sees the state after each step,
    or just one `part` of it, and may end the loop by giving True. An operator with no state
    iterates over `steps` itself: it uses a Loop only for the progress line, and to number the step
    in an error.
    """

    def __init__(
        self,
        name: str,
        f: Value,
        state: Value,
        times: int | None,
        cells: Sequence[Value] = (),
        watch: Callable[[Value], bool | None] | None = None,
        part: int | None = None,
        is_quiet: bool = False,
    ) -> None:
        self.name, self.f, self.times = name, f, times
        self.cells, self.watch, self.part, self.is_quiet = cells, watch, part, is_quiet
        self.state = [state]  # a step takes it out, so that nothing else keeps the old one alive
        self.steps: Iterator[int] = count() if times is None else iter(range(times))
        self.done = 0
        self.line: progress.Line | None = None

    @property
    def arity(self) -> int:
        """How many arguments f takes at each step."""
        return 2 if self.cells else 1

    def __enter__(self) -> Self:
        if not (self.is_quiet or progress.LINE.get() or tracers()):
            self.line = progress.Line(self.times)
            progress.LINE.set(self.line)
            if progress.is_watched(self.part is not None) and not host().console.is_mid_line:
                self.steps = self.line.counting(self.steps)
        return self

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> None:
        self.watch = None  # it may refer to the loop, and a cycle would keep f alive
        if self.line:
            progress.make_way(for_good=True)
            progress.LINE.set(None)
        if isinstance(failure, XetalError) and len(failure.notes) < _MAX_NOTES:
            total = "" if self.times is None else f" of {self.times}"
            failure.notes.append(f"at step {self.done + 1}{total} of `{self.name}`")


def over_frame(name: str, f: Value, arguments: list[Array], frame: Shape, call: Any = None) -> Any:
    """The results for all the places, in row-major order: an array of them, or else a list.

    See `Engine.batched` for the arguments.
    """
    done, places = engine().batched(name, f, arguments, frame, call), prod(frame)
    if places and len(done) == places:
        return done
    results = cells_of(done) if len(done) else []
    streams = [islice(_cells(each, frame), len(results), None) for each in arguments]
    call = call or engine().caller(f, len(arguments), places)
    cell: Shape = ()
    with Loop(name, f, None, places, is_quiet=places < MANY_CELLS) as loop:
        steps = islice(loop.steps, len(results), None)
        for loop.done, x in zip(steps, zip(*streams, strict=True), strict=True):
            results.append(result := call(x[0]) if len(x) == 1 else call(x[0], x[1]))
            if getattr(result, "shape", ()) != cell:  # check the size of the whole result early
                checked_shape(frame + (cell := shape_of(result)))
    return results


def _cells(argument: Array, frame: Shape) -> Iterable[Value]:
    """An argument's cell for each place of the frame."""
    own = argument.shape[: len(frame)]
    cells = cells_of(argument.reshape((prod(own), *argument.shape[len(frame) :])))
    if own == frame:
        return cells
    return map(cells.__getitem__, np.broadcast_to(np.arange(len(cells)).reshape(own), frame).flat)
