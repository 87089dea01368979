"""Values as text, and numbers from text."""

import re
from contextlib import suppress

import numpy as np
from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.record import builtin
from xetal.language.runtime.shortcut import shortcut
from xetal.language.text.printing import picture, show, text_of
from xetal.language.values.arrays import (
    CHAR,
    FLOAT,
    Array,
    Box,
    Value,
    checked_shape,
    from_text,
    to_text,
)
from xetal.language.values.nested import map_leaves
from xetal.language.values.traced import before_effect, concrete, tracers

_WORD = "[\\S\x1c-\x1f]+"  # Python alone counts those four controls as white space
NUMBER = r"(?ai)[-+]?(inf|infinity|nan|([0-9]++\.?[0-9]*+|\.[0-9]+)(e[-+]?[0-9]+)?)"


@builtin("f_ormat", "a -> Char", is_traceable=False, rank=1)
def format_value(x: Value) -> Array:
    """The text that x prints as.

    >> "n = " c_at f_ormat 7
    n = 7
    """
    if type(x) is ndarray and x.size and x.dtype != CHAR:
        checked_shape([2 * x.size - 1])  # the text is at least this long, so refuse it early
    text = text_of(x)
    checked_shape([len(text)])
    return from_text(text)


@builtin("d_isplay", "a -> Char", is_traceable=False)
def display(x: Value) -> Array:
    """A picture of x in a frame that shows its shape, as a matrix.

    >> d_isplay 1 2
    ┌→──┐
    │1 2│
    └~──┘
    """
    lines = picture(x) if type(x) in (ndarray, Box) else [text_of(x)]
    shape = checked_shape((len(lines), max(map(len, lines))))
    return from_text("".join(line.ljust(shape[1]) for line in lines)).reshape(shape)


@builtin("n_umbers", "Char -> Float", is_traceable=False, rank=1)
def numbers(characters: Value) -> Array:
    """The numbers in a text, which white space separates.

    >> n_umbers "1 -2.5 3e2"
    1.0 -2.5 300.0
    """
    text = to_text(characters)
    if text.isascii() and not any(extra in text for extra in "_\x1c\x1d\x1e\x1f"):
        with suppress(ValueError):  # on such text, NumPy accepts just what the language does
            return _converted(text)
    is_number = re.compile(NUMBER).fullmatch
    for word in re.finditer(_WORD, text):
        if not is_number(word[0]):
            line = text.count("\n", 0, word.start()) + 1
            message = f"`n_umbers` found {word[0][:40]!r} on line {line}, which is not a number"
            hint = "numbers look like -1.5 or 2e3, with only white space between them"
            raise XetalError("domain", message, hint=hint)
    return _converted(text)


def _converted(text: str) -> Array:
    """The numbers, converted a stretch at a time so that few strings exist at once."""
    stretches = re.finditer(r"(?s).{0,65536}\S*", text)
    return np.concatenate([floats_in(from_text(stretch[0])) for stretch in stretches])


@shortcut(4096)
def floats_in(characters: Array) -> Array:
    return np.array(to_text(characters).split(), FLOAT)


@builtin("p_rint!", "Any a => a -> a", is_pure=False, shaped_like=lambda x: x)
def print_value(x: Value) -> Value:
    """Print x, and give it back.

    >> 1 + p_rint! 2
    2
    3
    """
    before_effect("prints")
    show(map_leaves(concrete, x) if tracers() else x)
    return x
