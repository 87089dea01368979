"""Takes a file as far as a run would before running it, one statement at a time."""

import os

from xetal.analysis.lint.occurrences import Occurrence, occurrences_in
from xetal.analysis.lint.recovery import EXCUSED, TolerantChecker, TolerantResolver
from xetal.analysis.lint.statements import FAULT, bound_by, tolerant_statements, tolerant_tokens
from xetal.language.checker.suggestions import with_syntax_hint
from xetal.language.checker.symbols import Resolved, Scope, Symbol
from xetal.language.diagnostics.errors import XetalError, with_place
from xetal.language.diagnostics.source import Source, Span
from xetal.language.modules.imports import ImportStatement, take_imports
from xetal.language.modules.loader import Loader, kind_from, refuse_fresh_names, require_bindings
from xetal.language.modules.macros import Expander
from xetal.language.runtime.caching import cached_property
from xetal.language.syntax.drawing import decorate
from xetal.language.syntax.parser import parse
from xetal.language.syntax.scanner import check_code_strings
from xetal.language.syntax.tokens import Token, namespace_of
from xetal.language.syntax.tree import Bind, Literal, Name, Node
from xetal.language.text.edits import Edit

_MOST_HINTS = 20  # for faults of syntax, since each takes time


class CheckedFile:
    """A file's tree with its names and types, and everything that is wrong with it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.tokens = tolerant_tokens(source)
        self.errors: list[XetalError] = []
        self.imports: list[ImportStatement] = []
        self.is_complete = True  # whether all of the text is in the tree
        self._loader = Loader({}, (os.path.realpath(source.path),) if source.path else ())
        self._lost: set[str] = set()
        self._imported_at: dict[Source, Span] = {}
        self._placeholders: dict[Node, XetalError] = {}

        self._code = [token for token in self.tokens if token.kind != "COMMENT"]
        self.scope = Scope(kind_from(source, self._code))
        self.parts = tolerant_statements(self._code)  # the tokens of each statement
        expanded = self._expand(self._import(self.parts))
        if self.scope.kind == "program":
            self.scope.kind = kind_from(source, [token for each in expanded for token in each])
        statements = [node for tokens in expanded for node in self._parse(tokens)]

        self.warnings: list[XetalError] = []
        resolver = TolerantResolver(self.scope, self.warnings, self._lost)
        self.statements = resolver.resolve(statements)
        units = [*self._loader.units, Resolved(source, self.statements, self.scope)]
        checker = TolerantChecker(resolver.faults | self._placeholders)
        checker.check(units)
        for unit in units:
            for statement in unit.statements:
                for error in checker.errors.get(statement, ()):
                    self._note(error, self._imported_at.get(unit.source, statement.span))
        self.failed = set(checker.errors)
        self.untyped = checker.untyped
        self.sound_units = checker.sound(units)

    @cached_property
    def is_decorated(self) -> bool:
        """Whether most of the tokens that have two spellings are in the decorated one."""
        telling = [token for token in self._code if token.kind in (":=", "FUNCTION")]
        return 2 * sum(not token.span.written().text.isascii() for token in telling) > len(telling)

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        return occurrences_in(self.statements)

    @cached_property
    def places(self) -> dict[object, list[Span]]:
        """Where each binding and built-in is written, in order."""
        places: dict[object, list[Span]] = {}
        for each in sorted(self.occurrences, key=lambda each: each.span.start):
            places.setdefault(each.meaning, []).append(each.span)
        return {meaning: list(dict.fromkeys(spans)) for meaning, spans in places.items()}

    def renaming(self, symbol: Symbol, name: str) -> list[Edit]:
        """The edits that give a binding another name, in the file's spelling."""
        written = decorate(name) if self.is_decorated else name
        return [Edit(span.start, span.end, written) for span in self.places[symbol]]

    def _import(self, statements: list[list[Token]]) -> list[list[Token]]:
        """Carry out the imports, and give the other statements."""
        others, aliases = [], set[str]()
        for tokens in statements:
            if not any(token.text == "u_se<" for token in tokens):
                others.append(tokens)
                continue
            try:
                _check_tokens(tokens)
                self.imports += take_imports(tokens)[0]
                self._loader.import_one(self.imports[-1], self.scope, aliases)
            except XetalError as error:
                self._note(error, _extent(tokens))
                if tokens[0].kind == "STRING":
                    self._lost.add(tokens[0].value.rstrip(":") + ":")
                others.append([*tokens, _excuse(tokens)])
            for unit in self._loader.units:
                self._imported_at.setdefault(unit.source, _extent(tokens))
        return others

    def _expand(self, statements: list[list[Token]]) -> list[list[Token]]:
        expander, expanded = Expander(self.scope), []
        for tokens in statements:
            macros = [token.text for token in tokens if token.kind == "MACRO"]
            try:
                _check_tokens(tokens)
                if self._lost.intersection(filter(None, map(namespace_of, macros))):
                    raise _excuse(tokens).value
                expanded += tolerant_statements(expander.expand(tokens)) if macros else [tokens]
            except XetalError as error:
                is_fault = any(token.value is error for token in tokens)
                self._note(self._with_hint(error) if is_fault else error, _extent(tokens))
                expanded.append([*tokens, _excuse(tokens)])
                if tokens[1:] and tokens[1].kind == "MACRO" and tokens[1].text != "u_se<":
                    self._lost.add("")  # there is no telling what it would have bound
        return expanded

    def _parse(self, tokens: list[Token]) -> list[Node]:
        """The statement, or else a placeholder binding for each name that it was to bind."""
        if tokens[-1].kind != FAULT:
            try:
                statements = parse(tokens)
                if self.scope.kind != "program":
                    require_bindings(statements)
                return statements
            except XetalError as error:
                self._note(self._with_hint(error), _extent(tokens))
        self.is_complete = False
        placeholders: list[Node] = [
            Bind(_extent(tokens), Name(token.span, token.text), Literal(token.span, None))
            for token in bound_by(tokens)
        ]
        self._placeholders |= dict.fromkeys(placeholders, EXCUSED)
        return placeholders

    def _with_hint(self, error: XetalError) -> XetalError:
        is_early = len(self.errors) < _MOST_HINTS
        return with_syntax_hint(error, self._code, self.scope) if is_early else error

    def _note(self, error: XetalError, statement: Span) -> None:
        """Keep an error. If it lies in another file, the statement here counts as its caller."""
        if error.code != EXCUSED.code:
            place = with_place(error, statement).span
            if place and place.written().source is not self.source:
                error.callers.append(statement)
            self.errors.append(error)


def _check_tokens(tokens: list[Token]) -> None:
    """Raise the errors that a run would find while scanning these tokens."""
    for token in tokens:
        if token.kind == FAULT:
            raise token.value
    check_code_strings(tokens)
    refuse_fresh_names(tokens)


def _excuse(tokens: list[Token]) -> Token:
    """A token that marks a statement as having failed, for a reason that is already known."""
    return Token(FAULT, "", tokens[-1].span, XetalError(EXCUSED.code, ""))


def _extent(tokens: list[Token]) -> Span:
    return tokens[0].span.to(tokens[-1].span)
