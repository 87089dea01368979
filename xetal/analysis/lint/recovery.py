"""The resolver and the checker, made to note a mistake and go on.

A name whose statement failed may be used as any type, so one mistake never leads to another.
"""

from xetal.language.checker.inference import WAITING, generalise
from xetal.language.checker.names import Resolver
from xetal.language.checker.program import Checker
from xetal.language.checker.symbols import Resolved, Scope, Symbol
from xetal.language.checker.types import GENERIC, Type, Var, variables
from xetal.language.diagnostics.errors import XetalError, with_place
from xetal.language.primitives.record import Builtin
from xetal.language.syntax.tokens import namespace_of
from xetal.language.syntax.tree import Bind, Guard, Lambda, Name, Node, Parameter, bound_names, walk
from xetal.language.values.slots import Slot

# The meaning of a name that may well be right, but is unknown because of a mistake elsewhere.
EXCUSED = XetalError("", "")


class TolerantResolver(Resolver):
    """A name that cannot be resolved gets its error as its meaning. Other errors go in `faults`."""

    def __init__(self, scope: Scope, warnings: list[XetalError], lost: set[str]) -> None:
        """`lost` are the aliases whose imports failed, and "" if a macro's bindings are missing."""
        super().__init__(scope, False, warnings)
        self.faults: dict[Node, XetalError] = {}
        self._lost = lost

    def _visit(self, node: Node) -> None:
        try:
            super()._visit(node)
        except XetalError as error:
            self.faults[node] = error
            if isinstance(node, Guard):
                super()._visit(node.condition)
                super()._visit(node.result)

    def _look_up(self, name: Name) -> Symbol | Builtin | XetalError:
        if ":" in name.text and namespace_of(name.text) in self._lost:
            return EXCUSED
        try:
            meaning = super()._look_up(name)
        except XetalError as error:
            meaning = error
        is_undefined = isinstance(meaning, XetalError) and meaning.code == "undefined-name"
        if isinstance(meaning, XetalError) and name.text in self._scope.names:
            return self._scope.names[name.text]  # what is wrong with it was said at its binding
        return EXCUSED if is_undefined and "" in self._lost else meaning

    def _declare(self, name: Name) -> Symbol:
        try:
            return super()._declare(name)
        except XetalError as error:
            self.faults[name] = error
            self._scope.names[name.text] = Symbol(name.text, name, Slot())
            return self._scope.names[name.text]

    def _declare_local(self, text: str, binder: Name | Parameter) -> Symbol:
        try:
            return super()._declare_local(text, binder)
        except XetalError as error:
            self.faults[binder] = error
            self._locals[text] = Symbol(text, binder)
            return self._locals[text]


class TolerantChecker(Checker):
    def __init__(self, faults: dict[Node, XetalError]) -> None:
        """`faults` are those found so far, at the nodes that have them."""
        super().__init__()
        self.errors: dict[Node, list[XetalError]] = {}  # by top-level statement
        self.untyped: set[Symbol] = set()  # the names that may be used as any type
        self._faults = faults
        self._tainted: set[Symbol] = set()  # those, and the names whose types depend on them
        self._symbols: dict[Node, set[Symbol]] = {}  # mentioned, by top-level statement
        self._found: list[XetalError] = []
        self._inner_statements: set[Node] = set()

    def sound(self, units: list[Resolved]) -> list[Resolved]:
        """The units without the statements that failed, and without all that need those."""
        users: dict[Symbol, list[Node]] = {}
        for statement in (each for unit in units for each in unit.statements):
            for symbol in self._symbols[statement]:
                users.setdefault(symbol, []).append(statement)
        unsound, waiting = set(self.errors), list(self.errors)
        while waiting:
            # An assignment that is left out makes its variable's value unknown too.
            targets = [name for node in walk(waiting.pop()) for name in _targets(node)]
            found = {each for name in targets for each in users.pop(name.meaning, ())} - unsound
            unsound |= found
            waiting += found
        return [
            unit._replace(statements=[each for each in unit.statements if each not in unsound])
            for unit in units
        ]

    def _statement(self, node: Node) -> None:
        nodes = list(every_node(node))
        self._found = [self._faults[each] for each in nodes if each in self._faults]
        meanings = [each.meaning for each in nodes if isinstance(each, Name)]
        self._found += [each for each in meanings if isinstance(each, XetalError)]
        self._symbols[node] = {each for each in meanings if isinstance(each, Symbol)}
        bodies = [each.body for each in nodes if isinstance(each, Lambda) and len(each.body) > 1]
        self._inner_statements = {statement for body in bodies for statement in body}
        awaited = set(self.pending)
        try:
            if node in self._faults:
                self._found = [self._faults[node]]
                self._poison(node)
            elif self._found or self._tainted & self._symbols[node]:
                self._check_loosely(node)
            else:
                super()._statement(node)
        except XetalError as error:
            self._found.append(with_place(error, node.span))
        if self._found:
            self.errors[node] = self._found
            self._poison(node)
            for symbol in self.pending - awaited:  # a faulty use says nothing of a definition
                symbol.type = None
                self.pending.remove(symbol)
        self.pending.difference_update(name.meaning for name in _targets(node))
        if not self.pending:
            self._close_group()

    def _check_loosely(self, node: Node) -> None:
        """Check a statement that uses a poisoned name. No open type in it defaults to Int."""
        node.type = self.bind(node) if isinstance(node, Bind) else self.infer(node)
        for symbol in _made_by(node):
            generalise(symbol, [var for var in variables(symbol.type) if var.level >= WAITING])
            self._tainted.add(symbol)

    def infer(self, node: Node) -> Type:
        if node not in self._inner_statements:
            return super().infer(node)
        level = self.level
        try:
            return super().infer(node)
        except XetalError as error:
            self._found.append(with_place(error, node.span))
            self._poison(node)
            self.level, node.type = level, self.fresh()
            if isinstance(node, Guard):
                node.result.type = self.fresh()
            return self.fresh()

    def _name(self, node: Name) -> Type:
        return self.fresh() if isinstance(node.meaning, XetalError) else super()._name(node)

    def _poison(self, node: Node) -> None:
        """Give the names that a failed statement binds a type that fits every use."""
        for symbol in _made_by(node):
            symbol.type = Var(0, GENERIC)
            symbol.generic = [symbol.type]
            self.untyped.add(symbol)
            self._tainted.add(symbol)
        self._open = [each for each in self._open if each[0] not in self.untyped]


def every_node(*statements: Node) -> list[Node]:
    """What `walk` gives, and also the names and parameters that bind."""
    nodes: list[Node] = []
    for node in walk(*statements):
        nodes += [node, *(node.parameters if isinstance(node, Lambda) else _targets(node))]
    return nodes


def _targets(node: Node) -> list[Name]:
    return bound_names(node.target) if isinstance(node, Bind) else []


def _made_by(node: Node) -> list[Symbol]:
    return [name.meaning for name in _targets(node) if name.meaning.binder is name]
