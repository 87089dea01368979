"""Builds a Python syntax tree from small templates, one operation to a statement.

Nothing of the program is ever Python source: its literals are constants in the tree, and every
variable gets a made-up name. Each statement's line number is the index of its place in the
program, so a failure finds that place at no cost while nothing fails.
"""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from numpy import ndarray

from xetal.runtime.errors import SPANS
from xetal.runtime.source import Span
from xetal.runtime.values import Value

Block = list[ast.stmt]

_COPIED = (ast.expr, ast.stmt, ast.arguments)  # the other nodes, such as operators, can be shared


class Operand(NamedTuple):
    """A value that is ready, so that reading it has no effect and may be repeated."""

    code: str | int | float | None  # the name of a Python variable, or a constant
    scalar: bool = False  # it is known not to be an array
    temporary: bool = False  # its variable is free again once it has been used

    def kept(self) -> "Operand":
        """The same value, for a use that is not the last."""
        return Operand(self.code, self.scalar)


Hole = Operand | Sequence[Operand]


class Writer:
    def __init__(self) -> None:
        self.module: Block = []
        self._block = self.module
        self._spans: list[Span] = []
        self._globals: dict[str, Any] = {SPANS: self._spans, "ndarray": ndarray}
        self._serials = count()
        self._free: list[str] = []  # temporaries of the function being written

    def variable(self, scalar: bool = False) -> Operand:
        return Operand(f"v{next(self._serials)}", scalar)

    def constant(self, value: Value) -> Operand:
        if value is None or type(value) in (int, float):
            return Operand(value, scalar=True)
        name = f"k{id(value)}"
        self._globals[name] = value
        return Operand(name, scalar=type(value) is not ndarray)

    def emit(self, span: Span, template: str, **holes: Hole) -> Any:
        """Write a template's statements, with operands in place of its capitalised names."""
        self._spans.append(span)
        self._block += _filled(_parsed(template), holes, len(self._spans))
        return self._block[-1]

    def compute(self, span: Span, template: str, scalar: bool = False, **holes: Hole) -> Operand:
        """Write a template that sets R, and that is the last use of the operands in it."""
        used = [each for hole in holes.values() for each in _operands(hole) if each.temporary]
        result = Operand(used.pop().code, scalar, True) if used else self.temporary(scalar)
        self.emit(span, template, R=result, **holes)
        self.release(span, *used)
        return result

    def call(self, span: Span, function: Value, *arguments: Operand) -> Operand:
        """Write a call of a Python function that exists now."""
        return self.compute(span, "R = F(ALL)", F=self.constant(function), ALL=arguments)

    def temporary(self, scalar: bool = False) -> Operand:
        return Operand(self._free.pop() if self._free else self.variable().code, scalar, True)

    def release(self, span: Span, *operands: Operand) -> None:
        for operand in operands:
            if operand.temporary:
                self._free.append(str(operand.code))
                if not operand.scalar:  # let go of what may be a large array
                    self.emit(span, "del X", X=operand)

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        outer, self._block = self._block, block
        yield
        self._block = outer

    @contextmanager
    def function(self, span: Span, name: Operand, parameters: list[Operand]) -> Iterator[None]:
        definition = self.emit(span, "def f(): pass")
        definition.name = name.code
        names = [ast.arg(str(parameter.code)) for parameter in parameters]
        definition.args.args = [_on_line(name, definition.lineno) for name in names]
        outer, self._free = self._free, []
        with self.inside(definition.body):
            yield
        self._free = outer

    def load(self, name: Operand) -> Any:
        """Compile what was written since the last time, and give the function of this name."""
        exec(compile(ast.Module(self.module, []), "<xetal>", "exec"), self._globals)
        self.module.clear()
        return self._globals[str(name.code)]


@cache
def _parsed(template: str) -> Block:
    return ast.parse(template).body


def _operands(hole: Hole) -> Sequence[Operand]:
    return [hole] if isinstance(hole, Operand) else hole


def _filled(nodes: list[Any], holes: dict[str, Hole], line: int) -> list[Any]:
    """A copy of the nodes, all on one line. A hole in a list may take any number of operands."""
    copies: list[Any] = []
    for node in nodes:
        if type(node) is ast.Name and node.id in holes:
            for code, _, _ in _operands(holes[node.id]):
                copy = ast.Name(code, node.ctx) if type(code) is str else ast.Constant(code)
                copies.append(_on_line(copy, line))
        elif isinstance(node, _COPIED):
            fields: list[Any] = []
            for name in node._fields:
                part = getattr(node, name)
                is_list = type(part) is list
                filled = _filled(part if is_list else [part], holes, line)
                fields.append(filled if is_list else filled[0])
            copies.append(_on_line(type(node)(*fields), line))
        else:
            copies.append(node)
    return copies


def _on_line(node: Any, line: int) -> Any:
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = 0
    return node
