"""What the prompt, the Jupyter kernel and `%%xetal` share: a workspace, and a way to show results.

They differ only in their `Screen`.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from shutil import get_terminal_size

from xetal.frontends.interactive import post_mortem
from xetal.frontends.interactive.abridging import fitted, is_text
from xetal.frontends.interactive.screen import Screen
from xetal.frontends.interactive.workspace import Workspace
from xetal.language.checker.notation import show_type
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import printable, tell, wants_color
from xetal.language.interpreter import Interpreter
from xetal.language.syntax.reading import source_of
from xetal.language.text.printing import text_of
from xetal.language.values.arrays import Value, to_text


class Repl:
    """`name` is what errors call an input."""

    def __init__(self, interpreter: Interpreter, name: str = "-e") -> None:
        interpreter.host.gallery.stem = "repl"
        self.workspace = Workspace(interpreter)
        self.screen = Screen()
        self.digits: int | None = None
        self.decorated = True
        self.finished = False
        self.name = name
        self._last_picture: str | None = None

    @property
    def interpreter(self) -> Interpreter:
        return self.workspace.interpreter

    @property
    def columns(self) -> int:
        return (self.screen.size or get_terminal_size)().columns

    def enter(self, text: str, report: Callable[[Value], None]) -> float:
        try:
            return self.workspace.enter(source_of(self.name, text), report)
        except XetalError as error:
            if self.screen.has_user:
                post_mortem.point_to(self.workspace.failed_calls, error)
            raise

    def show(self, value: Value) -> None:
        drawn, self._last_picture = self._last_picture, None
        if drawn and is_text(value) and to_text(value) == drawn:
            return  # `[]S_HOW` gives back the text of the picture that is already there
        if self.screen.size:
            type_ = self.workspace.result_type
            print(fitted(value, show_type(type_) if type_ else "", self.screen.size(), self.digits))
        else:
            host = self.workspace.host
            host.console.print(printable(text_of(value, host.settings.box)))

    def show_picture(self, svg: str) -> None:
        assert self.screen.draw
        self.screen.draw(svg)
        self._last_picture = svg

    def note(self, text: str) -> None:
        """Say something that is no result, and so has no place in a pipe."""
        if self.screen.has_user and (text := printable(text)):
            tell(f"\x1b[2m{text}\x1b[0m" if wants_color(sys.stderr) else text)

    @contextmanager
    def noting_changes(self) -> Iterator[None]:
        """Afterwards, name the functions that have been left with a value that was replaced."""
        self._last_picture = None
        before = self.workspace.stale_functions() if self.screen.has_user else []
        yield
        if self.screen.has_user and set(stale := self.workspace.stale_functions()) - set(before):
            self.note(f"Still using the old value: {', '.join(stale)}. )refresh updates them.")
