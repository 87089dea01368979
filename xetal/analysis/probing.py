"""What a built-in gives for arguments that are only partly known.

Its code needs a number for every extent, and sometimes the items. So it is tried with several
guesses at each. What all the successes share is known, and it is certain to fail only if every
trial fails in the same way.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from math import prod
from typing import Any, Protocol, Self

import numpy as np

from xetal.analysis.knowledge import (
    UNKNOWN,
    Unseen,
    either,
    is_shapeless,
    is_small,
    key_of,
    map_parts,
    of_ints,
    partial_shape,
    parts_of,
    unseen,
    without_items,
)
from xetal.evaluator.ir import Procedure
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Function, dyadic, monadic
from xetal.runtime.host import host
from xetal.runtime.traced import RUNNING, Traced
from xetal.runtime.values import (
    BOOL,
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
_MAX_TRIALS = 400
_TRIAL_STEPS = 1000
_COUNTS = (0, 1, 2, 3)  # a loop of three steps stands for any longer one
_OF_EACH_RANK = ((), (2,), (3, 5), (7, 2, 3), (5, 3, 2, 7))


class Walker(Protocol):
    def call(self, procedure: Procedure, arguments: list[Value]) -> Value: ...

    def apply(self, f: Value, arguments: list[Value]) -> Value: ...

    def charge(self, steps: int) -> None: ...


class _TooLargeError(UnknowableError):
    """The built-in was about to make a large array out of small ones."""


def dead_end() -> XetalError:
    """A way through the program that gives no value, though there is nothing to report."""
    return XetalError("dead-end", "")


def outcome_of(walker: Walker, f: Function, arguments: tuple[Value, ...]) -> Value:
    """What is known of the result of a built-in. An error that it raises is certain."""
    record = f.builtin
    if record and record.signature.endswith("-> Never"):
        raise dead_end()
    if not record or record.is_pure:
        with suppress(UnknowableError):
            return _probe(walker, f, arguments)
    if record and f.call is record.call:
        if record.shaped_like:
            with suppress(UnknowableError, XetalError):
                return without_items(_probe(walker, Function(record.shaped_like, 0), arguments))
        if record.rank is not None and f.dtype is not None:
            return Unseen((None,) * record.rank, f.dtype)
    return UNKNOWN


def _probe(walker: Walker, f: Function, arguments: tuple[Value, ...]) -> Value:
    try:
        try:
            return _try_all(walker, f, arguments)
        except _TooLargeError:
            return _try_all(walker, f, map_parts(lambda it: unseen(it) or it, arguments))
    except UnknowableError:
        vaguer = map_parts(_without_large_counts, arguments)
        if key_of(vaguer) == key_of(arguments):
            raise
        return _try_all(walker, f, vaguer)


def _without_large_counts(value: Value) -> Value:
    """Much may be known of a long loop or a huge array, even without its length."""
    array = unseen(value)
    if not (array and array.ints and len(array.ints) <= FEW):
        return value
    most = FEW if array.shape == () else LONGEST
    return of_ints(array.shape, [it if abs(it) <= most else HOLE for it in array.ints])


def _try_all(walker: Walker, f: Function, arguments: tuple[Value, ...]) -> Value:
    result, failures, picks = list[Value](), [], list[int]()
    has_guessed_items = False
    for _ in range(_MAX_TRIALS):
        with Trial(walker, f, arguments, picks) as trial:
            try:
                found = trial.outcome()
                result = [either(result[0], found) if result else found]
            except XetalError as failure:
                if trial.has_guessed_rank:  # no list of shapes could show when it succeeds
                    raise UnknowableError from None
                failures.append(failure)
        has_guessed_items |= trial.has_guessed_items
        picks = trial.next_picks()
        if not picks or (result and is_shapeless(result[0])):
            return result[0] if result else _fail(failures, has_guessed_items)
    raise UnknowableError


def _fail(failures: list[XetalError], has_guessed_items: bool) -> Value:
    """Guesses at extents cover every case. Those at items do not, so they must not matter."""
    kinds = {(it.code, has_guessed_items and it.message) for it in failures}
    if len(kinds) > 1:
        raise UnknowableError
    error = failures[-1]
    error.message = _without_guesses([it.message for it in failures])
    error._hint = error._hint and _without_guesses([it._hint or "" for it in failures])
    raise error


def _without_guesses(texts: list[str]) -> str:
    """The last of the texts, with `?` for each number in which others like it differ."""
    split = [re.split(r"(\d+)", text) for text in texts]
    alike = [pieces for pieces in split if pieces[::2] == split[-1][::2]]
    return "".join(it[0] if len(set(it)) == 1 else "?" for it in zip(*alike, strict=True))


class Trial(Shaper):
    """One run of a built-in. `picks` says which option to take at each of its first guesses.

    It takes the place of the evaluator and of `fast/`, so operands and their loops come to it.
    """

    def __init__(
        self, walker: Walker, f: Function, arguments: tuple[Value, ...], picks: list[int]
    ) -> None:
        self._walker, self._f, self._arguments = walker, f, arguments
        self._picks = picks
        self._options: list[int] = []  # how many there were at each guess so far
        self._steps, self._has_blanks = 0, False
        self._returned: dict[Hashable, Value] = {}
        self._extents: set[int] = set()  # those that are known, and are no guesses
        self.has_guessed_items = self.has_guessed_rank = False

    def __enter__(self) -> Self:
        world = host()
        self._usual, world.run, world.fast = (world.run, world.fast), self.run, self
        self.level, self._token = 0, RUNNING.set((self,))
        return self

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        host().run, host().fast = self._usual

    def outcome(self) -> Value:
        self.charge(1)
        result = self._taken_out(self._f.call(*map_parts(self._argument, self._arguments)))
        return without_items(result) if self.has_guessed_items else result

    def charge(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _TRIAL_STEPS:
            raise UnknowableError
        self._walker.charge(steps)

    def before_making(self, shape: Shape) -> None:
        if prod(shape) > SMALL:
            if not self._has_blanks:
                raise _TooLargeError
            if max(shape) > LONGEST:
                raise UnknowableError
            self.charge(max(shape) // 4096)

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
        """A rule can only compare an extent with the numbers in its arguments, or nearly."""
        numbers = {1}
        for array in filter(None, map(unseen, parts_of(self._arguments))):
            numbers.update(filter(None, array.shape or ()))
            if array.ints and not (self._f.builtin and self._f.builtin.scalar):
                counts = sorted({abs(it) for it in array.ints if it != HOLE})
                numbers.update(counts[-FEW:])
        near = {number + by for number in numbers for by in (-1, 0, 1)} - {-1}
        return [*sorted(near), max(near) + 3]

    def concrete(self, x: Blank) -> Value:
        if x.dtype == OBJECT:
            raise UnknowableError
        self.charge(x.size // 128)
        if x.ints is not None and HOLE not in x.ints:
            return as_value(x.ints)
        self.has_guessed_items = True
        if x.dtype == INT and (x.size == 1 or (x.ints is not None and x.size <= FEW)):
            items = [self._guess(_COUNTS) if it == HOLE else it for it in ints_of(x).flat]
            return as_value(np.array(items, INT).reshape(x.shape))
        start, step = self._guess([(0, 0), (1, 0), (2, 1)][: 2 if x.dtype == BOOL else 3])
        if x.dtype == BOOL and start and x.size > 1:
            step = self._guess([0, -1])  # so that its items are not all alike
        return as_value((start + step * np.arange(x.size)).astype(x.dtype).reshape(x.shape))

    # Values on their way into the built-in, and out of it

    def _argument(self, value: Value) -> Value:
        if type(value) is Function:
            return self._operand(value)
        return self._put_in(value, self._likely_extents)

    def _operand(self, f: Function) -> Function:
        """A built-in as an operand never comes back here, so its calls have to be counted."""
        record = self._f.builtin
        if f.closure or (f.needs == 2 and not f.given) or (record and not record.signature):
            return f
        given = map_parts(self._argument, f.given)
        if f.needs == 2 or not (record and record.operands):
            return Function(f.call, f.needs, given, f.lazy, f.builtin)
        return Function(self._counted(f.call), f.needs, given, f.lazy)

    def _counted(self, call: Callable[..., Value]) -> Callable[..., Value]:
        def counted(*arguments: Value) -> Value:
            self.charge(1)
            return call(*arguments)

        return counted

    def _put_in(self, value: Value, extents: Callable[[], Sequence[int]]) -> Value:
        if value is UNKNOWN:
            raise UnknowableError
        self._extents.update(filter(None, partial_shape(value) or ()))
        if type(value) is not Unseen:
            return value
        if value.shape is None:
            self.has_guessed_rank, shape = True, self._guess(_OF_EACH_RANK)
        else:
            shape = tuple([self._guess(extents()) if it is None else it for it in value.shape])
        if max(shape, default=0) > 2 * LONGEST:
            raise UnknowableError
        self._has_blanks |= 0 not in shape
        ints = value.ints and np.array(value.ints, INT).reshape(shape)
        return self.blank(shape, value.dtype, ints)

    def _taken_out(self, value: Value) -> Value:
        if type(value) is tuple:
            return tuple([self._taken_out(part) for part in value])
        if not is_small(value):
            array = as_array(value)
            return Unseen(array.shape, array.dtype)
        return map_parts(self._known_of, value)

    def _known_of(self, value: Value) -> Value:
        if type(value) is Function and not value.closure:
            given = self._taken_out(value.given)
            return Function(value.call, value.needs, given, value.lazy, value.builtin)
        if type(value) is Function and value.given:
            given = self._taken_out(value.given)
            return Function(value.call, value.needs, given, value.lazy, None, value.closure)
        if not isinstance(value, Traced):
            return value
        if type(value) is not Blank:  # a gradient's, which will now take every slope to be 0
            self.has_guessed_items = True
            self.charge(prod(value.shape) // 4096)
        elif value.ints is not None:
            return of_ints(value.shape, value.ints.ravel().tolist())
        return Unseen(tuple([it if it <= LONGEST else None for it in value.shape]), value.dtype)

    def _without_guess(self, value: Value) -> Value:
        """A program could do anything with a guessed number, so it is never shown one."""
        array = unseen(value)
        if not array or array.shape is None:
            return value
        return Unseen(
            tuple([it if it in self._extents else None for it in array.shape]), array.dtype
        )

    # In place of the evaluator and of `fast/`

    def run(self, procedure: Procedure, arguments: list[Value]) -> Value:
        self.charge(1)
        if self.has_guessed_rank:
            raise UnknowableError
        given = self._taken_out(tuple(arguments[: procedure.arity]))
        if self._options or self.has_guessed_items:
            given = map_parts(self._without_guess, given)
        return self._returning(self._walker.call(procedure, [*given, *arguments[len(given) :]]))

    def _returning(self, result: Value) -> Value:
        """Like results get like guesses, or else a loop would multiply the trials."""
        if (key := key_of(result)) not in self._returned:
            guesses = len(self._options)
            self._returned[key] = map_parts(lambda it: self._put_in(it, lambda: _COUNTS), result)
            self.has_guessed_items |= len(self._options) > guesses
        return self._returned[key]

    def shortcut(self, plain: Any) -> Callable[..., None]:
        return lambda *arguments: None

    def compiled(self, f: Value, arity: int, times: int) -> Callable[..., Value]:
        return self._counted(monadic(f) if arity == 1 else dyadic(f))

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
            if taken == 3:
                return self._returning(self._settled(f, state, cells))
            return call(state, *cells) if taken < 3 else state

        return self._counted(step), state

    def _settled(self, f: Function, state: Value, cells: tuple[Value, ...]) -> Value:
        state, *others = self._taken_out((state, *cells))
        if self._options:
            state, *others = map_parts(self._without_guess, (state, *others))
        others = [without_items(cell) for cell in others]
        while True:
            before, state = (
                state,
                either(state, self._walker.apply(self._known_of(f), [state, *others])),
            )
            if key_of(before) == key_of(state):
                return state
