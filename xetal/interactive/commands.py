"""The REPL's answer to each input: code is run, and a line that starts with `)` is a command."""

import os
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from xetal.checker.notation import show_type
from xetal.checker.suggestions import did_you_mean
from xetal.checker.symbols import is_function_name
from xetal.interactive import documentation
from xetal.interactive.abridging import fitted
from xetal.interactive.charts import chart
from xetal.interactive.completion import type_of, typed_names
from xetal.interactive.explaining import explain, require_types
from xetal.interactive.saving import program_text
from xetal.interactive.workspace import Workspace
from xetal.interpreter import Interpreter
from xetal.runtime.errors import XetalError
from xetal.runtime.files import write_text
from xetal.runtime.printing import show
from xetal.runtime.report import complain, wants_color
from xetal.runtime.source import Source
from xetal.runtime.values import Value, describe_shape, shape_of
from xetal.syntax.drawing import decorate, tolerant_ascii
from xetal.syntax.reading import source_of

COMMAND_LINE = re.compile(r"\s*(?P<name>\)[A-Za-z]*)\s*(?P<argument>.*)", re.DOTALL)

_HABITS = {"help": ")help", "quit": ")quit", "exit": ")quit"}
_KEYS = """\
Type ASCII: r_ev 1 2 3, x := 5, u:d_ouble := { 2 * _r }. A line is read from the right.
Tab completes, Up and Ctrl-R recall, Ctrl-C stops a computation, and Ctrl-D leaves."""


class Repl:
    """`ask` puts a yes-or-no question to the user. There is none when the input is a pipe."""

    def __init__(self, interpreter: Interpreter) -> None:
        interpreter.host.picture_stem = "repl"
        self.workspace = Workspace(interpreter)
        self.ask: Callable[[str], bool] | None = None
        self.decorated = True
        self.finished = False

    @property
    def interpreter(self) -> Interpreter:
        return self.workspace.interpreter

    @property
    def on_screen(self) -> bool:
        return bool(self.ask) and sys.stdout.isatty()

    def answer(self, text: str) -> None:
        line = COMMAND_LINE.match(text)
        if not line:
            self._redirect(text.strip())
            self._enter(text, self.show)
            return
        name, argument = line["name"], line["argument"].rstrip()
        if name not in COMMANDS:
            guess = did_you_mean(name, COMMANDS) or "`)help` lists the commands"
            raise XetalError("unknown-command", f"there is no command `{name}`", hint=guess)
        command = COMMANDS[name]
        if bool(argument) != bool(command.takes) and not command.takes.startswith("["):
            raise _misused(name)
        command.run(self, argument)

    def show(self, value: Value) -> None:
        if self.on_screen:
            type_ = self.workspace.result_type
            print(fitted(value, show_type(type_) if type_ else "", shutil.get_terminal_size()))
        else:
            show(value)

    def note(self, text: str) -> None:
        """Say something that is no result, and so has no place in a pipe."""
        if self.ask:
            sys.stdout.flush()
            print(f"\x1b[2m{text}\x1b[0m" if wants_color(sys.stderr) else text, file=sys.stderr)

    def _redirect(self, word: str) -> None:
        """Point to the command, when what was typed is another prompt's word for it."""
        if word in _HABITS and word not in self.interpreter.scope.names:
            self.note(f"The command is {_HABITS[word]}")

    def _enter(self, text: str, report: Callable[[Value], None]) -> float:
        stale_before = self.workspace.stale_functions() if self.ask else []
        seconds = self.workspace.enter(source_of("-e", text), report)
        if self.ask and set(stale := self.workspace.stale_functions()) - set(stale_before):
            self.note(f"Still using the old value: {', '.join(stale)}. )refresh updates them.")
        return seconds

    def help(self, name: str) -> None:
        """list what there is, or describe a name or a library"""
        if name.startswith(")") or f"){name}" in COMMANDS:
            wanted = [each for each in COMMANDS if each[1:] == name.lstrip(")")] or list(COMMANDS)
            print(_command_list(wanted))
        elif name:
            print(documentation.help_on(name, self.interpreter))
        else:
            print(documentation.index(), "Commands:", _command_list(list(COMMANDS)), sep="\n")
            self.note(_KEYS)

    def type(self, code: str) -> None:
        """give the type, and run nothing"""
        # As a statement, a generic function would be settled to one type.
        if type_ := typed_names(self.interpreter.scope).get(tolerant_ascii(code)):
            print(type_)
        else:
            require_types(self.interpreter)
            for line in self.interpreter.types(Source("-e", code), growing=True):
                print(line)

    def explain(self, code: str) -> None:
        """show how it is read, and each step's type, shape and value"""
        explain(self.interpreter, Source("-e", code))

    def draw(self, code: str) -> None:
        """draw a matrix as a heat map, or a vector as bars"""
        screen = shutil.get_terminal_size() if self.on_screen else os.terminal_size((80, 24))
        self._enter(code, lambda value: print(chart(value, screen, wants_color(sys.stdout))))

    def time(self, code: str) -> None:
        """run it, and say how long that took"""
        seconds = self._enter(code, self.show)
        print(f"time: {seconds:.2f} s" if seconds >= 1 else f"time: {seconds * 1000:.1f} ms")

    def functions(self, _: str) -> None:
        """list your functions, with their types"""
        for name, symbol in self.interpreter.scope.names.items():
            if is_function_name(name):
                print(f"{name} : {type_of(symbol)}")

    def variables(self, _: str) -> None:
        """list your variables, with their types and shapes"""
        for name, symbol in self.interpreter.scope.names.items():
            if symbol.cell and not is_function_name(name):
                shape = shape_of(symbol.cell.value)
                print(f"{name} : {type_of(symbol)}" + f", {describe_shape(shape)}" * bool(shape))

    def definition(self, name: str) -> None:
        """show how a name was last defined"""
        name, names = tolerant_ascii(name), self.interpreter.scope.names
        if name not in names:
            message = f"you have not defined `{name}`"
            raise XetalError("unknown-name", message, hint=did_you_mean(name, names))
        text = self.workspace.definition(name)
        print(decorate(text, wants_color(sys.stdout)) if self.decorated else text)
        print(f"{name} : {type_of(names[name])}")

    def refresh(self, _: str) -> None:
        """define again the functions that use a replaced value"""
        stale = self.workspace.stale_functions()
        definitions = dict.fromkeys(map(self.workspace.definition, stale))
        self._enter("\n".join(definitions), self.show)
        self.note(f"Defined again: {', '.join(stale)}." if stale else "Nothing is out of date.")

    def load(self, file: str) -> None:
        """run a file, and keep its names"""
        self.workspace.load(_path(file), self.show)

    def save(self, file: str) -> None:
        """write the inputs that were accepted, as a program"""
        path = _path(file)
        if os.path.lexists(path):
            if not self.ask:
                raise XetalError("io", f"{path} already exists", hint="name a new file")
            if not self.ask(f"{path} already exists. Replace it?"):
                self.note("Nothing was saved.")
                return
        text = program_text(self.workspace, path)
        write_text(path, text)
        self.note(f"Saved {path}.")
        checker = Interpreter(replace(self.workspace.host), self.interpreter.untyped)
        try:
            with checker.attempt():
                checker.check(Source(str(path), text, path))
        except XetalError as error:
            complain(error, "warning")

    def clear(self, _: str) -> None:
        """forget every name, import and input"""
        self.workspace.host.program = None
        self.workspace = Workspace(Interpreter(self.workspace.host, self.interpreter.untyped))

    def box(self, setting: str) -> None:
        """print every array in a frame"""
        host = self.workspace.host
        host.box = self._switched(")box", host.box, setting)

    def decorate(self, setting: str) -> None:
        """show code in the decorated spelling"""
        self.decorated = self._switched(")decorate", self.decorated, setting)

    def quit(self, _: str) -> None:
        """leave"""
        self.finished = True

    def _switched(self, name: str, was_on: bool, setting: str) -> bool:
        if setting not in ("", "on", "off"):
            raise _misused(name)
        is_on = setting == "on" if setting else not was_on
        self.note(f"{name} is {'on' if is_on else 'off'}.")
        return is_on


class Command(NamedTuple):
    takes: str  # in brackets if it may be left out
    run: Callable[[Repl, str], None]  # its docstring is its line in `)help`


COMMANDS = {
    ")help": Command("[NAME]", Repl.help),
    ")type": Command("EXPR", Repl.type),
    ")explain": Command("EXPR", Repl.explain),
    ")show": Command("EXPR", Repl.draw),
    ")time": Command("EXPR", Repl.time),
    ")fns": Command("", Repl.functions),
    ")vars": Command("", Repl.variables),
    ")def": Command("NAME", Repl.definition),
    ")refresh": Command("", Repl.refresh),
    ")load": Command("FILE", Repl.load),
    ")save": Command("FILE", Repl.save),
    ")clear": Command("", Repl.clear),
    ")box": Command("[on|off]", Repl.box),
    ")decorate": Command("[on|off]", Repl.decorate),
    ")quit": Command("", Repl.quit),
}


def code_start(text: str) -> int:
    """Where the code in an input starts: at its end, if it is a command that takes none."""
    line = COMMAND_LINE.match(text)
    if not line:
        return 0
    takes = COMMANDS[line["name"]].takes if line["name"] in COMMANDS else ""
    return line.start("argument") if takes in ("EXPR", "NAME", "[NAME]") else len(text)


def _command_list(names: list[str]) -> str:
    return "\n".join(f"  {_usage(name):20}{COMMANDS[name].run.__doc__}" for name in names)


def _usage(name: str) -> str:
    return f"{name} {COMMANDS[name].takes}".rstrip()


def _misused(name: str) -> XetalError:
    return XetalError("bad-command", f"this command is written `{_usage(name)}`")


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text.strip('"')))
