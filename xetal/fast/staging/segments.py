"""A segment is a run of lines on large arrays, which the cores share a block at a time.

Most of a model works on each example apart from the others. A block of examples can then go through
many lines while its arrays stay in the cache, and no thread waits for another meanwhile.
"""

from collections.abc import Iterator
from math import gcd

from xetal import cores
from xetal.fast.staging.lines import Line, Term

# Work is counted in bytes of item-by-item results.
LARGE = 2**22  # the least work of a segment that is worth waking a thread for
LEAST = 2**17  # the least for each line of a block; below it, threads queue for Python's lock
CACHED = 2**19  # the size of a block's widest array, which then stays in the cache
_ENOUGH_UNITS = 8  # a line may leave a segment fewer ways to be cut, but only down to so many


class _Segment:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._units = 0  # every axis that is cut has a multiple of so many items
        self._written: set[int] = set()  # the memory that it writes to
        self._crossed: set[int] = set()  # the memory of which a block uses more than its share

    def depends_on(self, line: Line) -> bool:
        return any(id(each.memory) in self._written for each in line.terms)

    def take(self, line: Line) -> bool:
        """Add the line, if each block of it needs only the same block of the earlier ones."""
        pairs = list(zip(line.terms, line.axes, strict=True))
        extents = [each.array.shape[axis] for each, axis in pairs if axis is not None]
        units = gcd(self._units, *extents)
        crossed = {
            id(it.memory)
            for it, axis in pairs
            if it.memory is not None and not _splits_in_proportion(it, axis)
        }
        written = {id(line.written.memory)} if line.written else set()
        clashes = (crossed | self._crossed) & (written | self._written)
        if not extents or clashes or units < min(max(self._units, 2), _ENOUGH_UNITS):
            return False
        self.lines.append(line)
        self._units = units
        self._written |= written
        self._crossed |= crossed
        return True

    def text(self) -> Iterator[str]:
        work = sum(line.work for line in self.lines)
        count = self._count_blocks(work) if work >= LARGE and len(self.lines) > 1 else 1
        if count < 2:
            yield from (line.text() for line in self.lines)
            return
        yield "def block(at):"
        yield f" start, stop = at * {self._units} // {count}, (at + 1) * {self._units} // {count}"
        for line in self.lines:
            alone = line._replace(template=line.template.replace("matmul", "matmul_alone"))
            yield " " + alone.text([*map(self._part, line.terms, line.axes)])
        yield f"share_out(block, range({count}), least=1)"

    def _count_blocks(self, work: int) -> int:
        """Enough for each to fit the cache, and as many for each thread, but none too small."""
        widest = max(line.written.array.nbytes if line.written else 0 for line in self.lines)
        threads = cores.usable()
        most = min(self._units, work // (LEAST * len(self.lines)))
        wanted = threads * -(-widest // (CACHED * threads))
        count = min(max(wanted, threads), most)
        return count - count % threads or count

    def _part(self, term: Term, axis: int | None) -> str:
        if axis is None:
            return term.name
        size = term.array.shape[axis] // self._units
        return f"{term.name}[{':, ' * axis}start * {size} : stop * {size}]"


def _splits_in_proportion(term: Term, axis: int | None) -> bool:
    """Whether cutting it along the axis cuts the memory that it views in the same proportions."""
    array = term.array
    if axis is None or array.strides[axis] * array.shape[axis] != term.memory.nbytes:
        return False
    return all(stride >= 0 for stride in array.strides)


def in_blocks(lines: list[Line]) -> Iterator[str]:
    segment = _Segment()
    for line in lines:
        if not (line.axes or line.written or segment.depends_on(line)):
            yield line.text()  # it may go ahead of the segment
        elif not (line.axes and segment.take(line)):
            yield from segment.text()
            segment = _Segment()
            if not (line.axes and segment.take(line)):
                yield line.text()
    yield from segment.text()
