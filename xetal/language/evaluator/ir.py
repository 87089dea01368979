"""The IR: procedures, whose statements each do one thing and name its result.

| Kind    | Subject       | Inputs                            | Results            |
| ------- | ------------- | --------------------------------- | ------------------ |
| builtin | its Function  | the arguments                     | the value          |
| call    | a procedure   | the arguments, then its captures  | the value          |
| closure | a procedure   | its captures                      | a function         |
| apply   |               | a function, one or two arguments  | the value          |
| pack    |               | the parts                         | a tuple            |
| unpack  |               | a tuple                           | its parts          |
| load    | a name        | a slot                            | its value          |
| store   | a name        | a slot, a value                   |                    |
| delay   | a procedure   | whether to wait, its captures     | a lazy argument    |
| force   |               | a lazy argument                   | its value          |
| if      | statements    | a condition                       |                    |
| return  |               | a value                           |                    |

An input is a Variable, or else a constant. The statements of an `if` end in a `return`.
"""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias
from weakref import ref

from xetal.syntax.tree import Node

Kind = Literal[
    "builtin", "call", "closure", "apply", "pack", "unpack",
    "load", "store", "delay", "force", "if", "return",
]  # fmt: skip
WRAPPING = ("pack", "unpack", "closure")  # these only put values together or take them apart


class Variable:
    """A value inside a procedure. It is given once, and never changes."""

    __slots__ = ("dtype", "name")

    def __init__(self, dtype: Any = None, name: str = "") -> None:
        self.dtype = dtype  # as its type says, or None if that depends on the caller
        self.name = name  # if the program gave it one


Input: TypeAlias = Any  # a Variable, or a constant


class Statement(NamedTuple):
    kind: Kind
    subject: Any
    inputs: tuple[Input, ...]
    results: tuple[Variable, ...] = ()
    node: Node | None = None  # the part of the program that it stands for
    frees: tuple[Variable, ...] = ()  # variables that are not needed once the inputs are read

    @property
    def variables(self) -> list[Variable]:
        """The inputs that are not constants."""
        return [each for each in self.inputs if type(each) is Variable]


class Procedure:
    """A lambda for one choice of Int or Float, a delayed argument, or a top-level statement."""

    def __init__(self, name: str, node: Any = None, arity: int = 0, lazy: int = 0) -> None:
        self.name = name
        self.node = node  # what it was lowered from
        self.arity = arity
        self.lazy = lazy  # bit i is set if the i-th argument is delayed
        self.parameters: list[Variable] = []  # `arity` arguments, and then what it captures
        self.body: list[Statement] = []
        self.plan: Any = None  # what `fast/` has made of it
        self.lifetime: Callable[[], Lifetime | None] = lambda: None  # a weak reference

    def with_body(self, body: list[Statement]) -> "Procedure":
        changed = Procedure(self.name, self.node, self.arity, self.lazy)
        changed.parameters, changed.body = self.parameters, body
        return changed


class Lifetime:
    """Of an input's procedures. The input owns it while it runs, as does each of their closures.

    A recursive procedure is a cycle. It is taken apart at the end, to free the values that it sees.
    """

    def __init__(self) -> None:
        self._procedures: list[ref[Procedure]] = []

    def include(self, procedure: Procedure) -> None:
        procedure.lifetime = ref(self)
        self._procedures.append(ref(procedure))

    def __del__(self) -> None:
        for reference in self._procedures:
            if procedure := reference():
                procedure.body = []
                if procedure.plan:
                    procedure.plan.clear()


def all_statements(body: list[Statement]) -> Iterator[Statement]:
    """The statements in the order they are written, with those inside each `if`."""
    for statement in body:
        yield statement
        if statement.kind == "if":
            yield from all_statements(statement.subject)
