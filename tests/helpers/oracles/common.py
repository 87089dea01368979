"""What the oracles share: ways to refuse an argument, and the matrix product."""

import numpy as np


def need(holds, value=True):
    assert np.all(holds)
    return value


def ranked(rank, x):
    return need(np.ndim(x) == rank, x)


def finite(x):
    return need(np.isfinite(x), x)


def varied(x):
    return need(np.ptp(x, axis=0) != 0, x)


def dot(a, b):
    """As `i_nner`, which extends a scalar along the axis that it pairs."""
    a = a if np.ndim(a) else np.full(np.shape(b)[:1] or 1, a)
    return np.tensordot(a, b if np.ndim(b) else np.full(a.shape[-1], b), 1)


def alike(x, y):
    return need(np.shape(x) == np.shape(y), x)
