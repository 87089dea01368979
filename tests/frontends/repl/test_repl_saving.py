"""`)save` writes a program that prints what the session printed."""

from pathlib import Path

import pytest

FILES = {
    "One.xtl": "l:f_ := { _r + 1 }",
    "Two.xtl": "l:f_ := { _r + 2 }",
    "Twice.xtlm": """m:t_wice< := { @ code ->
      t := []G_ENSYM "t"
      "{ " c_at t c_at " -> x + " c_at t c_at " + " c_at t c_at " } " c_at code
    }""",
    "in/p.xtl": '"b:" u_se< "Beside"\nx := b:f_ n_umbers []N_GET "d.txt"\n@ i_nclude< "d.txt"',
    "in/Beside.xtl": "l:f_ := { _r * 2.0 }",
    "in/d.txt": "1 2",
}
SESSIONS = {
    "variables": 'x := 1\nx := x + 1\nx\nx := "text"\nx',
    "within one input": "x := 1; x := x + 1; (x, y) := (x * 10, x); x + y",
    "names that the new ones could clash with": "xOld1 := 5\nx := 1\nx := 2\nx + xOld1",
    "functions": "u:f_ := { _r = 0 ? 1; 2 * u:f_ _r - 1 }\nu:g_ := { 'u:f_ e_ach _r }\n"
    "u:f_ := { _r }\nu:g_ 3 4\nu:f_ 3",
    "marks, powers and axes": "u:p_? := r_ev\nu:p_?_2 2 2 r_eshape 1 2\nu:p_?^2 1 2\nu:p_? := i_d",
    "a local name like a replaced one": "x := 1\nu:f_ := { x -> x + 1 }\nx := 5\nu:f_ x",
    "decorated": "ᵘf̲ ← { ⍵ × 2 }\nx ← ᵘf̲ 2\nᵘf̲ ← n̲eg\nx ← ᵘf̲ x²\nx",
    "erasure": 'k! := 1\nu:n_ := { @ -> k! := k! + 1 }\n[]E_X "k!"; k! := "a"\nu:n_ @\nk!',
    "aliases": '"a:" u_se< "One"\nu:f_ := { a:f_ _r }\n"a:" u_se< "Two"\nu:f_ 0\na:f_ 0',
    "repeated imports": '"a:" u_se< "One"\n"a:" u_se< "One"; a:f_ 1\n"b:" u_se< "One"\nb:f_ a:f_ 1',
    "one alias twice in an input": '"a:" u_se< "One"; "a:" u_se< "Two"; a:f_ 0',
    "macro arguments": 'x := 1\n@ f_ormat< "x is {x}"\nx := 2\n@ f_ormat< "x is {x}"',
    "names that a macro makes": '"1 2" e_ach< "n$w := $w"\nn1 := n1 + n2\nn1',
    "a macro library": '"t:" u_se< "Twice"\nx := 1\n@ t:t_wice< "4"\nx := 2\n@ l_ine< @',
    "loaded files": ")load in/p.xtl\nx\n)load in/p.xtl\nx := x + 1.0\nx",
    "refreshed functions": "w := 1\nu:f_ := { _r * w }\nw := 3\n)refresh\nu:f_ 2",
    "failed and cleared inputs": "x := 1\n)clear\nx := 2\nx := 1 2 + 1 2 3\nx",
    "a type that an input settles": "k! := 0\nu:f_ := r_ev\nu:f_ 1.5 2.5\nk!",
}


@pytest.mark.parametrize("file", ["saved.xtl", "other/folder/saved.xtl"])
@pytest.mark.parametrize("typed", SESSIONS.values(), ids=SESSIONS)
def test_the_saved_program_prints_the_same(xetal, monkeypatch, typed, file):
    _, printed, err = xetal(stdin=f"{typed}\n)save {file}", files=FILES)
    assert printed
    assert err.count("error[") == ("1 2 + 1 2 3" in typed), err
    assert xetal("run", file) == (0, printed, "")


def test_the_last_bindings_keep_their_names_and_the_text_its_comments(xetal):
    xetal(stdin='x := 1 # first\n)time x := x + 1\n)explain x := 9\n@ f_ormat< "{x}"\n)save s.xtl')
    lines = Path("s.xtl").read_text(encoding="utf-8").splitlines()
    assert lines[1:] == ["xOld1 := 1 # first", "x := xOld1 + 1", '@ f_ormat< "{x}"']


def test_the_saved_program_says_how_to_get_the_same_rolls(xetal):
    typed = "a := r_oll! 1000000\n(r_oll! 6 6) + 1 2 3\n)time b := r_oll! 1000000\na c_at b"
    rolls = xetal(stdin=f"{typed}\n)save s.xtl").out.splitlines()[-1]
    header = Path("s.xtl").read_text(encoding="utf-8").splitlines()[0]
    assert xetal(*header.partition("run: xetal")[2].split()).out == rolls + "\n"


def test_a_pipe_cannot_be_asked_so_nothing_is_overwritten(xetal):
    assert "error[io]" in xetal(stdin="1\n)save s.xtl\ny", files={"s.xtl": "mine"}).err
    assert Path("s.xtl").read_text(encoding="utf-8") == "mine"


def test_a_program_that_no_longer_checks_is_saved_with_a_warning(xetal):
    typed = '"a:" u_se< "One"\nx := a:f_ 1\n_ := "(" []N_PUT "One.xtl"\n)save s.xtl'
    assert xetal(stdin=typed, files=FILES).err.startswith("warning[")
    assert "x := a:f_ 1" in Path("s.xtl").read_text(encoding="utf-8")
