"""One run of a built-in's own code on stand-ins, with one guess at each thing that is not known.

The run is both the tracer and the engine, so the calls of operands, and loops of them, come to it.
It hands them to the abstract evaluator, which never sees a stand-in or a guess.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import islice
from math import prod
from typing import Any, Protocol, Self

import numpy as np

from xetal.analysis.shapes.abstract_values import (
    UNKNOWN,
    AbstractArray,
    PartialShape,
    as_abstract,
    join,
    key_of,
    map_parts,
    of_ints,
    partial_shape,
    size_of,
    without_items,
)
from xetal.analysis.shapes.guesses import (
    COUNTS,
    FEW,
    SHAPES,
    Choices,
    WatchedExtent,
    likely_counts,
    likely_extents,
)
from xetal.language.diagnostics.errors import XetalError
from xetal.language.evaluator.ir import Procedure
from xetal.language.evaluator.walking import PlainEngine
from xetal.language.primitives.loops import Loop
from xetal.language.primitives.scalar import is_float
from xetal.language.runtime.engine import engine, using
from xetal.language.values.arrays import (
    BOOL,
    FLOAT,
    INT,
    OBJECT,
    Array,
    Shape,
    Value,
    as_array,
    as_value,
    shape_of,
)
from xetal.language.values.functions import Function, closure
from xetal.language.values.nested import walk
from xetal.language.values.traced import RUNNING, Traced, tracers
from xetal.libraries.layout import has_parts
from xetal.tracing.shapes import HOLE, LONGEST, SMALL, Blank, Shaper, UnknowableError, ints_of
from xetal.tracing.tape import Tape

ITEMS_IN_A_STEP = 128
_MAX_STEPS = 1000  # not counting those inside operands


class Evaluator(Protocol):
    """What a run needs from the abstract evaluator."""

    warnings: list[XetalError]

    def apply(self, f: Value, arguments: Sequence[Value]) -> Value: ...

    def charge(self, steps: int) -> None: ...


class TooLargeError(UnknowableError):
    """The built-in was about to make a large array out of small ones."""


class AbstractRun(Shaper, PlainEngine):
    def __init__(
        self, evaluator: Evaluator, f: Function, arguments: Value, choices: Choices, watches: bool
    ) -> None:
        """If it `watches`, it notes in `watched` how the code uses each guessed extent."""
        self._evaluator, self._f, self._arguments = evaluator, f, arguments
        self._choices, self._watches = choices, watches
        self._known_extents: set[int] = set()
        self._returned: dict[Hashable, Value] = {}  # the stand-ins for what operands gave
        self._steps, self._has_blanks = 0, False
        self.guessed_extents: set[int] = set()
        self.watched: list[WatchedExtent] = []
        self.has_guessed_items = self.has_guessed_rank = False

    def __enter__(self) -> Self:
        self._as_engine = using(self)
        self._as_engine.__enter__()
        self.level, self._token = 0, RUNNING.set((self,))  # it starts with no outer tracers
        return self

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        self._as_engine.__exit__(None, None, None)

    def result(self) -> Value:
        self.charge(1)
        extents = partial(likely_extents, self._f, self._arguments)
        arguments = map_parts(partial(self._to_stand_in, extents), self._arguments)
        result = self._to_abstract(self._f.call(*arguments))
        return without_items(result) if self.has_guessed_items else result

    def charge(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS:
            raise UnknowableError
        self._evaluator.charge(steps)

    def before_making(self, shape: Shape) -> None:
        """A large array may only be made of stand-ins."""
        if prod(shape) <= SMALL:
            return
        if self._choices.made and not self._has_blanks:
            # An extent was guessed to be 0, and other guesses will do.
            raise XetalError("too-large", "")
        if not self._has_blanks:
            raise TooLargeError
        if max(shape) > LONGEST:
            raise UnknowableError
        self.charge(max(shape) * _MAX_STEPS // (4 * LONGEST))

    def concrete(self, x: Blank) -> Value:
        """The built-in needs the items of a stand-in, so they are guessed."""
        if x.dtype == OBJECT:
            raise UnknowableError
        self.charge(x.size // ITEMS_IN_A_STEP)
        if x.ints is not None and HOLE not in x.ints:
            return as_value(x.ints)
        self.has_guessed_items = True
        if x.dtype == INT and (x.size == 1 or (x.ints is not None and x.size <= FEW)):
            counts = likely_counts(self._arguments) if x.size == 1 else COUNTS
            items = [self._choices.choose(counts) if it == HOLE else it for it in ints_of(x).flat]
            return as_value(np.array(items, INT).reshape(x.shape))
        # All 0, all 1, or else as unlike each other as they can be.
        start, step = self._choices.choose([(0, 0), (1, 0), (1, -1) if x.dtype == BOOL else (2, 1)])
        return as_value((start + step * np.arange(x.size)).astype(x.dtype).reshape(x.shape))

    # Values on their way into the built-in, and out of it

    def _to_stand_in(self, extents: Callable[[PartialShape], Sequence[int]], value: Value) -> Value:
        if value is UNKNOWN:
            raise UnknowableError
        if type(value) is Function:
            return self._operand(value)
        self._known_extents.update(filter(None, partial_shape(value) or ()))
        if type(value) is not AbstractArray:
            return value
        options = extents(value.shape) if value.shape and None in value.shape else ()
        if value.shape is None:
            self.has_guessed_rank, shape = True, self._choices.choose(SHAPES)
        else:
            shape = tuple([self._guess_extent(options) if it is None else it for it in value.shape])
        if 0 in shape:  # an empty array is a real one, and so are its cells
            self.charge(max(shape) // SMALL + prod(filter(None, shape)) // (4 * SMALL))
        elif max(shape, default=0) > 2 * LONGEST:
            raise UnknowableError
        self._has_blanks |= 0 not in shape
        ints = value.ints and np.array(value.ints, INT).reshape(shape)
        if self._watches and options and 0 not in shape:
            pairs = zip(value.shape or (), shape, strict=True)
            shape = tuple([it if known else WatchedExtent(it, options) for known, it in pairs])
            self.watched += [it for it in shape if isinstance(it, WatchedExtent)]
        return self.blank(shape, value.dtype, ints)

    def _guess_extent(self, options: Sequence[int]) -> int:
        extent = self._choices.choose(options)
        self.guessed_extents.add(extent)
        return extent

    def _operand(self, f: Function) -> Function:
        """A built-in operand goes through the evaluator, unless it is a bare `+` or the like."""
        record = self._f.builtin
        is_bare = not f.given and (f.needs == 2 or not (record and record.operands))
        if f.closure or is_bare:
            return f
        return Function(lambda *arguments: _current_run().call_operand(f, arguments), f.needs)

    def _to_abstract(self, value: Value) -> Value:
        if type(value) is tuple:
            return tuple([self._to_abstract(part) for part in value])
        if size_of(value, SMALL) <= SMALL:
            return map_parts(self._leaf_to_abstract, value)
        if has_parts(value) and len(list(islice(walk(value), SMALL + 1))) <= SMALL:
            return without_items(
                map_parts(self._leaf_to_abstract, value)
            )  # such as a model's weights
        return _of_shape(shape_of(value), as_array(value).dtype)

    def _leaf_to_abstract(self, value: Value) -> Value:
        if type(value) is Function and value.given:
            given = self._to_abstract(value.given)
            return Function(
                value.call, value.needs, given, value.lazy, value.builtin, value.closure
            )
        if type(value) is Blank and value.ints is not None:
            return of_ints(value.shape, value.ints.ravel().tolist())
        if isinstance(value, Traced):
            return _of_shape(value.shape, value.dtype)
        return value

    def _without_guesses(self, values: Sequence[Value]) -> Value:
        """An operand could do anything with a guessed number, so it gets `?` in its place."""

        def without_guesses(value: Value) -> Value:
            array = as_abstract(value)
            if not array or array.shape is None:
                return value
            shape = tuple([it if it in self._known_extents else None for it in array.shape])
            return AbstractArray(shape, array.dtype)

        if self.has_guessed_rank:
            raise UnknowableError
        known = self._to_abstract(tuple(values))
        return map_parts(without_guesses, known) if self._choices.made else known

    def _from_operand(self, result: Value) -> Value:
        """Equal results get the same guesses, or else a loop would multiply the runs."""
        if (key := key_of(result)) not in self._returned:
            guesses = self._choices.made
            self._returned[key] = map_parts(partial(self._to_stand_in, lambda _: COUNTS), result)
            self.has_guessed_items |= self._choices.made > guesses
        return self._returned[key]

    # As the engine

    def run(self, procedure: Procedure, arguments: list[Value]) -> Value:
        own, captured = arguments[: procedure.arity], arguments[procedure.arity :]
        return self.call_operand(closure(procedure, captured), own)

    def call_operand(self, f: Function, arguments: Sequence[Value]) -> Value:
        self.charge(1)
        result = self._from_operand(self._apply(f, self._without_guesses(arguments)))
        return map_parts(partial(self._taped, arguments), result) if tracers()[1:] else result

    def _apply(self, f: Function, arguments: Sequence[Value]) -> Value:
        warnings = self._evaluator.warnings
        count = len(warnings)
        try:
            return self._evaluator.apply(f, arguments)
        finally:
            if self.guessed_extents & self._known_extents:  # a guess has passed for a known extent
                del warnings[count:]

    def _taped(self, arguments: Sequence[Value], result: Value) -> Value:
        """For a gradient, an operand's call is one step, whose VJP gives just the right shapes."""
        _, tape, *others = tracers()
        if others or not isinstance(tape, Tape):
            raise UnknowableError
        self.charge(prod(shape_of(result)) // ITEMS_IN_A_STEP)
        inputs = filter(tape.owns, walk(tuple(arguments)))
        links = [(x, lambda g, x=x: self.blank(x.shape, FLOAT)) for x in inputs]
        return tape.record(result, *links) if is_float(result) else result

    def caller(self, f: Value, arity: int, times: int) -> Callable[..., Value]:
        call = super().caller(f, arity, times)

        def counted(*arguments: Value) -> Value:
            self.charge(1)
            return call(*arguments)

        return counted

    def batched(
        self, name: str, f: Value, arguments: list[Array], frame: Shape, call: Any
    ) -> Array:
        """One call, on cells of which only the shapes are known, serves for the whole frame."""
        if prod(frame) < 2 or (prod(frame) <= FEW and not any(map(self.owns, arguments))):
            return ()
        cells = [self.blank(each.shape[len(frame) :], each.dtype) for each in arguments]
        self._has_blanks = True
        result = (call or self.caller(f, len(cells), 1))(*cells)
        if type(result) in (tuple, Function):
            raise UnknowableError
        return Blank(self, (prod(frame), *shape_of(result)), as_array(result).dtype)

    def iterate(self, loop: Loop, step: Callable[..., Value] | None = None) -> Value:
        """A long loop takes two steps, and then jumps to a state that covers all the later ones."""
        f, times = loop.f, loop.times or 0
        if loop.watch or times <= (2 if self._choices.made else FEW):
            return super().iterate(loop)
        call, taken = self.caller(f, loop.arity, times), 0

        def jumping(state: Value, *cells: Value) -> Value:
            nonlocal taken
            taken += 1
            self.charge(1)
            if taken == 3:
                return self._from_operand(
                    self._fixed_point(f, *self._without_guesses((state, *cells)))
                )
            return call(state, *cells) if taken < 3 else state

        return super().iterate(loop, jumping)

    def _fixed_point(self, f: Function, state: Value, *cells: Value) -> Value:
        while True:
            after = self._apply(f, (state, *without_items(cells)))
            before, state = state, join(state, after)
            if key_of(before) == key_of(state):
                return state


def _current_run() -> AbstractRun:
    run = engine()
    assert isinstance(run, AbstractRun)
    return run


def _of_shape(shape: Shape, dtype: Any) -> AbstractArray:
    return AbstractArray(tuple([int(it) if it <= LONGEST else None for it in shape]), dtype)
