"""No value changes on its way in, except an Int where a Float is wanted and holds it exactly."""

from collections import deque

import numpy as np
import pytest

import xetal
from xetal import Session, XetalError

MASKED = np.ma.array([1.0, 2.0], mask=[False, True])
ODD = 2**53 + 1  # the first Int that no Float holds


@pytest.mark.parametrize(
    "thing",
    [
        [-1, 2**63],
        [[-1], [2**63]],
        [0.5, 2**63],
        [0.5, ODD],
        [0.5, 2**63 - 1],
        [np.float32(0.5), np.int64(ODD)],
        [np.array([ODD]), np.array([0.5])],
        [[ODD], [0.5, 1.5]],
        [np.uint64(2**63), -1],
        deque([-1, 2**63]),
        deque([1, "a"]),
        range(2**63 - 1, 2**63 + 1),
        MASKED,
        [MASKED, MASKED],
        [[MASKED], [MASKED]],
        [(MASKED, MASKED)],
        [1.0, np.ma.masked],
        deque([MASKED]),
    ],
    ids=lambda thing: repr(thing)[:40],
)
def test_what_would_change_is_refused(thing):
    with pytest.raises(TypeError):
        xetal.eval("x", x=thing)


@pytest.mark.parametrize(
    ("thing", "items", "dtype"),
    [
        ([np.uint64(ODD), -1], [ODD, -1], "int64"),
        ([np.array([ODD], "uint64"), np.array([-1])], [[ODD], [-1]], "int64"),
        ([0.5, 2**53, True], [0.5, 2**53, 1], "float64"),
        ([np.float32(0.5), 1], [0.5, 1], "float64"),
        ([np.ma.array([1, 2])], [[1, 2]], "int64"),
        ([range(2), (2, 3)], [[0, 1], [2, 3]], "int64"),
        (np.array([["a", "b"]], ">U1"), [["a", "b"]], "U1"),
    ],
)
def test_what_can_be_held_exactly_is(thing, items, dtype):
    result = xetal.eval("x", x=thing)
    assert (result.tolist(), result.dtype) == (items, dtype)


@pytest.mark.skipif(np.dtype(np.longdouble).itemsize == 8, reason="it is a double here")
def test_a_long_double_may_not_overflow():
    with pytest.raises(TypeError, match="too large"):
        xetal.eval("x", x=np.longdouble("1e400"))


@pytest.mark.parametrize(
    ("function", "arguments", "text"),
    [
        ("{ _r * 0.5 }", [3], "1.5"),
        ("{ _r * 0.5 }", [np.array([[1, 2]], "int32")], "[[0.5 1. ]]"),
        ("{ n x -> n t_ake x * 0.5 }", [1, [1, 2]], "[0.5]"),
        ("{ (x, n) -> (x + 0.5, n) }", [(1, 2)], "(1.5, 2)"),
        ("{ 0.5 * d_isclose f_irst _r }", [[[1], [2, 3]]], "[0.5]"),
        ("'+", [1, 0.5], "1.5"),
        ("'+", [0.5, 1], "1.5"),
        ("'+", [1, 2], "3"),
        ("{ m x -> m r_eplicate x + 0.5 }", [[True, False], [1, 2]], "[1.5]"),
    ],
)
def test_an_int_will_do_where_a_function_wants_floats(function, arguments, text):
    call = xetal.eval(function)
    assert [str(call(*arguments)), str(call(*arguments))] == [text, text]


def test_an_operand_can_be_what_wants_floats():
    session = Session()
    assert session["e_ach"](session.eval("{ _r * 0.5 }"), [1, 2]).tolist() == [0.5, 1]


def test_a_python_function_may_give_ints_for_floats():
    session = Session()
    session.define("u:p_air", "Int -> (Float, Int)", lambda n: (n, n))
    assert repr(session.eval("u:p_air 2")) == "(2.0, 2)"


def test_no_other_conversion_is_made():
    with pytest.raises(TypeError, match=f"none is exactly {ODD}"):
        xetal.eval("{ _r * 0.5 }")([1, ODD])
    with pytest.raises(XetalError, match="type-mismatch"):
        Session()["r_ange"](3.0)
