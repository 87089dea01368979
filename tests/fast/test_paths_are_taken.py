"""Each fast path is really taken, and with `--plain` none is. This counts, and never times."""

import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from running import printed

import xetal as package
from xetal import cores
from xetal.fast import engine
from xetal.fast.batches import chains
from xetal.fast.codegen import generator
from xetal.fast.passes import fusing, overwriting
from xetal.fast.shortcuts import SHORTCUTS
from xetal.language.evaluator import walking
from xetal.language.values.functions import spreader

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
        return results

    return watch


@pytest.mark.parametrize("chain", ["1 + 2 * x", "'+ r_/_2 x * x", "{ 1.0 - e_xp _r } x"])
@pytest.mark.parametrize(("rows", "fused"), [(fusing.LARGE // 2, 1), (fusing.LARGE // 2 - 1, 0)])
def test_a_chain_on_a_large_array_is_fused(results_of, chain, rows, fused):
    runs = results_of(chains, "in_blocks")
    assert printed(f"x := {rows} 2 r_eshape 1 2 3; t_ally {chain}") == str(rows)
    assert [run is not None for run in runs] == [True] * fused


def test_many_blocks_get_a_second_thread(monkeypatch, results_of):
    monkeypatch.setattr(cores, "usable", lambda: 2)
    pools = results_of(cores, "pool")
    assert printed("t_ally 1 + 2 * r_ange 2000000") == "2000000"
    assert pools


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
    assert len(walks) < engine.HOT + 10


def test_a_function_that_runs_seldom_does_not(results_of):
    made = results_of(generator, "generated")
    assert printed("u:f_ := { 1 + _r }; 5 'u:f_ p_ower u:f_ 0") == "6"
    assert not made


@pytest.mark.parametrize(
    "loop",
    [
        "N '{ v -> v a_mend (1, 1 + f_irst v) } p_ower x",
        "(v, _) := N '{ (v, n) -> (v a_mend (1, n), n + 1) } p_ower (x, 1); v",
        "u:g_o := { n v -> n = 0 ? v; (n - 1) u:g_o v a_mend (1, 1 + f_irst v) }; N u:g_o x",
        "v! := x; _ := N '{ v! := v! a_mend (1, _r); _r + 1 } p_ower 1; v!",
        "{ v! -> _ := N '{ v! := v! a_mend (1, 1 + f_irst v!); _r } p_ower 1; v! } x",
        "x '{ v n -> v a_mend (1, n) } a:f_old r_ange N",
        "g_o := { f_ w -> w '{ v n -> v a_mend (1, f_ f_irst v) } a:f_old r_ange N }"
        "; '{ 1 + _r } g_o x",
        "'{ N = f_irst _r } '{ v -> v a_mend (1, 1 + f_irst v) } a:u_ntil x",
        "x '{ w n -> w '{ v k -> v a_mend (1, k) } a:f_old 0 c_at n } a:f_old r_ange N",
        "N '{ v -> old := 1 t_ake v; (v a_mend (1, 0)) a_mend (1, old + 1) } p_ower x",
    ],
)
@pytest.mark.parametrize("steps", [20, 200])
@pytest.mark.parametrize("keeps_locals", [False, True])
def test_amending_in_a_loop_copies_only_at_first(monkeypatch, loop, steps, keeps_locals):
    copies, overwrite = [], overwriting.OVERWRITE.call

    def watched(*arguments):
        arguments = list(arguments)
        before = id(arguments[0])
        result = spreader(4)(overwrite, arguments)
        copies.append(id(result) != before)
        return result

    monkeypatch.setattr(overwriting.OVERWRITE, "call", watched)
    source = f'"a:" u_se< "Arrays"; x := {ITEMS} r_eshape 0; f_irst {{ @ -> {loop} }} @'
    source = source.replace("N", str(steps)).replace("u:g_o", "g_o")
    assert printed(source, keeps_locals=keeps_locals) == str(steps)
    assert 1 <= sum(copies) <= 3


@pytest.mark.parametrize("depth", [20, engine.HOT + 20])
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


TABLE = '"d:" u_se< "Data"; _ := (9000 3 r_eshape v / 8) d:w_riteCsv "t.csv"; d:r_eadCsv "t.csv"'
SHORTCUT_USES = {
    "as_windows": "-1 0 1 o_-_12 9 9 r_eshape v",
    "box_table": "b := 'r_ange m_ap 20 r_eshape 1 2 3; b '= t_able b",
    "column_decimals": TABLE,
    "add_items": """"ad:" u_se< "Grad"; '{ '+ r_/ (1 + v m_od 3) s_elect _r } ad:g_rad 1 2 3""",
    "matmul": "M := 20 20 r_eshape f_loat v; M '+ '* i_nner M",
    "faces": "r_oll! 2000 r_eshape 6",
    "few_boxes": """('f_ormat m_ap v) i_ndexOf "74" "no" "3700\"""",
    "preferred": "(s_in v) m_ax 0.0",
    "sum_by_subtracting": "'+ r_/ s_in v",
    "take": "(1 + v m_od 7) s_elect v",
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
    "tidy_columns": TABLE,
    "windows": "9 '+ n_wise v",
}


@pytest.mark.parametrize("plain", SHORTCUTS, ids=lambda plain: SHORTCUTS[plain].__name__)
def test_each_shortcut_is_taken(results_of, plain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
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
        "import sys, xetal; from xetal.frontends import cli; cli.run(sys.argv[1:]);"
        " print(xetal.Session(plain=True).eval('1 + 1'), xetal.__file__);"
        " print([name for name in sys.modules if name.startswith('xetal.fast')])"
    )
    command = [sys.executable, "-c", script, "--plain", "-e", program]
    assert subprocess.check_output(command, text=True, cwd=tmp_path).splitlines() == [
        *["105000", "338350", "100", "70000", "2.0 4.0"],
        f"2 {tmp_path / 'xetal' / '__init__.py'}",
        "[]",
    ]
