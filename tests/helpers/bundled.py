"""Calls a bundled library on NumPy's values."""

import io
import math
import re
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


exp, tanh, erf, log, power = map(np.vectorize, (math.exp, math.tanh, math.erf, math.log, math.pow))


def softmax(x):
    e = exp(x - x.max(-1, keepdims=True))
    return e / total(e)[..., None]


ALIASES = {
    "a": "Arrays",
    "act": "Activations",
    "ad": "Grad",
    "at": "Attention",
    "c": "Combinators",
    "cv": "Conv",
    "f": "Format",
    "g": "Geometry3D",
    "gr": "Grouping",
    "k": "Check",
    "m": "Maybe",
    "ml": "Learn",
    "nm": "Norm",
    "nn": "NN",
    "p": "Plot",
    "r": "Random",
    "s": "Stats",
    "sm": "Sample",
    "sx": "Statistics",
    "t": "Strings",
    "tu": "Turtle",
    "v": "Svg",
    "x": "Macros",
}


def program(lines):
    """The lines, after an import for each alias that they use."""
    used = set(re.findall(r"\b(\w+):\w+_", "\n".join(lines))) & ALIASES.keys()
    return "\n".join([*(f'"{alias}:" u_se< "{ALIASES[alias]}"' for alias in sorted(used)), *lines])


def literal(value):
    if isinstance(value, str):
        return '"' + value.replace("\n", r"\n").replace("\t", r"\t") + '"'
    value = np.asarray(value)
    items = " ".join(map(repr, value.ravel().tolist()))
    return f"({' '.join(map(str, value.shape))} r_eshape {items})" if value.ndim else items


def strand(items):
    return " ".join(map(literal, items))
