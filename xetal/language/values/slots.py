"""Slots, the only values that change as a program runs, and the journal that undoes changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from xetal.language.diagnostics.errors import XetalError
from xetal.language.values.arrays import Value
from xetal.language.values.traced import tracers

UNSET: Value = object()


class Slot:
    """The home of a top-level or `!` variable, which every function that sees it shares."""

    __slots__ = ("noted_in", "tracers", "value")

    def __init__(self, value: Value = UNSET) -> None:
        self.value = value
        self.noted_in = journal(None)  # the last journal that needs no more notes about it
        self.tracers = tracers()  # the tracers that were running when it was made

    def read(self, name: str) -> Value:
        if self.value is UNSET:
            message = f"`{name}` is used before its definition has run"
            hint = "move its definition above the statement that needs it"
            raise XetalError("undefined-name", message, hint=hint)
        if name[-1] == "!":
            for tracer in tracers():
                tracer.before_read(self)
        return self.value

    def assign(self, value: Value) -> None:
        for tracer in tracers():
            tracer.before_assign(self)
        if current := journal(None):
            current.assignments += 1
        self.note()
        self.value = value

    def note(self) -> None:
        """Before a change, save the old value in the journal. Once for each input is enough."""
        if (current := journal(None)) and self.noted_in is not current:
            current.old_values.append((self, self.value))
            self.noted_in = current


class Journal:
    """What one input has changed."""

    def __init__(self) -> None:
        self.old_values: list[tuple[Slot, Value]] = []
        self.assignments = 0  # a cache can tell from this count that a variable has changed

    def undo(self) -> None:
        for slot, value in reversed(self.old_values):
            slot.value = value


_current: ContextVar[Journal] = ContextVar("journal")
journal = _current.get


@contextmanager
def journaling(outer: Journal | None) -> Iterator[Journal]:
    """Start a journal for an input. If it runs inside another, `outer` inherits its entries."""
    token = _current.set(own := Journal())
    try:
        yield own
    finally:
        _current.reset(token)
        if outer:
            outer.old_values += own.old_values
            outer.assignments += own.assignments
        own.old_values.clear()
