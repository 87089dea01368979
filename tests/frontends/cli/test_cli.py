"""The commands and options, and files as people save them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from xetal import __version__

PROGRAM = 'ᵘf̲ ← { ⍵ × 2 }\nt_ally r"a\nb"\nn_umbers []N_GET "n.txt"\nt_ally []N_GET "n.txt"\n'


@pytest.mark.parametrize(
    ("words", "out"),
    [
        (["-e", "-1 + 2"], "1\n"),
        (["eval", "--expr", "-1"], "-1\n"),
        (["-"], "5\n"),
        (["type", "-"], "Int\n"),
        (["-e", ""], ""),
        (["--version"], f"xetal {__version__}\n"),
        (["--seed", "2024", "-e", "r_oll! 100 1000 10"], "62 443 2\n"),
        (["--box", "eval", "--ascii", "-e", "1 2"], ".>--.\n|1 2|\n'~--'\n"),
        (["render", "--raw", "-e", "r̲ev x²"], "r_ev x^2\n"),
        (["expand", "-e", '2 * "c" i_f< "@ l_ine< @; 3"'], "2 * ({ @ -> (c) ? ((1)); 3 } @)\n"),
    ],
)
def test_output(xetal, words, out):
    assert xetal(*words, stdin="2 + 3") == (0, out, "")


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        (["--nope"], 2, "unrecognized"),
        (["run", "a.xtl", "b.xtl"], 2, "one FILE"),
        (["--seed", "-1", "-e", "1"], 2, "a seed is"),
        (["fmt", "a.xtl"], 2, "one command"),
        (["render", "--html", "a.xtl"], 2, "unrecognized"),
        (["--events", "none.txt", "-e", "1"], 2, "none.txt"),
        (["run"], 1, "error[no-input]"),
        (["none.xtl"], 1, "error[io]: cannot read none.xtl"),
        (["."], 1, "error[io]"),
        (["doc", "reshap3"], 1, "did you mean `r_eshape`?"),
    ],
)
def test_refusal(xetal, words, status, complaint):
    outcome = xetal(*words)
    assert (outcome.status, outcome.out) == (status, "")
    assert complaint in outcome.err


def test_the_environment(xetal, monkeypatch, tmp_path):
    monkeypatch.setenv("XETAL_SEED", " 1 ")
    monkeypatch.setenv("XETAL_DRAW", "out")
    monkeypatch.setenv("XETAL_PATH", os.pathsep.join(["", "first", "second"]))
    files = {"first/Kit.xtl": "l:n := 6 6 6", "second/Kit.xtl": "l:n := 0"}
    source = '"k:" u_se< "Kit"; r_oll! k:n; _ := []S_HOW "a"'
    assert xetal("-e", source, files=files) == (0, "6 2 1\n", f"drawn {Path('out/eval-1.svg')}\n")
    assert (tmp_path / "out/eval-1.svg").read_text() == "a"
    monkeypatch.setenv("XETAL_SEED", "x")
    assert "error[bad-seed]" in xetal("-e", "r_oll! 2").err


def test_events_come_from_a_file(xetal):
    files = {"events.txt": "# a comment\n\n  key  \nspace\n hello \n"}
    source = "t_ally []K_CHAR []E_KEY []E_VENT @; t_ally []K_CHAR []K_EY @; []R_EAD @; []E_VENT @"
    assert xetal("--events", "events.txt", "-e", source, files=files).out == "1\n1\nhello \nend\n"


def test_echo_goes_on_after_an_error(xetal):
    files = {"a.xtl": "# one\nx := (1 +\n 2)\n\nx := 4\nx * 2\n"}
    status, out, err = xetal("--echo", "a.xtl", files=files)
    assert out.startswith("      ⍝ one\n      x ← (1 +\n       2)\n\n      x ← 4\nerror[rebind]")
    assert " --> a.xtl:5:1\n" in out
    assert out.endswith("      x × 2\n6\n")
    assert (status, err.split(":")[0]) == (1, "error[failed]")


def test_doc_tests_report_each_example(xetal):
    source = (
        '## >> u:f_ 2\n## 4\n## >> u:f_ "x"\n## error[type-\n## >> 1\n## 2\nu:f_ := { 2 * _r }\n7'
    )
    status, out, err = xetal("doc", "--test", "a.xtl", files={"a.xtl": source})
    assert out.splitlines() == [
        "doc tests in a.xtl: 3 examples",
        "u:f_ >> u:f_ 2 ... ok",
        'u:f_ >> u:f_ "x" ... ok',
        "u:f_ >> 1 ... FAILED",
        *["---- u:f_ >> 1", "--- expected", "2", "--- actual", "1"],
        "doc test result: FAILED. 2 passed; 1 failed",
    ]
    assert (status, err.split(":")[0]) == (1, "error[doc-test-failed]")


@pytest.mark.parametrize(
    "name", ["r_eshape", "r̲eshape", "[]T_RAP", "i_f<", "Stats", "s_oftmax", "-"]
)
def test_doc_has_an_example(xetal, name):
    assert "\n  >> " in xetal("doc", name).out


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_byte_order_marks_and_line_ends_change_nothing(xetal, mark, line_end):
    files = {"a.xtl": PROGRAM, "n.txt": "1\n2\n"}
    saved = {name: mark + text.replace("\n", line_end) for name, text in files.items()}
    assert xetal("a.xtl", files=saved).out == "3\n1.0 2.0\n4\n"


@pytest.mark.parametrize("name", ["a.xtl", "n.txt"])
def test_another_encoding_is_named(xetal, name):
    files = {"a.xtl": PROGRAM, "n.txt": "1"}
    err = xetal("a.xtl", files=files | {name: files[name].encode("utf-16")}).err
    assert f"cannot read {name}: it is not UTF-8" in err


def test_a_listing_with_a_line_missing_is_refused(xetal):
    assert "error[bad-listing]" in xetal("a.txt", files={"a.txt": "a.xtl\n\n1 1\n3 3\n"}).err


@pytest.mark.parametrize("places", [[".", "a/b", "a"], ["a/b", "a"], ["a"]])
def test_data_is_found_here_then_beside_the_program_then_above_it(xetal, places):
    files = {f"{place}/data/n.txt": place for place in places}
    assert (
        xetal("a/b/p.xtl", files=files | {"a/b/p.xtl": '[]N_GET "data/n.txt"'}).out
        == places[0] + "\n"
    )


@pytest.mark.parametrize(
    ("path", "nearer"),
    [("n.txt", "x"), ("./n.txt", "x"), ("data/n.txt", "data/x"), ("data/n.txt", "a/b/data/x")],
)
def test_a_missing_file_is_not_taken_from_the_folder_above(xetal, path, nearer):
    files = {f"a/{path}": "another", nearer: "", "a/b/p.xtl": f'[]N_GET "{path}"'}
    assert xetal("a/b/p.xtl", files=files).err.startswith("error[io]")


def test_only_a_named_program_replaces_its_pictures(xetal, tmp_path):
    for text in "ab":
        source = f'_ := []S_HOW "{text}"'
        xetal("-e", source), xetal(stdin=source), xetal("p.xtl", files={"p.xtl": source})
    drawn = {file.stem: file.read_text() for file in tmp_path.glob("*.svg")}
    assert drawn == {"eval-1": "a", "eval-2": "b", "repl-1": "a", "repl-2": "b", "p-1": "b"}


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root can do that")
def test_a_replaced_file_keeps_its_owner_and_permissions(xetal, tmp_path):
    (file := tmp_path / "a.txt").write_text("old")
    os.chown(file, 1234, 5678), file.chmod(0o640), os.utime(file, (0, 0))
    assert xetal("-e", '"" []N_PUT "a.txt"').out == "0\n"
    new = file.stat()
    assert (new.st_uid, new.st_gid, new.st_mode & 0o777, new.st_size) == (1234, 5678, 0o640, 0)
    assert new.st_mtime > 0


@pytest.mark.parametrize(
    ("typed", "status"), [("1\n2", 0), ("1 d_iv 0\n2", 1), (")nope\n2\n)quit", 1)]
)
def test_the_piped_repl_goes_on_after_an_error_and_fails_at_the_end(xetal, typed, status):
    outcome = xetal(stdin=typed)
    assert (outcome.status, outcome.out[-2:]) == (status, "2\n")


def test_a_failed_write_leaves_the_good_file(xetal, tmp_path):
    # A lone surrogate, as a command line in another encoding gives, cannot be written.
    err = xetal("-e", '"new\udce9" []N_PUT "a.txt"', files={"a.txt": "good"}).err
    assert "error[io]" in err
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.txt", "good")]


@pytest.mark.parametrize("damage", ["garbage", "a file for the folder"])
def test_the_parser_s_cache_changes_nothing(tmp_path, damage):
    def run():
        command = [sys.executable, "-m", "xetal", "-e", "1 + 2"]
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
        return subprocess.check_output(command, stderr=subprocess.STDOUT, env=environment)

    if damage == "garbage":
        assert run() == b"3\n"
        [cache] = tmp_path.glob("xetal/*")
        cache.write_bytes(cache.read_bytes()[:5000])
    else:
        (tmp_path / "xetal").touch()
    assert run() == b"3\n"
