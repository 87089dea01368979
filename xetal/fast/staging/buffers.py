"""Memory for the arrays inside a graph. It is planned once, and used again by every replay."""

from collections import Counter, defaultdict
from weakref import WeakValueDictionary

import numpy as np

from xetal.language.values.arrays import Array

_ALIGNMENT = 64  # bytes, a line of the cache

# A runner replays one graph at a time, so all its graphs share the k-th block of each size.
SharedMemory = WeakValueDictionary[tuple[int, int], Array]


class Buffer:
    def __init__(self, block: Array, size: int) -> None:
        start = -block.ctypes.data % _ALIGNMENT
        self.bytes = block[start : start + size]
        self.readers = 0  # how many operations have yet to read it


class Pool:
    """Hands out one graph's buffers. The one that was freed last is the likeliest to be cached."""

    def __init__(self, blocks: SharedMemory) -> None:
        self._blocks, self._counts = blocks, Counter[int]()
        self._free: dict[int, list[Buffer]] = defaultdict(list)

    def take(self, size: int) -> Buffer:
        if self._free[size]:
            return self._free[size].pop()
        self._counts[size] += 1
        block = self._blocks.get(key := (size, self._counts[size]))
        if block is None:
            block = self._blocks[key] = np.empty(size + _ALIGNMENT, np.uint8)
        return Buffer(block, size)

    def give_back(self, buffer: Buffer) -> None:
        self._free[buffer.bytes.size].append(buffer)
