"""What names stand for, and the top level of a file, which holds them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from xetal.checker.types import Var
from xetal.primitives.record import Builtin
from xetal.runtime.host import Slot
from xetal.runtime.source import Source
from xetal.syntax.tree import Lambda, Node

FileKind = Literal["program", "library", "macros"]


@dataclass(eq=False, repr=False)
class Symbol:
    """One binding of a name. Binding the name again makes another."""

    name: str
    binder: Node | None = None  # the name or parameter that made it; any other binder assigns
    slot: Slot | None = None  # only at the top level
    is_definition: bool = False  # visible in its whole file, even above its binding
    lazy: bool = False
    function: Lambda | None = None  # if bound to a lambda for good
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
    holds: dict[str, Any] = field(default_factory=dict)  # on its names' values; see `holds.py`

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
