"""A value that nothing names any more is freed at once, with the collector off too."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest

import xetal as package

ITEMS = 400_000
SIZE = 8 * ITEMS
STEPS = {
    "arithmetic": "x := x + 1",
    "a pattern": "(x, _) := (x + 1, 0)",
    "a lambda": "x := { _r + x } 1",
    "a named function": "x := u:n_ext x",
    "a recursive function": "x := 2 u:a_dd x",
    "a local function": "x := { @ -> g_o := { n -> n = 0 ? x + 1; g_o n - 1 }; g_o 2 } @",
    "a function bound again": "x := x + 1; u:g_et := { n -> n = 0 ? x; u:g_et n - 1 }",
    "a hot recursion": "x := { @ -> g_o := { n -> n = 0 ? x + 1; g_o n - 1 }; g_o 99 } @",
    "a recursion that amends": (
        "x := { @ -> g_o := { n v -> n = 0 ? v + x; (n - 1) g_o v a_mend (1, n) }; 99 g_o x } @"
    ),
    "functions that call each other": (
        "x := x + 1; u:o_dd := { n -> n = 0 ? x; u:e_ven n - 1 }; u:e_ven := { u:o_dd _r - 1 }"
    ),
    "a closure": "x := x + 1; f := e_nclose '{ n -> g_o := { _r = 0 ? x; g_o _r - 1 }; g_o n }",
    "a chain": "x := 1 + 2 * x d_iv 3",
    "a batch": "x := '{ n -> n < 5 ? n; n s_elect x } e_ach r_ange t_ally x",
    "a batch that declines": "x := x + '+ r_/ '{ t_ally _r t_ake x } e_ach r_ange 20",
    "a variable that changes": "v! := x + 1",
    "a failed input": "y := x + 1; 0 s_elect y",
    "a trapped error": "x := '{ @ -> 0 s_elect x + 1 } []T_RAP '{ e -> []R_ECOVER x + 1 }",
}
FUNCTIONS = "u:n_ext := { _r + 1 }; u:a_dd := { n v -> n = 0 ? v; (n - 1) u:a_dd v + 1 }"


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


def watched(session, name):
    """A weak reference to the memory that a name's array is in."""
    array = session._interpreter.scope.names[name].slot.value  # `session[name]` is a copy
    while array.base is not None:
        array = array.base
    return weakref.ref(array)


@pytest.mark.parametrize("step", STEPS)
def test_the_repl_keeps_only_the_latest_value(xetal, step):
    inputs = [FUNCTIONS, f"x := r_ange {ITEMS}", *[STEPS[step]] * 14]
    tracemalloc.start()
    try:
        outcome = xetal(stdin="\n".join([*inputs, "t_ally x\n"]))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert outcome.out == f"{ITEMS}\n"
    assert peak < 8 * SIZE


@pytest.mark.parametrize("forget", ["x := 0", '[]E_X "x"', STEPS["a recursive function"]])
def test_a_name_that_is_replaced_or_erased_lets_go(forget):
    session = package.Session()
    session.eval(f"{FUNCTIONS}; x := 1 + r_ange 100")
    session.eval("'+ r_/ u:n_ext x")
    old = watched(session, "x")
    assert old() is not None
    session.eval(forget)
    assert old() is None


@pytest.mark.parametrize("step", [it for it in STEPS if it != "a failed input"])
def test_eval_lets_go_of_its_arguments(step):
    array = np.arange(100)
    argument = weakref.ref(array)
    package.eval(f"{FUNCTIONS}; {STEPS[step]}; '+ r_/ x", x=array)
    del array
    assert argument() is None


@pytest.mark.parametrize(
    "source",
    [
        "x + unknown",
        "x + u:u_nknown 1",
        'x + "a"',
        "0 s_elect x",
        "'{ (_r < 200000) s_elect x } e_ach x",
        "t := (x, 1); u:f_ := { n -> n = 0 ? t; u:f_ n - 1 }; _ := u:f_ 99; 1 d_iv 0",
    ],
)
def test_an_input_that_fails_keeps_nothing(source):
    array = np.arange(2 * ITEMS)
    argument = weakref.ref(array)
    with pytest.raises(package.XetalError):
        package.eval(source, x=array)
    del array
    assert argument() is None


def test_a_session_that_is_dropped_lets_go():
    session = package.Session()
    session.eval(f"{FUNCTIONS}; x := 1 + r_ange 100")
    assert session["u:n_ext"](1) == 2
    held = watched(session, "x")
    del session
    assert held() is None


@pytest.mark.parametrize("forget", ['[]E_X "u:f_"', "u:f_ := { _r }"])
def test_a_value_goes_with_the_last_function_that_sees_it(forget):
    session = package.Session()
    session.eval("x := 1 + r_ange 100; u:f_ := { _r + f_irst x }; u:g_ := { _r }")
    old = watched(session, "x")
    session.eval("x := 0")
    assert session["u:f_"](1) == session.eval("{ u:f_ _r }")(1) == 3
    assert old() is not None
    session.eval(forget)
    assert old() is None


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    ("keep", "use"),
    [
        ("u:k_ := { u:f_ _r }", "u:k_ 99"),
        ("u:k_ := { u:l_ater _r }; u:l_ater := { u:f_ _r }", "u:k_ 99"),
        ("k := e_nclose 'u:f_", "(d_isclose k)_ 99"),
        ("k := e_nclose ({ ~v -> n := 0; { n + _r r_ight v } } u:f_ 99)", "(d_isclose k)_ 0"),
        ("k := e_nclose ({ a b -> a + u:f_ b } 0)", "(d_isclose k)_ 99"),
        ("k! := e_nclose '{ _r + 0 }; k! := e_nclose 'u:f_", "(d_isclose k!)_ 99"),
    ],
)
def test_functions_and_closures_keep_what_they_saw(keep, use, plain):
    session = package.Session(plain=plain)
    session["x"] = 7
    session.eval("u:f_ := { n -> n = 0 ? x; u:f_ n - 1 }")
    session.eval(keep)
    session.eval('[]E_X "u:f_ u:l_ater"; x := 0')
    assert session.eval(use) == session.eval(use) == 7


@pytest.mark.parametrize("source", ["u:f_", "{ u:f_ _r }", 'u:f_; []E_X "u:f_"', "i_d 'u:f_"])
def test_a_callable_keeps_what_it_saw(source):
    session = package.Session()
    session.eval("x := 7; u:f_ := { n -> n = 0 ? x; u:f_ n - 1 }")
    function = session.eval(source)
    session.eval('[]E_X "u:f_ x"')
    del session
    assert function(99) == function(99) == 7


def test_a_failed_input_gives_back_what_it_replaced():
    session = package.Session()
    session.eval("x := 1 2; y := 3; u:f_ := { _r + y }; y := 0")
    with pytest.raises(package.XetalError):
        session.eval('x := x + 1; []E_X "u:f_"; x d_iv 0')
    assert session.eval("u:f_ x").tolist() == [4, 5]
