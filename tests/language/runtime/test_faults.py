"""Kinds of fault that other array languages and NumPy tools have had, and the stated limits."""

import os
import signal
import subprocess
import sys
import weakref
from functools import partial

import numpy as np
import pytest
from running import printed

from xetal import Session

XETAL = [sys.executable, "-m", "xetal"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("1 2 + 2 2 r_eshape 3 4 5 6", "shape-mismatch"),
        ("0.5 1.5 { _l * _r } 2 2 r_eshape 3 4 5 6", "shape-mismatch"),
        ("'* r_/ r_ange 21", "integer-overflow"),
        ("2 * 4611686018427387904 1", "integer-overflow"),
        ("-2 * 4611686018427387904 1", "-9223372036854775808 -2"),
        ("'+ s_\\ 1000000 r_eshape 10000000000000", "integer-overflow"),
        ("(1 2 > 0) + 1 2 > 0", "2 2"),
        ("(1 2 > 0) '+ '* i_nner 1 2 > 0", "2"),
        ("(1 2 > 0) a_mend (1, 7)", "7 1"),
        ("[]U_CS []U_CHAR 97 0", "97 0"),
        ("(2 0 r_eshape 1) '+ '* i_nner 0 3 r_eshape 1", "0 0 0\n0 0 0"),
        ("'+ r_/ 10 r_eshape 0.1", "0.9999999999999999"),
        ("'+ r_/ 3 r_eshape n_eg 0.0", "-0.0"),
        ("v := 1 2 3; w := (r_ev v) a_mend (1, 9); v", "1 2 3"),
        ("0 s_elect 10 20 30", "index"),
        ("1 0 s_elect 10 20 30", "index"),
        ("-9223372036854775808 1 s_elect 10 20 30", "index"),
        ("r_ange 1000000000000", "too-large"),
        ("r_ange 9223372036854775807", "too-large"),
        ("(r_ange 100000) '+ t_able r_ange 100000", "too-large"),
        ("4611686018427387904 4611686018427387904 r_eplicate 1 2", "too-large"),
        ("(33 r_eshape 1) r_eshape 0", "too-large"),
        ("t_ally '+ s_\\ 1000000 r_eshape 0.5", "1000000"),
        ("'+ r_/ (r_ange 200000) m_ember? 2 * r_ange 200000", "100000"),
        ("t_ally " + "7 " * 100_000, "100000"),
        ("1" + "0" * 5000, "number-out-of-range"),
        ("0.5 ^ 25", "0.000000029802322387695313"),
        ("(0.5 ^ 25) c_at 2.0 ^ 70", "0.000000029802322387695313 1180591620717411300000.0"),
        ("1" + " + 1" * 255, "256"),
        ("1" + " + 1" * 256, "too-deep"),
        ("[" + "n_eg " * 1000 + "] 1", "too-deep"),
    ],
    ids=lambda text: text[:40],
)
def test_result(source, result):
    assert printed(source) == result


@pytest.mark.parametrize(
    "step",
    [
        "u:d_own n - 1",
        "'u:d_own e_ach n - 1",
        "1 'u:d_own p_ower n - 1",
        "n '{ u:d_own _l - _r } e_ach 1",
        "'{ @ -> u:d_own n - 1 } []T_RAP '[]H_ALT",
    ],
)
def test_recursion_goes_deep(step):
    assert printed(f"u:d_own := {{ n -> n = 0 ? 0; 1 + {step} }}; u:d_own 200000") == "200000"


def test_runaway_recursion_is_a_short_error(xetal):
    status, _, err = xetal("-e", "u:f_ := { n -> 1 + u:f_ n + 1 }\nu:f_ 0")
    assert status == 1
    assert err.startswith("error[stack-overflow]")
    assert len(err.splitlines()) < 10


def test_a_local_recursive_function_does_not_keep_its_arrays():
    session, array = Session(), np.arange(3)
    total = session.eval("{ v -> g_o := { k -> k = 0 ? 0; (k s_elect v) + g_o k - 1 }; g_o 3 }")
    assert total(array) == 3
    gone, array = weakref.ref(array), None
    assert gone() is None


@pytest.mark.parametrize(
    "step", ["a{n} := (a{m}, a{m})", "u:f_{n} := {{ u:f_{m} u:f_{m} _r }}"], ids=["wide", "deep"]
)
def test_a_type_that_doubles_is_refused(step):
    steps = [step.format(n=n + 1, m=n) for n in range(60)]
    assert printed("\n".join(["a0 := 1; u:f_0 := { e_nclose _r }", *steps])) == "too-large"


@pytest.mark.parametrize("after", ['""', '"; " c_at t'], ids=["text", "tokens"])
def test_a_macro_that_doubles_is_refused(xetal, monkeypatch, after):
    monkeypatch.setattr("xetal.language.modules.macros.MAX_TOKENS", 1000)
    text = r'"@ m:a_gain< \"" c_at t c_at t c_at "\"" c_at '
    files = {"Big.xtlm": f"m:a_gain< := {{ @ t -> {text}{after} }}"}
    assert "too-large" in xetal("-e", '"b:" u_se< "Big"; @ b:a_gain< "1;"', files=files).err


def test_a_source_past_the_limit_is_refused(xetal, tmp_path):
    with open(tmp_path / "big.xtl", "wb") as file:
        file.truncate(2**30)
    assert "error[too-large]" in xetal("big.xtl").err


@posix_only
def test_running_out_of_memory_is_an_error():
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [*XETAL, "-e", "t_ally r_ange 268435456"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=environment)
    assert (done.returncode, done.stderr.split(":")[0]) == (1, "error[out-of-memory]")


@posix_only
@pytest.mark.parametrize(
    "work",
    ["2000000000 'n_eg p_ower 1", "m := 1500 1500 r_eshape r_ange 50000000; m '+ '* i_nner m"],
)
def test_ctrl_c_ends_a_script_quietly(work):
    command = [*XETAL, "-e", f'_ := []E_RR "go"; {work}']
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, preexec_fn=heed
    ) as child:
        assert child.stderr.readline() == b"go\n"
        child.send_signal(signal.SIGINT)
        assert (child.stderr.read(), child.wait()) == (b"", 130)


def test_a_closed_pipe_is_a_silent_stop():
    command = [*XETAL, "-e", "1000000 1 r_eshape 7; 1; 1 d_iv 0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"7\n"
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.parametrize("setting", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}])
def test_text_is_utf_8_in_every_locale(setting):
    source, environment = 'r_ev "é" # ×'.encode(), os.environ | setting
    done = subprocess.run(
        [*XETAL, "render", "-"], input=source, capture_output=True, env=environment
    )
    assert done.stdout == 'r̲ev "é" ⍝ ×\n'.encode()


def test_types_do_not_vary_between_runs():
    command = [*XETAL, "type", "-e", "u:f_ := { a b c d -> (d < d, c + 1, b = b, r_ev a) }"]
    answers = {
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(answers) == 1
