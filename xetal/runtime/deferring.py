"""Puts off importing the modules that others import for functions that a run seldom calls."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


class _StandIn(ModuleType):
    """Each of its attributes is a function that imports the real module, and calls its own."""

    def __getattr__(self, name: str) -> Callable[..., object]:
        def forward(*arguments: object, **named: object) -> object:
            self.withdraw()
            return getattr(import_module(self.__name__), name)(*arguments, **named)

        return forward

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


@contextmanager
def deferring(*names: str) -> Iterator[None]:
    """Whoever imports one of these modules meanwhile gets a stand-in, unless it is loaded."""
    stand_ins = list(map(_StandIn, names))
    for each in stand_ins:
        sys.modules.setdefault(each.__name__, each)
    try:
        yield
    finally:
        for each in stand_ins:
            each.withdraw()
