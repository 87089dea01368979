"""The symbol table: symbols, imports, and the top-level scope of a file or a session."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from xetal.language.checker.types import Var
from xetal.language.diagnostics.source import Source
from xetal.language.primitives.record import Builtin
from xetal.language.syntax.tree import Lambda, Node
from xetal.language.values.slots import Slot

FileKind = Literal["program", "library", "macros"]


@dataclass(eq=False, repr=False)
class Symbol:
    """One binding of a name. Binding the name again makes another."""

    name: str
    binder: Node | None = None  # the node that declares it; a later `:=` only assigns
    slot: Slot | None = None  # holds the value of a top-level name
    is_definition: bool = False  # visible in its whole file, even above its binding
    lazy: bool = False
    function: Lambda | None = None  # the lambda, if it is bound to one and is immutable
    type: Any = None
    generic: list[Var] = field(default_factory=list)

    @property
    def is_mutable(self) -> bool:
        return self.name.endswith("!") and not is_function_name(self.name)


class Import(NamedTuple):
    """What one alias stands for: a library, a macro library, or both."""

    name: str
    files: frozenset[object]
    exports: Mapping[str, Symbol | Builtin] | None
    macros: Any


@dataclass(eq=False, repr=False)
class Scope:
    """The top level of a file, or of a session."""

    kind: FileKind = "program"
    names: dict[str, Symbol] = field(default_factory=dict)
    imports: dict[str, Import] = field(default_factory=dict)
    erased: set[str] = field(default_factory=set)
    holds: dict[str, Any] = field(default_factory=dict)  # keep values alive; see `holds.py`

    def copy(self) -> Scope:
        names, imports, holds = dict(self.names), dict(self.imports), dict(self.holds)
        return Scope(self.kind, names, imports, set(self.erased), holds)


class Resolved(NamedTuple):
    """A file, or one input of a session, with its names resolved."""

    source: Source
    statements: list[Node]
    scope: Scope


def is_function_name(name: str) -> bool:
    return "_" in name[1:]
