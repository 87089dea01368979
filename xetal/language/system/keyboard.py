"""One key press from a terminal, without waiting for Enter."""

import time
from collections import deque

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys

from xetal.language.diagnostics.report import flush_output
from xetal.language.runtime import progress

_NAMES: dict[str, str] = {
    Keys.ControlM: "enter",
    Keys.ControlJ: "enter",
    Keys.ControlI: "tab",
    Keys.ControlH: "backspace",
}
_NAMES |= {key: key.value for key in (Keys.Up, Keys.Down, Keys.Left, Keys.Right)}
_NAMES |= {key: key.value for key in (Keys.Escape, Keys.Delete, Keys.Home, Keys.End)}

_typed_ahead: deque[str] = deque()  # global, since a process has only one terminal


def pressed_key() -> str | None:
    """The key's name or character, or None at the end of input."""
    progress.make_way(for_good=True)
    flush_output()
    terminal = create_input()
    with terminal.raw_mode():
        while not _typed_ahead and not terminal.closed:
            time.sleep(0.01)
            # After a pause with nothing more, an ESC is the Escape key and not a sequence's start.
            for press in terminal.read_keys() or terminal.flush_keys():
                if press.key == Keys.ControlC:
                    raise KeyboardInterrupt
                if press.key == Keys.ControlD:
                    return None
                if press.key in _NAMES or not isinstance(press.key, Keys):
                    _typed_ahead.append(_NAMES.get(press.key, press.key))
    return _typed_ahead.popleft() if _typed_ahead else None
