"""The graphs of one function, and when to record another.

Only counts decide, never the clock, so that a run repeats exactly.
"""

from collections import Counter
from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING

from xetal.fast.staging.signatures import (
    NotStagedError,
    Packed,
    Signature,
    TooEarlyError,
    flattened,
    rebuilt,
)
from xetal.language.runtime.caching import cached_property
from xetal.language.values.arrays import Value, shape_of

if TYPE_CHECKING:
    from xetal.fast.staging.graph import Graph
    from xetal.fast.staging.replays import Replay
    from xetal.fast.staging.runners import Runner

MAX_GRAPHS = 8
IS_FORCED = False  # tests stage every first call, whether that pays or not

# A graph pays after FEW calls with a chosen runner or a large model, after SOME for any other
# gradient, and otherwise after MANY. On small arrays, recording a gradient costs some 25 calls.
FEW, SOME, MANY = 8, 64, 256
_LARGE_MODEL = 2**15  # items

# A site has credit, which a replay adds 1 to and wasted work takes from. At 0 it gives up.
_CREDIT, _MOST_CREDIT = 512, 2048
_MISS, _DECLINE = 2, 128  # the cost of a call that no graph serves, and of a declined recording
_HEAVY_RECORDING, _LIGHT_RECORDING = 32, 192  # beside a light call, a recording costs more
_HEAVY_FAILURE, _LIGHT_FAILURE = 1, 4  # and so does a replay whose check fails
_BACKING_OFF = 7  # each declined recording multiplies the misses to wait for by this


class Context:
    """What all the sites of one engine share. Unless a runner is `chosen`, they use NumPy's."""

    def __init__(self, notes: dict[str, str], chosen: "Runner | None") -> None:
        self.notes, self.chosen = notes, chosen
        self.on_graph: Callable[[str, Graph], None] | None = None  # for `xetal ir --staged`

    @cached_property
    def runner(self) -> "Runner":
        if self.chosen:
            return self.chosen
        from xetal.fast.staging.numpy_runner import NumPyRunner

        return NumPyRunner()


class Site:
    """The graphs of one function, gradient or loop.

    A site is *heavy* if its function takes a gradient, or if the user has chosen a runner.
    """

    def __init__(self, context: Context, name: str, differentiates: bool, is_loop: bool) -> None:
        self.context, self._name = context, name
        self._differentiates, self._is_loop = differentiates, is_loop
        self._is_heavy = differentiates or bool(context.chosen)
        self.calls = 0  # those made so far, and those that a loop is sure to make
        self._graphs: list[tuple[Signature, Replay]] = []  # the last to be used comes first
        self._credit, self._wait = _CREDIT, 1
        self._misses = Counter[int]()  # by the hash of the signature
        self._success, self._reason = "", "its shapes or its guards change from call to call"

    def is_open(self) -> bool:
        """Whether it is still worth trying. If not, its graphs are freed."""
        if self._credit <= 0:
            self._graphs.clear()
            self._note_failure()
        return self._credit > 0

    def is_due(self) -> bool:
        """Whether it is open, and has had enough calls to try a graph."""
        return self.is_open() and (IS_FORCED or self.calls >= (FEW if self._is_heavy else MANY))

    def packed(self, value: Value) -> Packed | None:
        leaves: list[Value] = []
        try:
            signature = flattened(value, leaves)
        except NotStagedError as declined:
            self._decline(declined)
            return None
        runner = self.context.chosen
        return Packed(signature, [*map(runner.put, leaves)] if runner else leaves)

    def unpacked(self, packed: Packed) -> Value:
        runner = self.context.chosen
        return rebuilt(
            packed.signature, map(runner.get, packed.leaves) if runner else iter(packed.leaves)
        )

    def serve(
        self, given: Packed, call: Callable[[Value], Value], argument: Callable[[], Value]
    ) -> Packed | None:
        """What `call(argument())` would give, from a graph. One is recorded if it is time."""
        result = self.replay(given)
        if not result and self._should_record(given) and self._record(given, call, argument()):
            result = self.replay(given)
        if not result:
            self._note_failure()
        return result

    def replay(self, given: Packed) -> Packed | None:
        """The result of the first graph for this signature whose checks hold."""
        for at, (signature, replay) in enumerate(self._graphs):
            if signature == given.signature:
                if (result := replay.run(given.leaves)) is not None:
                    del self._graphs[at]
                    # The next signature shares parts with this one, so they compare quickly.
                    self._graphs.insert(0, (given.signature, replay))
                    self._credit += self._credit < _MOST_CREDIT
                    self.context.notes[self._name] = self._success
                    return result
                self._credit -= _HEAVY_FAILURE if self._is_heavy else _LIGHT_FAILURE
                if not self.is_open():
                    break
        return None

    def _should_record(self, given: Packed) -> bool:
        """Count a call that no graph has served, and say whether it is time to record one."""
        if self.calls < SOME and not (self.context.chosen or IS_FORCED):
            if sum(prod(shape_of(each)) for each in given.leaves) < _LARGE_MODEL:
                self._reason = "it was called too few times"
                return False
        self._credit -= _MISS
        if len(self._misses) > _CREDIT:
            self._misses.clear()
        self._misses[key := hash(given.signature)] += 1
        if is_time := IS_FORCED or self._misses[key] > self._wait:
            del self._misses[key]
        return is_time

    def _record(self, given: Packed, call: Callable[[Value], Value], argument: Value) -> bool:
        from xetal.fast.staging.replays import Purpose, Replay

        runner = self.context.runner
        purpose = Purpose(self._differentiates, self._is_loop, self._is_heavy, IS_FORCED)
        try:
            replay = Replay(runner, call, argument, purpose)
        except NotStagedError as declined:
            self._decline(declined)
            return False
        self._graphs = [(given.signature, replay), *self._graphs[: MAX_GRAPHS - 1]]
        self._credit -= _HEAVY_RECORDING if self._is_heavy else _LIGHT_RECORDING
        self._success = f"{self._name} was staged, on {runner.name}"
        if self.context.on_graph:
            self.context.on_graph(self._name, replay.graph)
        return True

    def _decline(self, declined: NotStagedError) -> None:
        self._reason = declined.reason
        if isinstance(declined, TooEarlyError):
            self._is_heavy = False
        else:
            self._wait *= _BACKING_OFF
            self._credit = 0 if declined.final and not self._graphs else self._credit - _DECLINE
        self._note_failure()

    def _note_failure(self) -> None:
        if self._credit <= 0 or self.context.notes.get(self._name) != self._success:
            self.context.notes[self._name] = f"{self._name} was not staged: {self._reason}"
