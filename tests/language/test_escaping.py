"""Text from a file stays text on a terminal, in XML and in a command."""

import os
import shlex
import sys
from xml.etree import ElementTree

import pytest

import xetal as api
from xetal.frontends.interactive.abridging import fitted
from xetal.language.runtime.host import Host, running
from xetal.language.text.escaping import shell_command
from xetal.language.text.width import width
from xetal.language.values.arrays import from_text

CELL = "a\x1b[2J\x9b\u202eb"
SHOWN = "a␛[2J<U+009B><U+202E>b"
PRELUDE = """
"f:" u_se< "Format"; "p:" u_se< "Plot"; "k:" u_se< "Check"
cell := []N_GET "cell.txt"
"""


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ([], "e_nclose cell"),
        ([], "p_rint! e_nclose e_nclose cell"),
        ([], "f_ormat e_nclose cell"),
        ([], "d_isplay cell"),
        (["--box"], "cell"),
        ([], "(1, cell)"),
        ([], "(e_nclose cell) p:b_ars 1"),
        ([], "f:t_able 2 2 r_eshape e_nclose cell"),
        ([], "f:c_olumn e_nclose cell"),
        ([], '"a" k:i_s cell'),
        ([], """'{ @ -> "no" []S_IGNAL cell } []T_RAP '{ e -> _ := p_rint! e; []R_ECOVER 1 }"""),
        (["explain"], "t_ally cell"),
    ],
)
def test_a_cell_cannot_drive_the_terminal(xetal, flags, code):
    status, out, _ = xetal(*flags, "-e", PRELUDE + code, files={"cell.txt": CELL})
    assert status == 0
    assert SHOWN in out
    assert not set(out) & set("\x1b\x9b\u202e")


def test_only_a_program_s_own_printing_is_raw(xetal):
    files, read = {"cell.txt": CELL}, '[]N_GET "cell.txt"'
    assert xetal("-e", read, files=files).out == CELL + "\n"
    assert xetal(stdin=f"p_rint! {read}").out == f"{CELL}\n{SHOWN}\n"


@pytest.mark.parametrize("copies", [1, 10_000])
def test_a_result_on_a_screen_is_shown(copies):
    with running(Host()):
        text = fitted(from_text(CELL * copies), "Char", os.terminal_size((80, 24)))
    assert SHOWN in text and "\x1b" not in text


@pytest.mark.parametrize("text", [CELL, "日本 é", "👩‍🔬 ❤️"])
def test_a_frame_stays_straight(text):
    lines = api.eval("f_ormat e_nclose text", text=text).split("\n")
    assert len(set(map(width, lines))) == 1
    assert [width(it) for it in ("日本", "e\u0301", "👩‍🔬")] == [4, 1, 2]


@pytest.mark.parametrize(
    "code", ['("id" v:a_ttr text) v:t_ext text', '"red" v:s_pan text', "[]G_RID text"]
)
def test_svg_is_well_formed_whatever_the_text(code):
    text = "".join(map(chr, range(128))) + "\ufffe\uffff]]>"
    tree = ElementTree.fromstring(api.eval('"v:" u_se< "Svg"; ' + code, text=text))
    assert set('␀␛&<"') <= set("".join(tree.itertext()))


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a Unix shell's rules")
@pytest.mark.parametrize("name", ["a b;c.xtl", "it's $HOME.xtl", "-x.xtl", "lint"])
def test_the_command_that_a_saved_file_advises_runs_it(xetal, tmp_path, name):
    xetal(stdin=f"6 * 7\n)save {name}")
    advice = (tmp_path / name).read_text().split("\n")[0].partition("run: xetal ")[2]
    assert xetal(*shlex.shlex(advice, posix=True, punctuation_chars=True)).out == "42\n"


def test_a_command_for_windows_has_double_quotes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_command(r"C:\py.exe", "a b&c.xtl", "x>=1") == r'C:\py.exe "a b&c.xtl" "x>=1"'
