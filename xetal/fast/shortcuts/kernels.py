"""Shortcuts for the core operations that pick and add."""

from math import prod
from typing import Any

import numpy as np

from xetal.language.values.arrays import INT, Array, Value


def take(indices: Array, x: Array) -> Value:
    """Gather with NumPy's quicker `take`, except from a view, which it would first copy whole."""
    return x.take(indices.astype(np.intp, copy=False), axis=0) if x.flags.c_contiguous else None


def add_items(cells: Array, indices: Array, target: Array) -> Array:
    """Add cells at indices through a flat view, since `np.add.at` is quick only on vectors."""
    width = prod(target.shape[1:])
    items = indices[:, None] * width + np.arange(width, dtype=INT)
    np.add.at(target.reshape(-1), items.ravel(), cells.ravel())
    return target


def sum_by_subtracting(x: Array) -> Any:
    """The exact sum with no array of running sums: NumPy reorders additions, not subtractions."""
    total = 0.0 - np.subtract.reduce(x[::-1], initial=0.0)
    if np.count_nonzero(total) < total.size and np.signbit(x[-1][total == 0]).any():
        return np.where((total == 0) & np.signbit(x).all(axis=0), -0.0, total)  # all were -0.0
    return total
