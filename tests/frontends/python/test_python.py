"""The Python interface."""

import gc
import io
import pickle
import signal
import sys
import weakref
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from work import calls_made

import xetal
from xetal import Session, XetalError

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("thing", "type_", "back"),
    [
        (7, "Int", 7),
        (np.uint8(7), "Int", 7),
        (np.float32(0.5), "Float", 0.5),
        (True, "Bool", True),
        ("añ\0b", "Char", "añ\0b"),
        (None, "Unit", None),
        ((1, ("a", 0.5)), "(Int, (Char, Float))", (1, ("a", 0.5))),
        (["a", "bc", ""], "Box Char", ["a", "bc", ""]),
        ([["a"], ["b", "c"]], "Box (Box Char)", [["a"], ["b", "c"]]),
        (np.array([["ab", "c"]]), "Box Char", [["ab", "c"]]),
    ],
)
def test_a_value_goes_in_and_comes_back(thing, type_, back):
    session = Session()
    session["x"] = thing
    assert session.type_of("x") == type_
    assert session["x"] == back
    assert type(session["x"]) is type(back)


@pytest.mark.parametrize(
    ("thing", "dtype"),
    [
        ([[1, 2]], "int64"),
        (range(3), "int64"),
        (np.ones(2, "uint32"), "int64"),
        (np.ones(2, ">f4"), "float64"),
        ([True, False], "bool"),
        (np.array([["a", "b"]]), "U1"),
    ],
)
def test_an_array_keeps_its_items(thing, dtype):
    result = xetal.eval("x", x=thing)
    assert result.dtype == dtype
    assert result.tolist() == np.asarray(thing).tolist()


def test_unequal_arrays_are_boxes():
    assert [part.tolist() for part in xetal.eval("r_ev x", x=[[1], [2.5, 3]])] == [[2.5, 3], [1]]


def test_the_type_decides_between_bool_and_int():
    assert xetal.eval("(b, 1 * b, b c_at 1 = 1)", b=True)[:2] == (True, 1)
    assert xetal.eval("(v > 1) c_at 5", v=[1, 2]).dtype == np.int64
    assert xetal.eval("0 d_rop v > 1", v=[1, 2]).dtype == np.bool_
    assert xetal.eval("'f_loat e_ach r_ange 0").dtype == np.float64


@pytest.mark.parametrize(
    "thing",
    [2**63, np.array([2**63], "uint64"), 1j, {"a": 1}, b"x", (1,), [1, "a"], len, [2**70]],
    ids=repr,
)
def test_what_cannot_be_converted_is_a_type_error(thing):
    with pytest.raises(TypeError):
        xetal.eval("x", x=thing)


def test_a_file_prints_as_the_command_does_and_keeps_its_names():
    session = Session(output=(output := io.StringIO()))
    session.run_file(ROOT / "examples/attention.xtl")
    assert output.getvalue().encode() == (ROOT / "tests/examples/golden/attention.txt").read_bytes()
    assert np.array_equal(session["u:a_ttend"](session["X"], np.ones((11, 11))), session["A"])


def test_eval_prints_only_what_is_printed():
    session = Session(output=(output := io.StringIO()))
    assert session.eval("1; 2 + p_rint! 3") == 5
    assert session.eval("y := 1") is None
    assert output.getvalue() == "3\n"


def test_a_function_is_generic_and_prepared_once_for_each_type():
    session = Session()
    session.eval("u:d_ouble := { 2 * _r }")
    double = session["u:d_ouble"]
    work = [calls_made(partial(double, x)) for x in (1, 2, 0.5, 1.5)]
    assert min(work[0], work[2]) > 1.5 * max(work[1], work[3])
    assert [double(2), double(1.5)] == [4, 3.0]
    assert session.type_of("u:d_ouble") == "Num a => a -> a"


def test_lambdas_built_ins_and_exports_are_callables():
    session = Session()
    session.eval('"nn:" u_se< "NN"')
    assert session.eval("{ _l - _r }")(1.0, 0.25) == 0.75
    assert session["nn:a_rgmax"]([1.0, 3.0]) == 2
    assert session["r_/"](session["+"], [0.5, 1.0]) == 1.5
    assert session["m_od"](17)(5) == 2
    assert session["p_i"]() == np.pi


def test_rebinding_replaces_and_a_failure_changes_nothing():
    session = Session(seed=1)
    session.eval('x := 1; n! := 0; u:x_ := { @ -> (x, n!) }; x := "two"; u:b_ack := \'r_ev')
    with pytest.raises(XetalError):
        session.eval("n! := r_oll! 6; y := u:b_ack 1 2; 1 d_iv 0")
    assert "y" not in session
    assert session.eval('(u:x_ @, x, u:b_ack "ab", r_oll! 6)') == ((1, 0), "two", "ba", 6)
    session["n!"] = 5
    assert session.eval("u:x_ @") == (1, 5)


def test_a_replaced_value_is_let_go():
    session = Session()
    session["x"] = np.ones(3)
    old = weakref.ref(session._interpreter.scope.names["x"].slot.value)
    session.eval("y := x + 1.0")
    session["x"] = session["y"] = 0
    gc.collect()
    assert old() is None


def test_python_functions_can_be_defined():
    session = Session()
    session.define("u:d_et", "Float -> Float", np.linalg.det)
    session.define("u:t_wice", "Num a => a -> a", lambda x: 2 * x)
    session.define("u:a_t", "(Int -> Int) -> Int -> Float", lambda f, x: f(x))
    assert session.eval("u:d_et 2 2 r_eshape 2 0 0 1") == 2.0
    assert session.eval("(u:t_wice 1, u:t_wice 1.5, 'n_eg u:a_t 3)") == (2, 3.0, -3.0)
    session.define("u:b_ad", "Int -> Int", str)
    with pytest.raises(TypeError, match="found Char, not Int"):
        session.eval("u:b_ad 1")


@pytest.mark.parametrize("signature", ["Float", "Int -> a", "Int ->", "Foo a => a -> a", "(Int"])
def test_a_bad_signature_is_refused(signature):
    with pytest.raises(XetalError, match="bad-type"):
        Session().define("u:f_", signature, abs)


def test_errors_have_a_code_and_a_place():
    with pytest.raises(XetalError) as raised:
        xetal.eval("1\nr̲ev 1 2 + 1 2 3")
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.code, error.file, error.line, error.column) == ("shape-mismatch", "-e", 2, 6)
    with pytest.raises(KeyError):
        Session()["nope"]
    with pytest.raises(XetalError, match="bad-binding"):
        Session()["my_name"] = 1
    with pytest.raises(XetalError, match="type-mismatch"):
        Session()["n_eg"]("text")


@pytest.mark.parametrize(("arguments", "side"), [(("a", 2.0), "left"), ((1.0, "b"), "right")])
def test_a_mismatch_names_the_argument_at_fault(arguments, side):
    with pytest.raises(XetalError, match=f"expected Float on its {side}, but found Char"):
        Session().eval("{ a b -> a + b + 0.5 }")(*arguments)


def test_libraries_are_found_on_the_path(tmp_path):
    (tmp_path / "Mine.xtl").write_text("l:n := 3")
    assert Session(path=[tmp_path]).eval('"m:" u_se< "Mine"; m:n') == 3


def test_the_host_s_settings_are_left_alone():
    def settings():
        handlers = [signal.getsignal(number) for number in signal.valid_signals()]
        return np.geterr(), sys.getrecursionlimit(), gc.isenabled(), gc.get_threshold(), handlers

    before = settings()
    assert xetal.eval("u:d_ := { n -> n = 0 ? 1e308 * 10; u:d_ n - 1 }; u:d_ 50000") == np.inf
    with pytest.raises(XetalError):
        xetal.eval("1 d_iv 0")
    assert settings() == before
