"""Awkward arrays, and random scalar expressions."""

import random

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

EDGES = [-(2**63), -(2**63) + 1, 2**63 - 1, 2**62, -(2**62), 2**53 + 1, 3037000500, 2**31]
ITEMS = {
    "small": (np.int64, st.integers(-3, 4)),
    "bits": (np.int64, st.integers(0, 1)),
    "edges": (np.int64, st.sampled_from(EDGES) | st.integers(-2, 2)),
    "bools": (np.bool_, st.booleans()),
    "floats": (np.float64, st.floats(-9, 9)),
    "odd floats": (
        np.float64,
        st.sampled_from([0.0, -0.0, np.nan, np.inf, -np.inf, 1e308, 0.1, -2]),
    ),
}
INTS, FLOATS = ["small", "bits", "edges", "bools"], ["floats", "odd floats"]

kinds = st.sampled_from([INTS, FLOATS])
shapes = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=5) | st.tuples(
    st.integers(2, 14)
)


@st.composite
def array(draw, kind, shape=None):
    """An array of Ints or of Floats, which may be a transposed or a reversed view."""
    shape = draw(shapes) if shape is None else shape
    dtype, items = ITEMS[draw(st.sampled_from(kind))]
    view = draw(st.sampled_from(["plain", "transposed", "reversed"])) if shape else "plain"
    made = draw(
        arrays.arrays(dtype, shape[::-1] if view == "transposed" else shape, elements=items)
    )
    return {"plain": lambda: made, "transposed": lambda: made.T, "reversed": lambda: made[::-1]}[
        view
    ]()


def expressions(kind, names):
    """Expressions of scalar built-ins on these names, all of the one type."""
    is_int = kind == INTS
    dyadic = "+ - * m_ax m_in ^".split() + (["d_iv", "m_od"] if is_int else ["/"])
    monadic = ["n_eg", "a_bs"] + (["f_loor"] if is_int else "s_qrt e_xp l_og s_in t_anh".split())
    literals = ["0", "1", "2", "-1", "7", "4611686018427387904" if is_int else "0.5"]
    number = "1 * " if is_int else "f_loat "

    def expression(chance, depth):
        if not depth:
            return chance.choice(names * 3 + literals)
        left, right = (expression(chance, chance.randrange(depth)) for _ in "lr")
        forms = [
            *[f"({left}) {chance.choice(dyadic)} {right}"] * 4,
            f"{chance.choice(monadic)} {right}",
            f"{number}({left}) {chance.choice('< >= = != e_q~'.split())} {right}",
        ]
        return chance.choice(forms)

    return st.integers().map(lambda seed: expression(random.Random(seed), 3))
