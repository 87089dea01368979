"""`)locals`, after a failure in each way that a function can be run."""

import gc
import tracemalloc

import pytest

from xetal.frontends.interactive.commands import answer
from xetal.frontends.interactive.repl import Repl
from xetal.frontends.interactive.screen import Screen
from xetal.frontends.python.session import Session
from xetal.jupyter.cells import Notebook
from xetal.language.diagnostics.errors import XetalError

IMPORTS = '"nn:" u_se< "NN"; "ad:" u_se< "Grad"\n'
LAYER = "u:f_ := { X (W, b) -> k! := 3; H := r_ev X; b c_at H c_at W }\n"
FAILS = LAYER + "(20 3 r_eshape 0.5) u:f_ (2 2 r_eshape 1.5, 1.0)\n"


def lines_of(outcome):
    return [" ".join(line.split()) for line in outcome.out.splitlines()]


@pytest.mark.parametrize("flags", [(), ("--plain",), ("--untyped",)])
def test_the_names_are_listed_with_shapes_and_corners(xetal, flags):
    assert lines_of(xetal(*flags, stdin=FAILS + ")locals")) == [
        "in `u:f_`, at -e:1:9",
        "X Float shape 20 3 0.5 0.5 0.5 / ... / 0.5 0.5 0.5",
        "W Float shape 2 2 1.5 1.5 / 1.5 1.5",
        "b Float scalar 1.0",
        "k! Int scalar 3",
        "H Float shape 20 3 0.5 0.5 0.5 / ... / 0.5 0.5 0.5",
    ]


@pytest.mark.parametrize(
    ("failing", "asked", "answer"),
    [
        (FAILS, "'+ r_/ W * 2", "6.0 6.0"),
        ("{ x -> x + 1 2 } 1 2 3", "x", "1 2 3"),
        (
            "{ x -> H := x * 2.0; m := H > 3.0; 1.0 + H + 1.0 2.0 } 1.0 2 3",
            "m r_eplicate H",
            "4.0 6.0",
        ),
        ("{ x -> rate := 0.5; y := x; rate * y + 1.0 2.0 } 1.0 2 3", "rate * y", "0.5 1.0 1.5"),
        (FAILS, "k! + t_ally H", "23"),
        ("W := 7\n" + FAILS, "s_hape W", "2 2"),
        (FAILS, ")type (X, k!)", "(Float, Int)"),
        (FAILS, ")explain n_eg b", "#1 n_eg b Float scalar -1.0"),
        ("'{ w -> h := w * w; '+ r_/ h + 1.0 2.0 } ad:g_rad 1.0 2 3", "h + 1", "2.0 5.0 10.0"),
        ("{ v -> '{ 1 d_iv _r - 700 } e_ach v } r_ange 1000", "_r + t_ally v", "1700"),
        ("1 '{ row -> row + 1 2 } r_ank 500 3 r_eshape r_ange 9", "row", "1 2 3"),
        ("3.0 4 { x W -> y := r_ev x; y nn:d_ense W } 1.0 2.0", "y", "4.0 3.0"),
        ("9999 '{ (i, s) -> (i + 1, s + 1 d_iv 5000 - i) } p_ower (0, 0)", "(i, s)", "(5000, 1)"),
        ("u:f_ := { n -> n = 0 ? 1 d_iv n; 1 + u:f_ n - 1 }; u:f_ 5000", "n", "0"),
        ("u:f_ := { f_ x -> 7 s_elect x }; '{ _r * 2.0 } u:f_ 1.0 2 3", "f_ x", "2.0 4.0 6.0"),
        ("{ m -> m r_eplicate 1 2 3 } 1 2 > 1", "m r_eplicate 4 5", "5"),
    ],
)
def test_the_names_can_be_used(xetal, failing, asked, answer):
    outcome = xetal(stdin=f"{IMPORTS}{failing}\n)locals {asked}")
    assert (lines_of(outcome)[-1:], outcome.err.count("error[")) == ([answer], 1)


def test_the_names_last_until_another_input_runs(xetal):
    typed = [")locals y := b", ")locals 1 d_iv 0", ")vars", "typo", ")locals b", "2", ")locals b"]
    outcome = xetal(stdin=FAILS + "\n".join(typed))
    assert outcome.out == "1.0\n2\n"
    assert outcome.err.splitlines()[-1].startswith("error[bad-command]")


def test_nothing_of_it_is_saved(xetal, tmp_path):
    xetal(stdin=FAILS + ")locals b + 41\n)locals )clear\n)save s.xtl")
    saved = (tmp_path / "s.xtl").read_text("utf-8")
    assert "u:f_" in saved and "41" not in saved


def test_an_error_points_to_it_and_holds_no_array():
    repl, errors = Repl(Session()._interpreter), []
    repl.screen = Screen(has_user=True)
    tracemalloc.start()
    try:
        for text in ("u:f_ := { n -> big := r_ange n; 1 2 r_eplicate big }\nu:f_ 2000000", "big"):
            with pytest.raises(XetalError) as raised:
                answer(repl, text)
            errors.append(raised.value)  # as a notebook does
        held = tracemalloc.get_traced_memory()[0]
        answer(repl, "x := 1")
        gc.collect()
        assert held - tracemalloc.get_traced_memory()[0] > 15_000_000
    finally:
        tracemalloc.stop()
    assert ["`)locals" in error.hint for error in errors] == [True, True]


def test_a_later_cell_of_a_notebook_sees_the_names(capsys):
    notebook = Notebook(Session()._interpreter, print, input)
    with pytest.raises(XetalError), notebook.cell():
        notebook.run(FAILS)
    with notebook.cell():
        notebook.run(")locals s_hape H")
    assert capsys.readouterr().out == "20 3\n"
