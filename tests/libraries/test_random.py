"""Random: which draws are made, and what is made of them."""

import math

import numpy as np
import pytest
from bundled import Library, assert_same, total


def keys(count):
    return Library("Random")(f"r_oll! {count} r_eshape 1000000000")


def test_normal_draws_every_radius_and_then_every_angle():
    a, b = ((keys(12) - 1) / 1e9).reshape(2, 6)
    expected = [
        math.pow(-2 * math.log(1 - u), 0.5) * math.cos(2 * (v * math.pi))
        for u, v in zip(a, b, strict=True)
    ]
    assert_same(Library("Random")("x:n_ormal! 2 3"), np.reshape(expected, (2, 3)))


@pytest.mark.parametrize("weights", [[3], [0, 2], [0.1, 0, 0, 0.2, 0.7, 0]])
def test_weighted_counts_the_edges_at_or_below_each_draw(weights):
    edges = np.array([total(np.array(weights[: n + 1], float)) for n in range(len(weights))])
    draws = edges[-1] * ((keys(2000) - 1) / 1e9)
    found = Library("Random")("w x:w_eighted! 2000", w=weights)
    assert found.tolist() == (1 + (edges <= draws[:, None]).sum(1)).tolist()


@pytest.mark.parametrize("weights", [[1, -1, 1], [0, 0], [1, math.nan], [1, math.inf]])
def test_weights_are_checked(weights):
    assert Library("Random").refusal("w x:w_eighted! 9", w=np.array(weights, float)) == "domain"


def test_philox_gives_the_known_answers_of_random123():
    random, ones = Library("Random"), 2**32 - 1
    zeros = random("0 0 x:p_hilox 1 4 r_eshape 0")
    assert zeros.tolist() == [[0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]]
    full = random(f"{ones} {ones} x:p_hilox 1 4 r_eshape {ones}")
    assert full.tolist() == [[0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]]


SHAPES = {
    "x:s_huffle! 0 3 r_eshape 1": (0, 3),
    "0 x:d_eal! 0": (0,),
    "x:u_niform! 1": (1,),
    "x:n_ormal! 0": (0,),
    "1 2 x:w_eighted! 0": (0,),
    "5 x:s_ample! 3 2 r_eshape 1": (5, 2),
    "1 x:s_amples 0 4 r_eshape 0": (0,),
    "x:d_isk 0 2 r_eshape 0": (0, 2),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert Library("Random")(code).shape == SHAPES[code]


REFUSALS = {
    "-1 x:d_eal! 3": "panic",
    "1 x:s_ample! r_ange 0": "panic",
    "-1 x:s_ample! 1 2": "domain",
    "x:u_niform! -1": "domain",
    "x:n_ormal! 2 -1": "domain",
    "1 2 x:w_eighted! -1": "domain",
    "(r_ange 0) x:w_eighted! 1": "empty",
    "1 x:p_hilox 1 4 r_eshape 0": "panic",
    "1 -2 x:p_hilox 1 4 r_eshape 0": "panic",
    "1 2 x:p_hilox 1 2 3 4": "panic",
    "(r_avel 1) x:s_ampleKeys 1 4 r_eshape 0": "panic",
    "4294967296 x:s_amples 1 4 r_eshape 0": "panic",
    "x:d_isk 0.5 0.5": "panic",
    "x:d_isk 1 2 r_eshape 0.5 1.5": "panic",
    'x:d_isk 1 2 r_eshape n_umbers "NaN"': "panic",
}


@pytest.mark.parametrize("code", REFUSALS)
def test_a_refusal_makes_no_draw(code):
    random = Library("Random")
    handler = "'{ e -> []R_ECOVER []E_CODE e }"
    assert random(f"""'{{ @ -> {code}; "" }} []T_RAP {handler}""") == REFUSALS[code]
    assert random("r_oll! 1000000000") == keys(1)[0]
