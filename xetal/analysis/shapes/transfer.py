"""The transfer function: what a built-in gives for arguments that are only partly known.

Its code needs a number for every extent, and sometimes the items, so it is run with several guesses
at each. The result is the join of the successes. A failure is certain only if every run fails
alike, and the guesses cover every case: those at an extent do if the code only compares it with
the numbers in its arguments, and those at items never do.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from xetal.analysis.shapes.abstract_run import AbstractRun, Evaluator, TooLargeError
from xetal.analysis.shapes.abstract_values import (
    UNKNOWN,
    AbstractArray,
    as_abstract,
    join,
    key_of,
    map_parts,
    of_ints,
    partial_shape,
    without_items,
)
from xetal.analysis.shapes.guesses import FEW, Choices, is_from_a_library
from xetal.language.checker.notation import parse_signature
from xetal.language.checker.types import ARR, Type, Var, spine
from xetal.language.diagnostics.errors import XetalError
from xetal.language.values.arrays import OBJECT, Value
from xetal.language.values.functions import Function
from xetal.language.values.nested import walk
from xetal.tracing.shapes import HOLE, LONGEST, UnknowableError

_MAX_RUNS = 400

Arguments = tuple[Value, ...]


class DeadEndError(XetalError):
    """This path through the program gives no value (bottom), but there is nothing to report."""

    def __init__(self) -> None:
        super().__init__("", "")


def transfer(evaluator: Evaluator, f: Function, arguments: Arguments) -> Value:
    """What is known of the result. An error that it raises is certain."""
    record = f.builtin
    if record and record.signature.endswith("-> Never"):
        raise DeadEndError()
    arguments = _as_arrays(f, arguments)
    if not record or record.is_pure:
        with suppress(UnknowableError):
            return _within_bounds(evaluator, f, arguments)
    if record and f.call is record.call:
        if record.shaped_like:
            with suppress(UnknowableError, XetalError):
                return without_items(
                    _within_bounds(evaluator, Function(record.shaped_like, 0), arguments)
                )
        if record.rank is not None and f.dtype is not None:
            return AbstractArray((None,) * record.rank, f.dtype)
    return UNKNOWN


def _as_arrays(f: Function, arguments: Arguments) -> Arguments:
    """Even in a generic function, what the signature calls an array is one, of some shape."""
    if not (f.builtin and f.builtin.signature and any(each is UNKNOWN for each in arguments)):
        return arguments
    types = spine(parse_signature(f.builtin.signature))[: f.builtin.arity]
    hidden = max(len(arguments) - len(types), 0)  # such as the axes of a subscript
    visible = [
        AbstractArray(None, OBJECT) if argument is UNKNOWN and _is_any_array(type_) else argument
        for argument, type_ in zip(arguments[hidden:], types, strict=False)
    ]
    return (*arguments[:hidden], *visible)


def _is_any_array(type_: Type) -> bool:
    return isinstance(type_, Var) and type_.classes == ARR


def _within_bounds(evaluator: Evaluator, f: Function, arguments: Arguments) -> Value:
    """If a run would take too much work, it is tried again with less known of the arguments."""
    has_axes = bool(f.given) and not (f.builtin and f.call is f.builtin.call)

    def changed(change: Callable[[Value], Value]) -> Arguments:
        return (*arguments[:has_axes], *map_parts(change, arguments[has_axes:]))

    try:
        try:
            return _over_all_guesses(evaluator, f, arguments)
        except TooLargeError:
            return _over_all_guesses(
                evaluator, f, changed(lambda value: as_abstract(value) or value)
            )
    except UnknowableError:
        vaguer = changed(_without_large_counts)
        if key_of(vaguer) == key_of(arguments):
            raise
        return _over_all_guesses(evaluator, f, vaguer)


def _without_large_counts(value: Value) -> Value:
    """The value without the number of a loop's steps, or the length of a huge axis."""
    array = as_abstract(value)
    if not (array and array.ints and len(array.ints) <= FEW):
        return value
    most = FEW if array.shape == () else LONGEST
    return of_ints(array.shape, [it if abs(it) <= most else HOLE for it in array.ints])


def _runs(
    evaluator: Evaluator, f: Function, arguments: Arguments, watches: bool = False
) -> Iterator[tuple[AbstractRun, Value]]:
    """A run for each combination of guesses, with its result or its error."""
    choices = Choices()
    for _ in range(_MAX_RUNS):
        with AbstractRun(evaluator, f, arguments, choices, watches) as run:
            try:
                outcome = run.result()
            except XetalError as failure:
                if run.has_guessed_rank:  # no list of shapes could show when it succeeds
                    raise UnknowableError from None
                outcome = failure
            except IndexError:
                if run.has_guessed_rank:  # a library's private code may count on the rank
                    raise UnknowableError from None
                raise
        yield run, outcome
        if choices.combinations > _MAX_RUNS:
            break
        if not choices.advance():
            return
    raise UnknowableError


def _over_all_guesses(evaluator: Evaluator, f: Function, arguments: Arguments) -> Value:
    successes: list[AbstractRun] = []
    failures, result, has_guessed_items = [], UNKNOWN, False
    for run, outcome in _runs(evaluator, f, arguments):
        has_guessed_items |= run.has_guessed_items
        if isinstance(outcome, XetalError):
            failures.append(outcome)
            continue
        result = join(result, outcome) if successes else outcome
        successes.append(run)
        if _is_top(result, arguments):
            break
    if not successes:
        is_alike = len({failure.code for failure in failures}) == 1
        if is_alike and not has_guessed_items and _guesses_cover_all(evaluator, f, arguments):
            raise _summary(failures)
        raise UnknowableError
    if failures and 0 in (partial_shape(result) or ()):
        raise UnknowableError  # to succeed only on no items is no shape to go on with
    if has_guessed_items and isinstance(outcome, XetalError):
        # The largest guess failed, so the others say nothing of values beyond it.
        return map_parts(partial(_without_extents, None), result)
    if failures and len(successes) == 1 and is_from_a_library(f):  # an untried one may succeed too
        return map_parts(partial(_without_extents, successes[0].guessed_extents), result)
    return result


def _guesses_cover_all(evaluator: Evaluator, f: Function, arguments: Arguments) -> bool:
    """Whether the extents that were tried stand for all. For a library, that has to be watched."""
    has_guesses = any(None in (partial_shape(part) or ()) for part in walk(arguments))
    if not (has_guesses and is_from_a_library(f)):
        return True
    runs = _runs(evaluator, f, arguments, watches=True)
    return all(extent.covers_all for run, _ in runs for extent in run.watched)


def _without_extents(extents: set[int] | None, value: Value) -> Value:
    """The array with `?` in place of these extents, or of all."""
    array = as_abstract(value)
    if not (array and array.shape):
        return without_items(value)
    shape = [None if extents is None or it in extents else it for it in array.shape]
    return AbstractArray(tuple(shape), array.dtype)


def _is_top(result: Value, arguments: Arguments) -> bool:
    """Whether more runs would change nothing. An operand must still see all its arguments."""
    is_shapeless = type(result) is AbstractArray and result.shape is None
    return result is UNKNOWN or (is_shapeless and Function not in map(type, arguments))


def _summary(failures: list[XetalError]) -> XetalError:
    """One error that stands for all these, and shows none of the guesses."""
    error = failures[-1]
    error.message = _without_guesses([it.message for it in failures])
    error.hint = error.hint and _without_guesses([it.hint or "" for it in failures])
    return error


def _without_guesses(texts: list[str]) -> str:
    """The last of the texts, with `?` for each number in which others like it differ."""
    split = [re.split(r"(\d+)", text) for text in texts]
    alike = [pieces for pieces in split if pieces[::2] == split[-1][::2]]
    return "".join(it[0] if len(set(it)) == 1 else "?" for it in zip(*alike, strict=True))
