"""Takes a file from text to a resolved tree, after the libraries that it imports."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from xetal.language.checker.names import FRESH_NAMESPACE, Resolver
from xetal.language.checker.symbols import FileKind, Import, Resolved, Scope, Symbol
from xetal.language.diagnostics.errors import XetalError, with_place
from xetal.language.diagnostics.source import Source
from xetal.language.modules.imports import (
    ImportStatement,
    find_library,
    reserved_alias,
    statements_of,
    take_imports,
)
from xetal.language.primitives.record import Builtin
from xetal.language.runtime.bundle import Bundle
from xetal.language.runtime.host import Host, Settings, host, running
from xetal.language.syntax.parser import parse
from xetal.language.syntax.reading import read_source
from xetal.language.syntax.scanner import scan
from xetal.language.syntax.spelling import to_ascii
from xetal.language.syntax.tokens import NAMES, Token
from xetal.language.syntax.tree import Bind, Name, Node

Exports = Mapping[str, Symbol | Builtin]

# A file can export only if it has `l:`, `m:` or a macro other than `u_se<`. Most have none.
_SIGN_OF_EXPORTS = r"(?<![a-z])[lm]:|[ˡᵐ]|(?<=[\w\u0332])(?<!u[_\u0332]se)<"


class Loader:
    """Loads one input. `loaded` caches the libraries that earlier inputs imported."""

    def __init__(self, loaded: dict[object, Any], loading: tuple[str, ...] = ()) -> None:
        self.units: list[Resolved] = []  # in the order they run
        self.warnings: list[XetalError] = []
        self._loaded = loaded
        self._loading = loading

    def load(self, source: Source, scope: Scope, growing: bool = False) -> Resolved:
        tokens = self.import_all(source, scope, growing)
        if any(token.kind == "MACRO" for token in tokens):
            from xetal.language.modules.macros import Expander

            tokens = Expander(scope).expand(tokens)
        try:
            statements = parse(tokens)
        except XetalError as error:
            raise _with_hint(error, tokens, scope) from None
        if scope.kind != "program":
            require_bindings(statements)
        statements = Resolver(scope, growing, self.warnings).resolve(statements)
        self.units.append(Resolved(source, statements, scope))
        return self.units[-1]

    def expanded_text(self, source: Source, scope: Scope, growing: bool = False) -> str:
        """The source in ASCII, with each macro call replaced by its text."""
        from xetal.language.modules.macros import Expander

        tokens = self.import_all(source, scope, growing)
        return Expander(scope).expanded_text(to_ascii(source).text, tokens)

    def import_all(self, source: Source, scope: Scope, growing: bool) -> list[Token]:
        """Carry out the imports, and give the tokens of the other statements."""
        try:
            tokens = scan(source)
        except XetalError as error:
            raise _with_hint(error, [], scope) from None
        refuse_fresh_names(tokens)
        imports, tokens = take_imports(tokens)
        outer, made = self._loading, set[str]()
        self._loading += (os.path.realpath(source.path),) if source.path else ()
        try:
            for statement in imports:
                self.import_one(statement, scope, set() if growing else made)
        finally:
            self._loading = outer
        return tokens

    def import_one(self, statement: ImportStatement, scope: Scope, aliases: set[str]) -> None:
        """`aliases` are those that this file has declared so far."""
        alias, name = statement.alias.value, statement.library.value
        span = statement.alias.span.to(statement.library.span)
        if (scope.kind, alias) == ("macros", "m:"):
            raise reserved_alias(statement.alias)
        try:
            files = {os.path.realpath(f): f for f in find_library(name, span.source.folder)}
            if files.keys() & self._loading:
                raise XetalError("import-cycle", f"{name} would import itself")
            if any(files.keys() & scope.imports[other].files for other in aliases):
                raise XetalError("library-reimported", f"this file already imports {name}")
            if alias in aliases:
                raise XetalError(
                    "alias-reused", f"`{alias}` is already {scope.imports[alias].name}"
                )
            parts = {path.suffix == ".xtlm": self._library(name, path) for path in files.values()}
        except XetalError as error:
            raise with_place(error, span) from None
        scope.imports[alias] = Import(name, frozenset(files), parts.get(False), parts.get(True))
        aliases.add(alias)

    def _library(self, name: str, path: Path) -> Any:
        if records := host().libraries.records(path):
            return records
        key = os.path.realpath(path), path.stat().st_mtime_ns  # a session sees an edited library
        if key not in self._loaded:
            self._loaded[key] = (self._macros if path.suffix == ".xtlm" else self._exports)(path)
        return self._loaded[key]

    def _macros(self, path: Path) -> Any:
        from xetal.language.modules.macro_library import MacroLibrary

        def macros_among(loaded: dict[object, Any]) -> dict[object, Any]:
            return {key: it for key, it in loaded.items() if isinstance(it, MacroLibrary)}

        # A macro library gets its own copies of the libraries that it imports, apart from the
        # program's. Only macro libraries are shared, since they keep no state.
        apart = Loader(macros_among(self._loaded), self._loading)
        apart.load(read_source(path), Scope("macros"))
        self._loaded |= macros_among(apart._loaded)
        self.warnings += apart.warnings
        return MacroLibrary(apart.units)

    def _exports(self, path: Path) -> Exports:
        source = read_source(path)
        source.is_bundled = path in host().libraries.files(path.stem)
        names = self.load(source, Scope("library")).scope.names
        exports = {name[2:]: symbol for name, symbol in names.items() if name.startswith("l:")}
        if not exports:
            hint = "an export is bound under `l:`, as in `l:d_ouble := { 2 * _r }`"
            raise XetalError("library-exports-nothing", f"{path} exports nothing", hint=hint)
        return exports


def _with_hint(error: XetalError, tokens: list[Token], scope: Scope) -> XetalError:
    from xetal.language.checker.suggestions import with_syntax_hint

    return with_syntax_hint(error, tokens, scope)


def kind_of(source: Source, libraries: Bundle) -> FileKind:
    """Whether a file is a program, a library or a macro library."""
    if not re.search(_SIGN_OF_EXPORTS, source.text):
        return "program"
    tokens = scan(source)
    kind = kind_from(source, tokens)
    if kind == "program" and _may_export_by_macro(tokens):
        from xetal.language.modules.macros import Expander

        # This is only a look ahead. If the file fails, it will fail again when it is loaded.
        with (
            suppress(XetalError),
            running(Host(libraries, Settings(effects=False, program=source.path))),
        ):
            scope = Scope()
            tokens = Loader({}).import_all(source, scope, growing=False)
            return kind_from(source, Expander(scope).expand(tokens))
    return kind


def kind_from(source: Source, tokens: list[Token]) -> FileKind:
    """The kind of a file, judged by the names among its tokens."""
    if source.text.startswith(("#!", "⍝!")):
        return "program"
    for token, following in pairwise(tokens):
        if token.kind == "MACRO" and token.text.startswith("m:") and following.kind == ":=":
            return "macros"
    exports = any(token.kind in NAMES and token.text.startswith("l:") for token in tokens)
    return "library" if exports else "program"


def _may_export_by_macro(tokens: list[Token]) -> bool:
    """Whether a file holds only bindings and macro calls, which might expand to exports."""
    statements = [each for each in statements_of(tokens) if len(each) > 1 or each[0].text.strip()]
    calls = [each[1].text for each in statements if each[1:] and each[1].kind == "MACRO"]
    bindings = [each for each in statements if each[1:] and each[1].kind == ":="]
    is_program = any(token.kind in NAMES and token.text.startswith("u:") for token in tokens)
    only_these = len(calls) + len(bindings) == len(statements)
    return only_these and not is_program and any(call != "u_se<" for call in calls)


def refuse_fresh_names(tokens: list[Token]) -> None:
    for token in tokens:
        if token.kind in NAMES and FRESH_NAMESPACE.match(token.text):
            message = "names such as this are kept for macros"
            raise XetalError("reserved-namespace", message, token.span)


def require_bindings(statements: list[Node]) -> None:
    for statement in statements:
        if not (isinstance(statement, Bind) and isinstance(statement.target, Name)):
            message = "a library holds only imports and bindings of one name"
            raise XetalError("expression-in-library", message, statement.span)
