"""Raising and trapping errors, resumable warnings, and cleanups."""

import inspect
import re
from dataclasses import dataclass, replace
from itertools import islice
from traceback import walk_stack
from typing import Literal, NoReturn, Self

from xetal.language.diagnostics.errors import FAILURES, XetalError, located, place
from xetal.language.primitives.arguments import one
from xetal.language.runtime.host import host
from xetal.language.system import system
from xetal.language.values.arrays import Array, Value, from_text, items_of, to_text
from xetal.language.values.functions import apply
from xetal.language.values.nested import Holder
from xetal.language.values.traced import before_effect

MAX_RUNS = 1000


@dataclass(eq=False, repr=False)
class Outcome(Holder):
    """A handler's answer. `value` is the result for "recover", and otherwise the error."""

    action: Literal["recover", "retry", "halt", "continue"]
    value: Value

    def holding(self, value: Value) -> Self:
        return replace(self, value=value)

    def __str__(self) -> str:
        return "<outcome>"


class _Unwind(Exception):
    """Unwinds from a `[]W_ARN` to the trap at index `depth`, with its handler's answer."""

    def __init__(self, depth: int, outcome: Outcome) -> None:
        self.depth, self.outcome = depth, outcome


def coded_error(code: str, message: str) -> XetalError:
    """An error whose code the program chose."""
    if not re.fullmatch("(?!-)[-a-z0-9]+(?<!-)", code):
        rule = "lower-case letters and digits, with hyphens between them"
        return XetalError("bad-code", f"an error's code is {rule}, not {code!r}")
    return XetalError(code, message)


def two_texts(name: str, pair: Value) -> tuple[str, str]:
    texts = [to_text(box.content) for box in items_of(pair)]
    if len(texts) != 2:
        raise XetalError("domain", f"`{name}` takes two texts together here, not {len(texts)}")
    return texts[0], texts[1]


@system("[]S_IGNAL", "Char -> Char -> Never", is_pure=True)
def signal(code: Value, message: Value) -> NoReturn:
    """Raise an error with the code on the left and the message on the right.

    >> "no-tea" []S_IGNAL "the pot is empty"
    error[no-tea]: the pot is empty
    """
    raise coded_error(to_text(code), to_text(message))


@system("[]P_ANIC", "Char -> Never", is_pure=True)
def panic(message: Value) -> NoReturn:
    """Raise `error[panic]`.

    >> []P_ANIC "lost"
    error[panic]: lost
    """
    raise XetalError("panic", to_text(message))


@system("[]W_ARN", "Any a => a -> Box Char -> a", is_traceable=True)
def warn(default: Value, code_and_message: Value) -> Value:
    """Raise an error that a handler may answer by going on with the value on the left.

    >> '{ @ -> 10 * 3 []W_ARN "low" "guessing" } []T_RAP '[]C_ONTINUE
    30
    """
    before_effect("gives a warning")
    code, message = two_texts("[]W_ARN", code_and_message)
    warning, traps = coded_error(code, message), host().calls.traps
    if warning.code != code or not traps:
        raise warning
    _placed(warning)
    for depth in reversed(range(len(traps))):
        host().calls.traps = traps[:depth]
        try:
            outcome = _answer(traps[depth], warning)
        except FAILURES as failure:
            raise _Unwind(depth, Outcome("halt", located(failure))) from None
        finally:
            host().calls.traps = traps
        if outcome.action == "continue":
            return default
        if outcome.action != "halt":
            break
    raise _Unwind(depth, outcome)


def _placed(error: XetalError) -> XetalError:
    """Give the error the running call's place, if it has none, before a handler sees it."""
    if not error.span:
        place(error, islice(walk_stack(inspect.currentframe()), 200))
    return error


def _answer(handler: Value, error: XetalError) -> Outcome:
    outcome = apply(handler, error)
    if not isinstance(outcome, Outcome):
        raise XetalError("domain", "a handler must give one outcome")
    return outcome


@system("[]T_RAP", "Any a => (Unit -> a) -> (Error -> Outcome a) -> a", is_traceable=True)
def trap(body: Value, handler: Value) -> Value:
    """Call the first function, and if it fails, do what the second answers.

    >> '{ @ -> 1 d_iv 0 } []T_RAP '{ e -> []R_ECOVER -1 }
    -1
    """
    before_effect("traps errors")
    traps = host().calls.traps
    depth = len(traps)
    for _ in range(MAX_RUNS):
        traps.append(handler)
        try:
            return apply(body, None)
        except _Unwind as unwind:
            if unwind.depth != depth:
                raise
            ending: Outcome | XetalError = unwind.outcome
        except FAILURES as failure:
            ending = _placed(located(failure))
        finally:
            del traps[depth:]
        outcome = ending if isinstance(ending, Outcome) else _answer(handler, ending)
        if outcome.action == "recover":
            return outcome.value
        if outcome.action == "halt":
            raise outcome.value
        if outcome.action == "continue":
            message = f"only a warning can be continued, not error[{outcome.value.code}]"
            raise XetalError("not-resumable", message)
    raise XetalError("retry-limit", f"the body still failed after {MAX_RUNS} runs")


@system("[]E_NSURE", "(Any a, Any b) => (Unit -> a) -> (Unit -> b) -> a", is_traceable=True)
def ensure(body: Value, cleanup: Value) -> Value:
    """Call the first function and then, even if it fails, the second.

    >> '{ @ -> 7 } []E_NSURE '{ @ -> p_rint! "done" }
    done
    7
    """
    before_effect("traps errors")
    failure: Exception | None = None
    try:
        value = apply(body, None)
    except _Unwind as unwind:
        failure = unwind
    except FAILURES as error:
        failure = located(error)
    apply(cleanup, None)
    if failure:
        raise failure
    return value


# Not marked pure: an outcome keeps its value where `map_leaves` cannot find a view of an array.
@system("[]R_ECOVER", "Any a => a -> Outcome a", is_traceable=True)
def recover(value: Value) -> Outcome:
    """A handler's answer: the trap has this value.

    >> '{ @ -> f_irst "" } []T_RAP '{ e -> []R_ECOVER "none" }
    none
    """
    return Outcome("recover", value)


@system("[]R_ETRY", "Any a => Error -> Outcome a")
def retry(error: XetalError) -> Outcome:
    """A handler's answer: run the body again, up to 1000 times in all.

    >> n! := 0; '{ @ -> n! := n! + 1; 6 d_iv n! - 1 } []T_RAP '[]R_ETRY
    6
    """
    return Outcome("retry", error)


@system("[]H_ALT", "Any a => Error -> Outcome a")
def halt(error: XetalError) -> Outcome:
    """A handler's answer: pass the error on to the next trap out.

    >> '{ @ -> 1 d_iv 0 } []T_RAP '[]H_ALT
    error[division-by-zero]
    """
    return Outcome("halt", one("[]H_ALT", error))


@system("[]C_ONTINUE", "Any a => Error -> Outcome a")
def resume(error: XetalError) -> Outcome:
    """A handler's answer to a warning: go on with its default value.

    >> '{ @ -> 3 []W_ARN "low" "guessing" } []T_RAP '[]C_ONTINUE
    3
    """
    return Outcome("continue", one("[]C_ONTINUE", error))


@system("[]E_CODE", "Error -> Char")
def code_of(error: XetalError) -> Array:
    """An error's code.

    >> '{ @ -> f_irst "" } []T_RAP '{ []R_ECOVER []E_CODE _r }
    empty
    """
    return from_text(one("[]E_CODE", error).code)


@system("[]E_MESSAGE", "Error -> Char")
def message_of(error: XetalError) -> Array:
    """An error's message.

    >> '{ @ -> []P_ANIC "lost" } []T_RAP '{ []R_ECOVER []E_MESSAGE _r }
    lost
    """
    return from_text(one("[]E_MESSAGE", error).message)


@system("[]E_WHERE", "Error -> Char")
def place_of(error: XetalError) -> Array:
    """Where an error arose, as offsets in bytes from the start of its file.

    >> '{ @ -> f_irst "" } []T_RAP '{ []R_ECOVER []E_WHERE _r }
    8..17
    """
    source, *ends = one("[]E_WHERE", error).span.written()
    return from_text(
        "..".join(str(len(source.text[:end].encode(errors="replace"))) for end in ends)
    )
