"""Help on built-ins, macros and libraries, read from their records and `##` comments."""

import re
from inspect import cleandoc
from pathlib import Path
from textwrap import TextWrapper
from typing import NamedTuple

from xetal import libraries
from xetal.checker.program import symbol_type
from xetal.checker.suggestions import did_you_mean
from xetal.checker.symbols import Symbol
from xetal.interpreter import Interpreter
from xetal.modules.imports import find_library
from xetal.modules.system_macros import SYSTEM_MACROS
from xetal.primitives.record import Builtin
from xetal.runtime.errors import XetalError
from xetal.runtime.host import Host, running
from xetal.runtime.source import Source
from xetal.syntax.drawing import tolerant_ascii
from xetal.syntax.reading import read_source
from xetal.syntax.spelling import to_ascii
from xetal.syntax.strings import literal_of
from xetal.system import all_builtins

_BLOCK = re.compile(r"(?:^[ \t]*##(?!#).*\n?)+", re.MULTILINE)
_DEFINED = re.compile(r"[ \t]*([^\s#]+?)[ \t]*:=")


class Example(NamedTuple):
    code: str
    output: list[str]


class Entry(NamedTuple):
    """The help on one name. `doc` is prose, and examples: a line `>> CODE`, then what it prints."""

    name: str
    type: str
    doc: str

    @property
    def summary(self) -> str:
        return " ".join(re.split(r"\n\n|(?:^|\n)>> ", self.doc)[0].split())

    @property
    def examples(self) -> list[Example]:
        found = re.findall(r"^>> (.*)((?:\n(?!>> ).+)*)", self.doc, re.MULTILINE)
        return [Example(code, output.split("\n")[1:]) for code, output in found]

    def __str__(self) -> str:
        heading = f"{self.name} : {self.type}" if self.type else self.name
        return "\n".join([heading, *(f"  {line}".rstrip() for line in self.doc.splitlines())])


def doc_blocks(source: Source) -> list[Entry]:
    """Each run of `##` lines, under the name bound directly below it, or else the file's."""
    text, entries = to_ascii(source).text, []
    for block in _BLOCK.finditer(text):
        defined = _DEFINED.match(text, block.end())
        doc = re.sub(r"(?m)^[ \t]*## ?", "", block[0]).rstrip()
        entries.append(Entry(defined[1] if defined else source.name, "", doc))
    return entries


def entry_of(name: str, meaning: Symbol | Builtin) -> Entry:
    if isinstance(meaning, Builtin):
        return Entry(name, meaning.signature, cleandoc(meaning.doc))
    doc = ""
    if meaning.binder:
        source, start, _ = meaning.binder.span
        above = [
            b
            for b in _BLOCK.finditer(source.text, 0, start)
            if not source.text[b.end() : start].strip(" \t")
        ]
        doc = re.sub(r"(?m)^[ \t]*## ?", "", above[0][0]).rstrip() if above else ""
    return Entry(name, symbol_type(meaning) if meaning.type else "", doc)


def builtin_entries() -> dict[str, Entry]:
    """The built-ins, the system names and the system macros."""
    entries = {name: entry_of(name, record) for name, record in all_builtins().items()}
    for name, macro in SYSTEM_MACROS.items():
        left, right = (side.replace("note", "text or @") for side in macro.contract.takes)
        entries[name] = Entry(name, f"macro ({left}, {right})", cleandoc(macro.doc))
    return entries


def library_entries(name: str) -> list[Entry]:
    """The help on a library as a whole, and then on each of its exports."""
    interpreter = Interpreter(Host())
    with interpreter.attempt():
        interpreter.check(Source("-e", f'"x:" u_se< {literal_of(name)}'))
        paths = find_library(name, Path())
        blocks = [b for p in paths if p.suffix != ".py" for b in doc_blocks(read_source(p))]
    exports = interpreter.scope.imports["x:"].exports or {}
    if paths[0].suffix == ".py":
        about = cleandoc(libraries.python_module(name).__doc__ or "")
    else:
        about = next((block.doc for block in blocks[:1] if block.name == str(paths[0])), "")
    macros = [Entry(it.name[2:], "macro", it.doc) for it in blocks if it.name.startswith("m:")]
    return [Entry(name, "", about), *(entry_of(*export) for export in exports.items()), *macros]


def help_on(name: str, interpreter: Interpreter | None = None) -> str:
    """The help on a name of a session, a built-in, a library, or an export of a bundled one."""
    name, builtins = tolerant_ascii(name.strip()), builtin_entries()
    if interpreter:
        alias, _, export = name.rpartition(":")
        library = interpreter.scope.imports.get(alias + ":")
        meaning = (library.exports or {}).get(export) if library else None
        if meaning := meaning or interpreter.scope.names.get(name):
            return str(entry_of(name, meaning))
    if name in builtins:
        return str(builtins[name])
    if _is_library(name):
        return "\n\n".join(map(str, library_entries(name)))
    exports = [
        entry._replace(doc=f"{entry.doc}\n\nFrom the library {library}.")
        for library in libraries.names()
        for entry in library_entries(library)[1:]
    ]
    if found := [entry for entry in exports if entry.name == name.rpartition(":")[2]]:
        return "\n\n".join(map(str, found))
    known = [*builtins, *libraries.names(), *(entry.name for entry in exports)]
    hint = did_you_mean(name, known, 0.9) or _mentions(name, [*builtins.values(), *exports])
    message = f"there is no help on `{name}`"
    raise XetalError("unknown-name", message, hint=hint or did_you_mean(name, known))


def _mentions(word: str, entries: list[Entry]) -> str | None:
    topic = re.compile(rf"\b{re.escape(word)}", re.IGNORECASE)
    names = [f"`{entry.name}`" for entry in entries if topic.search(entry.summary)]
    return f"the word is in the help on {', '.join(names[:8])}" if names else None


def index() -> str:
    """The names that there is help on."""
    names = list(builtin_entries())
    groups = {
        "Built-ins": [name for name in names if name[:2] != "[]" and name not in SYSTEM_MACROS],
        "System names": [name for name in names if name[:2] == "[]"],
        "Macros": list(SYSTEM_MACROS),
        "Libraries": libraries.names(),
    }
    wrap = TextWrapper(80, "  ", "  ", break_on_hyphens=False).fill
    return "\n".join(f"{title}:\n{wrap('  '.join(group))}" for title, group in groups.items())


def _is_library(name: str) -> bool:
    try:
        with running(Host()):
            return bool(find_library(name, Path()))
    except XetalError:
        return False
