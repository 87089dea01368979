"""Results that depended on how an array was held, on its size, or on the size of its cells."""

import pickle
import re
import tracemalloc

import numpy as np
import pytest
from running import outcome, printed

import xetal


def unpickled(array):
    """Its dtype equals the usual one, but is not the same object."""
    return pickle.loads(pickle.dumps(array))


def test_a_view_of_a_name_is_not_scratch_space():
    session = xetal.Session()
    session["a"] = unpickled(np.ones(24))
    assert [session.eval("f_irst '{ 2.0 * f_loat _r } e_ach a") for _ in range(3)] == [2, 2, 2]


def test_a_view_of_an_argument_is_not_scratch_space():
    ones = unpickled(np.ones(70_000))
    assert (xetal.eval("1.0 + 2.0 * f_loat a", a=ones) == 3).all()
    assert (ones == 1).all()


def test_unpickled_bools_are_bools():
    assert xetal.eval("'+ r_/ (n_ot m) + m", m=unpickled(np.arange(65_536) % 3 == 0)) == 65_536


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("3 s_elect '* s_\\ N t_ake 1e200 1e200 0.0", "0.0"),
        ("3 s_elect '* s_\\ N t_ake 1e200 1e200 1e-200", "1e200"),
        ("3 s_elect '* s_\\ N t_ake 1e-200 1e-200 1e200", "1e-200"),
        ("3 s_elect '* s_\\ N t_ake 0.0 1e200 1e200", 'f_irst n_umbers "nan"'),
        ("3 s_elect '+ s_\\ N t_ake 1e308 1e308 -1e308", "1e308"),
        ("3 s_elect '- s_\\ N t_ake 1e308 -1e308 -1e308", "1e308"),
    ],
)
@pytest.mark.parametrize("length", ["255", "256", "3000"])
def test_a_long_scan_leaves_the_range_of_floats_where_a_short_one_does(source, expected, length):
    assert printed(source.replace("N", length)) == printed(expected)


@pytest.mark.parametrize("seed", range(40))
def test_a_long_product_scan_is_close_to_the_exact_one(seed):
    chance = np.random.default_rng(seed)
    shape = [(300,), (150, 2)][seed % 2]
    x = 2.0 ** chance.normal(chance.choice([-9, 0, 9]), chance.choice([1, 200]), shape)
    x *= chance.choice([-1, 1], shape)
    x.flat[chance.integers(300, size=seed % 3)] = chance.choice([0, np.inf, np.nan], seed % 3)
    exact = xetal.Session(exact=True)
    exact["x"] = x
    np.testing.assert_allclose(xetal.eval("'* s_\\ x", x=x), exact.eval("'* s_\\ x"), 1e-12)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("'+ u:r_ed 'f_loat e_ach r_ange 0", "0.0"),
        ("n_ot '+ u:r_ed 'f_loor e_ach 0 r_eshape 0.5", "1"),
        ("'* u:w_indows 'f_loat e_ach r_ange 0", "1.0"),
        ("'+ u:d_ot 'f_loat e_ach r_ange 0", "0.0"),
        ("u:e_ := { 'f_loat e_ach _r r_eshape 1 }; m_ix (e_nclose u:e_ 0 1) c_at e_nclose u:e_ 1 0",
         "0.0\n\n0.0"),
    ],
)  # fmt: skip
def test_the_type_decides_what_no_items_give(source, expected):
    generic = """
u:r_ed := { f_ x -> 'f_ r_/ x }
u:w_indows := { f_ x -> 0 'f_ n_wise x }
u:d_ot := { f_ x -> x 'f_ 'f_ i_nner x }
"""
    assert printed(generic + source) == expected


@pytest.mark.parametrize("function", ["s_ort", "u_nique", "g_rade", "m i_ndexOf"])
def test_wide_cells_take_memory_in_proportion(function):
    wide = np.arange(200_000).reshape(2, -1) % 7
    tracemalloc.start()
    try:
        xetal.eval(f"{function} m", m=wide)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20 * wide.nbytes


@pytest.mark.parametrize("items", [[-(2**63), -1, 0, 256], [np.nan, -0.0, 0.0, -np.inf, 1.5]])
@pytest.mark.parametrize("function", ["g_rade m", "m i_ndexOf m", "t_ally u_nique m"])
def test_wide_cells_are_ordered_as_narrow_ones(items, function):
    narrow = np.random.default_rng(1).choice(items, (200, 3))
    assert outcome(function, m=narrow.repeat(40, axis=1)) == outcome(function, m=narrow)


def hint_of(source, **variables):
    with pytest.raises(xetal.XetalError, match="shape-mismatch") as caught:
        xetal.eval(source, **variables)
    return str(caught.value).partition("help: ")[2]


@pytest.mark.parametrize("source", ["M - {}", "{} - M"])
@pytest.mark.parametrize(
    ("large", "small", "ways"),
    [
        ((2, 3), (3,), [(1, 3)]),
        ((2, 3), (2,), [(2, 1)]),
        ((3, 3), (3,), [(1, 3), (3, 1)]),
        ((2, 3, 4), (4,), [(1, 1, 4)]),
        ((2, 3, 4), (2,), [(2, 1, 1)]),
        ((2, 3, 4), (3, 4), [(1, 3, 4)]),
        ((2, 3), (4,), []),
        ((2, 3), (3, 2), []),
        ((3,), (2,), []),
    ],
)
def test_the_code_in_the_hint_for_unequal_shapes_works(source, large, small, ways):
    given = {"M": np.zeros(large), "v": np.arange(np.prod(small), dtype=float).reshape(small)}
    hint = hint_of(source.format("v"), **given)
    assert bool(hint) == bool(ways) == bool(re.search("`(r_ows|c_ells)`", hint))
    for code, shape in zip(re.findall("`([^`]*t_able[^`]*)` repeats", hint), ways, strict=True):
        result = xetal.eval(source.format(code), **given)
        assert np.array_equal(abs(result), given["M"] + given["v"].reshape(shape))


def test_deep_frames_are_drawn():
    lines = xetal.eval("f_ormat " + "e_nclose " * 120 + "1 2").split("\n")
    assert [len(line) for line in lines] == [481] * 241


def test_a_product_of_a_million_items_that_dies_away_is_still_one_pass():
    """Folding each of its 37,000 prefixes near the smallest Float again would take minutes."""
    products = xetal.eval("'* s_\\ 1000000 r_eshape 0.999")
    np.testing.assert_allclose(products[[999, 699_999, -1]], [0.999**1000, 0.999**700_000, 0], 1e-9)
