"""`--float32` lets graphs compute in single precision. A program still sees only Floats."""

import numpy as np
import pytest
from operands import behaviour
from steps import LOOPS, StepWriter, is_close

from xetal import Session

THIRDS = "f_irst 300 '{ x -> (x * 0.0) + 1.0 1.0 / 3.0 + x * 0.0 } p_ower 1.0 2.0"
SINGLE = float(np.float32(1 / 3))


def test_the_command(xetal):
    assert xetal("--float32", "-e", THIRDS).out == f"{SINGLE}\n"
    assert xetal("-e", THIRDS).out == f"{1 / 3}\n"


def test_the_prompt(xetal):
    typed = f")engine numpy float32\n{THIRDS}\n1 / 3\n)engine numpy\n{THIRDS}\n"
    numbers = [it for it in xetal("repl", stdin=typed).out.split() if it[0] == "0"]
    assert numbers == [str(SINGLE), str(1 / 3), str(1 / 3)]


@pytest.mark.parametrize("flag", ["--plain", "--exact"])
def test_it_rules_out_the_strict_options(xetal, flag):
    status, _, err = xetal("--float32", flag, "-e", "1")
    assert status and "cannot be used together" in err


def test_only_floats_come_out(forced, replays):
    session, seen = Session(float32=True), []
    session.define("u:s_ee", "Float -> Bool", lambda x: seen.append(x) or len(seen) > 3)
    session.eval('"a:" u_se< "Arrays"; v! := 1.0 2.0')
    step = "{ (x, b) -> v! := v! / 3.0; (x / 3.0, e_nclose x + d_isclose b) }"
    x, boxed = session.eval(f"'{{ (x, _) -> u:s_ee x }} '{step} a:u_ntil (v!, e_nclose v!)")
    assert {each.dtype for each in (x, boxed, session["v!"], *seen)} == {np.dtype(float)}
    assert session.eval("1e-30 * 1e-30 * v!")[0] > 0 and replays["served"] >= 3


@pytest.mark.parametrize(
    ("body", "x"),
    [
        ("l_og x * x", 1e-30),  # a check fails
        ("1.0 / x - 1.0", 1 + 1e-12),
        ("x * x", 1e30),  # it overflows
        ("e_xp x", 100.0),
        ("x", 1e300),  # an argument or a constant does not fit
        ("r_ev x", 1e300),
        ("1e300 1e300", 1.0),
    ],
)
def test_a_call_that_goes_wrong_in_single_precision_runs_in_double(forced, replays, body, x):
    f, expected = (
        Session(**it).eval(f"{{ x -> {body} }}") for it in ({"float32": 1}, {"plain": 1})
    )
    f([2.0, 2.0])
    assert f([x, x]).tolist() == expected([x, x]).tolist()
    assert replays["missed"]


def test_a_step_counter_stays_exact(replays):
    step = "{ (t, n, x) -> (t + 1.0, n + 1, s_in c_os x + t) }"
    t, n, _ = Session(float32=True).eval(f"300 '{step} p_ower (16777216.5, 2 ^ 40, 1.0 2.0)")
    assert (t, n) == (16777516.5, 2**40 + 300) and replays["served"] > 290


def test_generated_steps(forced, replays, writers):
    """Rounding may flip a comparison, so a few may differ by more than their last digits."""
    close = []
    for writer in writers(25, StepWriter):
        writer.extremes = 0
        program = writer.steps(writer.pick([*LOOPS]), depth=1)
        found, expected = behaviour(program, float32=True), behaviour(program, plain=True)
        close.append(is_close(found, expected, 1e-3))
    assert np.mean(close) >= 0.95 and replays["served"] >= 4 * len(close)
