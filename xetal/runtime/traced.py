"""What the rest of the interpreter must know of tracing: that a value may be a stand-in.

Batching, gradients and shape checking (see `tracing/`) run a function on stand-ins for its
numbers and characters. A stand-in has a shape and a dtype, and its tracer decides what each core
operation does with it. In an ordinary run there are none.
"""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any


class Traced:
    """A stand-in for a scalar or an array."""

    __slots__ = ("dtype", "shape", "tracer")

    dtype: Any
    shape: tuple[int, ...]
    tracer: Any


# The tracers that are running, outermost first. Each thread has its own.
RUNNING: ContextVar[tuple[Any, ...]] = ContextVar("tracers", default=())
tracers = RUNNING.get


def tracer_of(values: Iterable[Any]) -> Any:
    """The innermost tracer that has a stand-in among the values, or None."""
    found = None
    for value in values:
        if isinstance(value, Traced) and (not found or value.tracer.level > found.level):
            found = value.tracer
    return found


def concrete(value: Any) -> Any:
    """The one plain value that this stands for. A tracer that has none raises an exception."""
    while isinstance(value, Traced):
        value = value.tracer.concrete(value)
    return value


def underlying(value: Any) -> Any:
    """Every item that this stands for, in no particular shape, for a test that all must pass."""
    while isinstance(value, Traced):
        value = value.tracer.unwrap(value)
    return value


def before_effect(what: str, slot: Any = None) -> None:
    """Tell the tracers that the program is about to act on the world, or to change a slot."""
    for tracer in tracers():
        tracer.before_effect(what, slot)
