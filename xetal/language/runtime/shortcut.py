"""Marks the functions that an engine may replace with quicker ones on large arrays.

The marked function is the definition. Its replacement is listed in `fast/shortcuts/__init__.py`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numpy import ndarray

from xetal.language.runtime.engine import engine
from xetal.language.values.arrays import Value
from xetal.language.values.functions import spreader

Code = TypeVar("Code", bound=Callable[..., Value])

EAGERNESS = 1  # tests raise it, to try the shortcuts on small arrays


def shortcut(least: int = 1024) -> Callable[[Code], Code]:
    """Offer a call to the engine first, if its first argument has at least `least` items."""

    def mark(plain: Code) -> Any:
        spread = spreader(plain.__code__.co_argcount)

        def call(*arguments: Value) -> Value:
            x = arguments[0]
            if type(x) is ndarray and x.size * EAGERNESS >= least and (running := engine(None)):
                if (result := running.shortcut(call, arguments)) is not None:
                    return result
            return spread(plain, [*arguments])

        return call

    return mark
