"""Python counts a text's characters, and JavaScript its UTF-16 units."""

from bisect import bisect_left
from itertools import accumulate

Answer = dict[str, object]  # for the page; web/protocol.ts has the types


class Places:
    def __init__(self, text: str) -> None:
        self._units = list(accumulate((1 + (each > "\uffff") for each in text), initial=0))

    def between(self, start: int, end: int) -> Answer:
        """A stretch of characters, as the editor names it."""
        return {"from": self._units[start], "to": self._units[min(end, len(self._units) - 1)]}

    def offset(self, units: int) -> int:
        return bisect_left(self._units, units)
