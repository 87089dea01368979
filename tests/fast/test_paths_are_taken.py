"""Each fast path is really taken, and with `--plain` none is. This counts, and never times."""

import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path
from unittest import mock

import pytest
from running import printed

import xetal as package
from xetal.evaluator import walking
from xetal.fast import chains, fusing, generator, plans, shortcut, threads
from xetal.fast.shortcuts import SHORTCUTS

ITEMS = 100_000
SIZE = 8 * ITEMS


@pytest.fixture
def results_of(monkeypatch):
    """Watches a function, by its module or table and its name there."""

    def watch(home, name):
        table, results = home if type(home) is dict else vars(home), []
        function = table[name]

        def watched(*arguments, **named):
            results.append(function(*arguments, **named))
            return results[-1]

        monkeypatch.setitem(table, name, watched)
        shortcut.cache_clear()
        return results

    yield watch
    shortcut.cache_clear()


@pytest.mark.parametrize("chain", ["1 + 2 * x", "'+ r_/_2 x * x", "{ 1.0 - e_xp _r } x"])
@pytest.mark.parametrize(("rows", "fused"), [(fusing.LARGE // 2, 1), (fusing.LARGE // 2 - 1, 0)])
def test_a_chain_on_a_large_array_is_fused(results_of, chain, rows, fused):
    runs = results_of(chains, "in_blocks")
    assert printed(f"x := {rows} 2 r_eshape 1 2 3; t_ally {chain}") == str(rows)
    assert [run is not None for run in runs] == [True] * fused


def test_many_blocks_get_a_second_thread():
    with mock.patch("os.cpu_count", return_value=2):
        with mock.patch.object(threads, "Thread", wraps=threads.Thread) as made:
            with mock.patch.object(threads, "deep_recursion", wraps=threads.deep_recursion) as ran:
                assert printed("t_ally 1 + 2 * r_ange 2000000") == "2000000"
    assert made.called and ran.called


@pytest.mark.parametrize(
    "source",
    [
        "2000 '{ 1 + _r } p_ower 0",
        "u:g_o := { n -> n = 0 ? 0; 1 + u:g_o n - 1 }; u:g_o 2000",
        "t_ally '{ t_ally f_ormat _r } e_ach r_ange 2000",
        "'{ _l + _r } r_/ 2000 r_eshape 1",
    ],
)
def test_a_function_that_runs_often_becomes_python(results_of, source):
    walks = results_of(walking, "run")
    assert printed(source) == "2000"
    assert len(walks) < plans.HOT + 10


def test_a_function_that_runs_seldom_does_not(results_of):
    made = results_of(generator, "generated")
    assert printed("u:f_ := { 1 + _r }; 5 'u:f_ p_ower u:f_ 0") == "6"
    assert not made


def python_calls(source):
    """What a program prints, and the code of each Python function that it calls."""
    calls = []
    printed(source)  # for the imports
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code))
    try:
        return printed(source), calls
    finally:
        sys.setprofile(None)


def test_a_recursion_on_scalars_runs_a_copy_that_calls_only_itself():
    fib = "u:f_ := { n -> n < 2 ? n; (u:f_ n - 1) + u:f_ n - 2 }; u:f_"
    (_, few), (result, many) = python_calls(f"{fib} 17"), python_calls(f"{fib} 19")
    assert result == "4181"
    assert len(many) - len(few) < 1.05 * (13529 - 5167)  # the calls of u:f_
    generated = [code for code in many if code.co_filename == "<xetal>"]
    assert sum("ndarray" in code.co_names for code in generated) < len(generated) / 20


@pytest.mark.parametrize(
    "loop",
    [
        "N '{ v -> v a_mend (1, 1 + f_irst v) } p_ower x",
        "(v, _) := N '{ (v, n) -> (v a_mend (1, n), n + 1) } p_ower (x, 1); v",
        "u:g_o := { n v -> n = 0 ? v; (n - 1) u:g_o v a_mend (1, 1 + f_irst v) }; N u:g_o x",
        "v! := x; _ := N '{ v! := v! a_mend (1, _r); _r + 1 } p_ower 1; v!",
        "{ v! -> _ := N '{ v! := v! a_mend (1, 1 + f_irst v!); _r } p_ower 1; v! } x",
        '"a:" u_se< "Arrays"; x \'{ v n -> v a_mend (1, n) } a:f_old r_ange N',
    ],
)
@pytest.mark.parametrize("steps", [20, 200])
def test_amending_in_a_loop_copies_at_most_once(loop, steps):
    source = f"x := 1000 r_eshape 0; {loop.replace('N', str(steps))}"
    result, calls = python_calls(source)
    assert result.split() == [str(steps), *"0" * 999]
    names = [code.co_name for code in calls]
    assert names.count("scatter") <= 1


@pytest.mark.parametrize("depth", [20, plans.HOT + 20])
@pytest.mark.parametrize(
    "function",
    ["{ n v -> n = 0 ? v; (n - 1) u:g_o v + 1 }", "{ n v -> n > 0 ? (n - 1) u:g_o v + 1; v }"],
)
def test_a_tail_call_holds_no_dead_arrays(function, depth):
    tracemalloc.start()
    try:
        result = printed(f"u:g_o := {function}; f_irst {depth} u:g_o o_ffsets {ITEMS}")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result == str(depth)
    assert peak < 5 * SIZE


SHORTCUT_USES = {
    "as_windows": "-1 0 1 o_-_12 9 9 r_eshape v",
    "box_table": "b := 'r_ange m_ap 20 r_eshape 1 2 3; b '= t_able b",
    "decimals_in": "n_umbers f_ormat (v - 740) / 7",
    "erf": "f_loor 1e6 * e_rf (r_ange 9000) / 4000",
    "erfc": "f_loor 1e6 * e_rfc (r_ange 9000) / 4000",
    "first_places": "v i_ndexOf r_ev v",
    "fold": "'+ r_/_2 1000 3 r_eshape v",
    "grade": "g_rade v",
    "int_product": "M := 20 20 r_eshape v; M '+ '* i_nner M",
    "log_softmax": '"nn:" u_se< "NN"; f_loor 1e6 * nn:l_ogSoftmax 20 20 5 r_eshape s_in v',
    "remainders": "v m_od 7",
    "scan": "'- s_\\ 99 t_ake v",
    "short_decimals": "(v - 740) / 1000",
    "softmax": '"nn:" u_se< "NN"; f_loor 1e6 * nn:s_oftmax v / 999',
    "sum_on_axes": "'+ r_/_12 20 20 5 r_eshape v",
    "windows": "9 '+ n_wise v",
}


@pytest.mark.parametrize("plain", SHORTCUTS, ids=lambda plain: SHORTCUTS[plain].__name__)
def test_each_shortcut_is_taken(results_of, plain):
    source = f"v := 37 * r_ange 2000; {SHORTCUT_USES[SHORTCUTS[plain].__name__]}"
    results = results_of(SHORTCUTS, plain)
    expected = printed(source, plain=True)
    assert not results
    assert printed(source) == expected
    assert any(result is not None for result in results)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_plain_run_needs_nothing_of_the_fast_folder(tmp_path, is_deleted):
    left_out = shutil.ignore_patterns(*["fast"] * is_deleted)
    shutil.copytree(Path(package.__file__).parent, tmp_path / "xetal", ignore=left_out)
    program = """
        "nn:" u_se< "NN"; "g:" u_se< "Grad"
        v := r_ange 70000
        '+ r_/ 1 + v m_od 2
        '+ r_/ '{ _r * _r } e_ach r_ange 100
        f_irst 99 '{ _r a_mend (1, 1 + f_irst _r) } p_ower v
        t_ally nn:s_oftmax v
        '{ '+ r_/ '{ _r * _r } e_ach _r } g:g_rad 1.0 2.0
    """
    script = (
        "import sys, xetal; from xetal import cli; cli.run(sys.argv[1:]);"
        " print(xetal.Session(plain=True).eval('1 + 1'), xetal.__file__);"
        " print([name for name in sys.modules if name.startswith('xetal.fast')])"
    )
    command = [sys.executable, "-c", script, "--plain", "-e", program]
    assert subprocess.check_output(command, text=True, cwd=tmp_path).splitlines() == [
        *["105000", "338350", "100", "70000", "2.0 4.0"],
        f"2 {tmp_path / 'xetal' / '__init__.py'}",
        "[]",
    ]
