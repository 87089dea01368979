"""What the engine tells a tracer that may give up when its work grows too large."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from xetal.fast.plans import Plan
from xetal.language.evaluator.ir import Procedure
from xetal.language.values.arrays import Array
from xetal.language.values.traced import tracers


class Metered:
    """A tracer that counts its work. The batch and the recorder are such tracers."""

    def enter_call(self, plan: Plan) -> Procedure:
        """A procedure is being called. The innermost such tracer says which form of it to run."""
        raise NotImplementedError

    def leave_call(self) -> None:
        raise NotImplementedError

    def checkpoint(self) -> Callable[[], None]:
        """A function that discounts the work done from now on, for when a batch declines."""
        raise NotImplementedError

    def before_batch(self, x: Array) -> Array:
        """x is about to be batched inside this tracer, which may mark it for sharding."""
        return x

    def before_loop(self, times: int) -> None:
        """A loop of so many steps is about to run."""


@contextmanager
def tentatively() -> Iterator[None]:
    """If the body fails, each metered tracer discounts the work that was done in it."""
    write_offs = [each.checkpoint() for each in tracers() if isinstance(each, Metered)]
    try:
        yield
    except Exception:
        for write_off in write_offs:
            write_off()
        raise
