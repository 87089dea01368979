"""Calls a bundled library on NumPy's values."""

import io
from functools import reduce
from operator import add

import numpy as np
import pytest

from xetal import Session, XetalError


class Library:
    """Evaluates code in which `x:` is the library and the keyword arguments are variables."""

    def __init__(self, name):
        self.session = Session(seed=1, output=io.StringIO())
        self.session.eval(f'"x:" u_se< "{name}"')

    def __call__(self, code, **variables):
        for name, value in variables.items():
            self.session[name] = value
        return self.session.eval(code)

    def refusal(self, code, **variables):
        with pytest.raises(XetalError) as caught:
            self(code, **variables)
        return caught.value.code


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def total(x, axis=-1):
    """A sum from the right, as the language's are."""
    return reduce(add, np.moveaxis(x, axis, 0)[::-1])


def dot(a, b):
    return total(a[:, :, None] * b, 1)


def assert_same(found, expected):
    np.testing.assert_array_equal(found, np.asarray(expected, float), strict=True)
