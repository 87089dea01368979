"""A cached property that is safe in a forked process."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")


class cached_property(Generic[Result]):
    """As in `functools`, but without the lock that it has in Python 3.11.

    A child that is forked while another thread holds that lock waits for it for ever.
    """

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Result:
        if instance is None:
            return self  # type: ignore[return-value]
        result = vars(instance)[self._compute.__name__] = self._compute(instance)
        return result
