"""The state of the random generator, SplitMix64, whose n-th draw depends only on the seed and n."""

import os
import re
from typing import Any

from xetal.language.diagnostics.errors import XetalError

LARGEST_SEED = 2**64 - 1


class Dice:
    def __init__(self, seed: Any = None) -> None:
        self._seed = seed  # under a tracer, it may be a stand-in
        self.drawn = 0  # how many draws have been made

    @property
    def seed(self) -> Any:
        """The seed that was given, or else one that is chosen on first use."""
        if self._seed is None:
            self._seed = _default_seed()
        return self._seed


def parse_seed(text: str) -> int | None:
    digits = re.fullmatch(r"\+?0*([0-9]{1,20})", text.strip())
    return int(digits[1]) if digits and int(digits[1]) <= LARGEST_SEED else None


def _default_seed() -> int:
    text = os.environ.get("XETAL_SEED")
    seed = int.from_bytes(os.urandom(8)) if text is None else parse_seed(text)
    if seed is None:
        raise XetalError("bad-seed", f"XETAL_SEED must be from 0 to 2^64 - 1, not {text!r}")
    return seed
