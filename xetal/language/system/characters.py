"""Alphabets, character codes and the clock."""

import math
import string
import time
from datetime import datetime

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import as_ints, count_of, is_between
from xetal.language.runtime.host import permit
from xetal.language.system import system
from xetal.language.values.arrays import CHAR, INT, Array, Value, as_value, from_text


@system("[]A", "Char", is_pure=True)
def capitals() -> Array:
    """The capital letters.

    >> 3 t_ake []A
    ABC
    """
    return from_text(string.ascii_uppercase)


@system("[]D", "Char", is_pure=True)
def digits() -> Array:
    """The digits.

    >> []D
    0123456789
    """
    return from_text(string.digits)


@system("[]AV", "Char", is_pure=True)
def ascii_characters() -> Array:
    """The 128 ASCII characters.

    >> 66 s_elect []AV
    A
    """
    return np.arange(128, dtype=CHAR)


@system("[]IO", "Int", is_pure=True)
def index_origin() -> int:
    """The first position, always 1.

    >> []IO
    1
    """
    return 1


@system("[]U_CS", "Char -> Int", is_pure=True, is_traceable=True)
def codes(characters: Value) -> Value:
    """The code point of each character.

    >> []U_CS "az"
    97 122
    """
    return as_value(as_ints(characters))


@system("[]U_CHAR", "Int -> Char", is_pure=True, is_traceable=True)
def from_codes(numbers: Value) -> Value:
    """The character for each code up to 127.

    >> []U_CHAR 111 107
    ok
    """
    message = "`[]U_CHAR` takes codes from 0 to 127"
    core.check(is_between(as_ints(numbers), 0, 127), lambda: XetalError("domain", message))
    return as_value(as_ints(numbers).astype(CHAR))


@system("[]TS", "Int")
def timestamp() -> Array:
    """The local year, month, day, hour, minute, second and millisecond.

    >> t_ally []TS
    7
    """
    now = datetime.now()
    return np.array([*now.timetuple()[:6], now.microsecond // 1000], INT)


@system("[]D_L", "Num a => a -> Float")
def delay(seconds: Value) -> float:
    """Sleep for some seconds, and give the time slept.

    >> 0.01 <= []D_L 0.01
    1
    """
    if type(seconds) is not float:
        seconds = count_of("[]D_L", seconds, "domain")
    if not 0 <= seconds < math.inf:
        raise XetalError("domain", f"`[]D_L` cannot sleep for {seconds} seconds")
    permit("sleep")
    start = time.perf_counter()
    while (slept := time.perf_counter() - start) < seconds:
        time.sleep(min(seconds - slept, 60))
    return slept


@system("[]E_X", "Char -> Unit")
def erase(names: Value) -> None:
    """In a session, `[]E_X "a b"` as a statement of its own forgets those names."""
    # Never called: the statement is carried out when its names are resolved.
