"""The interface between the language and whatever runs its procedures.

`evaluator/walking.py` has the plain engine, which defines what each method must give. Other engines
give the same results faster, show the steps, or work out shapes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from xetal.language.evaluator.ir import Procedure
    from xetal.language.primitives.loops import Loop
    from xetal.language.values.arrays import Array, Shape, Value

    Call = Callable[..., Value]


class Engine(Protocol):
    def run(self, procedure: Procedure, arguments: list[Value], /) -> Value:
        """Call a procedure. It empties the list, so that the caller keeps no argument alive."""

    def caller(self, f: Value, arity: int, times: int, /) -> Call:
        """A Python function that applies f. `times` says how often it is about to be called."""

    def iterate(self, loop: Loop, /) -> Value:
        """Take a loop's remaining steps, and give its last state."""

    def batched(
        self, name: str, f: Value, arguments: list[Array], frame: Shape, call: Call | None, /
    ) -> Array:
        """Apply an operator's operand f at many places of a frame at once, if the engine can.

        It gives the results for the first n places, where n may be 0, and the operator does the
        rest one by one. Each argument's first axes are the frame's, or have length 1 and broadcast.
        `call` does the work of one place, if that is more than applying f.
        """

    def shortcut(self, plain: Call, arguments: Sequence[Value], /) -> Value:
        """The result of a function marked `@shortcut`, or None if the function itself must run."""

    def note_unbatched(self, name: str, times: int, reason: str, /) -> None:
        """Note for `)time` why an operator has to call its operand item by item."""


_current: ContextVar[Engine] = ContextVar("engine")
engine = _current.get


@contextmanager
def using(chosen: Engine) -> Iterator[None]:
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)
