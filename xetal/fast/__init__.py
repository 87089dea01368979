"""Everything for speed. The rest of the interpreter reaches it only through the functions here.

Each gives just what the plain code would, or declines. Their modules are loaded when first needed.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from xetal.evaluator.ir import Procedure
from xetal.fast import plans
from xetal.fast.plans import compiled, run
from xetal.runtime.values import Array, Shape, Value

__all__ = ["batched", "compiled", "in_place", "optimised", "run", "shortcut"]

# glibc returns a freed array to the system, and then pays for its pages again, unless it has once
# seen a larger one freed. It takes notice of up to 32 MiB.
np.empty(2**25 - 2**13, np.uint8)


def batched(name: str, f: Value, arguments: list[Array], frame: Shape, call: Any) -> Array:
    """See `loops.at_once`."""
    import xetal.fast.batching as batching  # this form is the quickest once it is loaded

    return batching.batched(name, f, arguments, frame, call)


def in_place(f: Value, arity: int, times: int, state: Value) -> tuple[Any, Value] | None:
    """See `loops.stepping`."""
    plan = plans.plan_for_calls(f, arity)
    if not (plan and plan.amends):
        return None
    from xetal.fast import ownership

    return ownership.loop(f, times, state)


@cache
def shortcut(plain: Callable[..., Value]) -> Callable[..., Value]:
    """See `runtime/shortcut.py`."""
    from xetal.fast.shortcuts import SHORTCUTS

    return SHORTCUTS[plain]


def optimised(procedure: Procedure) -> Procedure:
    """The procedure after the passes."""
    return plans.plan_of(procedure).optimised
