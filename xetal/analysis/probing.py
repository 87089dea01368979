"""What a built-in gives for arguments that are only partly known.

Its code needs a number for every extent, and sometimes the items. So it is tried with several
guesses at each. What all the successes share is known, and it is certain to fail only if every
trial fails in the same way.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from xetal.analysis.knowledge import (
    UNKNOWN,
    Unseen,
    either,
    key_of,
    map_parts,
    of_ints,
    partial_shape,
    unseen,
    without_items,
)
from xetal.analysis.trial import FEW, TooLargeError, Trial, Walker
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Function
from xetal.runtime.values import Value
from xetal.tracing.shapes import HOLE, LONGEST, UnknowableError

_MAX_TRIALS = 400

Arguments = tuple[Value, ...]


class DeadEndError(XetalError):
    """A way through the program that gives no value, though there is nothing to report."""

    def __init__(self) -> None:
        super().__init__("", "")


def outcome_of(walker: Walker, f: Function, arguments: Arguments) -> Value:
    """What is known of the result. An error that it raises is certain."""
    record = f.builtin
    if record and record.signature.endswith("-> Never"):
        raise DeadEndError()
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


def _probe(walker: Walker, f: Function, arguments: Arguments) -> Value:
    """If the work is too much, knowing less of the arguments may make it little enough."""
    has_axes = bool(f.given) and not (f.builtin and f.call is f.builtin.call)

    def changed(change: Callable[[Value], Value]) -> Arguments:
        return (*arguments[:has_axes], *map_parts(change, arguments[has_axes:]))

    try:
        try:
            return _try_all(walker, f, arguments)
        except TooLargeError:
            return _try_all(walker, f, changed(lambda value: unseen(value) or value))
    except UnknowableError:
        vaguer = changed(_without_large_counts)
        if key_of(vaguer) == key_of(arguments):
            raise
        return _try_all(walker, f, vaguer)


def _without_large_counts(value: Value) -> Value:
    """The value without the number of a loop's steps, or the length of a huge axis."""
    array = unseen(value)
    if not (array and array.ints and len(array.ints) <= FEW):
        return value
    most = FEW if array.shape == () else LONGEST
    return of_ints(array.shape, [it if abs(it) <= most else HOLE for it in array.ints])


def _try_all(walker: Walker, f: Function, arguments: Arguments) -> Value:
    results: list[Value] = []  # one that covers all the successes, once there has been any
    failures, picks, has_guessed_items = [], list[int](), False
    for _ in range(_MAX_TRIALS):
        with Trial(walker, f, arguments, picks) as trial:
            try:
                found = trial.outcome()
                results = [either(results[0], found) if results else found]
            except XetalError as failure:
                if trial.has_guessed_rank:  # no list of shapes could show when it succeeds
                    raise UnknowableError from None
                failures.append(failure)
        has_guessed_items |= trial.has_guessed_items
        picks = trial.next_picks()
        if results and (not picks or _is_all_there_is_to_know(results[0], arguments)):
            # If it succeeds only on no items, that is a mistake, and no shape to go on with.
            return UNKNOWN if failures and 0 in (partial_shape(results[0]) or ()) else results[0]
        if not picks:
            raise _verdict(failures, has_guessed_items)
    raise UnknowableError


def _is_all_there_is_to_know(result: Value, arguments: Arguments) -> bool:
    """Once even the rank differs, more trials could only show an operand more arguments."""
    is_shapeless = type(result) is Unseen and result.shape is None
    return result is UNKNOWN or (is_shapeless and Function not in map(type, arguments))


def _verdict(failures: list[XetalError], has_guessed_items: bool) -> Exception:
    """Guesses at extents cover every case. Those at items do not, so they must not matter."""
    if len({(it.code, has_guessed_items and it.message) for it in failures}) > 1:
        return UnknowableError()
    error = failures[-1]
    error.message = _without_guesses([it.message for it in failures])
    error._hint = error._hint and _without_guesses([it._hint or "" for it in failures])
    return error


def _without_guesses(texts: list[str]) -> str:
    """The last of the texts, with `?` for each number in which others like it differ."""
    split = [re.split(r"(\d+)", text) for text in texts]
    alike = [pieces for pieces in split if pieces[::2] == split[-1][::2]]
    return "".join(it[0] if len(set(it)) == 1 else "?" for it in zip(*alike, strict=True))
