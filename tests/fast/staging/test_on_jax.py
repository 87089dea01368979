"""`--engine jax`. Compiling is slow, so generated programs need `--on-jax`."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from operands import behaviour
from steps import LOOPS, StepWriter, is_close

from xetal import Session
from xetal.language.runtime import extras

jax = pytest.importorskip("jax")

LOOP = "20 '{ x -> s_in c_os 0.5 + x } p_ower 1.0 2.0"

# It prints the losses of two models, and whether each one's compiled code adds across devices.
ON_DEVICES = """
import json, jax, xetal

texts, compile = [], jax.stages.Lowered.compile
def keeping(self, options):
    texts.append((compiled := compile(self, options)).as_text())
    return compiled
jax.stages.Lowered.compile = keeping

session = xetal.Session(engine="jax")
session.eval('"g:" u_se< "Grad"; X := 16 4 r_eshape s_in r_ange 64')
for outputs in ["1 '{ x -> t_anh x '+ '* i_nner w } r_ank X", "t_anh X '+ '* i_nner w"]:
    loss = f"{{ w -> '+ r_/ r_avel ({outputs}) ^ 2.0 }}"
    _, losses = session.eval(f"(10, 0.1) '{loss} g:m_inimize 4 3 r_eshape c_os r_ange 12")
    print(json.dumps([losses.tolist(), "all-reduce" in texts.pop()]))
"""


def python(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_two_devices_share_a_batch_and_give_the_result_of_one():
    flags = "--xla_force_host_platform_device_count=2"
    done = python(ON_DEVICES, XLA_FLAGS=flags, JAX_PLATFORMS="cpu")
    _, expected = Session(plain=True).eval(
        '"g:" u_se< "Grad"; X := 16 4 r_eshape s_in r_ange 64; (10, 0.1) '
        "'{ w -> '+ r_/ r_avel (t_anh X '+ '* i_nner w) ^ 2.0 } "
        "g:m_inimize 4 3 r_eshape c_os r_ange 12"
    )
    runs = [*map(json.loads, done.stdout.splitlines())]
    assert runs == [[pytest.approx(expected.tolist(), rel=1e-10), True]] * 2
    assert "JAX runs on cpu 0, cpu 1" in done.stderr


def test_jax_is_imported_only_when_it_is_chosen():
    run = f"xetal.Session(float32=True).eval({LOOP!r})"
    assert python(f"import sys, xetal; {run}; print('jax' in sys.modules)").stdout == "False\n"


def test_it_says_where_it_runs_and_that_it_compiles(xetal):
    status, out, err = xetal("--engine", "jax", "-e", LOOP)
    assert status == 0 and is_close([out], [xetal("-e", LOOP).out], 1e-12)
    assert [line.split()[0] for line in err.splitlines()] == ["JAX", "compiling"]


def test_without_jax_the_extra_is_named(xetal, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    status, _, err = xetal("--engine", "jax", "-e", "1")
    assert status and "error[missing-extra]" in err


def test_the_host_s_settings_stay_as_they_were(replays):
    before = dict(jax.config.values)
    with jax.numpy_rank_promotion("raise"):
        assert Session(engine="jax", float32=True).eval(LOOP).dtype == float
    assert jax.config.values == before and jax.numpy.ones(1).dtype == np.float32
    assert replays["served"]


@pytest.mark.parametrize(
    "program",
    [
        "9 '{ v -> v + 1 } p_ower 9007199254740993 1",
        "9 '{ v -> v * 1000 } p_ower 1 2",
        "9 '{ v -> v + (1 + 0 * v) * v s_elect 1 1 1 1 1 } p_ower 1 2",
        "9 '{ v -> v + r_oll! 6 1000000000000 } p_ower 1 2",
    ],
)
def test_ints_have_64_bits_and_are_checked(forced, replays, program):
    assert behaviour(program, runner="jax", float32=True) == behaviour(program, plain=True)
    assert replays["served"]


@pytest.mark.parametrize("dtype", [float, int, bool])
def test_an_array_that_its_owner_changes(forced, replays, dtype):
    reverse, x = Session(engine="jax").eval("{ x -> r_ev x }"), np.zeros(300, dtype)
    assert not reverse(x).any()
    x[0] = 1
    assert reverse(x)[-1] == 1 and replays["served"] == 2


def test_generated_steps(forced, replays, writers, request):
    if not request.config.getoption("--on-jax"):
        pytest.skip("it compiles for a minute, so it needs --on-jax")
    for writer in (all_writers := writers(60, StepWriter)):
        writer.extremes = 0
        program = writer.steps(writer.pick([*LOOPS]), depth=1)
        found, expected = behaviour(program, runner="jax"), behaviour(program, plain=True)
        assert is_close(found, expected, 1e-6), program
    assert replays["served"] >= len(all_writers)
