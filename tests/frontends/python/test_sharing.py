"""Neither Python nor X_eTaL can change the other's values."""

import tracemalloc

import numpy as np
import pytest

import xetal
from xetal import Session

VIEWS = ["v", "r_ev v", "1 d_rop v", "o_\\ 2 2 r_eshape v", "(r_ange 2000) 'r_ight t_able v"]


@pytest.mark.parametrize("code", VIEWS)
def test_a_result_shares_no_memory_with_an_argument(code):
    array = np.arange(4.0)
    results = [xetal.eval(code, v=array), xetal.eval(f"{{ v -> {code} }}")(array)]
    _, [boxed] = xetal.eval(f"(0, 1 r_eshape e_nclose {code})", v=array)
    for result in (*results, boxed):
        assert not np.shares_memory(result, array)
        assert not result.flags.writeable
    assert array.flags.writeable


@pytest.mark.parametrize(
    "code",
    [
        "{ _r + v }",
        "w := r_ev r_ev v; { _r + w }",
        "u:f_ := { _r + v }; 'u:f_",
        "{ w -> { _r + w } } v",
        "(0, '{ _r + v })",
        "e_nclose '{ _r + v }",
    ],
)
def test_a_function_that_comes_back_has_its_own_variables(code):
    array = np.ones(2)
    result = xetal.eval(code, v=array)
    function = result[1] if isinstance(result, tuple) else result
    array[:] = 9
    assert function(0.0).tolist() == [1, 1]


@pytest.mark.parametrize(
    "setup",
    [
        "k! := 0.0; u:k_eep := { k! := r_ev _r }; u:g_et := { @ -> k! }",
        "k! := { _r + 0.0 }; u:k_eep := { v -> k! := { _r + v }; 0 }; u:g_et := { @ -> (k!)_ 0.0 }",
        "u:c_ell := { x -> k! := x; ('{ k! := _r }, '{ @ -> k! }) }; "
        "(set, get) := u:c_ell '{ @ -> 0.0 }; u:k_eep := { v -> _ := (set)_ '{ @ -> v }; 0 }; "
        "u:g_et := { @ -> ((get)_ @)_ @ }",
    ],
)
def test_what_a_call_puts_away_is_its_own(setup):
    ours, array = Session(), np.ones(2)
    ours.eval(setup)
    ours["u:k_eep"](array)
    array[:] = 9
    assert ours["u:g_et"]().tolist() == [1, 1]


def test_what_a_python_function_is_given_is_its_own():
    ours, array, kept = Session(), np.ones(2), []
    ours.define("u:k_eep", "Float -> Unit", kept.append)
    ours["u:k_eep"](array)
    ours.define("u:h_old", "(Unit -> Float) -> Unit", kept.append)
    ours.eval("{ v -> u:h_old '{ @ -> v } }")(array)
    partly_applied = ours["l_eft"](array)
    array[:] = 9
    assert [it.tolist() for it in (kept[0], kept[1](), partly_applied(0))] == [[1, 1]] * 3


def test_a_session_s_values_cannot_be_reached():
    ours, array = Session(), np.ones(2)

    def overwrite(given):
        given.setflags(write=True)
        given[:] = 9
        return array

    ours["X"] = array
    overwrite(ours["X"])
    ours.define("u:s_poil", "Float -> Float", overwrite)
    ours.eval("Y := u:s_poil X")
    array[:] = 9
    assert ours.eval("X c_at Y").tolist() == [1] * 4


def test_an_argument_that_nothing_can_keep_is_not_copied():
    ours, array = Session(), np.ones(4_000_000)
    ours.eval("count! := 0; u:s_ize := { t_ally _r }")
    tracemalloc.start()
    try:
        assert ours["u:s_ize"](array) == xetal.eval("t_ally v", v=array) == array.size
        assert tracemalloc.get_traced_memory()[1] < array.nbytes / 2
    finally:
        tracemalloc.stop()
