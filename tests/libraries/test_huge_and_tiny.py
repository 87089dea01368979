"""A norm or a mean is right even if the sum on the way to it does not fit a Float."""

import pytest
from bundled import Library
from numpy.testing import assert_allclose


@pytest.mark.parametrize(
    "library, code, expected",
    [
        ("Weights", "x:n_orm (3e200 0, 4e200)", 5e200),
        ("Weights", "x:n_orm 3e-200 4e-200", 5e-200),
        ("Weights", "'{ x:n_orm _r * 3 4 } e_ach 20 r_eshape 1 1e300", [5, 5e300] * 10),
        ("Weights", '"ad:" u_se< "Grad"; \'x:n_orm ad:g_rad 3e200 4e200', [0.6, 0.8]),
        ("Optim", "2.5 x:c_lip 3e200 4e200", [1.5, 2]),
        ("Stats", "x:m_ean 1e308 1.5e308", 1.25e308),
        ("Stats", "x:m_ean 2 2 r_eshape 1e308 1e-300", [1e308, 1e-300]),
        ("Stats", "x:s_d 0 0 1e308 1e308", 5e307),
        ("Grouping", "1 2 1 x:m_ean 1e308 3 1e308", [1e308, 3]),
    ],
)
def test_the_right_answer(library, code, expected):
    assert_allclose(Library(library)(code), expected, rtol=1e-14)


def test_slopes_without_a_finite_norm_are_not_clipped_to_zeros():
    assert Library("Optim").refusal("1 x:c_lip 9 r_eshape 1e308") == "domain"
