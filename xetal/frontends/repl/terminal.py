"""The prompt on a terminal: its keys, completion and history."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import ColorDepth, create_output

from xetal.frontends.interactive.commands import COMMAND_LINE, COMMANDS, completions
from xetal.frontends.interactive.inputs import needs_more
from xetal.frontends.interactive.repl import Repl
from xetal.frontends.repl import CONTINUATION, PROMPT
from xetal.frontends.repl.input_line import Decorator
from xetal.language.syntax.drawing import tolerant_ascii


class Terminal:
    def __init__(self, repl: Repl) -> None:
        self._session: PromptSession[str] = PromptSession(
            PROMPT,
            prompt_continuation=lambda width, line, wraps: "" if wraps else CONTINUATION,
            history=_history(),
            completer=_Completer(repl),
            complete_while_typing=False,
            input_processors=[Decorator(lambda: repl.decorated)],
            key_bindings=_key_bindings(),
            color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
            # In `xetal | tee log`, the prompt belongs on the screen and not in the log.
            output=None if sys.stdout.isatty() else create_output(always_prefer_tty=True),
        )

    def inputs(self) -> Iterator[str]:
        while True:
            try:
                yield self._session.prompt(handle_sigint=False)
            except KeyboardInterrupt:  # it only drops what was being typed
                continue
            except EOFError:
                return

    def ask(self, question: str) -> str:
        asking: PromptSession[str] = PromptSession(output=self._session.output)
        with suppress(EOFError, KeyboardInterrupt):
            return asking.prompt(question)
        return ""


def _key_bindings() -> KeyBindings:
    bindings = KeyBindings()

    @bindings.add("enter", filter=~is_searching)
    def run_or_continue(event: KeyPressEvent) -> None:
        if needs_more(event.current_buffer.text):
            event.current_buffer.insert_text("\n")
        else:
            event.current_buffer.validate_and_handle()

    @bindings.add("escape", "enter", filter=~is_searching)
    def add_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    @bindings.add(Keys.BracketedPaste)
    def paste_as_ascii(event: KeyPressEvent) -> None:
        buffer, pasted = event.current_buffer, event.data.replace("\r\n", "\n").replace("\r", "\n")
        # What is already there decides whether the paste lands in a string, which stays as it is.
        before = buffer.document.text_before_cursor
        plain = tolerant_ascii(before + pasted)
        buffer.insert_text(plain.removeprefix(before) if plain.startswith(before) else pasted)

    return bindings


class _Completer(Completer):
    def __init__(self, repl: Repl) -> None:
        self._repl = repl

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        text = document.text_before_cursor
        line = COMMAND_LINE.match(text)
        command = COMMANDS.get(line["name"]) if line and line.end("name") < len(text) else None
        if line and command and command.takes == "FILE":
            paths = PathCompleter(expanduser=True)
            return paths.get_completions(Document(line["argument"]), complete_event)
        start, found = completions(self._repl, text)
        return [Completion(name, start - len(text), display_meta=about) for name, about in found]


class _History(FileHistory):
    """A file that cannot be read or written only means that nothing lasts."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            os.makedirs(os.path.dirname(self.filename), mode=0o700, exist_ok=True)
            super().store_string(string)


def _history() -> History:
    home = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/state"
    root = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    file = os.path.join(root or os.path.expanduser(home), "xetal", "history")
    return _History(file) if os.path.isabs(file) else InMemoryHistory()
