"""The one way in which `fast/` can stand in for plain code."""

from collections.abc import Callable
from typing import Any, TypeVar

from numpy import ndarray

from xetal.runtime.functions import spreader
from xetal.runtime.host import host
from xetal.runtime.values import Value

Code = TypeVar("Code", bound=Callable[..., Value])

EAGERNESS = 1  # tests raise it, to try the shortcuts on small arrays


def shortcut(least: int = 1024) -> Callable[[Code], Code]:
    """Mark a function that has a quicker twin for a first argument of `least` items or more."""

    def mark(plain: Code) -> Any:
        spread = spreader(plain.__code__.co_argcount)

        def call(*arguments: Value) -> Value:
            x = arguments[0]
            if type(x) is ndarray and x.size * EAGERNESS >= least and (fast := host().fast):
                if (result := fast.shortcut(call)(*arguments)) is not None:
                    return result
            return spread(plain, arguments)

        return call

    return mark
