"""The tracer that records a call as a graph.

It is the outermost tracer, so by the time an operation reaches it, any batch or gradient has been
worked out in core operations too. A stand-in also has the value of this call, which decides guards
and shapes. Each such decision is recorded as a check.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from numpy import ndarray

from xetal.fast.metering import Metered
from xetal.fast.passes import fusing
from xetal.fast.plans import Plan
from xetal.fast.staging.conditions import CONDITIONS
from xetal.fast.staging.graph import VIEWS, Builder, Node, Operation
from xetal.fast.staging.runners import Runner
from xetal.fast.staging.signatures import NotStagedError, Signature, flattened, rebuilt
from xetal.language.evaluator.ir import Procedure
from xetal.language.primitives import arithmetic as a
from xetal.language.primitives import core, logic
from xetal.language.primitives.arguments import as_bools, is_between
from xetal.language.primitives.core import Index, Patch
from xetal.language.primitives.random import state_after
from xetal.language.primitives.record import Builtin
from xetal.language.primitives.scalar import Scalar, is_float, itemwise, magnitude
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.host import host
from xetal.language.values.arrays import (
    BOOL,
    FLOAT,
    INT,
    MAX_INT,
    OBJECT,
    Array,
    Shape,
    Value,
    as_array,
    as_value,
)
from xetal.language.values.slots import UNSET, Slot
from xetal.language.values.traced import Tracer, tracers
from xetal.tracing.derivatives import over
from xetal.tracing.stand_in import StandIn, conversion

MAX_NODES = 20_000  # the limit on a recording's nodes, and on its calls
_FEW_NODES = 2000  # the same limit, for a graph that is not `is_wanted`
_MOSTLY = 16  # with this many scalar operations for each one on arrays, a graph does not pay
LONG_LOOP = 128  # a loop of this many steps is not unrolled into a graph
_MAX_DEPTH = 400  # nested calls
_USUAL_BOUND = 2**31 - 1  # the product of two Ints below it cannot overflow

# Folds that a runner does in one go. The others are recorded cell by cell.
_FOLDED = (a.add, a.multiply, a.maximum, a.minimum)
_FOLDED_BOOLS = (logic.both, logic.either)


class Staged(StandIn):
    __slots__ = ("node", "value")

    def __init__(self, recorder: "Recorder", node: Node, value: Value) -> None:
        self.tracer, self.node, self.value = recorder, node, value
        self.shape, self.dtype = node.shape, node.dtype


class Recorder(Tracer, Metered):
    """Records one call. Unless the graph `is_wanted` regardless, it declines if it won't pay."""

    def __init__(self, runner: Runner, is_wanted: bool) -> None:
        self.builder, self.input_count = Builder(), 0
        self.state: list[tuple[Slot | Dice, Signature]] = []  # inputs besides the arguments
        self.assigned: dict[Slot, None] = {}
        self._runner, self._is_wanted, self._on_arrays = runner, is_wanted, 0
        self._most = MAX_NODES if is_wanted else _FEW_NODES
        self._old_values: dict[Slot, Value] = {}
        self._dice: Dice | None = None
        self._bounds: dict[Node, int] = {}  # upper bounds on the absolute values of Ints
        self._calls = self._depth = 0

    def __exit__(self, *exception: object) -> None:
        """Restore the `!` variables, so that recording changes nothing."""
        super().__exit__()
        for slot, value in self._old_values.items():
            slot.value = value

    @property
    def draws(self) -> int:
        return self._dice.drawn if self._dice else 0

    # Stand-ins

    def take_in(self, value: Value) -> tuple[Signature, Value]:
        """A value's signature, and the value with each of its leaves an input of the graph."""
        leaves: list[Value] = []
        signature = flattened(value, leaves)
        first, self.input_count = self.input_count, self.input_count + len(leaves)
        inputs = [self._made("input", [], [at], leaf) for at, leaf in enumerate(leaves, first)]
        return signature, rebuilt(signature, iter(inputs))

    def node_of(self, x: Value) -> Node:
        if isinstance(x, Staged):
            return x.node
        if as_array(x).dtype == OBJECT:
            raise NotStagedError("it works on boxes")
        if type(x) is ndarray and 0 in x.strides and x.size > 1:  # it repeats a smaller array
            once = x[tuple(slice(None if stride else 1) for stride in x.strides)]
            small = self.builder.constant(as_value(once.reshape(()) if once.size == 1 else once))
            return self.builder.add("spread", [small], (), x.shape)
        return self.builder.constant(as_value(x))

    def _made(
        self, operation: Operation, inputs: Sequence[Value], parameters: Sequence[Any], value: Value
    ) -> Value:
        array = as_array(value)
        if not array.size:
            return array
        nodes = [self.node_of(each) for each in inputs]
        self._decline_if_poor(operation, array.size, nodes)
        node = self.builder.add(operation, nodes, parameters, array.shape, array.dtype)
        if operation in (*VIEWS, "gather") and nodes[0] in self._bounds:
            self._bounds[node] = self._bounds[nodes[0]]
        return Staged(self, node, as_value(value))

    def _decline_if_poor(self, operation: Operation, size: int, inputs: list[Node]) -> None:
        count = len(self.builder.nodes)
        self._on_arrays += size > 1 or any(each.shape for each in inputs)
        if count > self._most:
            raise NotStagedError(f"it has more than {self._most:,} operations", final=True)
        if self._is_wanted or operation == "input":
            return
        if count > _MOSTLY * (self._on_arrays + _MOSTLY):
            raise NotStagedError("it works mostly on scalars", final=True)
        if size >= fusing.LARGE and operation not in VIEWS:
            raise NotStagedError("its arrays are large, so a graph would save nothing", final=True)

    def _run(
        self,
        operation: Operation,
        code: Callable[..., Value],
        inputs: Sequence[Value],
        *parameters: Any,
    ) -> Value:
        """Do an operation on this call's arrays, and record it."""
        arrays = [as_array(_value_of(each)) for each in inputs]
        return self._made(operation, inputs, parameters, code(*arrays))

    def concrete(self, x: Staged) -> Value:
        """This call's value, with a check that a replay has the same."""
        if is_float(x) and (x.shape or math.isnan(x.value)):
            raise NotStagedError("it compares or prints whole arrays of Floats")
        if is_float(x) and not x.value:  # their reciprocals tell 0.0 from -0.0
            self._require(logic.equal(over(1.0, x), over(1.0, x.value)))
        else:
            self._require(logic.equal(x, x.value))
        return x.value

    def unwrap(self, x: Staged) -> NoReturn:
        raise NotStagedError("it failed")  # only the message of an error looks at items

    def call_opaque(self, record: Builtin, arguments: Sequence[Value]) -> NoReturn:
        raise NotStagedError(f"it calls `{record.name}`")

    def branch(
        self, condition: Staged, if_true: Callable[[], Value], if_false: Callable[[], Value]
    ) -> Value:
        return if_true() if self.holds(as_bools("?", condition)) else if_false()

    def _require(self, condition: Value) -> None:
        if not core.holds(condition):
            raise NotStagedError("it fails, or comes close to failing")

    # State and effects

    def before_effect(self, what: str) -> NoReturn:
        raise NotStagedError(f"it {what}")

    def before_read(self, slot: Slot) -> None:
        """Make an outer `!` variable an input of the graph, and put stand-ins in its slot."""
        if self not in slot.tracers and slot not in self._old_values:
            signature, staged = self.take_in(slot.value)
            self.state.append((slot, signature))
            slot.note()
            self._old_values[slot], slot.value = slot.value, staged

    def before_assign(self, slot: Slot) -> None:
        if self not in slot.tracers:
            if slot.value is UNSET:
                self.before_effect("gives a variable its first value")
            self.before_read(slot)
            self.assigned[slot] = None

    def dice(self) -> Dice:
        if not self._dice:
            signature, seed = self.take_in(state_after(host().dice, 0))
            self.state.append((host().dice, signature))
            self._dice = Dice(seed)
        return self._dice

    def enter_call(self, plan: Plan) -> Procedure:
        self._calls, self._depth = self._calls + 1, self._depth + 1
        if self._calls > self._most or self._depth > _MAX_DEPTH:
            raise NotStagedError("it makes too many calls", final=True)
        return plan.unfused

    def leave_call(self) -> None:
        self._depth -= 1

    def checkpoint(self) -> Callable[[], None]:
        start, depth = len(self.builder.nodes), self._depth

        def write_off() -> None:
            self.builder.drop_checks(start)
            self._depth = depth
            self._bounds.clear()  # some of them rested on those checks

        return write_off

    # Ints

    def _bounded(self, growth: Callable[..., int], *arguments: Value) -> int:
        """A bound on an Int result, with the checks on its arguments that rule out overflow."""
        for is_tight in (False, True):
            if (bound := growth(*[self._bound(each, is_tight) for each in arguments])) <= MAX_INT:
                return bound
        raise NotStagedError("its Ints come close to overflowing")

    def _bound(self, x: Value, is_tight: bool) -> int:
        """A bound on x's Ints, enforced by a check. A tight one is twice this call's largest."""
        if not isinstance(x, Staged) or x.dtype == BOOL:
            return 1 if isinstance(x, Staged) else magnitude(as_value(x))
        if is_tight or x.node not in self._bounds:
            roomy = min(2 * magnitude(x.value) + 1, MAX_INT)
            limit = roomy if is_tight else max(roomy, _USUAL_BOUND)
            if limit < self._bounds.get(x.node, MAX_INT + 1):
                self._require(is_between(x, -limit, limit))
        return self._bounds[x.node]

    # The core operations

    def holds(self, x: Value) -> bool:
        outcome = core.holds(_value_of(x))
        node = self.builder.check(self.node_of(x), outcome).inputs[0]
        if outcome and node.function is a.between:
            ints, *ends = node.inputs
            bound = max(abs(end.number) for end in ends)
            self._bounds[ints] = min(bound, self._bounds.get(ints, bound))
        return outcome

    def itemwise(self, function: Scalar, arguments: Sequence[Value], exact: bool) -> Value:
        lacks_condition = function.may_fail and function not in CONDITIONS
        if lacks_condition or not self._runner.supports(function):
            raise NotStagedError(f"the engine has no rule for `{function.name}`")
        arguments = _widened(function, arguments)
        if function in (a.constant, a.to_float):
            return arguments[0]
        if function in CONDITIONS:
            self._require(CONDITIONS[function](*arguments))
        is_bounded = function.growth and not is_float(arguments[0])
        bound = self._bounded(function.growth, *arguments) if is_bounded else None
        value = itemwise(function, [_value_of(each) for each in arguments], exact)
        result = self._made("itemwise", arguments, (function, exact), value)
        if bound is not None:
            self._bounds.setdefault(result.node, bound)
        return result

    def reshape(self, x: Staged, shape: Shape) -> Array:
        return self._run("reshape", lambda it: it.reshape(shape), [x])

    def transpose(self, x: Staged, order: Sequence[int]) -> Array:
        order = tuple(map(int, order))
        return self._run("transpose", lambda it: it.transpose(order), [x], order)

    def cut(self, x: Staged, index: Index) -> Array:
        return self._run("cut", lambda it: it[index], [x], index)

    def spread(self, x: Staged, shape: Shape) -> Array:
        return self._run("spread", lambda it: core.spread(it, shape), [x])

    def before_batch(self, x: Array) -> Array:
        is_split = (
            self._runner.shards and (type(x) is ndarray or self.owns(x)) and x.dtype != OBJECT
        )
        return self._run("shard", lambda it: it, [x]) if is_split else x

    def before_loop(self, times: int) -> None:
        if times >= LONG_LOOP and tracers()[-1] is self:
            raise NotStagedError("it holds a long loop, whose own step may be staged", final=True)

    def overlay(self, shape: Shape, patches: Sequence[Patch]) -> Array:
        parts, indexes = zip(*patches, strict=True)
        return self._run(
            "overlay", lambda *them: core.overlay(shape, [*zip(them, indexes)]), parts, *indexes
        )

    def join(self, parts: Sequence[Array], axis: int) -> Array:
        axis, parts = axis % parts[0].ndim, [each for each in parts if each.size]
        return self._run("join", lambda *them: core.join(them, axis), parts, axis)

    def gather(self, x: Array, indices: Value) -> Value:
        if isinstance(indices, int):
            return self.cut(x, (int(indices),))
        return self._run("gather", core.gather, [x, as_array(indices).astype(INT, copy=False)])

    def scatter(self, x: Array, indices: Array, cells: Array, adds: bool) -> Array:
        if not cells.size:
            return x
        return self._run("scatter", partial(core.scatter, adds=adds), [x, indices, cells], adds)

    def fold(self, function: Scalar, x: Staged) -> Value:
        if not (ready := self._foldable(function, x)):
            return core.fold_by_cells(function, x)
        return self._run("fold", lambda it: core.fold(function, it), ready, function, True, 0)

    def scan(self, function: Scalar, x: Staged, exact: bool) -> Array:
        if not (ready := self._foldable(function, x)):
            return core.scan_by_steps(function, x)
        return self._run(
            "scan", lambda it: core.scan(function, it, exact), ready, function, exact, 0
        )

    def _foldable(self, function: Scalar, x: Array) -> list[Array]:
        """x in a list, ready for a fold or scan that cannot fail, or else an empty list."""
        if function not in _FOLDED:
            return [x] * (function in _FOLDED_BOOLS and x.dtype == BOOL)
        if function is a.add and not is_float(x):
            self._bounded(lambda it: it * len(x), x)
        elif function is a.multiply and not is_float(x):
            self._bounded(lambda it: it ** min(len(x), 64), x)
        return [x.astype(INT) if x.dtype == BOOL else x]

    def sort(self, x: Staged) -> Array:
        return self._run("sort", core.sort, [x])

    def grade(self, x: Staged) -> Array:
        return self._run("grade", core.grade, [x])

    def product(self, x: Array, y: Array, exact: bool) -> Array:
        if not is_float(x):
            x, y = x.astype(INT, copy=False), y.astype(INT, copy=False)
            self._bounded(lambda p, q: p * q * x.shape[-1], x, y)
        return self._run("product", lambda p, q: core.product(p, q, exact), [x, y], exact)


def _value_of(x: Value) -> Value:
    return x.value if isinstance(x, Staged) else x


def _widened(function: Scalar, arguments: Sequence[Value]) -> Sequence[Value]:
    """The arguments in the dtype that the function computes in, so that a result's never varies."""

    def widened(x: Value) -> Value:
        held = as_array(x).dtype
        wanted = FLOAT if function.result is FLOAT else INT if held == BOOL else held
        return x if held == wanted else as_value(as_array(x).astype(wanted))

    if function.result is BOOL or function is conversion(function.result):
        return arguments
    numbers = 2 if function is a.choose else len(arguments)  # its mask stays as it is
    return [*map(widened, arguments[:numbers]), *arguments[numbers:]]
