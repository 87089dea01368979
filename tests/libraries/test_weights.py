"""Weights, and the steps of Optim that take a whole model."""

import numpy as np
import pytest
from bundled import Library
from numpy.testing import assert_allclose
from running import printed

IMPORTS = '"w:" u_se< "Weights"; "op:" u_se< "Optim"; "ad:" u_se< "Grad"\n'
MODEL = "W := (1.0 2.0, '{ n -> (n r_eshape 0.5, f_loat n) } m_ap 2 2 3)\n"


@pytest.mark.parametrize("how", [{}, {"plain": True}, {"untyped": True}], ids=str)
@pytest.mark.parametrize(
    "code, result",
    [
        ("w:f_lat W", "1.0 2.0 0.5 0.5 2.0 0.5 0.5 2.0 0.5 0.5 0.5 3.0"),
        ("W m_atch W w:l_ike w:f_lat W", "1"),
        ("('{ 2 * _r } w:m_ap W) m_atch W '+ w:z_ip W", "1"),
        ("w:s_hapes W", "(2, 2 × <(2, scalar)> <(3, scalar)>): 12 items in 7 arrays"),
        ("w:s_hapes 2 2 r_eshape e_nclose 1 2", "2 2 of 4 × <2>: 8 items in 4 arrays"),
        ("w:n_orm (e_nclose 3, 0 r_eshape 1, 4 0)", "5.0"),
        ("w:f_lat (e_nclose 1 2, 0 r_eshape e_nclose 1.0)", "1.0 2.0"),
        ("W m_atch '{ p -> 0.5 * '+ r_/ (w:f_lat p)^2 } ad:g_rad W", "1"),
        ("(V, _) := (300, 0.05) '{ p -> (w:n_orm p)^2 } ad:m_inimize W; 0.001 > w:n_orm V", "1"),
        ("'{ s -> w:n_orm s op:c_lip (3, e_nclose 4) } e_ach 0 2.5 5 9", "0.0 2.5 5.0 5.0"),
        ("(0 op:c_lip 0 0, (e_xp 999) op:c_lip 3 4)", "(0.0 0.0, 3.0 4.0)"),
        ("(0, 4) op:c_osine 0 2 4 5", "1.0 0.5 0.0 0.0"),
        ("(4, 4) op:c_osine 0 2 4 5", "0.0 0.5 1.0 0.0"),
        ("-1 op:c_lip W", "domain"),
        ("1 2 op:c_lip W", "shape-mismatch"),
        ("W w:l_ike 11 r_eshape 0", "shape-mismatch"),
        ("W w:l_ike 3 4 r_eshape 0", "shape-mismatch"),
        ("(a, b) := W; W '+ w:z_ip (a, 2 t_ake b)", "shape-mismatch"),
        ("(_, b) := W; (0.1, 0) op:u_pdate (op:b_egin W, (1.0, b))", "shape-mismatch"),
        ("(0.1 0.2, 0) op:u_pdate (op:b_egin 1 2, 1 2)", "shape-mismatch"),
    ],
)
def test_results(code, result, how):
    assert printed(IMPORTS + MODEL + code, **how) == result


@pytest.mark.parametrize("value", ['"a" "bc"', "(1.0, e_nclose r_ange 2)", "e_nclose @"])
def test_only_floats_are_weights(value):
    assert printed(f"{IMPORTS} w:c_ount {value}") == "type-mismatch"


def test_a_function_of_any_weights_may_treat_them_as_an_array():
    source = "u:f_ := { W -> w:n_orm 1 d_rop W }; (u:f_ 1 3 4, u:f_ 'f_loat m_ap 1 3 4)"
    assert printed(IMPORTS + source) == "(5.0, 5.0)"


# W, m and v after 25 steps of torch.optim.AdamW(lr=0.1, weight_decay=0.2), in float64. The last two
# items have slopes near epsilon.
PYTORCH = """
-1.5192032253265648 -1.5726461513073735 3.067821897439823 -1.6942901190599389 1.6836365261011896
-0.1329335872256061 -0.2190588930668901
0.3875607015209643 0.0025236201316436004 -0.8398876254552888 0.1539868837269573 -1.895565387523039
-1.635959842497052e-08 -1.6821974535297637e-07
0.0041296459790352204 3.0549007362468994e-06 0.013815394857012329 0.0015741713632423122
0.07130267655328755 1.593818787516984e-16 2.7280852410497622e-15
"""


def test_update_is_pytorchs_adamw():
    found = Library("Optim")("""
        "w:" u_se< "Weights"; "ad:" u_se< "Grad"
        u:l_oss := { (A, s, b) -> (s * '+ r_/ r_avel s_in A) + 1e-7 * '+ r_/ (d_isclose b)^2 }
        u:s_tep := { state -> (W, _, _, _) := state
          (0.1, 0.2) x:u_pdate (state, 'u:l_oss ad:g_rad W) }
        w:f_lat 25 'u:s_tep p_ower x:b_egin (2 2 r_eshape 0.5 -1.5 2 0, 0.25, e_nclose 1 -3)
    """)
    assert_allclose(found, np.array([*PYTORCH.split(), 25], float), rtol=1e-10)
