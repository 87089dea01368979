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

Each of a statement's inputs is a Variable or a constant. The statements of an `if` end in a
`return`. A `delay` that is told not to wait runs its procedure at once.
"""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias
from weakref import ref

from xetal.language.syntax.tree import Node

Kind = Literal[
    "builtin", "call", "closure", "apply", "pack", "unpack",
    "load", "store", "delay", "force", "if", "return",
]  # fmt: skip


class Variable:
    """A value inside a procedure. It is assigned once, and never changes."""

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
    frees: tuple[Variable, ...] = ()  # variables that are dead once the inputs are read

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
        self.names: dict[str, Input] = {}  # what each local is bound to, for an error to show
        self.plan: Any = None  # an engine may keep its own form of the procedure here
        self.lifetime: Callable[[], Lifetime | None] = lambda: None  # a weak reference

    def with_body(self, body: list[Statement]) -> "Procedure":
        changed = Procedure(self.name, self.node, self.arity, self.lazy)
        changed.parameters, changed.body, changed.lifetime = self.parameters, body, self.lifetime
        changed.names = self.names
        return changed


class Lifetime:
    """Breaks the reference cycles among procedures once nothing can call them.

    A recursive procedure refers to itself, and would keep the values that it sees alive. The
    procedures that are lowered together share a Lifetime. The interpreter holds it while they run,
    and so does every closure of them.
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
