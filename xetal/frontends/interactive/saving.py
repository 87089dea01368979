"""`)save`: the accepted inputs as one program.

A session may bind a name or an alias again, and a file may not. So the inputs are read once more,
without being run, to learn what each name meant. A binding that was later replaced or erased then
gets a new name, and each library is imported once, under one alias.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from xetal.frontends.engines import flags_of
from xetal.frontends.interactive.workspace import Accepted, Workspace, top_level_targets
from xetal.language.checker.names import FRESH_NAMESPACE
from xetal.language.checker.symbols import Import, Resolved, Symbol
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import printable_line
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.modules.imports import find_library, statements_of
from xetal.language.runtime.files import find_data
from xetal.language.runtime.host import Host
from xetal.language.syntax.drawing import tolerant_ascii
from xetal.language.syntax.scanner import scan
from xetal.language.syntax.strings import literal_of
from xetal.language.syntax.tokens import NAMES, SEPARATORS, Token, namespace_of
from xetal.language.syntax.tree import Apply, Bind, Literal, Name, bound_names, walk
from xetal.language.text.edits import Edit, applied
from xetal.language.text.escaping import shell_command

# What these give depends on where, or with which options, they were typed.
_PLACED_MACROS = ("l_ine<", "f_ile<", "i_nclude<", "c_fg<")


class _Reading(NamedTuple):
    accepted: Accepted
    unit: Resolved  # in ASCII and without macros
    imports: dict[str, Import]


def program_text(workspace: Workspace, file: Path) -> str:
    """The program to be saved as `file`."""
    host = workspace.host
    options = ["--untyped"] * workspace.interpreter.untyped + ["--exact"] * host.settings.exact
    options += flags_of(workspace.interpreter.engine)
    options += ["--seed", str(workspace.first_seed)] * bool(host.dice.drawn)
    is_plain = file.suffix and not file.name.startswith("-")  # else it may be a command or option
    name = file.name if is_plain else f"./{file.name}"
    command = printable_line(shell_command("xetal", *options, name))
    reader = Interpreter(Host(host.libraries, replace(host.settings)))
    with reader.attempt():
        body = _Rewriter(reader, workspace.inputs, file).texts()
    return "\n".join([f"# Saved from the REPL. For the same values, run: {command}", *body, ""])


class _Rewriter:
    def __init__(self, reader: Interpreter, inputs: list[Accepted], file: Path) -> None:
        self._reader, self._file = reader, file
        self._taken = {
            word for each in inputs for word in re.findall(r"\w+", tolerant_ascii(each.source.text))
        }
        self._readings = [self._read(accepted) for accepted in inputs]
        self._names: dict[Symbol, str] = {}
        self._aliases = {it.files: alias for alias, it in reversed(reader.scope.imports.items())}
        self._imported: set[frozenset[object]] = set()

    def _read(self, accepted: Accepted) -> _Reading:
        source = accepted.source
        try:
            plain = self._without_macro_names(self._reader.expand(source, growing=True))
            with self._reader.attempt():
                unit = self._reader.load(Source(source.name, plain, source.path), growing=True)[-1]
        except XetalError:  # a library has changed since, so the input is saved as it was typed
            return _Reading(accepted, Resolved(Source("-e", ""), [], self._reader.scope), {})
        return _Reading(accepted, unit, dict(self._reader.scope.imports))

    def _without_macro_names(self, text: str) -> str:
        """Only a macro may write a name such as `g1:x`, so its text needs ordinary ones."""
        tokens = [t for t in _names_in(text) if FRESH_NAMESPACE.match(t.text)]
        made = dict.fromkeys(token.text for token in tokens)
        names = {name: self._unused(name.partition(":")[2], "Tmp") for name in made}
        return applied([_renaming(token, names[token.text]) for token in tokens], text)

    def _unused(self, name: str, tag: str) -> str:
        """A new name of the same kind: `xOld1` for `x`, and `u:f_Old1!` for `u:f_!`."""
        *_, last = re.finditer(r"\w+", name)
        word = next(it for n in count(1) if (it := f"{last[0]}{tag}{n}") not in self._taken)
        self._taken.add(word)
        return name[: last.start()] + word + name[last.end() :]

    def texts(self) -> list[str]:
        kept = set(self._reader.scope.names.values())
        for reading in self._readings:
            for name in top_level_targets(reading.unit):
                if name.meaning not in kept and name.meaning not in self._names:
                    self._names[name.meaning] = self._unused(name.text, "Old")
        texts = map(self._rewritten, self._readings)
        return [text.lstrip("\n").rstrip() for text in texts if text.strip()]

    def _rewritten(self, reading: _Reading) -> str:
        """An input as it was typed if that will do, and else expanded and edited."""
        plain, typed = reading.unit.source.text, reading.accepted.source.text
        tokens = scan(reading.unit.source)
        edits = [*self._statement_edits(reading, tokens), *self._tree_edits(reading)]
        for token in tokens:
            alias = namespace_of(token.text)
            if token.kind in NAMES and alias in reading.imports:
                name = self._alias(alias, reading.imports[alias]) + token.text.removeprefix(alias)
                edits.append(_renaming(token, name))
        edited = applied(edits, plain)
        macros = [token.text for token in _names_in(typed) if token.kind == "MACRO"]
        is_placed = any(name in _PLACED_MACROS or namespace_of(name) for name in macros)
        return edited if edited != plain or (is_placed and plain) else tolerant_ascii(typed)

    def _statement_edits(self, reading: _Reading, tokens: list[Token]) -> Iterator[Edit]:
        """Erasures and repeated imports go, and a first import gets its library's one alias."""
        imports: dict[str, list[Token]] = {}  # of two with one alias, only the later has effect
        for statement in statements_of(tokens):
            words = [token for token in statement if token.kind not in SEPARATORS]
            if any(token.text == "[]E_X" for token in words):
                yield _removal(statement)
            elif len(words) == 3 and words[1].text == "u_se<":
                if words[0].value in imports:
                    yield _removal(imports[words[0].value])
                imports[words[0].value] = statement
        for alias, statement in imports.items():
            library = reading.imports[alias]
            if library.files in self._imported:
                yield _removal(statement)
            else:
                self._imported.add(library.files)
                yield _renaming(statement[0], literal_of(self._alias(alias, library)))
                yield _renaming(statement[2], literal_of(self._library_name(library)))

    def _tree_edits(self, reading: _Reading) -> Iterator[Edit]:
        for node in walk(*reading.unit.statements):
            for name in bound_names(node.target) if isinstance(node, Bind) else [node]:
                if isinstance(name, Name) and isinstance(name.meaning, Symbol):
                    if name.meaning in self._names:
                        start = name.span.start + name.span.text.index(name.text)
                        yield Edit(start, start + len(name.text), self._names[name.meaning])
            match node:
                case Apply(function=Name(text=reader), arguments=[Literal(value=str()) as path]):
                    library = reading.imports.get(namespace_of(reader))
                    if reader == "[]N_GET" or (library and library.name == "Data"):
                        yield from self._data_edits(path, reading.accepted.program)
                case Apply(function=Name(text=reader), arguments=[_, Literal(value=str()) as path]):
                    if reader.endswith(":r_eadTableAs"):
                        yield from self._data_edits(path, reading.accepted.program)

    def _data_edits(self, path: Literal, program: Path | None) -> Iterator[Edit]:
        """Data that was found beside a loaded file has to be found from the saved one."""
        found, seen = (self._data(str(path.value), near) for near in (program, self._file))
        if found and found != seen:
            yield Edit(path.span.start, path.span.end, literal_of(self._path_to(found)))

    def _data(self, name: str, program: Path | None) -> str | None:
        self._reader.host.settings.program = program
        with suppress(XetalError):
            return os.path.realpath(find_data(name))
        return None

    def _alias(self, alias: str, library: Import) -> str:
        if library.files not in self._aliases:
            self._aliases[library.files] = self._unused(alias, "old")
        return self._aliases[library.files]

    def _library_name(self, library: Import) -> str:
        with suppress(XetalError):
            found = find_library(library.name, self._file.parent)
            if set(map(os.path.realpath, found)) == library.files:
                return library.name
        return self._path_to(min(map(str, library.files)))  # the `.xtl`, if there are two

    def _path_to(self, file: str) -> str:
        with suppress(ValueError):  # on Windows there is no path from one drive to another
            file = os.path.relpath(file, os.path.realpath(self._file.parent))
        return Path(file).as_posix()


def _names_in(text: str) -> list[Token]:
    return [token for token in scan(Source("-e", text)) if token.kind in NAMES]


def _renaming(token: Token, text: str) -> Edit:
    return Edit(token.span.start, token.span.start + len(token.text), text)


def _removal(statement: list[Token]) -> Edit:
    """A statement goes with its `;`, but its line end stays."""
    last = statement[-2] if statement[-1].kind == "NEWLINE" else statement[-1]
    return Edit(statement[0].span.start, last.span.end, "")
