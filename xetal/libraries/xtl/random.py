"""For Random: the Philox generator, which needs an exclusive or and unsigned 64-bit products."""

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import as_ints
from xetal.language.primitives.record import Records
from xetal.language.values.arrays import INT, Array, Value, describe_shape

EXPORTS = Records(is_pure=True)

_WORD = 2**32 - 1
_ROUNDS = 10
_MULTIPLIERS = 0xD2511F53, 0xCD9E8D57
_KEY_STEPS = np.array([0x9E3779B9, 0xBB67AE85], np.uint64)


@EXPORTS.define("s_cramble", "Int -> Int -> Int")
def scramble(key: Value, counters: Value) -> Array:
    """Philox4x32-10 of each row."""
    keys, rows = _words("a key or seed", key), _words("a counter", counters)
    if keys.shape != (2,):
        raise XetalError("panic", f"the key must be two numbers, not {describe_shape(keys.shape)}")
    if rows.shape[1:] != (4,):
        message = f"the counters must be a matrix of four columns, not {describe_shape(rows.shape)}"
        raise XetalError("panic", message)
    a, b, c, d = rows.T
    for _ in range(_ROUNDS):
        p, q = a * _MULTIPLIERS[0], c * _MULTIPLIERS[1]
        a, b, c, d = q >> 32 ^ b ^ keys[0], q & _WORD, p >> 32 ^ d ^ keys[1], p & _WORD
        keys = keys + _KEY_STEPS & _WORD
    return np.stack([a, b, c, d], axis=1).astype(INT)


def _words(what: str, value: Value) -> Array:
    numbers = as_ints(value)
    outside = numbers[(numbers < 0) | (numbers > _WORD)]
    if outside.size:
        raise XetalError("panic", f"{what} must be from 0 to {_WORD}, not {outside[0]}")
    return numbers.astype(np.uint64)
