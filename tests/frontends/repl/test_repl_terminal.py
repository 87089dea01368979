"""The REPL on a pseudo-terminal, driven by keys."""

import os
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")

ATTENTION = Path(__file__).parents[3] / "examples" / "attention.xtl"
PATIENCE = 30  # seconds of silence after which a test fails; a passing one never waits so long
CONTROL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")
COLOR_CODES = re.compile(r"\x1b\[(?:[0-9;]*;)?(?:3[0-8]|4[0-8]|9[0-7])[;m]")
PROMPT_STARTS = "\x1b[?2004h"  # the prompt asks for bracketed paste once it is reading keys
CTRL_C, CTRL_D, CTRL_R, UP, LEFT = "\x03", "\x04", "\x12", "\x1b[A", "\x1b[D"
# Opening a terminal makes it a new session's own, so that Ctrl-C sends a signal.
LAUNCHER = (
    "import fcntl, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
    "from xetal.__main__ import main; sys.exit(main())"
)


class Terminal:
    def __init__(self, folder, variables):
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (24, 80))
        environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        environment |= {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        environment |= {"XDG_STATE_HOME": str(folder / "state"), **variables}
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], slave)
        self.process = subprocess.Popen(
            [sys.executable, "-c", LAUNCHER],
            cwd=folder,
            env=environment,
            start_new_session=True,
            **streams,
        )
        os.close(slave)
        self.everything, self._unread = "", b""

    def press(self, keys):
        os.write(self._master, keys.encode())

    def wait_for(self, text):
        """What was written up to the text, control codes included."""
        while text.encode() not in self._unread:
            assert select.select([self._master], [], [], PATIENCE)[0], self._unread
            self._unread += os.read(self._master, 65536)
        before, found, self._unread = self._unread.partition(text.encode())
        self.everything += (before + found).decode()
        return (before + found).decode()

    def enter(self, keys):
        """Press keys and Enter, and give the text that appeared before the next prompt."""
        self.press(keys + "\r")
        return CONTROL_CODES.sub("", self.wait_for(PROMPT_STARTS))

    def leave(self):
        self.press(CTRL_D)
        self.wait_for("\x1b[?2004l")
        return self.process.wait(PATIENCE)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)


@pytest.fixture
def start(tmp_path):
    terminals = []

    def start(**variables):
        terminals.append(Terminal(tmp_path, variables))
        terminals[-1].wait_for(PROMPT_STARTS)
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()


def test_ascii_is_typed_and_the_decorated_spelling_is_seen(start):
    terminal = start()
    terminal.press("u:f_ := r_ev")
    terminal.wait_for("←")
    terminal.press(LEFT)
    terminal.wait_for("_")  # inside a token, it is shown as typed
    assert "ᵘf̲ ← r̲ev\n" in terminal.enter("")
    assert COLOR_CODES.search(terminal.everything)
    assert "\n2 1\n" in terminal.enter("u:f_ (1\r2)")
    assert ")explain --into 3 − 1\n" in terminal.enter(")explain --into 3 - 1")
    terminal.enter(")decorate off")
    assert "x := r_ev 1\n" in terminal.enter("x := r_ev 1")
    assert ")quit" in terminal.enter("exit")
    assert terminal.leave() == 0


def test_tab_completes_names_commands_and_files(start, tmp_path):
    (tmp_path / "program.xtl").write_text("6 * 7")
    terminal = start()
    terminal.press("3 resh\t")
    terminal.wait_for("Int -> a -> a")
    assert "\n5 5 5\n" in terminal.enter(" 5")
    terminal.press(")loa\t")
    terminal.wait_for("ad")
    terminal.press(" prog\t")
    terminal.wait_for("xtl")
    assert "\n42\n" in terminal.enter("")


def test_a_whole_decorated_program_can_be_pasted(start, tmp_path):
    (tmp_path / "data").symlink_to(ATTENTION.parents[1] / "data")
    terminal = start()
    program = ATTENTION.read_text(encoding="utf-8").replace("\n", "\r")
    assert "tired     animal" in terminal.enter(f"\x1b[200~{program}\x1b[201~")
    assert "(Float, shape 11 11, rounded; p_rint! prints it all)" in terminal.enter("A")
    assert "u:s_cores, u:a_ttend" in terminal.enter("Wq := 0.0 * Wq")
    terminal.enter(")show A")
    assert "\x1b[48;" in terminal.everything
    assert "\n3\n" in terminal.enter("\x1b[200~y ← 3\r)def y\ry\x1b[201~")


def test_ctrl_c_stops_a_computation_and_keeps_the_names(start):
    terminal = start()
    terminal.enter("k! := 41")
    terminal.press("k! := 0; _ := p_rint! 111 * 7; 2000000000000 'n_eg p_ower 1\r")
    terminal.wait_for("777")
    terminal.press(CTRL_C)
    assert "interrupted" in terminal.wait_for(PROMPT_STARTS)
    terminal.press("half typed" + CTRL_C)
    terminal.wait_for(PROMPT_STARTS)
    assert "\n42\n" in terminal.enter("k! + 1")
    assert terminal.leave() == 0


def test_history_lasts_and_can_be_searched(start, tmp_path):
    first = start()
    first.enter("12345 * 2")
    first.enter("1000 + 1")
    first.leave()
    assert "+12345 * 2\n" in (tmp_path / "state" / "xetal" / "history").read_text()
    second = start()
    second.wait_for("xetal>")
    second.press(UP)
    second.wait_for("1000")
    assert "\n1001\n" in second.enter("")
    second.wait_for("xetal>")
    second.press(CTRL_R + "234")
    second.wait_for("×")
    assert "\n24690\n" in second.enter("\r")


def test_no_color_and_no_place_for_history(start, tmp_path):
    (tmp_path / "state").write_text("a file, where a folder should be")
    terminal = start(NO_COLOR="1")
    assert "··██" in terminal.enter(")show 1 2 r_eshape 0 1")
    assert "error[undefined-name]" in terminal.enter("r_ev nothing")
    assert not COLOR_CODES.search(terminal.everything)
    assert terminal.leave() == 0


def test_digits_round_what_is_shown_and_nothing_else(start):
    terminal = start()
    terminal.enter(")digits 4")
    assert "\n0.3333 66.67\n" in terminal.enter("x := 1 200 / 3; x")
    assert terminal.enter("f_ormat x; _ := p_rint! x").count(f"{1 / 3} {200 / 3}") == 2
    terminal.enter(")digits")
    assert f"{1 / 3}" in terminal.enter("x")


def test_a_dumb_terminal_gets_no_control_codes(tmp_path):
    (tmp_path / "s.xtl").write_text("mine")
    terminal = Terminal(tmp_path, {"TERM": "dumb"})
    try:
        terminal.wait_for("xetal> ")
        for keys, answer in [
            ("u:f_ := { x ->\r", "   ... "),
            ("6 * x }\r", "xetal> "),
            ("(1 +\r", "   ... "),
            (CTRL_C, "xetal> "),
            ("u:f_ 7\r", "42\r\nxetal> "),
            ("1 d_iv 0\r", "error[division-by-zero]"),
            (")show 1 2 r_eshape 0 1\r", "··██"),
            (")save s.xtl\r", "[y/N] "),
            ("y\r", "Saved s.xtl.\r\nxetal> "),
        ]:
            terminal.press(keys)
            terminal.wait_for(answer)
        terminal.press(CTRL_D)
        assert terminal.process.wait(PATIENCE) == 0
        assert "\x1b" not in terminal.everything
    finally:
        terminal.close()


def test_save_asks_before_it_overwrites(start, tmp_path):
    (file := tmp_path / "s.xtl").write_text("mine")
    terminal = start()
    terminal.enter("x := 1")
    for answer, ending in (("", "mine"), ("y", "x := 1\n")):
        terminal.enter(")save s.xtl")
        assert "Replace it?" in terminal.enter(answer)
        assert file.read_text().endswith(ending)
