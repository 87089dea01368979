"""The REPL with its input from a pipe, and the parts of it that need no terminal."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from xetal.analysis.help.completion import completions
from xetal.frontends.engines import new_engine
from xetal.frontends.interactive.abridging import fitted
from xetal.frontends.interactive.commands import COMMANDS
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.host import Host
from xetal.libraries import BUNDLE

ATTENTION = Path(__file__).parents[3] / "examples" / "attention.xtl"
SCORES = r"((X '+ '* i_nner Wq) '+ '* i_nner o_\ X '+ '* i_nner Wk) / 2.0 ^ 0.5"


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("1 + 2\n\nx := 5\nx * x", "3\n25\n"),
        ("u:f_ := { x ->\n  x + 1\n}\nu:f_ (2\n)", "3\n"),
        ('r"a\n)b"', "a\n)b\n"),
        ("ᵘf̲ ← r̲ev\nᵘf̲ 1 2", "2 1\n"),
        ('x := 1\nu:f_ := { _r + x }\nx := "new"\nu:f_ 1\nx', "2\nnew\n"),
        ("[]R_EAD @\na line\n2", "a line\n2\n"),
        ("1\n  )quit\n2", "1\n"),
        (")type 1.5 * 2\n)type +\n)type p_rint! 1", "Float\nNum a => a -> a -> a\nInt\n"),
        (")type x := 1\n)vars", "x : Int\n"),
        ("u:b_ := r_ev\nu:a_ := { _r }\nu:b_ := { _r / 2.0 }\nx := 1\n)fns",
         "u:b_ : Float -> Float\nu:a_ : Any a => a -> a\n"),
        ("m := 2 3 r_eshape 1.5\nk! := 0\nu:f_ := r_ev\n)vars", "m : Float, shape 2 3\nk! : Int\n"),
        ("## Twice.\nu:d_ := { x ->\n 2 * (x) } # so\n)def u:d_",
         "⍝│ Twice.\nᵘd̲ ← { x →\n 2 × (x) }\nu:d_ : Num a => a -> a\n"),
        (")decorate off\ny := 1; k! := 1\nk! := (y); z := 3\n)def k!", "k! := (y)\nk! : Int\n"),
        (")digits 2\n1 / 8", "0.125\n"),
        ("## Adrift.\n)type 1", "Int\n"),
        (")box\n1 2\n)box off\n1 2", "┌→──┐\n│1 2│\n└~──┘\n1 2\n"),
        ("x := 1\n)clear\n)vars", ""),
        ("w := 1\nu:f_ := { _r * w }\n## Doc.\nu:g_ := { u:f_ _r }\nw := 10\nu:g_ 2\n)refresh\n"
         "u:g_ 2\n)help u:g_", "2\n20\nu:g_ : Int -> Int\n  Doc.\n"),
        (")show 2 2 r_eshape 0 1 2 4", "··░░\n▒▒██\nshape 2 2: 0 ··░░░░▒▒▒▒▓▓▓▓██ 4\n"),
        (")show 1 6", "6 │   ██\n" + "  │   ██\n" * 4 + "0 │██ ██\nshape 2\n"),
    ],
)  # fmt: skip
def test_a_piped_session_prints_only_results(xetal, typed, printed):
    assert xetal(stdin=typed) == (0, printed, "")


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("1 2 + 1 2 3", "shape-mismatch"),
        ("r_ange 1000000000000", "too-large"),
        ('[]E_X "y"; y', "erased"),
        (")nonsense", "unknown-command"),
        (")", "unknown-command"),
        (")vars x", "bad-command"),
        (")type", "bad-command"),
        (")box maybe", "bad-command"),
        (")def nothing", "unknown-name"),
        (")help xyzzy", "unknown-name"),
        (")digits 0", "bad-command"),
        (")digits 18", "bad-command"),
        (")digits ²", "bad-command"),
        (")load missing.xtl", "io"),
        (")load a\0b", "io"),
        (")save .", "io"),
        (')show "text"', "domain"),
        (")show r_ange 0", "domain"),
        (")show 2 2 2 r_eshape 1", "rank"),
        (")explain 1 +", "missing-argument"),
    ],
)
def test_the_session_goes_on_after_an_error(xetal, typed, code):
    status, out, err = xetal("repl", stdin=f"y := 7\n{typed}\ny")
    assert (status, out) == (1, "7\n")
    assert err.startswith(f"error[{code}]")


def test_a_failed_input_changes_nothing_but_what_it_printed(xetal):
    failing = "x := 2; k! := 2; z := p_rint! 9; 1 2 + 1 2 3"
    _, out, _ = xetal(stdin=f"x := 1; k! := 1\n{failing}\nx + k!\n)vars\n)def x")
    assert out == "9\n2\nx : Int\nk! : Int\nx ← 1\nx : Int\n"


def test_a_bracket_still_open_at_the_end_is_an_error(xetal):
    assert xetal(stdin="(1 + 2").err.startswith("error[unclosed]")


def test_a_pipe_gets_large_results_in_full(xetal):
    assert xetal(stdin="r_ange 5000").out.split() == [str(n) for n in range(1, 5001)]


def test_help_lists_every_command_and_describes_a_name(xetal):
    listing = xetal(stdin=")help").out
    assert all(f"  {name}" in listing for name in [*COMMANDS, "r_eshape"])
    assert max(map(len, listing.splitlines())) <= 80
    assert xetal(stdin=")help r_ev").out == xetal("doc", "r_ev").out
    assert xetal(stdin=")help save").out.startswith("  )save FILE")


def test_time_prints_the_value_and_keeps_bindings(xetal):
    value, time, kept = xetal(stdin=")time x := 4; x + 1\nx").out.splitlines()
    assert (value, time.split()[0], kept) == ("5", "time:", "4")


def test_a_loaded_file_finds_its_data_and_can_be_loaded_again(xetal):
    files = {"in/p.xtl": 'x := n_umbers []N_GET "d.txt"\nt_ally x', "in/d.txt": "1 2"}
    outcome = xetal("-i", "in/p.xtl", stdin="x := 0\n)load in/p.xtl\nx", files=files)
    assert outcome == (0, "2\n2\n1.0 2.0\n", "")


def test_the_repl_opens_even_if_its_file_fails(xetal):
    status, out, err = xetal("-i", "p.xtl", stdin=")vars\n3", files={"p.xtl": "x := 1; x := 2"})
    assert (status, out) == (1, "3\n")
    assert err.startswith("error[rebind]")


@pytest.mark.parametrize("words", [("repl", "p.xtl"), ("run", "-i", "p.xtl")])
def test_a_misplaced_file_is_a_usage_error(xetal, words):
    assert xetal(*words).status == 2


def test_pictures_are_named_after_the_repl(xetal):
    xetal(stdin="_ := []S_HOW []G_RID 2 2 r_eshape 1 0")
    assert Path("repl-1.svg").exists()


def test_without_types_there_are_still_names(xetal):
    _, out, err = xetal("--untyped", stdin="x := 1 2\n)vars\n)type x + 1\n)explain x")
    assert out == "x : untyped, shape 2\n"
    assert err.count("error[needs-types]") == 2


def test_a_large_matrix_is_averaged_down_to_be_shown(xetal):
    *rows, caption = xetal(stdin=")show (r_ange 500) '+ t_able r_ange 300").out.splitlines()
    assert caption.startswith("shape 500 300, averaged down to 21 40")
    assert (len(rows), rows[0][0], rows[-1][-1]) == (21, "·", "█")


@pytest.mark.parametrize(
    ("words", "unwanted"), [([], "prompt_toolkit"), (["-e", "1"], "xetal.frontends.repl")]
)
def test_only_what_is_needed_is_imported(words, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "xetal", *words]
    done = subprocess.run(command, input="1\n", capture_output=True, text=True, check=True)
    assert done.stdout == "1\n"
    assert unwanted not in done.stderr


def test_explain_shows_the_reading_and_the_steps(xetal):
    assert xetal(stdin="v := 1 2 3\n)explain w := 2 * v + 4 < 5\n)vars").out == (
        "w := 2 * (v + (4 < 5))\n"
        "      v       Int  shape 3  1 2 3\n"
        "  #1  4 < 5   Int  scalar   1\n"
        "  #2  v + #1  Int  shape 3  2 3 4\n"
        "  #3  2 * #2  Int  shape 3  4 6 8\n"
        "v : Int, shape 3\n"
    )


def test_explain_follows_the_shapes_of_attention(xetal):
    status, out, _ = xetal("explain", "-i", ATTENTION, "-e", SCORES)
    shapes = re.findall(r"(?m)^  #.*  (scalar|shape \d+ \d+)", out)
    assert (status, shapes[0]) == (0, "scalar")
    assert shapes[1:] == [f"shape {it}" for it in ("11 2", "2 11", "11 2", "11 11", "11 11")]
    assert out.startswith("((X ('+ '* i_nner) Wq) ('+ '* i_nner) (o_\\ (X (")


@pytest.mark.parametrize(
    "code",
    [
        "1 - 2 - 3^2",
        "'+ r_/_2 2 3 r_eshape n_eg^2 r_ange 6",
        "'{ _r * 2 } e_ach [r_ev + i_d] 1 2",
        '(1 + 2, "a\\"" c_at "b")',
        "({ x -> { y -> x - y } } 5)_ 1 + 1",
        "'n_eg^3 e_ach 1 2",
    ],
)
def test_the_bracketed_reading_is_code_with_the_same_value(xetal, code):
    reading = xetal("explain", "-e", code).out.splitlines()[0]
    assert xetal("-e", reading) == (0, xetal("-e", code).out, "")


def test_explain_shows_the_steps_before_a_failure(xetal):
    status, out, err = xetal("explain", "-e", "1 2 + r_ange 3")
    assert (status, out) == (1, "1 2 + (r_ange 3)\n  #1  r_ange 3  Int  shape 3  1 2 3\n")
    assert err.startswith("error[shape-mismatch]")


def test_explain_caps_its_steps_and_takes_a_call_as_one(xetal):
    assert xetal("explain", "-e", "1 + " * 60 + "1").out.endswith("  and 10 more steps\n")
    program = "u:f_ := { _r = 0 ? 0; u:f_ _r - 1 }\nu:f_ 1000"
    assert xetal("explain", "p.xtl", files={"p.xtl": program}).out.count("#") == 1


@pytest.mark.parametrize(
    ("text", "start", "first"),
    [
        ("2 resh", 2, ("r_eshape", "Int -> a -> a")),
        ("x:=r_esh", 3, ("r_eshape", "Int -> a -> a")),
        ("2×r̲esh", 2, ("r_eshape", "Int -> a -> a")),
        ("weig", 0, ("weights", "Float")),
        ("'dou", 1, ("u:d_ouble", "Num a => a -> a")),
        ("softm", 0, ("nn:s_oftmax", "Num a => a -> Float")),
        ("ⁿⁿs̲oftm", 0, ("nn:s_oftmax", "Num a => a -> Float")),
        ("[]nge", 0, ("[]N_GET", "Char -> Char")),
        ('"resh', 5, None),
        ("# resh", 6, None),
        ("{ _r", 4, None),
        ("", 0, None),
    ],
)
def test_completions(text, start, first):
    interpreter = Interpreter(Host(BUNDLE), new_engine())
    interpreter.run(Source("-e", '"nn:" u_se< "NN"; weights := 0.5; u:d_ouble := { 2 * _r }'))
    found_start, found = completions(interpreter, text + " 1 2", len(text))
    assert (found_start, found[0] if found else None) == (start, first)


def on_screen(code, type_text="T"):
    texts = []
    screen = os.terminal_size((40, 10))
    Interpreter(Host(BUNDLE), new_engine()).run(
        Source("-e", code), report=lambda value: texts.append(fitted(value, type_text, screen))
    )
    return texts[0]


def test_a_result_that_fits_is_whole():
    assert on_screen("r_ange 30").split() == [str(n) for n in range(1, 31)]


def test_a_large_matrix_is_shown_by_its_corners():
    assert on_screen("100 100 r_eshape r_ange 10000", "Int").splitlines() == [
        "   1    2    3 ...   98   99   100",
        " 101  102  103 ...  198  199   200",
        " 201  202  203 ...  298  299   300",
        " ...  ...  ... ...  ...  ...   ...",
        "9701 9702 9703 ... 9798 9799  9800",
        "9801 9802 9803 ... 9898 9899  9900",
        "9901 9902 9903 ... 9998 9999 10000",
        "(Int, shape 100 100; p_rint! prints it all)",
    ]


@pytest.mark.parametrize(
    "code",
    [
        "r_ange 1000000",
        "1.0 / f_loat 9 9 9 r_eshape r_ange 7",
        "1000 1 r_eshape 1 < 2",
        '5000 r_eshape "ab"',
        '60 r_eshape "a\\n"',
        '90 90 r_eshape "ab"',
        "'r_ange m_ap r_ange 300",
        "e_nclose r_ange 100000",
        '(r_ange 100000, "x")',
    ],
)
def test_any_large_result_is_cut_to_the_screen(code):
    *lines, last = on_screen(code).splitlines()
    assert "p_rint!" in last
    assert len(lines) < 9
    assert sum(map(len, lines)) <= 40 * 9
