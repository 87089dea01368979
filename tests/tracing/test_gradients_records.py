"""Each function that can pass a Float along has a gradient that is checked, or a reason why not."""

import io
import re

import numpy as np
import pytest
from bundled import Library, normal
from numpy.testing import assert_allclose
from operands import forms

from xetal import Session, XetalError, libraries
from xetal.analysis.help.documentation import builtin_entries, library_entries

# All of these depend on the point: matrices X, Y and the positive P, vectors v and w, a scalar s.
NAMES = "Y := s_in 3.0 * o_\\ X; P := e_xp X; v := 1 s_elect X; w := 2 s_elect X; s := f_irst w"

# By library, which is imported as `x:`. The built-ins and system names are under "".
CHECKED = {
    "": r"""
X + Y ¦ X - s ¦ X * Y ¦ X / P ¦ P ^ Y ¦ X ^ 3.0 ¦ X m_ax Y ¦ X m_in s ¦ n_eg X ¦ a_bs X ¦ f_loat X
e_xp X ¦ e_xpm1 X ¦ l_og P ¦ l_og1p P ¦ s_qrt P ¦ s_in X ¦ c_os X ¦ a_tan X ¦ t_anh X ¦ e_rf X
e_rfc X ¦ r_avel X ¦ f_irst X ¦ 5 7 r_eshape X ¦ 4 4 r_equireShape X ¦ -6 t_ake X ¦ 1 d_rop X
2 2 4 s_elect X ¦ 2 0 1 3 r_eplicate X ¦ X c_at v ¦ X c_at_2 s ¦ v a_mend (1 3 1, 3 t_ake w)
r_ev X ¦ 1 o_- X ¦ o_\ X ¦ 2 1 t_ranspose X ¦ u_nique v c_at v ¦ s_ort v ¦ '* r_/ X ¦ '/ r_/ P
'- r_/_2 X ¦ 'm_ax r_/ X ¦ '^ r_/ 0.3 * P ¦ '+ s_\ X ¦ '* s_\ X ¦ 'm_in s_\_2 X ¦ '/ s_\ P
2 '* n_wise X ¦ '{ _r > 0 ? _r * s; s_in _r } e_ach X ¦ m_ix '{ _r * v } m_ap w ¦ v '* t_able w
1 's_ort r_ank X ¦ X '+ '* i_nner Y ¦ X 'm_in '+ i_nner Y ¦ 3 's_in p_ower X
's_in 'e_xp c_ompose X ¦ X '/ s_wap Y ¦ i_d X ¦ X l_eft Y ¦ X r_ight Y ¦ d_isclose e_nclose X
m_ix 1 1 0 1 p_artition v ¦ p_rint! X ¦ v d_ecode w
'{ @ -> l_og 0.0 * X } []T_RAP '{ e -> []R_ECOVER X * Y } ¦ '{ @ -> X * Y } []E_NSURE '{ @ -> Y }
'{ @ -> (X * Y) []W_ARN "odd" "it is odd" } []T_RAP '{ e -> []C_ONTINUE e }
""",
    "Activations": """
x:r_elu X ¦ x:d_relu X ¦ s x:l_eaky X ¦ s x:d_leaky X ¦ v x:p_relu X ¦ v x:d_prelu X ¦ s x:e_lu X
s x:d_elu X ¦ x:s_elu X ¦ x:d_selu X ¦ x:s_igmoid X ¦ x:d_sigmoid X ¦ x:t_anh X ¦ x:d_tanh X
x:h_ardSigmoid 3 * X ¦ x:d_hardSigmoid X ¦ x:s_oftplus X ¦ x:d_softplus X ¦ x:s_ilu X ¦ x:d_silu X
s x:s_wish X ¦ s x:d_swish X ¦ x:g_elu X ¦ x:d_gelu X ¦ x:g_eluErf X ¦ x:d_geluErf X ¦ x:m_ish X
x:d_mish X ¦ x:h_ardSwish 3 * X ¦ x:d_hardSwish X ¦ (Y, P) x:g_lu X ¦ (Y, P) x:r_eglu X
(Y, P) x:g_eglu X ¦ (Y, P) x:s_wiglu X
""",
    "Arrays": """
(0, v) '* x:c_ells (1, X) ¦ X '* x:r_ows v ¦ (X > 0) x:c_hoose (Y, s) ¦ v '* x:f_old X
v '* x:r_unning X ¦ '{ 0.1 > a_bs _r } '{ _r / 2 } x:u_ntil s ¦ '{ _r m_ax 1 o_- _r } x:s_ettle v
x:m_eanPresent X c_at n_umbers "nan 1 nan 2" ¦ v x:f_ill X c_at n_umbers "nan 1 nan 2"
2 -1 x:s_haped X
""",
    "Attention": """
(X, Y) x:s_cores Y ¦ (x:c_ausal 4) x:w_eights X ¦ (X, Y, P) x:h_ead (Y, 1.0)
(2, x:c_ausal 4) x:a_ttend (X, Y, P)
""",
    "Conv": """
x:w_indows 1 4 4 r_eshape X ¦ (4 9 r_eshape Y, v) x:c_onv 1 4 4 r_eshape X
x:p_ool 1 1 4 4 r_eshape X ¦ (1 1 4 4 r_eshape X) x:u_npool 1 1 2 2 r_eshape v
{ (K, B) -> B c_at r_avel K } (x:w_indows 1 4 4 r_eshape X) x:g_rads 1 2 2 2 r_eshape Y
(4 1 2 2 r_eshape Y, v, 2, 1) x:l_ayer 1 4 4 r_eshape X ¦ 2 x:m_axPool X ¦ 3 x:m_eanPool X
""",
    "Format": "x:c_olumn (e_nclose v) c_at e_nclose 2 t_ake w",
    "Geometry3D": """
x:r_otX s ¦ x:r_otY s ¦ x:r_otZ s ¦ (x:r_otX s) x:t_urn 3 t_ake X ¦ (9 + s) x:p_roject 3 t_ake X
x:c_ube s ¦ 1 3 x:f_ace 3 t_ake X ¦ x:f_ar (2 3 r_eshape 1 2 3 4) x:s_olid 3 t_ake X
""",
    "Grad": """
'{ t -> '+ r_/ s_in t * w } x:g_rad v ¦ { (y, g) -> y * g } '{ t -> e_xp t * s } x:v_alueGrad s
'{ t -> w * s_in t } x:j_acobian v
{ (y, _) -> y } (3, 0.1 * a_bs s) '{ t -> '+ r_/ s_in t * w } x:m_inimize v
""",
    "Grouping": """
m_ix 1 2 1 2 x:g_roups v ¦ 1 2 1 2 '{ '* r_/ _r } x:b_y v ¦ 1 2 1 2 x:s_um v ¦ 1 2 1 1 x:m_ean v
1 2 1 2 x:l_east v ¦ 1 2 1 2 x:g_reatest v
""",
    "Learn": """
Y x:i_nertia X ¦ X x:k_step 2 t_ake Y ¦ 2 x:f_arthest X ¦ (2, 3) x:k_means X
(v, Y, w) x:p_roject X ¦ (3, a_bs s) x:l_ogistic (X, 1 2 2 1) ¦ { (_, V, _) -> V } 1 x:p_ca X
""",
    "Matrix": """
x:d_iag X ¦ x:t_race X ¦ X x:m_ul v ¦ v x:s_olve X ¦ Y x:s_olve X ¦ x:i_nverse X ¦ x:d_et X
""",
    "NN": """
x:r_elu X ¦ s x:l_eaky X ¦ x:s_igmoid X ¦ x:t_anh X ¦ x:s_oftmax X ¦ x:l_ogSoftmax X
X x:d_ense Y c_at v ¦ (1, v) x:a_ddAxis X ¦ v x:b_ias X ¦ Y x:c_rossEntropy P ¦ X x:m_se Y
2 4 1 2 x:l_ogitLoss X ¦ 0.0 x:d_ropout! X
""",
    "Norm": "x:s_tandard X ¦ (v, w) x:l_ayer X ¦ v x:r_ms X",
    "Optim": """
s x:s_gd (X, Y) ¦ { (a, b, c) -> a + b * c } (s, 2.0) x:a_dam (X, Y, P, Y)
{ (a, b, c) -> a + b * c } (s, 0.8, 0.9, 2.0) x:a_damWith (X, Y, P, Y)
{ (a, b, c, _) -> a + b * c } (s, 0.1 * s) x:u_pdate ((X, Y, P, 2.0), Y)
{ (a, _, _, _) -> a } x:b_egin X ¦ (0.1 * a_bs s) x:c_lip X ¦ (a_bs s, 9.0) x:c_osine 4 * P
""",
    "Plot": "5 x:l_inspace (s, f_irst v)",
    "Random": """
s_ort x:s_huffle! v ¦ x:c_hoice! 3 r_eshape s ¦ 2 x:s_ample! 3 r_eshape s
x:d_isk 8 2 r_eshape P / 1 + P
""",
    "Sample": "(a_bs s) x:p_robs X ¦ 2 x:t_op P",
    "Statistics": """
(0.4 + 0.01 * w) x:q_uantile v ¦ x:m_edian v ¦ x:s_ummary v ¦ x:f_ive v ¦ x:z_scores X
v x:c_ovariance w ¦ v x:c_orrelation w ¦ v x:f_it w
""",
    "Stats": "x:m_ean X ¦ x:v_ariance X ¦ x:s_d X ¦ x:r_ange X",
    "Strings": """
x:m_ix (f_irst v) x:s_plit w c_at v ¦ 6 x:p_adLeft v ¦ 6 x:p_adRight v ¦ 7 x:c_enter v
2 x:r_epeat v
""",
    "Turtle": "v x:w_alk 30 * w ¦ x:p_oints 30 * v ¦ s x:t_urn v",
    "Weights": """
x:f_lat 's_in x:m_ap (X, s) ¦ x:f_lat (v, s) '* x:z_ip (w, s) ¦ x:n_orm (X, e_nclose v)
{ (a, b) -> a * b } (1 2 3, 0) x:l_ike 4 t_ake r_avel X
""",
}

# These end in `not-differentiable`.
REFUSED = {
    "": "[]D_L 1e-9 * a_bs s",
    "Grad": "'s_in x:c_heck s",
    "Matrix": """
x:o_rthonormal X ¦ (2 t_ake X) x:p_roject v ¦ (2 t_ake X) x:r_emainder v ¦ X x:c_oordinates v
X x:a_ngles Y ¦ x:e_igenvalues X + o_\\ X ¦ x:e_igenvectors X + o_\\ X ¦ x:s_ingular X
{ (U, _, _) -> U } x:s_vd X ¦ 2 x:t_runcate X
""",
}

REASONS = {
    "it is flat between its steps": {"Arrays": "r_ound", "NN": "a_ccuracy"},
    "it is there to stop the gradient": {"Grad": "c_onstant"},
    "it takes only the shapes of its argument": {"Weights": "l_oad"},
}
ONLY_PASS_ARGUMENTS_ON = {"Combinators", "Maybe"}


def cases(table):
    return [(library, form) for library, text in table.items() for form in forms(text)]


def difference(library, form):
    session = Session(output=io.StringIO())
    session["point"] = normal(4, 4)
    check = "x:c_heck" if library == "Grad" else "ad:c_heck"
    if library != "Grad":
        session.eval('"ad:" u_se< "Grad"')
    return session.eval(f"""
        "x:" u_se< "{library or "NN"}"
        u:w_eighed := {{ y -> '+ r_/ y * c_os f_loat r_ange t_ally y }}
        '{{ X -> {NAMES}; u:w_eighed r_avel {form} }} {check} point
    """)


@pytest.mark.parametrize("library, form", cases(CHECKED))
def test_the_gradient_agrees_with_differences(library, form):
    assert difference(library, form) < 1e-6


@pytest.mark.parametrize("library, form", cases(REFUSED))
def test_a_function_with_no_rule_is_refused(library, form):
    with pytest.raises(XetalError) as caught:
        difference(library, form)
    assert caught.value.code == "not-differentiable"


def passes_floats(signature):
    """Whether a Float can be in an argument, and in the result."""
    constraints, _, type_ = signature.rpartition("=> ")
    *arguments, result = type_.split(" -> ")
    never = re.findall(r"Truthy (\w)", constraints)
    given = set(re.findall(r"\b(?:Float|[a-z])\b", " ".join(arguments))) - set(never)
    return bool(given) and bool({"Float", *given} & set(re.findall(r"\w+", result)))


@pytest.mark.parametrize("library", ["", *sorted({*libraries.names()} - ONLY_PASS_ARGUMENTS_ON)])
def test_each_record_has_a_checked_rule_or_a_reason(library):
    entries = library_entries(library) if library else builtin_entries().values()
    tables = [CHECKED, REFUSED, *REASONS.values()]
    words = " ".join(table.get(library, "") for table in tables).replace("x:", "").split()
    known = {word.lstrip("'(") for word in words}
    needed = {it.name for it in entries if passes_floats(it.type)}
    assert needed - known == set()


ACTIVATIONS = [it.name for it in library_entries("Activations") if it.name.startswith("d_")]


@pytest.mark.parametrize("slope", ACTIVATIONS)
def test_the_activations_own_slopes_agree_at_their_corners_too(slope):
    name = f"{slope[2]}_{slope[3:]}"
    setting = "0.3" if name in ("l_eaky", "p_relu", "e_lu", "s_wish") else ""
    x = np.array([[-800, -40, -3, -1, -1e-9, -0.0, 0, 1e-9, 0.5, 3, 40, 800]])
    library = Library("Activations")
    library('"ad:" u_se< "Grad"')
    found = library(f"'{{ x -> '+ r_/ r_avel {setting} x:{name} x }} ad:g_rad x", x=x)
    assert_allclose(found, library(f"{setting} x:{slope} x"), atol=1e-12)
