"""Full disks, devices, closed streams, and text that a terminal would obey."""

import io
import subprocess
import sys

import numpy as np
import pytest

from xetal import Session, XetalError

DATA = '"d:" u_se< "Data"; '
needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="it needs a Unix shell")


@pytest.fixture
def shell(tmp_path):
    """Runs a line of the shell, in which `xetal` is the command and `$1` is the source."""

    def run(line, source=""):
        command = ["sh", "-c", f'xetal() {{ "$0" -B -m xetal "$@"; }}; {line}']
        return subprocess.run([*command, sys.executable, source], cwd=tmp_path, capture_output=True)

    return run


@needs_a_shell
def test_a_write_that_is_cut_short_fails_and_keeps_the_old_file(shell, tmp_path):
    writes = {
        "a.npy": '(r_ange 200) d:w_riteNpy "a.npy"',
        "b.npy": '(r_ange 200000) d:w_riteNpy "b.npy"',
        "c.csv": '(r_ange 2000) d:w_riteCsv "c.csv"',
        "c.npz": '(f_loat r_ange 2000) w:s_ave "c.npz"',
        "c.safetensors": '(f_loat r_ange 2000) w:s_ave "c.safetensors"',
        "c.bmp": '(99 99 r_eshape 0.5) d:w_riteImage "c.bmp"',
        "d.txt": '(2000 r_eshape "x") []N_PUT "d.txt"',
        "repl-1.svg": "[]S_HOW []G_RID r_ange 99",
    }
    for name in writes:
        (tmp_path / name).write_text("old")
    inputs = [DATA, '"w:" u_se< "Weights"', *writes.values(), "x := 1" + " 1" * 999, ")save e.xtl"]
    done = shell('ulimit -f 1; printf "%s" "$1" | xetal', "\n".join(inputs))
    assert done.stderr.count(b"error[io]: cannot write") == len(writes) + 1
    assert {it.name: it.read_text() for it in tmp_path.iterdir()} == dict.fromkeys(writes, "old")


@needs_a_shell
def test_a_stream_is_written_in_place_and_in_turn(shell, tmp_path):
    (tmp_path / "log").write_text("old\n")
    (tmp_path / "link").symlink_to("/dev/stdout")
    paths = ["/dev/stdout", "link", "/dev/stderr", "/dev/fd/3"]
    source = "".join(f'{at}; _ := "a\\n" []N_PUT "{path}"; ' for at, path in enumerate(paths))
    assert shell('xetal -e "$1" >> log 2>&1 3>&1', source).returncode == 0
    assert (tmp_path / "log").read_text() == "old\n0\na\n1\na\n2\na\n3\na\n"


@needs_a_shell
def test_an_array_can_be_written_into_a_pipe(shell):
    done = shell(
        'xetal -e "$1"', DATA + '_ := (o_\\ 2 2 r_eshape 1 2 3 4) d:w_riteNpy "/dev/stdout"'
    )
    assert np.load(io.BytesIO(done.stdout)).tolist() == [[1, 3], [2, 4]]


@needs_a_shell
def test_a_loop_of_links_is_an_error(xetal, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert xetal("-e", '"a" []N_PUT "loop"').err.startswith("error[io]: cannot write loop")


@needs_a_shell
@pytest.mark.parametrize(
    ("line", "status", "out", "err"),
    [
        ("xetal -e 1 >&-", 1, b"", b"error[io]"),
        ("xetal --version >&-", 1, b"", b"error[io]"),
        ("xetal -e 'x := 1' >&- <&-", 0, b"", b""),
        ("xetal - <&-", 1, b"", b"error[io]"),
        ("xetal <&-", 1, b"", b"error[io]"),
        ("xetal -e '[]E_RR \"a\"; 1 d_iv 0' 2>&-", 1, b"a\n", b""),
    ],
)
def test_a_closed_stream(shell, line, status, out, err):
    done = shell(line)
    assert (done.returncode, done.stdout, done.stderr.partition(b":")[0]) == (status, out, err)


@pytest.mark.parametrize("is_none", [True, False])
def test_a_session_needs_no_standard_streams(monkeypatch, tmp_path, is_none):
    (closed := io.StringIO()).close()
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, None if is_none else closed)
    (file := tmp_path / "a.xtl").write_text('u:w_arns := { r_ev -> r_ev 1 }\n[]S_HOW []E_RR "a"')
    monkeypatch.chdir(tmp_path)
    session = Session(output=(output := io.StringIO()))
    session.run_file(file)
    assert output.getvalue() == "a\n"
    assert Session().eval("[]T_E @").tolist() == [24, 80, 0, 0]
    with pytest.raises(XetalError, match=r"error\[io\]"):
        Session(output=closed).eval("p_rint! 1")
    for reader in ("[]R_EAD", "[]K_EY"):
        with pytest.raises(XetalError, match=r"error\[io\]"):
            session.eval(f"{reader} @")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such file names")
@pytest.mark.parametrize(
    ("control", "shown"), [("\x1b", "␛"), ("\x9b", "<U+009B>"), ("\u202e", "<U+202E>")]
)
@pytest.mark.parametrize(
    ("words", "stdin"),
    [
        (["no%.xtl"], ""),
        (["bad%.xtl"], ""),
        (["--echo", "bad%.xtl"], ""),
        (["-e", '[]N_GET "%"'], ""),
        (["-e", '"k:" u_se< "%"'], ""),
        (["-e", '"code" []S_IGNAL "%"'], ""),
        (["-e", "1 %"], ""),
        (["--%"], ""),
        (["--draw", "%", "-e", '_ := []S_HOW "a"'], ""),
        (["examples", "%"], ""),
        (["doc", "Kit"], ""),
        (["doc", "--test", "Kit.xtl"], ""),
        ([], 'x := "%"\n)def x'),
    ],
)
def test_a_control_character_in_a_message_is_shown_as_text(xetal, words, stdin, control, shown):
    def filled(text):
        return text.replace("%", control)

    files = {"bad%.xtl": "1 d_iv 0 # %", "Kit.xtl": '## %\n## >> "%"\nl:n := 1'}
    files = {filled(name): filled(text) for name, text in files.items()}
    _, out, err = xetal(*map(filled, words), stdin=filled(stdin), files=files)
    assert control not in out + err
    assert shown in out + err


@pytest.mark.parametrize("dtype", [">i2", ">i4", ">u4", ">i8", ">u8", ">f4", ">f8"])
@pytest.mark.parametrize("order", "CF")
def test_a_file_of_the_other_byte_order_is_read(xetal, dtype, order):
    np.save("m.npy", np.array([[1, 2], [3, 4]], dtype, order=order))
    outcome = xetal("-e", DATA + 'd:r_eadNpyInts "m.npy"; d:r_eadNpy "m.npy"')
    assert outcome == (0, "1 2\n3 4\n1.0 2.0\n3.0 4.0\n", "")
