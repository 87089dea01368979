"""Grad's rules at the edges, its errors, and what it leaves behind."""

import gc
import io
import sys
import weakref

import numpy as np
import pytest
from bundled import Library, normal
from numpy.testing import assert_allclose
from running import outcome, printed

from xetal import XetalError
from xetal.language.runtime import progress
from xetal.language.values.traced import tracers
from xetal.libraries import grad

IMPORT = '"x:" u_se< "Grad"\n'
WAYS = [{}, {"plain": True}, {"exact": True}, {"untyped": True}]

RULES = [
    ("'{ t -> t > 0.0 ? t * t; s_qrt t - 9.0 } x:g_rad 3.0", "6.0"),
    (
        "'{ v -> '+ r_/ '{ t -> t > 0.0 ? s_qrt t; t } e_ach v } x:g_rad 4.0 0.0 -1.0",
        "0.25 1.0 1.0",
    ),
    ("'{ t -> t * f_loat (f_loor t) + (t > 0.0) + t_ally f_ormat t } x:g_rad 2.5", "6.0"),
    ("'{ v -> '+ r_/ 1 1 2 s_elect v } x:g_rad 5.0 6.0 7.0", "2.0 1.0 0.0"),
    ("'{ v -> '+ r_/ v a_mend (2, 0.0) } x:g_rad 5.0 6.0", "1.0 0.0"),
    ("'{ v -> f_irst s_qrt v } x:g_rad 4.0 0.0", "0.25 0.0"),
    ("'{ (a, b) -> a m_ax b } x:g_rad (1.0, 1.0)", "(1.0, 0.0)"),
    ("'{ (a, b) -> a m_in b } x:g_rad (1.0, 1.0)", "(1.0, 0.0)"),
    ("'{ v -> 'm_ax r_/ v } x:g_rad 1.0 3.0 3.0", "0.0 1.0 0.0"),
    ("'{ v -> '+ r_/ 'm_in s_\\ v } x:g_rad 2.0 2.0 1.0 1.0", "2.0 0.0 2.0 0.0"),
    ("'{ v -> '* r_/ v } x:g_rad 2.0 0.0 3.0", "0.0 6.0 0.0"),
    ("'a_bs x:g_rad 0.0", "0.0"),
    ("'{ t -> t ^ 0.0 } x:g_rad 0.0", "0.0"),
    ("'{ (a, (b, _)) -> a * b } x:g_rad (2.0, (3.0, 1.0 1.0))", "(3.0, (2.0, 0.0 0.0))"),
    ("'{ t -> t * x:c_onstant t } x:g_rad 3.0", "3.0"),
    # Nesting: the inner gradient must not take the outer variable for its own.
    ("'{ a -> a * '{ b -> a + b } x:g_rad 1.0 } x:g_rad 1.0", "1.0"),
    ("'{ a -> '{ b -> '{ c -> c ^ 4.0 } x:g_rad b } x:g_rad a } x:g_rad 2.0", "48.0"),
    # Closures, boxes, lazy arguments, `!` variables and traps
    ("'{ t -> f_ := { k -> k * t }; f_ f_ 1.0 } x:g_rad 3.0", "6.0"),
    ("'{ t -> d_isclose 2 s_elect '{ k -> k * t } m_ap 1.0 5.0 } x:g_rad 3.0", "5.0"),
    ("'{ t -> { ~a -> a * a } t + 1.0 } x:g_rad 3.0", "8.0"),
    ("u:f_ := { ~a -> a * '{ t -> t * a } x:g_rad 1.0 }; 'u:f_ x:g_rad 3.0", "6.0"),
    ("'{ t -> s! := t; s! := s! * t; s! } x:g_rad 3.0", "6.0"),
    ("s! := 0.0; _ := '{ t -> s! := t * t; t } x:g_rad 3.0; '{ t -> t * s! } x:g_rad 3.0", "9.0"),
    ("'{ t -> '{ @ -> t / 0.0 } []T_RAP '{ e -> []R_ECOVER t * t } } x:g_rad 3.0", "6.0"),
    ("'{ @ -> 's_qrt x:g_rad 0.0 } []T_RAP '{ e -> []R_ECOVER 's_in x:g_rad 0.0 }", "1.0"),
    # Empty arrays
    ("s_hape '{ m -> '+ r_/ r_avel m * m } x:g_rad 0 3 r_eshape 1.0", "0 3"),
    ("'{ v -> '+ r_/ 0 t_ake v } x:g_rad 1.0 2.0", "0.0 0.0"),
    ("'{ v -> '+ r_/ v c_at 's_in e_ach 0 t_ake v } x:g_rad 1.0 2.0", "1.0 1.0"),
    ("'{ (e, t) -> t + e '+ '* i_nner e } x:g_rad (0 r_eshape 1.0, 2.0)", "(, 1.0)"),
    ("s_hape '{ v -> 0 t_ake v } x:j_acobian 1.0 2.0", "0 2"),
    ("{ (t, values) -> t c_at values } (0, 0.1) 's_in x:m_inimize 2.0", "2.0"),
]


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize("code, expected", RULES)
def test_rule(code, expected, way):
    assert printed(IMPORT + code, **way) == expected


@pytest.mark.parametrize(
    "code, error, place",
    [
        ("'{ t -> 1.0 + s_qrt t } x:g_rad 0.0", "domain", "s_qrt"),
        ("'{ v -> '+ r_/ 2.0 * v ^ 0.5 } x:g_rad 300 r_eshape 1.0 0.0", "domain", "v ^"),
        ("'{ v -> '+ r_/ '{ 2.0 * s_qrt _r } e_ach v } x:g_rad 300 t_ake 1.0", "domain", "s_qrt"),
        ('\'{ t -> 1.0 + t * f_irst n_umbers "nan" } x:g_rad 1.0', "domain", "t * f"),
        ("'{ t -> 1.0 + u:p_ython t } x:g_rad 1.0", "not-differentiable", "u:p_ython"),
        ("1.0 + '{ v -> v } x:g_rad 1.0 2.0", "not-a-scalar", "'{ v"),
        ("'{ v -> f_irst v + 1.0 2.0 3.0 } x:g_rad 1.0 2.0", "shape-mismatch", "v + 1"),
        ("(-1, 0.1) 's_in x:m_inimize 1.0", "domain", "(-1"),
        ("(1, e_xp 800.0) 's_in x:m_inimize 1.0", "domain", "(1,"),
        ("(1, 0.1 0.2) 's_in x:m_inimize 1.0", "not-a-scalar", "(1,"),
        ("(9, 0.5) '{ t -> l_og t } x:m_inimize 1.0", "domain", "l_og"),
    ],
)
def test_an_error_has_its_place_and_leaves_the_session_sound(code, error, place):
    library = Library("Grad")
    library.session.define("u:p_ython", "Float -> Float", np.sin)
    with pytest.raises(XetalError) as caught:
        library(code)
    assert (caught.value.code, caught.value.column) == (error, code.index(place) + 1)
    assert library("'{ t -> t * u:p_ython x:c_onstant t } x:g_rad 2.0") == np.sin(2.0)


@pytest.mark.parametrize("untyped", [False, True])
@pytest.mark.parametrize(
    "code",
    [
        '\'{ t -> 1.0 } x:g_rad "ab"',
        '\'{ t -> 1.0 } x:g_rad (1.0, e_nclose "a")',
        "'{ t -> 1.0 } x:g_rad 's_in",
        '\'{ t -> f_irst "a" } x:g_rad 1.0',
        "'{ t -> (t, t) } x:g_rad 1.0",
        "'{ t -> (t, t) } x:j_acobian 1.0",
        "'{ t -> t } x:j_acobian (1.0, 2.0)",
        '\'{ t -> 1.0 } x:c_heck "a"',
        "3 's_in x:m_inimize 1.0",
    ],
)
def test_only_floats_have_gradients(code, untyped):
    assert printed(IMPORT + code, untyped=untyped) in ("type-mismatch", "not-a-number")


def test_whole_numbers_are_floats_when_untyped_too():
    code = "'{ (a, v) -> '+ r_/ a * v ^ -1 } x:g_rad (2, 1 2)"
    assert printed(IMPORT + code, untyped=True) == "(1.5, -2.0 -0.5)"


def test_effects_happen_once_and_print_plain_values():
    code = "'{ v -> '+ r_/ '{ p_rint! _r * _r } e_ach v } x:g_rad 2.0 3.0"
    assert outcome(IMPORT + code) == (((2,), "4.0 6.0"), "4.0\n9.0\n")


def test_a_long_loop():
    code = "'{ t -> 100000 '{ _r * 1.00001 } p_ower t } x:g_rad 1.0"
    assert Library("Grad")(code) == pytest.approx(1.00001**100000)


@pytest.mark.parametrize("count", [3, 300])
@pytest.mark.parametrize(
    "batched",
    ["'u:s_lope e_ach v", "0 'u:s_lope r_ank v", "f_irst 1.0 1.0 '{ _l * u:s_lope _r } t_able v"],
)
def test_each_item_has_its_own_gradient_and_branch(batched, count):
    library, v = Library("Grad"), normal(count)
    library("u:s_lope := { a -> '{ t -> t > 0.0 ? t * t * a; s_in t } x:g_rad a }")
    assert_allclose(library(batched, v=v), np.where(v > 0, 2 * v * v, np.cos(v)))
    bends = library(f"'{{ v -> '+ r_/ {batched} }} x:g_rad v")
    assert_allclose(bends, np.where(v > 0, 4 * v, -np.sin(v)))


def test_minimize_is_optim_s_adam():
    library = Library("Grad")
    library('"o:" u_se< "Optim"; u:f_ := { v -> \'+ r_/ s_in v * v }', v=normal(5))
    library(
        "u:s_tep := { (t, (w, m, s)) -> (t + 1.0, (0.1, t) o:a_dam (w, m, s, 'u:f_ x:g_rad w)) }"
    )
    _, (expected, _, _) = library("20 'u:s_tep p_ower (1.0, (v, 0.0 * v, 0.0 * v))")
    found, values = library("(20, 0.1) 'u:f_ x:m_inimize v")
    assert_allclose(found, expected, rtol=1e-12)
    assert (len(values), values[0]) == (20, library("u:f_ v"))


def test_from_python_a_gradient_is_a_callable():
    library, v = Library("Grad"), normal(4)
    library("u:b_oth := { v -> '{ t -> '+ r_/ t * t } x:v_alueGrad v }")
    value, slopes = library.session["u:b_oth"](v)
    assert (value, type(slopes)) == (pytest.approx(v @ v), np.ndarray)
    assert_allclose(slopes, 2 * v)


@pytest.fixture
def tapes(monkeypatch):
    """Weak references to the tapes that are made, while only counting references frees them."""
    made, new_tape = [], grad.Tape

    def watched():
        made.append(weakref.ref(tape := new_tape()))
        return tape

    monkeypatch.setattr(grad, "Tape", watched)
    gc.disable()
    yield made
    gc.enable()


@pytest.mark.parametrize(
    "code",
    [
        "'{ v -> '+ r_/ 's_in e_ach v * v } x:g_rad 300 r_eshape 1.0",
        "'{ v -> '* s_\\ v } x:j_acobian 1.0 2.0",
        "'{ t -> 's_in x:g_rad t } x:g_rad 1.0",
        "(3, 0.1) 's_in x:m_inimize 1.0",
        "s! := e_nclose 0.0; '{ t -> s! := e_nclose t * t; t } x:g_rad 1.0",
    ],
)
def test_the_tape_is_freed_when_the_call_ends(tapes, code):
    library = Library("Grad")
    library(code)
    assert tapes
    assert [tape() for tape in tapes] == [None] * len(tapes)


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("going_back", [False, True])
def test_ctrl_c_leaves_the_session_sound(tapes, monkeypatch, going_back):
    library = Library("Grad")
    library.session.define("u:s_top", "Int -> Int", abs if going_back else interrupt)
    library("s! := 0.0")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(grad, "slopes_of", interrupt)
        library("'{ t -> s! := t * t; _ := u:s_top 1; s! } x:g_rad 3.0")
    assert not tracers()
    assert not any(tape() and tape().steps for tape in tapes)
    assert library("s!") in (0.0, 9.0)
    assert library("'{ t -> t * t + 0.0 * s! } x:g_rad 3.0") == 6.0


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_is_shown_only_to_someone_who_watches(monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "_FIRST", 0)
    monkeypatch.setattr(progress, "is_terminal", lambda _: is_terminal)
    monkeypatch.setattr(sys, "stderr", shown := io.StringIO())
    monkeypatch.setenv("TERM", "xterm")
    Library("Grad")("(3, 0.1) '{ t -> t * t } x:m_inimize 2.0")
    assert shown.getvalue().startswith("\rstep 1 of 3, value 4, ") == is_terminal
    assert bool(shown.getvalue()) == is_terminal
