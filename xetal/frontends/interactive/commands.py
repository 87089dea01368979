"""The answer to each input: code is run, and a line that starts with `)` is a command.

The prompt, the Jupyter kernel and `%%xetal` all use it. They differ only in their `Screen`.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from shutil import get_terminal_size
from typing import NamedTuple

from xetal.analysis.help import documentation
from xetal.analysis.help.completion import completions, type_of, typed_names
from xetal.frontends.engines import conflict, new_engine
from xetal.frontends.interactive import post_mortem
from xetal.frontends.interactive.abridging import fitted, is_text
from xetal.frontends.interactive.charts import chart
from xetal.frontends.interactive.explaining import explain, require_types
from xetal.frontends.interactive.pictures import picture
from xetal.frontends.interactive.saving import program_text
from xetal.frontends.interactive.screen import Screen
from xetal.frontends.interactive.workspace import Workspace
from xetal.language.checker.notation import show_type
from xetal.language.checker.suggestions import did_you_mean
from xetal.language.checker.symbols import is_function_name
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import complain, printable, printable_line, tell, wants_color
from xetal.language.diagnostics.source import Source
from xetal.language.evaluator.walking import PlainEngine
from xetal.language.interpreter import Interpreter
from xetal.language.primitives.random import state_after
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.files import write_text
from xetal.language.syntax.drawing import decorate, tolerant_ascii
from xetal.language.syntax.reading import source_of
from xetal.language.text.printing import text_of
from xetal.language.values.arrays import Value, shape_of, to_text
from xetal.libraries.layout import describe_shapes, has_parts

COMMAND_LINE = re.compile(r"\s*(?P<name>\)[A-Za-z]*)\s*(?P<argument>.*)", re.DOTALL)

_INTO = re.compile(r"--into\b\s*")
_ENGINE = re.compile(r"(?P<runner>numpy|jax)?\s*(?P<float32>float32)?")
_HABITS = {"help": ")help", "quit": ")quit", "exit": ")quit"}
_MAX_DIGITS = 17  # they tell every Float from the next
_PIPE_SIZE = os.terminal_size((80, 24))  # for a chart


class Repl:
    """`name` is what errors call an input."""

    def __init__(self, interpreter: Interpreter, name: str = "-e") -> None:
        interpreter.host.gallery.stem = "repl"
        self.workspace = Workspace(interpreter)
        self.screen = Screen()
        self.digits: int | None = None
        self.decorated = True
        self.finished = False
        self._name = name
        self._last_picture: str | None = None

    @property
    def interpreter(self) -> Interpreter:
        return self.workspace.interpreter

    @property
    def _columns(self) -> int:
        return (self.screen.size or get_terminal_size)().columns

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
        if "EXPR" in command.takes and argument:  # so that its errors give the cell's line
            argument = "\n" * text.count("\n", 0, line.start("argument")) + argument
        command.run(self, argument)

    def completions(self, text: str) -> tuple[int, list[tuple[str, str]]]:
        """Where the last word starts, and each command or name it may become, with its help."""
        line = COMMAND_LINE.match(text, text.rfind("\n") + 1)
        if not line or line.end("name") < len(text):
            return completions(self.interpreter, text, len(text))
        names = [name for name in COMMANDS if name.startswith(line["name"])]
        return line.start("name"), [(name, COMMANDS[name].run.__doc__ or "") for name in names]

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

    def _redirect(self, word: str) -> None:
        """Point to the command, when what was typed is another prompt's word for it."""
        if word in _HABITS and word not in self.interpreter.scope.names:
            self.note(f"The command is {_HABITS[word]}")

    def _enter(self, text: str, report: Callable[[Value], None]) -> float:
        try:
            return self.workspace.enter(source_of(self._name, text), report)
        except XetalError as error:
            if self.screen.has_user:
                post_mortem.point_to(self.workspace.failed_calls, error)
            raise

    def help(self, name: str) -> None:
        """list what there is, describe a name, or search for a word"""
        if name.startswith(")") or f"){name}" in COMMANDS:
            wanted = [each for each in COMMANDS if each[1:] == name.lstrip(")")] or list(COMMANDS)
            print(_command_list(wanted))
        elif name:
            print(documentation.help_on(name, self.interpreter))
        else:
            print(documentation.index(), "Commands:", _command_list(list(COMMANDS)), sep="\n")
            self.note(self.screen.tips)

    def type(self, code: str) -> None:
        """give the type, and run nothing"""
        # As a statement, a generic function would be settled to one type.
        if type_ := typed_names(self.interpreter.scope).get(tolerant_ascii(code.strip())):
            print(type_)
        else:
            require_types(self.interpreter)
            for line in self.interpreter.types(Source(self._name, code), growing=True):
                print(line)

    def explain(self, code: str) -> None:
        """show how it is read, step by step; --into enters functions"""
        option = _INTO.match(code)
        source = Source(self._name, code[option.end() :] if option else code)
        with self.workspace.keeping_failed_calls():
            explain(self.interpreter, source, bool(option), self._columns)

    def draw(self, code: str) -> None:
        """draw a matrix as a heat map, or a vector as bars"""
        if self.screen.draw:
            self._enter(code, lambda value: self.show_picture(picture(value)))
        else:
            size = self.screen.size() if self.screen.size else _PIPE_SIZE
            self._enter(code, lambda value: print(chart(value, size, wants_color(sys.stdout))))

    def time(self, code: str) -> None:
        """run it; say how long it took, and how it ran"""
        notes = getattr(self.interpreter.engine, "notes", {})  # the plain engine keeps none
        notes.clear()
        seconds = self._enter(code, self.show)
        print(f"time: {seconds:.2f} s" if seconds >= 1 else f"time: {seconds * 1000:.1f} ms")
        for note in notes.values():
            print(note)

    def functions(self, _: str) -> None:
        """list your functions, with their types"""
        for name, symbol in self.interpreter.scope.names.items():
            if is_function_name(name):
                print(f"{name} : {type_of(symbol)}")

    def variables(self, _: str) -> None:
        """list your variables, with their types and shapes"""
        for name, symbol in self.interpreter.scope.names.items():
            if symbol.slot and not is_function_name(name):
                value = symbol.slot.value
                is_shaped = shape_of(value) or has_parts(value)
                shapes = f", {describe_shapes(value, 5 * self._columns)}" if is_shaped else ""
                print(f"{name} : {type_of(symbol)}{shapes}")

    def locals(self, code: str) -> None:
        """list the names in the function that failed, or use them"""
        calls, inner = self.workspace.failed_calls, COMMAND_LINE.match(code)
        if not calls:
            message = "the last input that ran left no failed call with names to show"
            raise XetalError("bad-command", message)
        if inner and inner["name"] in COMMANDS and COMMANDS[inner["name"]].takes != "EXPR":
            raise XetalError("bad-command", f"`{inner['name']}` cannot follow `)locals`")
        if not code:
            print("\n".join(post_mortem.listing(calls, self._columns)))
            return
        with self.workspace.inside_failed_calls():
            self.answer(code)

    def definition(self, name: str) -> None:
        """show how a name was last defined"""
        name, names = tolerant_ascii(name), self.interpreter.scope.names
        if name not in names:
            message = f"you have not defined `{name}`"
            raise XetalError("unknown-name", message, hint=did_you_mean(name, names))
        text = printable(self.workspace.definition(name))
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
            if not self.screen.ask:
                raise XetalError("io", f"{path} already exists", hint="name a new file")
            answer = self.screen.ask(f"{printable_line(path)} already exists. Replace it? [y/N] ")
            if answer.strip().lower() not in ("y", "yes"):
                self.note("Nothing was saved.")
                return
        text = program_text(self.workspace, path)
        write_text(path, text)
        self.note(f"Saved {path}.")
        checker = Interpreter(replace(self.workspace.host), untyped=self.interpreter.untyped)
        try:
            with checker.attempt():
                checker.check(Source(str(path), text, path))
        except XetalError as error:
            complain(error, "warning")

    def clear(self, _: str) -> None:
        """forget every name, import and input"""
        self.workspace.host.settings.program = None
        old = self.interpreter
        old.host.dice = Dice(state_after(old.host.dice, 0) % 2**64)  # a saved program starts here
        fresh = type(old)(old.host, old.engine, old.untyped)
        self.workspace = Workspace(fresh)

    def round(self, count: str) -> None:
        """show Floats to N significant digits, or again to all"""
        if count and count not in map(str, range(1, _MAX_DIGITS + 1)):
            message = f"`)digits` takes a whole number from 1 to {_MAX_DIGITS}, or nothing"
            raise XetalError("bad-command", message)
        self.digits = int(count) if count else None
        if not self.screen.size:
            self.note("The output is not a terminal, so it keeps every digit.")

    def box(self, setting: str) -> None:
        """print every array in a frame"""
        host = self.workspace.host
        host.settings.box = self._switched(")box", host.settings.box, setting)

    def engine(self, words: str) -> None:
        """run staged steps on numpy or jax"""
        choice, interpreter = _ENGINE.fullmatch(words), self.interpreter
        if not choice:
            raise _misused(")engine")
        runner, float32 = choice["runner"] or "numpy", bool(choice["float32"])
        plain, exact = type(interpreter.engine) is PlainEngine, interpreter.host.settings.exact
        if reason := conflict(plain=plain, exact=exact, float32=float32, runner=runner):
            raise XetalError("bad-command", reason)
        interpreter.engine = new_engine(plain, float32, runner)
        self.note(
            f"Staged steps run on {runner}, in {'single' if float32 else 'double'} precision."
        )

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
    ")locals": Command("[EXPR]", Repl.locals),
    ")def": Command("NAME", Repl.definition),
    ")refresh": Command("", Repl.refresh),
    ")load": Command("FILE", Repl.load),
    ")save": Command("FILE", Repl.save),
    ")clear": Command("", Repl.clear),
    ")digits": Command("[N]", Repl.round),
    ")engine": Command("NAME [float32]", Repl.engine),
    ")box": Command("[on|off]", Repl.box),
    ")decorate": Command("[on|off]", Repl.decorate),
    ")quit": Command("", Repl.quit),
}


def code_start(text: str) -> int:
    """Where the code in an input starts: at its end, if it is a command that takes none."""
    line = COMMAND_LINE.match(text)
    if not line:
        return 0
    if line["name"] == ")explain" and (option := _INTO.match(text, line.start("argument"))):
        return option.end()
    if line["name"] == ")locals":  # which may be followed by another command
        return line.start("argument") + code_start(line["argument"])
    takes = COMMANDS[line["name"]].takes if line["name"] in COMMANDS else ""
    return line.start("argument") if takes in ("EXPR", "NAME", "[NAME]") else len(text)


def _command_list(names: list[str]) -> str:
    return "\n".join(f"  {_usage(name):19} {COMMANDS[name].run.__doc__}" for name in names)


def _usage(name: str) -> str:
    return f"{name} {COMMANDS[name].takes}".rstrip()


def _misused(name: str) -> XetalError:
    return XetalError("bad-command", f"this command is written `{_usage(name)}`")


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text.strip('"')))
