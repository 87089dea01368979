"""Where a slope could be lost or hidden, a gradient is right or an error, and says where."""

import math

import pytest
from bundled import Library
from running import printed

from xetal import XetalError

PRELUDE = """"x:" u_se< "Grad"; "nn:" u_se< "NN"; "s:" u_se< "Stats"; "nm:" u_se< "Norm"
nan := f_irst n_umbers "nan"; inf := f_irst n_umbers "inf"
"""
CASES = [
    # A slope that happens to be 0 hides no infinite one, but a constant 0 does.
    ("'{ t -> (s_qrt t) * s_qrt t } x:g_rad 0", "domain"),
    ("'{ t -> c_os s_qrt t } x:g_rad 0", "domain"),
    ("'{ v -> (s_qrt v) '+ '* i_nner s_qrt v } x:g_rad 0 1", "domain"),
    ("'{ t -> '* r_/ s_qrt t c_at t } x:g_rad 0", "domain"),
    ("'{ v -> '+ r_/ (f_loat v > 0) * s_qrt v } x:g_rad 0 1", "0.0 0.5"),
    ("'{ w -> '{ t -> w * s_qrt t } x:g_rad 0 } x:g_rad 0", "domain"),
    ("'{ w -> '+ r_/ '{ '{ t -> w * t * s_qrt t } x:g_rad _r } e_ach 0.0 1 } x:g_rad 0", "domain"),
    ("'{ w -> '+ r_/ '{ '{ t -> w * t ^ 1.5 } x:g_rad _r } e_ach 0.0 1 4 } x:g_rad 0", "4.5"),
    ("'{ p -> '{ t -> t ^ p } x:g_rad 2 } x:g_rad 0", "0.5"),
    ("'{ p -> '{ t -> t ^ p } x:g_rad 0 } x:g_rad 0", "domain"),
    ("'{ t -> t ^ 0 } x:g_rad 1e-320", "0.0"),
    ("'{ v -> '+ r_/ v ^ 0 1 2 } x:g_rad 0 0 0", "0.0 1.0 0.0"),
    # Text
    ("'{ t -> t * f_irst n_umbers f_ormat t } x:g_rad 3", "not-differentiable"),
    ("'{ t -> '{ y -> y * f_irst n_umbers f_ormat t } x:g_rad 2 } x:g_rad 3", "not-differentiable"),
    ('\'{ t -> _ := p_rint! f_ormat t; t * f_irst n_umbers "4" } x:g_rad 3', "4.0"),
    # What leaves a gradient is plain.
    (
        "t! := 1.0; u:f_ := { ~z -> '{ i -> '{ y -> t! := y; z * y } x:g_rad 3.0 } e_ach 1 2 }\n"
        "u:f_ t! * 2.0",
        "12.0 6.0",
    ),
    ("t! := 1.0; _ := '{ a -> '{ b -> t! := a * b; b } x:g_rad 3 } x:g_rad 2; t! + 1", "7.0"),
    (
        "t! := ('{ _r + 0.0 }, 1); _ := '{ a -> t! := ('{ _r * a }, 1); a } x:g_rad 3\n"
        "{ (f_, _) -> f_ 2.0 } t!",
        "6.0",
    ),
    (
        "t! := []R_ECOVER 0.0; _ := '{ a -> t! := []R_ECOVER a * a; a } x:g_rad 3\n"
        "1 + '{ @ -> 1 / 0 } []T_RAP '{ e -> t! }",
        "10.0",
    ),
    (
        "n! := 0; k! := ('{ @ -> 0.0 }, 1)\n"
        "u:f_ := { ~z -> _ := '{ a -> k! := ('{ @ -> z }, 1); a } x:g_rad 1\n"
        "  { (g_, _) -> (g_ @) + z } k! }\n"
        "y := u:f_ { @ -> n! := n! + 1; 2.0 } @; (y, n!)",
        "(4.0, 1)",
    ),
    # A NaN counts only if it reaches the result.
    ("'{ v -> f_irst v + 1.0 c_at nan } x:g_rad 1 2", "1.0 0.0"),
]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("code, expected", CASES)
def test_case(code, expected, plain):
    assert printed(PRELUDE + code, plain=plain) == expected


def test_a_python_function_cannot_read_a_value_that_needs_a_gradient():
    library = Library("Grad")
    library("t! := 0.0")
    library.session.define("u:p_eek", "Int -> Float", lambda _: library.session["t!"])
    with pytest.raises(XetalError, match="not-differentiable"):
        library("'{ t -> t! := t; t * u:p_eek 1 } x:g_rad 3")


BELL = 2 / math.sqrt(math.pi)
BENDS = [  # a formula, a point, and the second derivative there
    *[(f"t ^ {n}", 0, 2 * (n == 2)) for n in (0, 1, 2, 3, 2.5)],
    ("t ^ 0", 1e-200, 0), ("t ^ 1", 1e-320, 0), ("t ^ 3", -2, -12), ("t ^ -1", -1, -2),
    ("2 ^ t", 0, math.log(2) ** 2), ("0 ^ t", 1, 0), ("1 ^ t", 0, 0), ("t ^ t", 1, 2),
    ("t * t", 0, 2), ("t * t * t", 0, 0), ("t / 1 + t", 0, -2), ("1 / t", 1, 2),
    ("e_xp t", 0, 1), ("e_xp t", -800, 0), ("e_xpm1 t", 0, 1), ("l_og t", 1, -1),
    ("l_og1p t", 0, -1), ("s_qrt t", 1, -0.25), ("s_in t", 0, 0), ("c_os t", 0, -1),
    ("a_tan t", 1, -0.5), ("a_tan t", 1e200, 0), ("t_anh t", 0, 0), ("t_anh t", 800, 0),
    ("t * e_rf t", 0, 2 * BELL), ("t * e_rfc t", 0, -2 * BELL), ("e_rf t", 1e200, 0),
    ("t * nn:s_igmoid t", 0, 0.5), ("nn:s_igmoid t", -800, 0), ("nn:s_igmoid t", 800, 0),
    ("t * a_bs t", -1, -2), ("t * nn:r_elu t", 1, 2), ("(t * t) m_ax -1", 0, 2),
    ("(t * t) m_in 1", 0, 2), ("'* r_/ t c_at t c_at 3.0", 0, 6),
    ("'+ r_/ '* s_\\ t c_at t c_at t", 0, 2), ("'/ r_/ t c_at 1 + t", 0, -2),
    ("(t * 1 2) '+ '* i_nner t * 1 2", 0, 10), ("'m_ax r_/ (t * t) - 0.0 1 2 3 4 5", 0, 2),
    ("f_irst s_qrt (1 + t) c_at 0 * t", 0, -0.25),
]  # fmt: skip


@pytest.fixture(scope="module")
def library():
    library = Library("Grad")
    library(PRELUDE.partition("; ")[2])
    return library


@pytest.mark.parametrize("formula, point, expected", BENDS)
def test_second_derivative(library, formula, point, expected):
    bend = f"'{{ y -> '{{ t -> {formula} }} x:g_rad y }} x:g_rad"
    assert library(f"{bend} at", at=float(point)) == pytest.approx(expected)
    in_batch = library(f"'{{ {bend} _r }} e_ach 20 r_eshape at")
    assert list(in_batch) == pytest.approx([expected] * 20)


@pytest.mark.parametrize("base", [0, 1, 2])
@pytest.mark.parametrize("exponent", [0, 0.5, 1, 2, 3])
def test_a_power_s_mixed_derivative_in_either_order(base, exponent):
    for code in (
        f"'{{ p -> '{{ b -> b ^ p }} x:g_rad {base} }} x:g_rad {exponent}",
        f"'{{ b -> '{{ p -> b ^ p }} x:g_rad {exponent} }} x:g_rad {base}",
    ):
        found = printed('"x:" u_se< "Grad"; ' + code)
        if base:
            expected = base ** (exponent - 1) * (1 + exponent * math.log(base))
            assert float(found) == pytest.approx(expected)
        else:
            assert found == ("0.0" if exponent > 1 else "domain")


@pytest.mark.parametrize(
    "code, place, cause",
    [
        ("(5, 0.1) '{ w -> '+ r_/ (1.0 c_at nan) - w } x:m_inimize 0", "(1.0", "comes in here"),
        ("(99, 0.1) '{ w -> w < -3 ? w + nan; w } x:m_inimize 0", "w + nan", "at step 32 of 99"),
        ("'{ w -> '+ r_/ nn:r_elu w + 1.0 c_at nan } x:g_rad 1", "w + 1", "comes in here"),
        ("'{ w -> a_bs w * 1.0 c_at nan } x:j_acobian 1", "w * 1", "comes in here"),
        ("'{ (a, b) -> a * b } x:g_rad (1, nan)", "'{", "array 2 of the point"),
        ("'{ w -> 1 + (e_xp w) - e_xp w } x:g_rad 1000", "(e_xp", "out of an infinity"),
        ("'{ w -> 1 + s:s_d w + 1.0 c_at inf } x:g_rad 1", "s:s_d", "out of an infinity"),
        ("'{ w -> 1 + s:s_d w } x:g_rad 1 1", "s:s_d", "slope here that is infinite"),
        ("'{ w -> '+ r_/ (1.0 c_at nan, 0.0) nm:l_ayer w } x:g_rad 1 2", "(1.0", "comes in here"),
    ],
)
def test_the_blame_falls_in_the_user_s_code(library, code, place, cause):
    with pytest.raises(XetalError, match=cause) as caught:
        library(code)
    error = caught.value
    assert (error.code, error.file, error.column) == ("domain", "-e", code.index(place) + 1)
