"""The magic and the kernel, each in a real kernel process with Jupyter folders of its own."""

import re
import sys
from pathlib import Path

import pytest
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

PAGE = (Path(__file__).parents[2] / "docs" / "jupyter.md").read_text(encoding="utf-8")
ENDLESS = "x := 2\n_ := p_rint! x\n9000000000000 '{ 1 - _r } p_ower 0"


@pytest.fixture(autouse=True)
def installed(xetal, tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(home / name))
    assert str(home) in xetal("kernel", "install").out


def text_of(output):
    """An output as plain text, with a picture as its first tag's name."""
    if output.output_type == "display_data":
        return re.search("<svg", output.data["image/svg+xml"])[0] + "\n"
    return re.sub(r"\x1b\[[\d;]*m", "", output.get("text") or "\n".join(output.traceback))


def run_notebook(kernel, cells):
    """Each cell's outputs. The cell that holds ENDLESS is interrupted."""
    notebook = new_notebook(cells=list(map(new_code_cell, cells)))
    NotebookClient(
        notebook,
        kernel_name=kernel,
        allow_errors=True,
        timeout_func=lambda cell: 2 if ENDLESS in cell.source else 60,
        interrupt_on_timeout=True,
    ).execute()
    return ["".join(map(text_of, cell.outputs)) for cell in notebook.cells]


@pytest.mark.parametrize("kernel, tag", [("python3", "ipython"), ("xetal", "cell")])
def test_the_manual_s_cells_run_twice(kernel, tag, tmp_path):
    shown = re.findall(rf"```{tag}\n(.*?)```\n(?:\n```output\n(.*?)```)?", PAGE, re.DOTALL)
    shown += shown[1:] if kernel == "python3" else shown  # IPython remarks on a second %load_ext
    wanted = ["<svg\n" if "[]S_HOW" in cell else output for cell, output in shown]
    assert len(wanted) > 3
    assert run_notebook(kernel, [cell for cell, _ in shown]) == wanted
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kernel, head", [("python3", "%%xetal\n"), ("xetal", "")])
def test_errors_interruption_and_pictures(kernel, head, tmp_path):
    cells = ["x ← 1", "x := 3\n1 2 + 1 2 3", ENDLESS, "x; _ := []S_HOW []G_RID 1 0; x", "[]R_EAD @"]
    setup = ["%load_ext xetal"] if head else []
    outputs = run_notebook(kernel, setup + [head + cell for cell in cells])
    bound, failed, stopped, drawn, asked = outputs[len(setup) :]
    assert bound == ""
    assert failed.startswith("error[shape-mismatch]")
    assert f"<cell>:{2 + len(setup)}:" in failed
    assert stopped == "2\nerror[interrupted]: the cell was stopped, and bound no names"
    assert drawn == "1\n<svg\n1\n"
    assert asked.startswith("error[io]")
    assert list(tmp_path.iterdir()) == []


def test_the_magic_s_options():
    cases = {
        "%load_ext xetal\na, b, odd, my_x = 2, 'hi', {}, 1": "",
        "%%xetal -i a -i b -o c -o d\nc := a * a; d := r_ev b": "",
        "print(c, d)": "4 ih",
        "%%xetal -i nope\n1": "error[unknown-name]",
        "%%xetal -i odd\n1": "error[type-mismatch]",
        "%%xetal -i my_x\n1": "error[bad-binding]",
        "%%xetal -o c -o nope\nc := 0": "error[undefined-name]",
        "%%xetal -i\n1": "error[bad-option]",
        "%%xetal -i {b}\n1": "error[bad-option]",
        "%%xetal\nc": "4",
    }
    outputs = run_notebook("python3", cases)
    assert [text.partition(":")[0].strip() for text in outputs] == list(cases.values())


def test_completion_help_and_input():
    with run_kernel(kernel_name="xetal") as client:

        def ask(request, *arguments, **options):
            return request(*arguments, reply=True, timeout=60, **options)["content"]

        def help_at(text):
            reply = ask(client.inspect, text.replace("|", ""), text.index("|"))
            return reply["data"].get("text/plain", "").partition("\n")[0]

        client.execute("u:t_wice := { 2 * _r }; line := []R_EAD @", allow_stdin=True)
        client.get_stdin_msg(timeout=60)
        client.input("hello")
        assert client.get_shell_msg(timeout=60)["content"]["status"] == "ok"
        assert help_at("line|") == "line : Char"

        found = ask(client.complete, "1 + u:t_w 3", 9)
        assert (found["matches"], found["cursor_start"], found["cursor_end"]) == (
            ["u:t_wice"],
            4,
            9,
        )
        assert ask(client.complete, "resh")["matches"] == ["r_eshape"]
        assert help_at("1 + ᵘ|t̲wice 3") == "u:t_wice : Num a => a -> a"
        assert help_at("'+ r_/_2| m").startswith("r_/ : ")
        assert help_at("1 |× 2").startswith("* : ")
        assert help_at("nothing|") == help_at("|") == ""
        client.is_complete("{ 1 +")
        assert client.get_shell_msg(timeout=60)["content"]["status"] == "incomplete"


def test_installing_needs_the_word_and_the_extra(xetal, monkeypatch):
    assert "error[bad-command]" in xetal("kernel").err
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    assert "error[missing-extra]" in xetal("kernel", "install").err
