"""Builds the tree as the parser reduces each rule of grammar.lark, and desugars shorthand."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, TypeVar

from xetal.language.diagnostics.errors import XetalError, labelled
from xetal.language.diagnostics.source import Span
from xetal.language.syntax.tokens import Token
from xetal.language.syntax.tree import (
    Apply,
    Bind,
    Guard,
    Lambda,
    Literal,
    Name,
    Node,
    Parameter,
    Pattern,
    Strand,
    Subscript,
    Tuple,
    bound_names,
    children,
)

MAX_DEPTH = 256

_AS_OPERAND = "to give a function to another, quote it, as in `'+ r_/ v`"

_Node = TypeVar("_Node", bound=Node)


@dataclass(eq=False, repr=False)
class _Train(Node):
    """A train. It becomes a lambda once its context shows how many arguments it takes."""

    parts: list[Node]


class _Symbol(Name):
    """A symbol on its own, which cannot be applied to one argument."""


class Builder:
    """Each method gets the tokens and subtrees of its rule, as one list."""

    def statements(self, items: list[Any]) -> list[Node]:
        return [item for item in items if isinstance(item, Node)]

    def binding(self, items: list[Any]) -> Node:
        target, _, value = items
        return _over(Bind(_extent(items), target, value), value)

    def guard(self, items: list[Any]) -> Node:
        condition, _, result = items
        return _over(Guard(_extent(items), condition, result), condition, result)

    def lone(self, items: list[Any]) -> Node:
        return _over(_function(items[0]), items[0])

    def monadic(self, items: list[Any]) -> Node:
        function, argument = items
        if isinstance(function, _Symbol):
            hint = "to negate, write `n_eg x`" if function.text == "-" else _AS_OPERAND
            message = f"`{function.text}` needs a value on its left"
            raise XetalError("symbol-needs-left", message, function.span, hint)
        return _over(Apply(_extent(items), _function(function), [argument]), *items)

    def dyadic(self, items: list[Any]) -> Node:
        left, function, right = items
        return _over(Apply(_extent(items), _function(function, 2), [left, right]), *items)

    def operand(self, items: list[Any]) -> Node:
        quoted, function = items
        return _over(Apply(_extent(items), _function(function), [quoted], is_operand=True), *items)

    def quoted(self, items: list[Any]) -> Node:
        function = _function(items[1])
        function.span = _extent(items)
        return _over(function, items[1])

    def group(self, items: list[Any]) -> Node:
        inside: Node = items[1]
        # A name's span excludes the brackets, so that it can be renamed.
        if not isinstance(inside, Name):
            inside.span = _extent(items)
        return inside

    def applied(self, items: list[Any]) -> Node:
        function = self.group(items)
        if isinstance(function, _Symbol):
            function = Name(function.span, function.text)
        return _over(function, items[1])

    def name(self, items: list[Token]) -> Node:
        token = items[0]
        name = Name(token.span, token.text[:2] if token.kind == "APPLIED" else token.text)
        return Subscript(token.span, name, token.value) if token.value else name

    def symbol(self, items: list[Token]) -> Node:
        return _Symbol(items[0].span, items[0].text)

    def repeated(self, items: list[Token]) -> Node:
        function, count = self.name(items), Literal(items[1].span, items[1].value)
        power = Name(items[1].span, "p_ower", builtin=True)
        repeater = Apply(_extent(items), power, [function], is_operand=True)
        return Apply(_extent(items), repeater, [count], is_operand=True)

    def raised(self, items: list[Any]) -> Node:
        base, token = items
        exponent = Literal(token.span, float(token.value) if token.value < 0 else token.value)
        return _over(Apply(_extent(items), Name(token.span, "^"), [base, exponent]), base)

    def strand(self, items: list[Token]) -> Node:
        parts: list[Node] = []
        for token in items[0].value:
            is_exponent = token.kind == "EXPONENT"
            part = self.raised([parts.pop(), token]) if is_exponent else None
            parts.append(part or Literal(token.span, token.value))
        return _over(Strand(_extent(parts), parts), *parts) if len(parts) > 1 else parts[0]

    def unit(self, items: list[Token]) -> Node:
        return Literal(items[0].span, None)

    def tuple(self, items: list[Any]) -> Node:
        return _over(Tuple(_extent(items), items[1::2]), *items[1::2])

    def train(self, items: list[Any]) -> Node:
        parts = items[1:-1]
        if len(parts) < 2:
            raise XetalError("bad-train", "a train is two or more functions", _extent(items))
        return _over(_Train(_extent(items), parts), *parts)

    def shorthand_lambda(self, items: list[Any]) -> Node:
        span, body = _extent(items), items[1]
        used = {name.text for name in _shorthand_arguments(body)}
        if body and "_r" not in used:
            hint = "name its parameters, as in `{ x -> ... }`, or `{ @ -> ... }` for none"
            raise XetalError("bad-lambda", "a lambda without an arrow must use `_r`", span, hint)
        return _lambda(span, [Parameter(span, name) for name in sorted(used)], body)

    def named_lambda(self, items: list[Any]) -> Node:
        _, *written, _, body, _ = items
        for name in _shorthand_arguments(body):
            message = f"a lambda with named parameters cannot use `{name.text}`"
            raise XetalError("bad-lambda", message, name.span)
        function = _lambda(_extent(items), [], body)
        names, unpacking = [], []
        for parameter in written:
            if isinstance(parameter, Pattern):
                names += [name.text for name in bound_names(parameter)]
                whole = Name(parameter.span, f"parameter {len(function.parameters)}")
                unpacking.append(Bind(parameter.span, parameter, whole))
                parameter = Parameter(parameter.span, whole.text)
            function.parameters.append(parameter)
        names += [each.name for each in function.parameters if each.name not in ("@", "_u")]
        _refuse_repeats(names, "bad-lambda", _extent(written))
        function.body[:0] = unpacking
        return function

    def parameter(self, items: list[Token]) -> Node:
        if items[-1].value:
            raise XetalError("bad-lambda", "a parameter takes no axis subscript", items[-1].span)
        return Parameter(items[-1].span, items[-1].text, lazy=len(items) > 1)

    def binder(self, items: list[Token]) -> Node:
        if items[0].value:
            raise XetalError("bad-binding", "a name is bound without a subscript", items[0].span)
        return self.name(items)

    def wildcard(self, items: list[Token]) -> Node:
        return Pattern(items[0].span, [])

    def pattern(self, items: list[Any]) -> Node:
        pattern = Pattern(_extent(items), items[1::2])
        _refuse_repeats([name.text for name in bound_names(pattern)], "bad-pattern", pattern.span)
        return pattern

    def missing_argument(self, items: list[Any]) -> Node:
        hint = f"an expression ends with its line, unless it is in parentheses; {_AS_OPERAND}"
        message = "this function has nothing on its right"
        raise XetalError("missing-argument", message, items[1].span, hint)

    def adjacent_values(self, items: list[Any]) -> Node:
        first, second = items
        if isinstance(second, Apply) and len(second.arguments) == 2:
            second = second.arguments[0]
        hint = "only literal numbers or strings form a vector; join other values with `c_at`"
        message = "two values stand side by side, with no function between them"
        error = XetalError("adjacent-values", message, second.span, hint)
        raise labelled(error, first.span, "the value before it")

    def quoted_variable(self, items: list[Token]) -> Node:
        hint = 'a variable that holds a function needs no quote, and text goes in "double quotes"'
        raise XetalError("bad-quote", "only a function can be quoted", _extent(items), hint)

    def raised_function(self, items: list[Any]) -> Node:
        message = "a function in parentheses takes no exponent"
        raise XetalError("bad-exponent", message, items[-1].span, "use `p_ower`")

    def stray_binder(self, items: list[Token]) -> Node:
        message = f"`{items[0].text}` stands for a value that is ignored, so it cannot be read"
        raise XetalError("bad-lambda-arg", message, items[0].span)

    def value_in_train(self, items: list[Any]) -> Node:
        hint = "a vector has no brackets, `1 2 3`, and `2 s_elect v` picks from one"
        raise XetalError("bad-train", "a train holds only functions", items[0].span, hint)


def _extent(items: list[Any]) -> Span:
    span: Span = items[0].span.to(items[-1].span)
    return span


def _over(node: _Node, *inside: Node) -> _Node:
    """Set the node's depth to one more than its deepest child's, and return it."""
    return _at_depth(node, 1 + max(child.depth for child in inside))


def _at_depth(node: _Node, depth: int) -> _Node:
    if depth > MAX_DEPTH:
        message = f"this is nested more than {MAX_DEPTH} deep"
        raise XetalError("too-deep", message, node.span, "name some of its parts")
    node.depth = depth
    return node


def _lambda(span: Span, parameters: list[Parameter], body: list[Node]) -> Lambda:
    if not body:
        raise XetalError("bad-lambda", "this lambda has no body", span)
    deepest = max(index + statement.depth for index, statement in enumerate(body))
    return _at_depth(Lambda(span, parameters, body), 1 + deepest)


def _shorthand_arguments(nodes: list[Node]) -> list[Name]:
    """The uses of `_l` and `_r` in these nodes, but not in the lambdas among them."""
    found = []
    for node in nodes:
        if isinstance(node, Name) and node.text in ("_l", "_r"):
            found.append(node)
        elif not isinstance(node, Lambda) or node.is_train:
            found += _shorthand_arguments(children(node))
    return found


def _refuse_repeats(names: list[str], code: str, span: Span) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise XetalError(code, f"`{name}` is named twice", span)


def _function(node: Node, arity: int = 1) -> Node:
    """Desugar a train to a lambda of `arity` arguments. Any other node is returned as it is."""
    if not isinstance(node, _Train):
        return node
    names = ["left argument", "right argument"][-arity:]

    def call(function: Node, *arguments: Node) -> Node:
        arguments = arguments or tuple(Name(node.span, name) for name in names)
        return Apply(function.span, _function(function, len(arguments)), list(arguments))

    *parts, last = node.parts
    body = call(last)
    for length in range(1, len(parts) // 2 + 1):
        middle, left = parts.pop(), parts.pop()
        body = _at_depth(call(middle, call(left), body), length)
    body = call(parts[0], body) if parts else body
    return Lambda(node.span, [Parameter(node.span, name) for name in names], [body], is_train=True)
