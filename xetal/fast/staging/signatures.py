"""Flattens a value into leaves, which a graph takes or gives, and a signature of its structure.

Two values with one signature differ only in their items, so one graph serves for both.
"""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from xetal.language.values.arrays import BOOL, CHAR, FLOAT, INT, OBJECT, Box, Value
from xetal.language.values.functions import Function, closure
from xetal.language.values.traced import Traced

MAX_LEAVES = 4096
MAX_OTHERS = 256  # closures can hold one another to any depth, and the same one many times

Signature = tuple[Any, ...]  # a kind, and then what that kind needs

_SCALARS = {float: FLOAT, int: INT, bool: BOOL, np.uint32: CHAR}


class NotStagedError(Exception):
    """Why a call could not be recorded. If it is `final`, a later call would fare no better."""

    def __init__(self, reason: str, final: bool = False) -> None:
        self.reason, self.final = reason, final


class TooEarlyError(NotStagedError):
    """The call does so little that a graph would pay only after many more."""


class Packed(NamedTuple):
    """A value whose leaves are in a runner's own form."""

    signature: Signature
    leaves: list[Any]


class Identical(NamedTuple):
    """A value that cannot be flattened. A graph serves only calls with this very object."""

    address: int
    thing: Value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identical) and self.address == other.address

    def __hash__(self) -> int:
        return self.address


def flattened(value: Value, leaves: list[Value], others: list[Value] | None = None) -> Signature:
    """The signature. Scalars and flat arrays are added to `leaves`, and the rest to `others`."""
    kind, others = type(value), [] if others is None else others
    if kind is tuple:
        return ("tuple", *[flattened(part, leaves, others) for part in value])
    if kind in _SCALARS:
        leaves.append(value)
        return "leaf", (), _SCALARS[kind]
    if kind is ndarray or isinstance(value, Traced):
        if not value.size:
            return "empty", value.shape, value.dtype
        if value.dtype != OBJECT:
            leaves.append(value)
            return "leaf", value.shape, value.dtype
        if len(leaves) + value.size > MAX_LEAVES:
            raise NotStagedError(f"it is given more than {MAX_LEAVES} boxes", final=True)
        return "array", value.shape, flattened(tuple(value.flat), leaves, others)
    if kind is Box:
        return "box", flattened(value.content, leaves, others)
    others.append(value)
    if len(others) > MAX_OTHERS:
        raise NotStagedError(f"it is given more than {MAX_OTHERS} functions", final=True)
    if kind is Function:
        code, captured = value.closure or (value.call, ())
        parts = flattened((tuple(captured), value.given), leaves, others)
        fields: Hashable = value.needs, value.lazy, value.builtin, value.dtype
        return "function", code, bool(value.closure), fields, parts
    return "other", Identical(id(value), value)


def rebuilt(signature: Signature, leaves: Iterator[Value]) -> Value:
    """The value with this signature and these leaves."""
    match signature:
        case "leaf", _, _:
            return next(leaves)
        case "tuple", *parts:
            return tuple([rebuilt(part, leaves) for part in parts])
        case "empty", shape, dtype:
            return np.empty(shape, dtype)
        case "array", shape, items:
            return np.fromiter(rebuilt(items, leaves), OBJECT).reshape(shape)
        case "box", content:
            return Box(rebuilt(content, leaves))
        case "function", code, is_lambda, (needs, lazy, builtin, dtype), parts:
            captured, given = rebuilt(parts, leaves)
            f = closure(code, captured) if is_lambda else Function(code, needs)
            f.needs, f.given, f.lazy, f.builtin, f.dtype = needs, given, lazy, builtin, dtype
            return f
    return signature[1].thing
