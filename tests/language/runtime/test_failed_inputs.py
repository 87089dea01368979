"""An input that fails or is interrupted says where it was, and leaves a known state."""

import io
import random
import sys
from contextlib import suppress
from contextvars import copy_context

import pytest

import xetal
from xetal.language.runtime import progress
from xetal.language.values.traced import tracers


def new_session(**options):
    session = xetal.Session(output=io.StringIO(), **options)
    session.eval('"a:" u_se< "Arrays"; "ad:" u_se< "Grad"')
    return session


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    "code, notes",
    [
        ("999 '{ _r - 1 + 0 * 1 d_iv _r } p_ower 30 r_eshape 700", ["701 of 999 of `p_ower`"]),
        ("0 '{ _l + 1 d_iv _r } a:f_old 500 - r_ange 600", ["500 of 600 of `f_old`"]),
        ("0 '{ _l + 1 d_iv _r } a:r_unning 5 - r_ange 6", ["5 of 6 of `r_unning`"]),
        ("'{ _r < -5 } '{ _r - 1 + 0 * 1 d_iv _r } a:u_ntil 700", ["701 of `u_ntil`"]),
        ("'{ 1 d_iv _r } e_ach 100 - r_ange 200", ["100 of 200 of `e_ach`"]),
        ("1 '{ 1 d_iv _r } r_ank 3 2 r_eshape 1 1 1 0", ["2 of 3 of `r_ank`"]),
        ("'{ _r d_iv _l } r_/ 90 - r_ange 200", ["110 of 199 of `r_/`"]),
        ("'{ _r d_iv _l } s_\\ 1 1 0 1 1", ["4 of 5 of `s_\\`"]),
        (
            "3 '{ 5 '{ _r - 1 + 0 * 1 d_iv _r } p_ower _r } p_ower 12",
            ["3 of 5 of `p_ower`", "3 of 3 of `p_ower`"],
        ),
    ],
)
def test_an_error_in_a_loop_names_its_step(code, notes, plain):
    with pytest.raises(xetal.XetalError, match="division-by-zero") as caught:
        new_session(plain=plain).eval(code)
    assert caught.value.notes == [f"at step {note}" for note in notes]


@pytest.mark.parametrize(
    "code, error",
    [
        ("0 '{ _r + r_ange 20000 } r_ank r_ange 20000", "too-large"),
        ("(r_ange 20000) '{ _l + _r } a:r_unning r_ange 20000", "too-large"),
        ("'{ '+ r_/ r_avel 1 d_iv (32 r_eshape 1) r_eshape _r } e_ach o_ffsets 20", "division"),
    ],
)
def test_a_limit_is_met_at_the_first_step(code, error):
    with pytest.raises(xetal.XetalError, match=f"(?s){error}.*at step 1 of"):
        new_session().eval(code)


@pytest.mark.parametrize("loop", ["20 'n_eg p_ower 1", "'p_rint! e_ach r_ange 20"])
@pytest.mark.parametrize("written", ["whole\\n", "part"])
def test_progress_never_covers_an_unfinished_line(monkeypatch, loop, written):
    monkeypatch.setattr(progress, "_FIRST", 0)
    monkeypatch.setattr(progress, "is_terminal", lambda _: True)
    monkeypatch.setattr(sys, "stderr", shown := io.StringIO())
    monkeypatch.setenv("TERM", "xterm")
    new_session().eval(f'"d:" u_se< "Data"; _ := d:w_rite! "{written}"; {loop}')
    assert ("step 1 of 20" in shown.getvalue()) == (written != "part")


def test_forcing_is_undone():
    session = new_session()
    session.eval("t! := 1; u:m_k := { ~z -> _ := 0; { @ -> z } }; u:f_ := u:m_k t!")
    with pytest.raises(xetal.XetalError):
        session.eval("t! := 99; _ := u:f_ @; 1 d_iv 0")
    assert session.eval("u:f_ @") == 1


def calls_until_interrupted(session, code, limit):
    """Python looks for Ctrl-C whenever a function starts or resumes, so that is where it falls."""
    calls = 0

    def trace(frame, event, argument):
        nonlocal calls
        calls += 1
        if calls == limit:
            raise KeyboardInterrupt

    earlier = sys.gettrace()
    with suppress(KeyboardInterrupt):
        sys.settrace(trace)
        try:
            session.eval(code)
        finally:
            sys.settrace(earlier)
    return calls


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    "work",
    [
        "300 '{ 1.0 + 0.5 * s_in _r } p_ower v!",
        "9 '{ w -> w - '{ t -> v! := t; '+ r_/ t * t } ad:g_rad w } p_ower v!",
        "'{ y -> '{ t -> t > 5 ? t * y; s_in t } ad:g_rad y } e_ach v!",
        "'{ i -> v! := v! a_mend (i, 0.0); '{ @ -> 1 / 0 } []T_RAP '{ e -> []R_ECOVER 1.0 } } "
        "e_ach 1 2",
    ],
)
def test_every_input_after_ctrl_c_starts_from_a_known_state(work, request):
    def check():
        session, chance = new_session(), random.Random(1)
        start = "n! := 0; v! := f_loat r_ange 20"
        code = f"n! := 1; _ := {work}; v! := 0 * v!; n! := 2"
        session.eval(f"{start}; {code}")
        total = calls_until_interrupted(session, code, 0)
        ends = [*range(1, 60, 3), *range(total - 60, total, 2)]
        for limit in ends + chance.sample(range(total), 40 * request.config.getoption("--effort")):
            session.eval("n! := 0; v! := f_loat r_ange 20")
            calls_until_interrupted(session, code, limit)
            assert session.eval("(n!, '+ r_/ v!)") in ((0, 210.0), (2, 0.0)), limit
            assert session.eval("'{ t -> t * t } ad:g_rad 3") == 6.0
            assert not (tracers() or progress.LINE.get()), limit

    copy_context().run(check)
