"""NN: losses, labels and dropout."""

import math

import numpy as np
import pytest
from bundled import Library, normal
from numpy.testing import assert_allclose

NAN = '(f_irst n_umbers "nan")'
THROUGH_SOFTMAX = "'{ z -> (1 2 r_eshape 1.0 0) nn:c_rossEntropy nn:s_oftmax z } ad:v_alueGrad"


@pytest.fixture(scope="module")
def nn():
    library = Library("NN")
    library('"nn:" u_se< "NN"; "ad:" u_se< "Grad"')
    return library


@pytest.mark.parametrize("gap", [30.0, 100.0, 700.0])
def test_a_model_that_is_confidently_wrong_still_learns(nn, gap):
    value, slope = nn(f"{THROUGH_SOFTMAX} z", z=np.array([[0, gap]]))
    assert_allclose([value, *slope[0]], [gap, -1, 1], rtol=1e-12)


def test_a_vanished_probability_has_a_gradient_only_if_it_is_not_wanted(nn):
    assert nn.refusal(f"{THROUGH_SOFTMAX} 1 2 r_eshape 0.0 800") == "domain"
    value, slope = nn(f"{THROUGH_SOFTMAX} 1 2 r_eshape 800.0 0")
    assert (value, slope.tolist()) == (0, [[0, 0]])


def test_logit_loss_takes_any_scores(nn):
    value, slope = nn(
        "'{ z -> 1 nn:l_ogitLoss z } ad:v_alueGrad z", z=np.array([0, 1e9, -math.inf])
    )
    assert (value, slope.tolist()) == (1e9, [-1, 1, 0])


def test_dropout_zeroes_its_share_and_scales_the_rest(nn):
    x = normal(100, 200)
    found = nn("0.25 nn:d_ropout! x", x=x)
    assert abs((found == 0).mean() - 0.25) < 0.01
    assert_allclose(found[found != 0], x[found != 0] / 0.75)
    assert not nn("1 nn:d_ropout! x").any()
    value, slope = nn("'{ x -> '+ r_/ r_avel 0.25 nn:d_ropout! x } ad:v_alueGrad x")
    assert set(slope.flat) == {0, 1 / 0.75}
    assert_allclose((slope * x).sum(), value)


def test_dropout_with_a_rate_of_zero_draws_nothing():
    one, other = Library("NN"), Library("NN")
    assert one("0 x:d_ropout! 1 2").tolist() == [1, 2]
    assert one("r_oll! 1000000") == other("r_oll! 1000000")


EDGES = {
    f"nn:r_elu {NAN} c_at -1 2": "NaN 0.0 2.0",
    f"nn:r_elu {NAN}": "NaN",
    f"(1 2 r_eshape 1 0) nn:c_rossEntropy 1 2 r_eshape {NAN} c_at 0.5": "NaN",
    f"2 nn:l_ogitLoss {NAN} c_at 0.5": "NaN",
    "3.0 * 1.0 2 3 nn:m_se 2.0": "2.0",
    "1 nn:a_ccuracy 3 2 r_eshape 9 0": "1.0",
    "(2 2 r_eshape 1 1 1 2) nn:a_ccuracy 2 2 2 r_eshape 9 0": "0.75",
    "1e-20 = nn:t_anh 1e-20": "1",
    "(nn:t_anh 0.3) = (2.0 * nn:s_igmoid 0.6) - 1.0": "1",
    "s_hape (0 2 r_eshape 1.0) nn:d_ense 3 4 r_eshape 1": "0 4",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "3 nn:o_neHot 0 1 2": ("index", "add 1"),
    "3 nn:o_neHot -1 1": ("index", "one is -1"),
    "0 1 nn:a_ccuracy 2 2 r_eshape 1 2": ("index", "add 1"),
    "0 1 nn:l_ogitLoss 2 2 r_eshape 1 2": ("index", "add 1"),
    "3 1 nn:l_ogitLoss 2 2 r_eshape 1 2": ("index", "2 classes"),
    "1 2 3 nn:l_ogitLoss 2 3 r_eshape 1": ("shape-mismatch", "shape 2 3"),
    "1 2 2 nn:a_ccuracy 1 2 2": ("shape-mismatch", "each row"),
    f"nn:a_rgmax 2 2 r_eshape 1 2 c_at {NAN} c_at 4": ("domain", "row 2"),
    "(1 2 r_eshape 1 0) nn:c_rossEntropy 1 2 r_eshape -2 3": ("domain", "l_ogitLoss"),
    "1.5 nn:d_ropout! 1 2": ("domain", "1.5"),
    f"{NAN} nn:d_ropout! 1 2": ("domain", "rate"),
    "0.1 0.2 nn:d_ropout! 1 2": ("shape-mismatch", "one number"),
    "1 nn:d_ense 2 2 r_eshape 1": ("shape-mismatch", "a scalar"),
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    found, report = refusal(code)
    assert found == ERRORS[code][0] and ERRORS[code][1] in report
