"""What staging must keep to, in cases that generated programs seldom reach."""

import gc
import tracemalloc
import weakref
from pathlib import Path

import numpy as np
import pytest
from operands import behaviour

from xetal import Session
from xetal.fast.staging import sites
from xetal.fast.staging.replays import Replay

EXAMPLES = Path(__file__).parents[3] / "examples"
USES = '"a:" u_se< "Arrays"; "g:" u_se< "Grad"\n'
STEP = "u:s_tep := { x -> t_anh s_in c_os 0.5 + x }\n"


@pytest.fixture
def graphs(monkeypatch):
    """The recordings that are alive, with the collector off."""
    alive, record = weakref.WeakSet(), Replay.__init__

    def recording(self, *arguments):
        record(self, *arguments)
        alive.add(self)

    monkeypatch.setattr(Replay, "__init__", recording)
    gc.disable()
    yield alive
    gc.enable()


@pytest.mark.parametrize(
    "program",
    [
        # A cell with too many boxes to be staged follows cells that were.
        "0 '{ n b -> n + t_ally d_isclose b } a:f_old '{ n -> 'i_d m_ap r_ange n } m_ap 2 2 5000 2",
        # A scalar is taken from an array whose Ints have grown past their checked bound.
        "u:f_ := { v -> w := v * v; n := f_irst v; w + n * n }; u:f_ 1 2 3; u:f_ 4000000000 2 3",
        # A variable comes to hold too many boxes.
        "b! := 'i_d m_ap 1 2; u:f_ := { n -> n + t_ally b! }; "
        "u:f_ 1; b! := 'i_d m_ap r_ange 5000; u:f_ 1",
        # Closures hold one another, deeply or many times over.
        "u:f_ := { g_ -> 1 }; u:f_ 's_in; u:f_ 2000 '{ f_ -> { x -> f_ x } } p_ower 's_in",
        "u:f_ := { g_ -> 1 }; u:f_ 's_in; u:f_ 60 '{ f_ -> 'f_ 'f_ c_ompose } p_ower 's_in",
        # A repeated array has no room for a result.
        "u:f_ := { v -> 1.0 + r_avel 1 3 r_eshape s_in v }; u:f_ 1.0 2.0 3.0",
        "u:f_ := { v -> v * 2.0 }; x := u:f_ 1.0 2.0; y := u:f_ 3.0 4.0; (x, y)",
        "u:f_ := { n -> 3 r_eshape n + 1 }; x := u:f_ 1; y := u:f_ 2; (x, y)",
        "u:f_ := { n -> (n, 1 2 3) }; u:g_ := { n -> (_, v) := u:f_ n; v a_mend (n, 0) }; "
        "u:g_ 1; u:g_ 2; u:f_ 3",
        "u:f_ := { x -> x = 0.0 ? 2 r_eshape x; 1.0 2.0 }; u:f_ 0.0; u:f_ -0.0",
        "u:m_ake := { n -> c! := n; { d -> c! := c! + d; c! } }; "
        "u:p_ := u:m_ake 1; u:q_ := u:m_ake 9; u:p_ 1; u:q_ 1; u:p_ 1; u:q_ 1",
        "f! := { x -> x + 1 }; u:g_ := { x -> (f!)_ x }; u:g_ 1; f! := { x -> x * 5 }; u:g_ 1",
        "u:f_ := { n -> '{ @ -> 6 d_iv n } []T_RAP '{ e -> []R_ECOVER -1 } }; u:f_ 2; u:f_ 0",
        "u:f_ := { n -> unused := 6 d_iv n; n }; u:f_ 2; u:f_ 0",
    ],
)
def test_a_staged_program_does_what_the_plain_one_does(forced, replays, program):
    expected = behaviour(USES + program, plain=True)
    assert expected[1] in (None, "integer-overflow", "division-by-zero")
    assert behaviour(USES + program) == expected
    assert replays["served"]


def test_a_step_that_prints_every_hundredth_time_stays_staged(replays):
    program = (
        f"{STEP}3000 '{{ (k, x) -> 0 = k m_od 100 ? (1 + p_rint! k, x); (k + 1, u:s_tep x) }} "
        "p_ower (1, 1.0 2.0)"
    )
    assert behaviour(program) == behaviour(program, plain=True)
    assert replays["served"] >= 2950


@pytest.mark.parametrize("options", [{}, {"float32": True}], ids=["double", "single"])
class TestFromPython:
    def test_an_array_that_its_owner_changes(self, forced, replays, options):
        session, x = Session(**options), np.ones((20, 20))
        total = session.eval("{ x -> '+ r_/ r_avel x * o_\\ x }")
        for item in range(4):
            x[...] = item
            assert total(x) == 400 * item**2
        assert replays["served"] == 4

    def test_a_captured_array_that_is_bound_anew(self, forced, replays, options):
        session = Session(**options)
        session["w"] = session["v!"] = weights = np.ones(300)
        session.eval("u:f_ := { x -> '+ r_/ x * w + v! }")
        f = session["u:f_"]
        assert f(1.0) == 600
        weights[...] = 2
        assert f(1.0) == 600
        session["w"] = session["v!"] = weights
        assert f(1.0) == 900  # it keeps the w that it was defined with
        session.eval("v! := v! a_mend (1, 12.0)")
        assert f(1.0) == 910
        assert replays["served"] == 4

    def test_a_failed_input_undoes_what_its_replays_assigned(self, forced, replays, options):
        session = Session(**options)
        session.eval("v! := 1.0 2.0; u:f_ := { n -> v! := v! * 2.0; n - 1 + 0 d_iv n }")
        with pytest.raises(Exception, match="zero"):
            session.eval("9 'u:f_ p_ower 5")
        assert session["v!"].tolist() == [1, 2] and replays["served"] == 5


def test_ctrl_c_stops_a_staged_loop_and_leaves_the_session_sound(monkeypatch, replays):
    session, run = Session(), Replay.run
    session.eval(f"{STEP}n! := 0; u:c_ount := {{ x -> n! := n! + 1; u:s_tep x }}")

    def interrupted(self, inputs):
        result = run(self, inputs)
        if replays["served"] == 50:
            raise KeyboardInterrupt
        return result

    monkeypatch.setattr(Replay, "run", interrupted)
    with pytest.raises(KeyboardInterrupt):
        session.eval("1000000000 'u:c_ount p_ower 1.0 2.0")
    assert session["n!"] == 0
    found = session.eval("300 'u:c_ount p_ower 1.0 2.0")
    expected = Session(plain=True).eval(f"{STEP}300 'u:s_tep p_ower 1.0 2.0")
    assert (found.tolist(), session["n!"]) == (expected.tolist(), 300)
    assert replays["served"] > 340


def peak_of(session, source):
    tracemalloc.start()
    try:
        session.eval(source)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("float32", [False, True])
def test_memory_is_flat_over_many_steps(graphs, replays, float32):
    session = Session(float32=float32)
    session.eval(f"{STEP}v! := 300 r_eshape 1.0; u:f_ := {{ x -> v! := u:s_tep v!; x + v! }}")
    session.eval("500 'u:f_ p_ower v!")
    few, many = (peak_of(session, f"{steps} 'u:f_ p_ower v!") for steps in (500, 10_000))
    assert many < few + 20_000 and replays["served"] > 10_000


def test_graphs_are_few_when_calls_have_new_shapes(forced, graphs, replays):
    session = Session()
    f = session.eval(f"{STEP}'u:s_tep")
    for size in range(1, 40):
        assert f(np.ones(size)).shape == (size,)
        assert len(graphs) <= sites.MAX_GRAPHS
    assert replays["served"] and not graphs  # it has given up


@pytest.mark.parametrize(
    "use",
    [
        "300 'u:f_ p_ower 1.0 2.0",
        "u:f_ 1.0 2.0",
        "{ @ -> g_o := { n x -> n = 0 ? x; (n - 1) g_o u:f_ x }; 9 g_o 1.0 2.0 } @",
        "(20, 0.1) '{ x -> '+ r_/ u:f_ x } g:m_inimize 1.0 2.0",
        "'u:l_oss g:g_rad 1.0 2.0",
    ],
)
def test_graphs_are_freed_with_their_function(forced, graphs, replays, use):
    session = Session()
    session.eval(USES)
    definitions = "u:f_ := { x -> s_in c_os x }; u:l_oss := { x -> '+ r_/ u:f_ x }"
    session.eval(definitions)
    session.eval(use)
    assert replays["served"]
    session.eval(definitions)
    assert not graphs


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("300 'u:s_tep p_ower 1.0 2.0", "was staged, on NumPy"),
        ("300 'u:s_how p_ower 1.0 2.0", "was not staged: it prints"),
        ("300 '{ x -> x c_at s_in 1 t_ake x } p_ower 1.0 2.0", "was not staged: its shapes"),
        ("300 'u:n_ext p_ower 1.0", "was not staged: generated code is as quick"),
        ("300 'u:h_alf p_ower 1.0", "was not staged: generated code is as quick"),
    ],
)
def test_time_says_what_was_staged_and_why_not(xetal, code, note):
    others = "u:s_how := { x -> p_rint! x }\nu:h_alf := { x -> x / 2.0 }\n"
    others += "u:n_ext := { x -> x + p_i @ }\n"
    out = xetal("repl", stdin=f"{STEP}{others}" + f")time {code}\n" * 2).out
    assert out.count(f"the step of `p_ower` {note}") == 2


def test_ir_prints_staged_graphs(xetal):
    program = "p_rint! 300 '{ x -> s_in c_os l_og 2.0 + x } p_ower 1.0 2.0"
    status, out, _ = xetal("ir", "--staged", "-e", program)
    title, *lines = out.splitlines()
    assert (status, title) == (0, "the step of `p_ower`")
    assert [it.split()[3] for it in lines if "Float[2]" in it] == "input + l_og c_os s_in".split()
    assert sum("check" in it for it in lines) == 1


class EnoughError(BaseException):
    pass


@pytest.mark.parametrize("name", ["char-gpt", "digits", "learn", "train-attention", "transformer"])
def test_a_training_example_stages_its_gradient(xetal, monkeypatch, name):
    """It is stopped at its third replay."""
    record, run, served = Replay.__init__, Replay.run, []

    def recording(self, runner, call, argument, purpose):
        record(self, runner, call, argument, purpose)
        self.differentiates = purpose.differentiates

    def running(self, inputs):
        result = run(self, inputs)
        served.extend([self] if result and self.differentiates else [])
        if len(served) == 3:
            raise EnoughError
        return result

    monkeypatch.setattr(Replay, "__init__", recording)
    monkeypatch.setattr(Replay, "run", running)
    words = ["--", "text.txt"] if name == "char-gpt" else []
    with pytest.raises(EnoughError):
        xetal(EXAMPLES / f"{name}.xtl", *words, files={"text.txt": "to be or not " * 200})
