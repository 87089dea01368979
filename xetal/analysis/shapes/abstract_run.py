"""One run of a built-in's code on stand-ins, with one guess at each thing that is not known.

A trial takes the place of the evaluator and of `fast/`, so the calls of operands, and the loops of
such calls, come to it. It passes them on to the walker, which never sees a stand-in or a guess.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from math import prod
from typing import Any, Protocol, Self

import numpy as np

from xetal.analysis.knowledge import (
    UNKNOWN,
    Unseen,
    either,
    key_of,
    map_parts,
    of_ints,
    partial_shape,
    parts_of,
    size_of,
    unseen,
    without_items,
)
from xetal.evaluator.ir import Procedure
from xetal.primitives.scalar import is_float
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Function, closure, dyadic, monadic
from xetal.runtime.host import host
from xetal.runtime.traced import RUNNING, Traced, tracers
from xetal.runtime.values import (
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
from xetal.tracing.shapes import HOLE, LONGEST, SMALL, Blank, Shaper, UnknowableError, ints_of

FEW = 4  # calls of an operand, or of a function by itself, that are followed one by one
ITEMS_IN_A_STEP = 128
_MAX_STEPS = 1000  # not counting those inside operands
_COUNTS = (0, 1, 2, 3)  # a loop of three steps stands for any longer one
_OF_EACH_RANK = ((), (2,), (3, 5), (7, 2, 3), (5, 3, 2, 7))


class Walker(Protocol):
    def apply(self, f: Value, arguments: Sequence[Value]) -> Value: ...

    def charge(self, steps: int) -> None: ...


class TooLargeError(UnknowableError):
    """The built-in was about to make a large array out of small ones."""


class Trial(Shaper):
    def __init__(
        self, walker: Walker, f: Function, arguments: tuple[Value, ...], picks: list[int]
    ) -> None:
        """`picks` says which option to take at each of the first guesses."""
        self._walker, self._f, self._arguments, self._picks = walker, f, arguments, picks
        self._options: list[int] = []  # how many there were at each guess so far
        self._extents: set[int] = set()  # those that are known, and so are no guesses
        self._returned: dict[Hashable, Value] = {}
        self._steps, self._has_blanks = 0, False
        self.has_guessed_items = self.has_guessed_rank = False

    def __enter__(self) -> Self:
        world = host()
        self._usual, world.run, world.fast = (world.run, world.fast), self.run, self
        self.level, self._token = 0, RUNNING.set((self,))  # no stand-in of another comes in
        return self

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        host().run, host().fast = self._usual

    def outcome(self) -> Value:
        self.charge(1)
        arguments = map_parts(partial(self._put_in, self._likely_extents), self._arguments)
        result = self._taken_out(self._f.call(*arguments))
        return without_items(result) if self.has_guessed_items else result

    def charge(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS:
            raise UnknowableError
        self._walker.charge(steps)

    def before_making(self, shape: Shape) -> None:
        """A large array may only be made of stand-ins."""
        if prod(shape) <= SMALL:
            return
        if self._options and not self._has_blanks:
            # An extent was guessed to be 0, and other guesses will do.
            raise XetalError("too-large", "")
        if not self._has_blanks:
            raise TooLargeError
        if max(shape) > LONGEST:
            raise UnknowableError
        self.charge(max(shape) * _MAX_STEPS // (4 * LONGEST))

    # Guesses

    def _guess(self, options: Sequence[Any]) -> Any:
        at = len(self._options)
        self._options.append(len(options))
        return options[self._picks[at] if at < len(self._picks) else 0]

    def next_picks(self) -> list[int]:
        """The picks turn like the wheels of a counter. There are none after the last trial."""
        picks = self._picks + [0] * (len(self._options) - len(self._picks))
        while picks and picks[-1] + 1 == self._options[len(picks) - 1]:
            picks.pop()
        return [*picks[:-1], picks[-1] + 1] if picks else []

    def _likely_extents(self) -> list[int]:
        """A built-in can only compare an extent with the numbers in its arguments, or nearly."""
        numbers = {1}
        for array in filter(None, map(unseen, parts_of(self._arguments))):
            numbers.update(filter(None, array.shape or ()))
            if array.ints and not (self._f.builtin and self._f.builtin.scalar):
                numbers.update(sorted({abs(it) for it in array.ints if it != HOLE})[-FEW:])
        near = {number + by for number in numbers for by in (-1, 0, 1)} - {-1}
        return [*sorted(near), max(near) + 3]

    def concrete(self, x: Blank) -> Value:
        if x.dtype == OBJECT:
            raise UnknowableError
        self.charge(x.size // ITEMS_IN_A_STEP)
        if x.ints is not None and HOLE not in x.ints:
            return as_value(x.ints)
        self.has_guessed_items = True
        if x.dtype == INT and (x.size == 1 or (x.ints is not None and x.size <= FEW)):
            items = [self._guess(_COUNTS) if it == HOLE else it for it in ints_of(x).flat]
            return as_value(np.array(items, INT).reshape(x.shape))
        # All 0, all 1, or else as unlike each other as they can be.
        start, step = self._guess([(0, 0), (1, 0), (1, -1) if x.dtype == BOOL else (2, 1)])
        return as_value((start + step * np.arange(x.size)).astype(x.dtype).reshape(x.shape))

    # Values on their way into the built-in, and out of it

    def _put_in(self, extents: Callable[[], Sequence[int]], value: Value) -> Value:
        if value is UNKNOWN:
            raise UnknowableError
        if type(value) is Function:
            return self._operand(value)
        self._extents.update(filter(None, partial_shape(value) or ()))
        if type(value) is not Unseen:
            return value
        if value.shape is None:
            self.has_guessed_rank, shape = True, self._guess(_OF_EACH_RANK)
        else:
            shape = tuple([self._guess(extents()) if it is None else it for it in value.shape])
        if 0 in shape:  # an empty array is a real one, and so are its cells
            self.charge(max(shape) // SMALL + prod(filter(None, shape)) // (4 * SMALL))
        elif max(shape, default=0) > 2 * LONGEST:
            raise UnknowableError
        self._has_blanks |= 0 not in shape
        ints = value.ints and np.array(value.ints, INT).reshape(shape)
        return self.blank(shape, value.dtype, ints)

    def _operand(self, f: Function) -> Function:
        """A built-in goes by the walker as a lambda does, unless it is a bare `+` or the like."""
        record = self._f.builtin
        is_bare = not f.given and (f.needs == 2 or not (record and record.operands))
        if f.closure or is_bare:
            return f
        return Function(lambda *arguments: host().fast.follow(f, arguments), f.needs)

    def _taken_out(self, value: Value) -> Value:
        if type(value) is tuple:
            return tuple([self._taken_out(part) for part in value])
        if size_of(value, SMALL) > SMALL:
            return _of_shape(shape_of(value), as_array(value).dtype)
        return map_parts(self._known_of, value)

    def _known_of(self, value: Value) -> Value:
        if type(value) is Function and value.given:
            given = self._taken_out(value.given)
            return Function(
                value.call, value.needs, given, value.lazy, value.builtin, value.closure
            )
        if type(value) is Blank and value.ints is not None:
            return of_ints(value.shape, value.ints.ravel().tolist())
        if isinstance(value, Traced):
            return _of_shape(value.shape, value.dtype)
        return value

    def _shown(self, values: Sequence[Value]) -> Value:
        """A program could do anything with a guessed number, so it is never shown one."""

        def without_guesses(value: Value) -> Value:
            array = unseen(value)
            if not array or array.shape is None:
                return value
            shape = tuple([it if it in self._extents else None for it in array.shape])
            return Unseen(shape, array.dtype)

        if self.has_guessed_rank:
            raise UnknowableError
        known = self._taken_out(tuple(values))
        return map_parts(without_guesses, known) if self._options else known

    def _returning(self, result: Value) -> Value:
        """Like results get like guesses, or else a loop would multiply the trials."""
        if (key := key_of(result)) not in self._returned:
            guesses = len(self._options)
            self._returned[key] = map_parts(partial(self._put_in, lambda: _COUNTS), result)
            self.has_guessed_items |= len(self._options) > guesses
        return self._returned[key]

    # In place of the evaluator

    def run(self, procedure: Procedure, arguments: list[Value]) -> Value:
        own, captured = arguments[: procedure.arity], arguments[procedure.arity :]
        return self.follow(closure(procedure, captured), own)

    def follow(self, f: Function, arguments: Sequence[Value]) -> Value:
        self.charge(1)
        result = self._returning(self._walker.apply(f, self._shown(arguments)))
        return map_parts(partial(self._taped, arguments), result) if tracers()[1:] else result

    def _taped(self, arguments: Sequence[Value], result: Value) -> Value:
        """For a gradient, an operand's call is one step, of whose slopes only the shapes matter."""
        _, tape, *others = tracers()
        if others:
            raise UnknowableError
        self.charge(prod(shape_of(result)) // ITEMS_IN_A_STEP)
        inputs = filter(tape.owns, parts_of(tuple(arguments)))
        links = [(x, lambda g, x=x: self.blank(x.shape, FLOAT)) for x in inputs]
        return tape.record(result, *links) if is_float(result) else result

    # In place of `fast/`

    def shortcut(self, plain: Any) -> Callable[..., None]:
        return lambda *arguments: None

    def compiled(self, f: Value, arity: int, times: int) -> Callable[..., Value]:
        call = monadic(f) if arity == 1 else dyadic(f)

        def counted(*arguments: Value) -> Value:
            self.charge(1)
            return call(*arguments)

        return counted

    def batched(
        self, name: str, f: Value, arguments: list[Array], frame: Shape, call: Any
    ) -> Array:
        """One call, on cells of which only the shapes are known, serves for the whole frame."""
        if prod(frame) <= FEW and not any(map(self.owns, arguments)):
            return ()
        cells = [self.blank(each.shape[len(frame) :], each.dtype) for each in arguments]
        self._has_blanks = True
        result = (call or self.compiled(f, len(cells), 1))(*cells)
        if type(result) in (tuple, Function):
            raise UnknowableError
        return Blank(self, (prod(frame), *shape_of(result)), as_array(result).dtype)

    def in_place(self, f: Value, arity: int, times: int, state: Value) -> Any:
        """A long loop takes two steps, and then jumps to a state that covers all the later ones."""
        if times <= FEW and not self._options:
            return None
        call, taken = self.compiled(f, arity, times), 0

        def step(state: Value, *cells: Value) -> Value:
            nonlocal taken
            taken += 1
            self.charge(1)
            if taken == 3:
                return self._returning(self._settled(f, *self._shown((state, *cells))))
            return call(state, *cells) if taken < 3 else state

        return step, state

    def _settled(self, f: Function, state: Value, *cells: Value) -> Value:
        while True:
            after = self._walker.apply(f, (state, *without_items(cells)))
            before, state = state, either(state, after)
            if key_of(before) == key_of(state):
                return state


def _of_shape(shape: Shape, dtype: Any) -> Unseen:
    return Unseen(tuple([it if it <= LONGEST else None for it in shape]), dtype)
