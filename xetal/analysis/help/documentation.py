"""Help on built-ins, macros and libraries, read from their records and `##` comments."""

import re
from inspect import cleandoc
from pathlib import Path
from textwrap import TextWrapper, shorten
from typing import NamedTuple

from xetal import libraries
from xetal.language.checker.numpy_names import equivalents_of
from xetal.language.checker.program import symbol_type
from xetal.language.checker.suggestions import did_you_mean, letters_of
from xetal.language.checker.symbols import Symbol
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import printable
from xetal.language.diagnostics.source import Source, Span
from xetal.language.interpreter import Interpreter
from xetal.language.modules.imports import find_library
from xetal.language.modules.system_macros import SYSTEM_MACROS
from xetal.language.primitives.record import Builtin
from xetal.language.runtime.host import Host, running
from xetal.language.syntax.drawing import tolerant_ascii
from xetal.language.syntax.reading import read_source
from xetal.language.syntax.spelling import to_ascii
from xetal.language.syntax.strings import literal_of
from xetal.language.system import all_builtins
from xetal.libraries import BUNDLE

DOC_LINE = re.compile(r"[ \t]*##(?!#).*\n?")
_BLOCK = re.compile(f"(?:^{DOC_LINE.pattern})+", re.MULTILINE)
_DEFINED = re.compile(r"[ \t]*([^\s#]+?)[ \t]*:=")
_MAX_MATCHES = 20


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
        doc = _without_marks(block[0])
        entries.append(Entry(defined[1] if defined else source.name, "", doc))
    return entries


def entry_of(name: str, meaning: Symbol | Builtin) -> Entry:
    if isinstance(meaning, Builtin):
        return Entry(name, meaning.signature, cleandoc(meaning.doc))
    doc = _doc_above(meaning.binder.span) if meaning.binder else ""
    return Entry(name, symbol_type(meaning) if meaning.type else "", doc)


def _doc_above(place: Span) -> str:
    """The `##` lines directly above a place, if it starts its line."""
    text = place.source.text
    start = end = place.start - place.column + 1
    if text[end : place.start].strip(" \t"):
        return ""
    while start and DOC_LINE.match(text, above := text.rfind("\n", 0, start - 1) + 1):
        start = above
    return _without_marks(text[start:end])


def _without_marks(block: str) -> str:
    return re.sub(r"(?m)^[ \t]*## ?", "", block).rstrip()


def builtin_entries() -> dict[str, Entry]:
    """The built-ins, the system names and the system macros."""
    entries = {name: entry_of(name, record) for name, record in all_builtins().items()}
    for name, macro in SYSTEM_MACROS.items():
        left, right = (side.replace("note", "text or @") for side in macro.contract.takes)
        entries[name] = Entry(name, f"macro ({left}, {right})", cleandoc(macro.doc))
    return entries


def library_entries(name: str) -> list[Entry]:
    """The help on a library as a whole, and then on each of its exports."""
    interpreter = Interpreter(Host(BUNDLE))
    with interpreter.attempt():
        interpreter.check(Source("-e", f'"x:" u_se< {literal_of(name)}'))
        paths = find_library(name, Path())
        blocks = [b for p in paths if p.suffix != ".py" for b in doc_blocks(read_source(p))]
    exports = interpreter.scope.imports["x:"].exports or {}
    if name in libraries.IN_PYTHON and paths[0].suffix == ".py":
        about = cleandoc(libraries.python_module(name).__doc__ or "")
    else:
        about = next((block.doc for block in blocks[:1] if block.name == str(paths[0])), "")
    macros = [Entry(it.name[2:], "macro", it.doc) for it in blocks if it.name.startswith("m:")]
    return [Entry(name, "", about), *(entry_of(*export) for export in exports.items()), *macros]


def description(name: str, interpreter: Interpreter | None = None) -> str | None:
    """The help on a name of a session, a built-in, a library, or an export of a bundled one."""
    name = tolerant_ascii(name.strip())
    entries = _in_sight(name, interpreter) or (library_entries(name) if _is_library(name) else [])
    if not entries and name:
        entries = _exports_named(name.rpartition(":")[2])
    return printable("\n\n".join(map(str, entries))) or None


def help_on(words: str, interpreter: Interpreter | None = None) -> str:
    """The description of a name, or else all that the words might be asking for."""
    if text := description(words, interpreter):
        return text
    words = tolerant_ascii(words.strip())
    places = {"": list(builtin_entries().values())} | _bundled_entries()
    parts = ["\n".join(map(str, equivalents_of(words))), _matches(words, places)]
    if not any(parts):
        known = [entry.name for entries in places.values() for entry in entries]
        message = f"there is no help on `{words}`"
        raise XetalError("unknown-name", message, hint=did_you_mean(words, known))
    return "\n\n".join(filter(None, parts))


def _in_sight(name: str, interpreter: Interpreter | None) -> list[Entry]:
    if interpreter:
        alias, _, export = name.rpartition(":")
        library = interpreter.scope.imports.get(alias + ":")
        meaning = (library.exports or {}).get(export) if library else None
        if meaning := meaning or interpreter.scope.names.get(name):
            return [entry_of(name, meaning)]
    entry = builtin_entries().get(name)
    return [entry] if entry else []


def _exports_named(name: str) -> list[Entry]:
    return [
        entry._replace(doc=f"{entry.doc}\n\nFrom the library {library}.")
        for library, (_, *exports) in _bundled_entries().items()
        if any(export.name == name for export in exports)
        for entry in library_entries(library)[1:]
        if entry.name == name
    ]


def _bundled_entries() -> dict[str, list[Entry]]:
    """The help of every bundled library, from comments alone: inferring all the types is slow."""
    return {
        name: library_entries(name) if name in libraries.IN_PYTHON else _commented_entries(name)
        for name in libraries.names()
    }


def _commented_entries(library: str) -> list[Entry]:
    files = sorted(libraries.FOLDER.glob(f"{library}.xtl*"))
    about, *blocks = (block for file in files for block in doc_blocks(read_source(file)))
    exports = [it._replace(name=it.name[2:]) for it in blocks if it.name.startswith(("l:", "m:"))]
    return [about._replace(name=library), *exports]


def _matches(words: str, places: dict[str, list[Entry]]) -> str:
    """A line for each entry with the letters of the words, and then for each that mentions them."""
    letters = letters_of(words.rpartition(".")[2])
    topics = [re.compile(rf"(?<!\w){re.escape(word)}", re.IGNORECASE) for word in words.split()]
    found = []
    for library, entries in places.items():
        for entry in entries:
            is_named = bool(letters) and letters_of(entry.name) == letters
            text = f"{entry.name.replace('_', '')} {entry.summary}"
            if is_named or (letters and all(topic.search(text) for topic in topics)):
                found.append((not is_named, entry, library))
    found.sort(key=lambda match: match[0])
    lines = [_line_on(entry, library) for _, entry, library in found[:_MAX_MATCHES]]
    if len(found) > _MAX_MATCHES:
        lines.append(f"and {len(found) - _MAX_MATCHES} more: add a word to narrow the search")
    return "\n".join(lines)


def _line_on(entry: Entry, library: str) -> str:
    title = f"{entry.name} ({library})" if library not in ("", entry.name) else entry.name
    return f"{title:24} {shorten(entry.summary, 79 - max(len(title), 24), placeholder=' ...')}"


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
        with running(Host(BUNDLE)):
            return bool(find_library(name, Path()))
    except XetalError:
        return False
