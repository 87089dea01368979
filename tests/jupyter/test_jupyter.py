"""The magic and the kernel, each in a real kernel process with Jupyter folders of its own."""

import re
from pathlib import Path

import pytest
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from xetal import __version__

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
        "%load_ext xetal\na, b, odd, my_x = 2, 'hi', {1}, 1": "",
        "%%xetal -i a -i b -o c -o d\nc := a * a; d := r_ev b": "",
        "print(c, d)": "4 ih",
        "%%xetal -i nope\n1": "error[unknown-name]",
        "%%xetal -i odd\n1": "error[type-mismatch]",
        "%%xetal -i my_x\n1": "error[bad-binding]",
        "%%xetal -o c -o nope\nc := 0": "error[undefined-name]",
        "%%xetal -i\n1": "error[bad-option]",
        "%%xetal -i {b}\n1": "error[bad-option]",
        "%%xetal -i x=my_x -o my_y = y -o half=u:h_alf\ny := x + 1; u:h_alf := { 0.5 * _r }": "",
        "print(my_y, half(3))": "2 1.5",
        "%%xetal -i x=\n1": "error[bad-option]",
        "%%xetal\nu:u_ses := { _r + a }": "",
        "%%xetal -i a\nu:u_ses := { _r + a }": "",
        "%%xetal -i a\n)def a": "⍝ a comes from Python\na",
        "%xetal )def c": "c ← a × a\nc",
        "%%xetal\nc": "4",
        "%xetal )clear": "",
        "%%xetal -i a\n)vars": "a",
    }
    outputs = run_notebook("python3", cases)
    assert [text.partition(":")[0].strip() for text in outputs] == list(cases.values())


@pytest.mark.parametrize("kernel, head", [("python3", "%%xetal\n"), ("xetal", "")])
def test_a_notebook_answers_as_the_repl_does(kernel, head):
    cases = {
        "w := 2; u:f_ := { w * _r }\n)type u:f_ (1\n)\nu:f_ 1": "Int\n2\n",
        "w := 3": "Still using the old value: u:f_. )refresh updates them.\n",
        ")refresh": "Defined again: u:f_.\n",
        ")time u:f_ 1": "3\ntime: ",
        ")explain 1 + w": "1 + w\n",
        ")help matmul": "NumPy's",
        ")digits 3\n1 / 3; _ := p_rint! 1 / 3; f_ormat 1 / 16": f"0.333\n{1 / 3}\n0.0625\n",
        ")digits\n1 / 3": f"{1 / 3}\n",
        "500 500 r_eshape 1": "  1   1 ",
        ")show 2 2 r_eshape 1 2\n)show -1 2\n0": "<svg\n<svg\n0\n",
        "[]S_HOW []G_RID 1 0\n0": "<svg\n0\n",
        "w := 4\n)clear\n\n)time 1 d_iv 0": "error[division-by-zero]",
        ")quit": "error[bad-command]",
        ")def w": "w ← 3\n",
    }
    setup = ["%load_ext xetal"] if head else []
    outputs = run_notebook(kernel, setup + [head + cell for cell in cases])[len(setup) :]
    wanted = list(cases.values())
    assert [text[: len(start)] for text, start in zip(outputs, wanted, strict=True)] == wanted
    assert outputs[8].endswith("(Int, shape 500 500; p_rint! prints it all)\n")
    assert f"<cell>:{4 + len(setup)}:" in outputs[-3]


def test_the_protocol():
    with run_kernel(kernel_name="xetal") as client:

        def execute(code, **options):
            sent = []
            reply = client.execute_interactive(code, output_hook=sent.append, timeout=60, **options)
            return reply["content"], {message["msg_type"] for message in sent} - {"status"}

        noisy = 'x := 2; x; []E_RR "a"; []S_HOW []G_RID 1 0'
        asked = {"twice": "x := p_rint! 2 * x; x", "bad": "nothing"}
        reply, sent = execute(noisy, silent=True, user_expressions=asked)
        assert (reply["status"], reply["execution_count"], sent) == ("ok", 0, set())
        assert reply["user_expressions"]["twice"]["data"] == {"text/plain": "4\n4"}
        assert reply["user_expressions"]["bad"]["ename"] == "error[undefined-name]"

        reply, sent = execute("1 d_iv 0", silent=True)
        assert (reply["status"], sent) == ("error", set())
        reply, sent = execute("x", store_history=False, user_expressions={"x": "x"})
        assert (reply["execution_count"], sent) == (0, {"execute_input", "stream"})
        assert reply["user_expressions"]["x"]["data"] == {"text/plain": "2"}
        assert execute("x")[0]["execution_count"] == 1

        info = client.kernel_info(reply=True, timeout=60)["content"]
        assert info["language_info"]["version"] == __version__
        assert "debugger" not in info["supported_features"]
        request = {"type": "request", "seq": 1, "command": "initialize"}
        client.control_channel.send(client.session.msg("debug_request", request))
        assert client.get_control_msg(timeout=60)["content"]["success"] is False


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
        assert ask(client.complete, "x := 1\n)dig")["matches"] == [")digits"]
        assert help_at("1 + ᵘ|t̲wice 3") == "u:t_wice : Num a => a -> a"
        assert help_at("'+ r_/_2| m").startswith("r_/ : ")
        assert help_at("1 |× 2").startswith("* : ")
        assert help_at("nothing|") == help_at("|") == ""
        client.is_complete("{ 1 +")
        assert client.get_shell_msg(timeout=60)["content"]["status"] == "incomplete"


def test_installing_needs_the_word(xetal):
    assert "error[bad-command]" in xetal("kernel").err


def test_a_notebook_chooses_its_precision():
    thirds = "f_irst 9 '{ x -> 1 / 3 + 0 * s_in x } p_ower 1.0 2.0"
    _, single, _, double = run_notebook(
        "xetal", [")engine numpy float32", thirds, ")engine numpy", thirds]
    )
    assert (single, double) == ("0.3333333432674408\n", f"{1 / 3}\n")
