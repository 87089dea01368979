"""The answer to each input: code is run, and a line that starts with `)` is a command."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from xetal.analysis.help import completion, documentation
from xetal.analysis.help.completion import type_of, typed_names
from xetal.frontends.engines import conflict, new_engine
from xetal.frontends.interactive import post_mortem
from xetal.frontends.interactive.charts import chart
from xetal.frontends.interactive.explaining import explain, require_types
from xetal.frontends.interactive.pictures import picture
from xetal.frontends.interactive.repl import Repl
from xetal.frontends.interactive.saving import program_text
from xetal.frontends.interactive.workspace import Workspace
from xetal.language.checker.suggestions import did_you_mean
from xetal.language.checker.symbols import is_function_name
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import complain, printable, printable_line, wants_color
from xetal.language.diagnostics.source import Source
from xetal.language.evaluator.walking import PlainEngine
from xetal.language.interpreter import Interpreter
from xetal.language.primitives.random import state_after
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.files import write_text
from xetal.language.syntax.drawing import decorate, tolerant_ascii
from xetal.language.values.arrays import shape_of
from xetal.libraries.layout import describe_shapes, has_parts

COMMAND_LINE = re.compile(r"\s*(?P<name>\)[A-Za-z]*)\s*(?P<argument>.*)", re.DOTALL)

_INTO = re.compile(r"--into\b\s*")
_ENGINE = re.compile(r"(?P<runner>numpy|jax)?\s*(?P<float32>float32)?")
_HABITS = {"help": ")help", "quit": ")quit", "exit": ")quit"}
_MAX_DIGITS = 17  # they tell every Float from the next
_PIPE_SIZE = os.terminal_size((80, 24))  # for a chart


def answer(repl: Repl, text: str) -> None:
    line = COMMAND_LINE.match(text)
    if not line:
        _redirect(repl, text.strip())
        repl.enter(text, repl.show)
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
    command.run(repl, argument)


def completions(repl: Repl, text: str) -> tuple[int, list[tuple[str, str]]]:
    """Where the last word starts, and each command or name it may become, with its help."""
    line = COMMAND_LINE.match(text, text.rfind("\n") + 1)
    if not line or line.end("name") < len(text):
        return completion.completions(repl.interpreter, text, len(text))
    names = [name for name in COMMANDS if name.startswith(line["name"])]
    return line.start("name"), [(name, COMMANDS[name].run.__doc__ or "") for name in names]


def _redirect(repl: Repl, word: str) -> None:
    """Point to the command, when what was typed is another prompt's word for it."""
    if word in _HABITS and word not in repl.interpreter.scope.names:
        repl.note(f"The command is {_HABITS[word]}")


def _help(repl: Repl, name: str) -> None:
    """list the names, describe one, or search for a word"""
    if name.startswith(")") or f"){name}" in COMMANDS:
        wanted = [each for each in COMMANDS if each[1:] == name.lstrip(")")] or list(COMMANDS)
        print(_command_list(wanted))
    elif name:
        print(documentation.help_on(name, repl.interpreter))
    else:
        print(documentation.index(), "Commands:", _command_list(list(COMMANDS)), sep="\n")
        repl.note(repl.screen.tips)


def _type(repl: Repl, code: str) -> None:
    """give the type, and run nothing"""
    # As a statement, a generic function would be settled to one type.
    if type_ := typed_names(repl.interpreter.scope).get(tolerant_ascii(code.strip())):
        print(type_)
    else:
        require_types(repl.interpreter)
        for line in repl.interpreter.types(Source(repl.name, code), growing=True):
            print(line)


def _explain(repl: Repl, code: str) -> None:
    """show it run, step by step; --into enters functions"""
    option = _INTO.match(code)
    source = Source(repl.name, code[option.end() :] if option else code)
    with repl.workspace.keeping_failed_calls():
        explain(repl.interpreter, source, bool(option), repl.columns)


def _show(repl: Repl, code: str) -> None:
    """draw a matrix as a heat map, or a vector as bars"""
    if repl.screen.draw:
        repl.enter(code, lambda value: repl.show_picture(picture(value)))
    else:
        size = repl.screen.size() if repl.screen.size else _PIPE_SIZE
        repl.enter(code, lambda value: print(chart(value, size, wants_color(sys.stdout))))


def _time(repl: Repl, code: str) -> None:
    """run it; say how long it took, and how it ran"""
    notes = getattr(repl.interpreter.engine, "notes", {})  # the plain engine keeps none
    notes.clear()
    seconds = repl.enter(code, repl.show)
    print(f"time: {seconds:.2f} s" if seconds >= 1 else f"time: {seconds * 1000:.1f} ms")
    for note in notes.values():
        print(note)


def _functions(repl: Repl, _: str) -> None:
    """list your functions, with their types"""
    for name, symbol in repl.interpreter.scope.names.items():
        if is_function_name(name):
            print(f"{name} : {type_of(symbol)}")


def _variables(repl: Repl, _: str) -> None:
    """list your variables, with their types and shapes"""
    for name, symbol in repl.interpreter.scope.names.items():
        if symbol.slot and not is_function_name(name):
            value = symbol.slot.value
            is_shaped = shape_of(value) or has_parts(value)
            shapes = f", {describe_shapes(value, 5 * repl.columns)}" if is_shaped else ""
            print(f"{name} : {type_of(symbol)}{shapes}")


def _locals(repl: Repl, code: str) -> None:
    """list the names in the call that failed, or use them"""
    calls, inner = repl.workspace.failed_calls, COMMAND_LINE.match(code)
    if not calls:
        message = "the last input that ran left no failed call with names to show"
        raise XetalError("bad-command", message)
    if inner and inner["name"] in COMMANDS and COMMANDS[inner["name"]].takes != "EXPR":
        raise XetalError("bad-command", f"`{inner['name']}` cannot follow `)locals`")
    if not code:
        print("\n".join(post_mortem.listing(calls, repl.columns)))
        return
    with repl.workspace.inside_failed_calls():
        answer(repl, code)


def _definition(repl: Repl, name: str) -> None:
    """show how a name was last defined"""
    name, names = tolerant_ascii(name), repl.interpreter.scope.names
    if name not in names:
        message = f"you have not defined `{name}`"
        raise XetalError("unknown-name", message, hint=did_you_mean(name, names))
    text = printable(repl.workspace.definition(name))
    print(decorate(text, wants_color(sys.stdout)) if repl.decorated else text)
    print(f"{name} : {type_of(names[name])}")


def _refresh(repl: Repl, _: str) -> None:
    """define again the functions that use a replaced value"""
    stale = repl.workspace.stale_functions()
    definitions = dict.fromkeys(map(repl.workspace.definition, stale))
    repl.enter("\n".join(definitions), repl.show)
    repl.note(f"Defined again: {', '.join(stale)}." if stale else "Nothing is out of date.")


def _load(repl: Repl, file: str) -> None:
    """run a file, and keep its names"""
    repl.workspace.load(_path(file), repl.show)


def _save(repl: Repl, file: str) -> None:
    """write the inputs that were accepted, as a program"""
    path = _path(file)
    if os.path.lexists(path):
        if not repl.screen.ask:
            raise XetalError("io", f"{path} already exists", hint="name a new file")
        reply = repl.screen.ask(f"{printable_line(path)} already exists. Replace it? [y/N] ")
        if reply.strip().lower() not in ("y", "yes"):
            repl.note("Nothing was saved.")
            return
    text = program_text(repl.workspace, path)
    write_text(path, text)
    repl.note(f"Saved {path}.")
    checker = Interpreter(replace(repl.workspace.host), untyped=repl.interpreter.untyped)
    try:
        with checker.attempt():
            checker.check(Source(str(path), text, path))
    except XetalError as error:
        complain(error, "warning")


def _clear(repl: Repl, _: str) -> None:
    """forget every name, import and input"""
    repl.workspace.host.settings.program = None
    old = repl.interpreter
    old.host.dice = Dice(state_after(old.host.dice, 0) % 2**64)  # a saved program starts here
    fresh = type(old)(old.host, old.engine, old.untyped)
    repl.workspace = Workspace(fresh)


def _digits(repl: Repl, count: str) -> None:
    """show Floats to N significant digits, or again to all"""
    if count and count not in map(str, range(1, _MAX_DIGITS + 1)):
        message = f"`)digits` takes a whole number from 1 to {_MAX_DIGITS}, or nothing"
        raise XetalError("bad-command", message)
    repl.digits = int(count) if count else None
    if not repl.screen.size:
        repl.note("The output is not a terminal, so it keeps every digit.")


def _box(repl: Repl, setting: str) -> None:
    """print every array in a frame"""
    host = repl.workspace.host
    host.settings.box = _switched(repl, ")box", host.settings.box, setting)


def _engine(repl: Repl, words: str) -> None:
    """run staged steps on numpy or jax"""
    choice, interpreter = _ENGINE.fullmatch(words), repl.interpreter
    if not choice:
        raise _misused(")engine")
    runner, float32 = choice["runner"] or "numpy", bool(choice["float32"])
    plain, exact = type(interpreter.engine) is PlainEngine, interpreter.host.settings.exact
    if reason := conflict(plain=plain, exact=exact, float32=float32, runner=runner):
        raise XetalError("bad-command", reason)
    interpreter.engine = new_engine(plain, float32, runner)
    repl.note(f"Staged steps run on {runner}, in {'single' if float32 else 'double'} precision.")


def _decorate(repl: Repl, setting: str) -> None:
    """show code in the decorated spelling"""
    repl.decorated = _switched(repl, ")decorate", repl.decorated, setting)


def _quit(repl: Repl, _: str) -> None:
    """leave"""
    repl.finished = True


def _switched(repl: Repl, name: str, was_on: bool, setting: str) -> bool:
    if setting not in ("", "on", "off"):
        raise _misused(name)
    is_on = setting == "on" if setting else not was_on
    repl.note(f"{name} is {'on' if is_on else 'off'}.")
    return is_on


class Command(NamedTuple):
    takes: str  # in brackets if it may be left out
    run: Callable[[Repl, str], None]  # its docstring is its line in `)help`


COMMANDS = {
    ")help": Command("[NAME]", _help),
    ")type": Command("EXPR", _type),
    ")explain": Command("EXPR", _explain),
    ")show": Command("EXPR", _show),
    ")time": Command("EXPR", _time),
    ")fns": Command("", _functions),
    ")vars": Command("", _variables),
    ")locals": Command("[EXPR]", _locals),
    ")def": Command("NAME", _definition),
    ")refresh": Command("", _refresh),
    ")load": Command("FILE", _load),
    ")save": Command("FILE", _save),
    ")clear": Command("", _clear),
    ")digits": Command("[N]", _digits),
    ")engine": Command("NAME [float32]", _engine),
    ")box": Command("[on|off]", _box),
    ")decorate": Command("[on|off]", _decorate),
    ")quit": Command("", _quit),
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
    width = max(len(_usage(name)) for name in names)
    return "\n".join(f"  {_usage(name):{width}}  {COMMANDS[name].run.__doc__}" for name in names)


def _usage(name: str) -> str:
    return f"{name} {COMMANDS[name].takes}".rstrip()


def _misused(name: str) -> XetalError:
    return XetalError("bad-command", f"this command is written `{_usage(name)}`")


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text.strip('"')))
