"""Puts a failure of unification into words that a beginner can act on."""

from textwrap import shorten

from xetal.language.checker.clashes import Clash, are_swapped, clashes_in_tuples
from xetal.language.checker.notation import class_names, show_type
from xetal.language.checker.symbols import Symbol
from xetal.language.checker.types import (
    Con,
    MismatchError,
    Type,
    Var,
    is_a,
    resolve,
    variables,
)
from xetal.language.diagnostics.errors import XetalError, labelled
from xetal.language.syntax.tree import Apply, Lambda, Literal, Name, Node, Parameter, Subscript
from xetal.language.values.slots import Slot

_CLASS_WORDS = {
    "Num": "a number",
    "Truthy": "a condition",
    "Eq": "something that `=` can compare",
    "Ord": "a number or a character",
    "Match": "something that `m_atch` can compare",
    "Floats": "Floats, or tuples or boxes of them",
    "Any": "any value",
}
_NUMBERS = {"Int", "Float", "a number"}
_TYPE_ROOM = 60  # characters for a type, where a message is about one of its parts


def in_role(mismatch: MismatchError, expected: Type, node: Node, role: str) -> XetalError:
    if clashes := clashes_in_tuples(expected, node.type):
        first = clashes[0]
        message = f"{role} should have {_brief(first.expected)} as {first.place}"
        message += f", but it has {_brief(first.found)}"
        return _error(mismatch, message, node, _hint_for_parts(clashes, node))
    wanted, found = _contrasted(expected, node.type)
    message = f"{role} should be {wanted}, but it is {found}"
    return _error(mismatch, message, node, _hint(mismatch, node))


def in_call(mismatch: MismatchError, call: Apply, argument: Node, function: Type) -> XetalError:
    """`function` is the type of what was about to be applied to `argument`."""
    name, hint = _function_name(call), _hint(mismatch, argument)
    if isinstance(function, Con) and function.name == "->":
        side = "right" if argument is call.arguments[-1] else "left"
        where = "as its operand" if call.is_operand else f"on its {side}"
        expected, found = _contrasted(function.parts[0], argument.type)
        message = f"{name} expected {expected} {where}, but found {found}"
        if clashes := clashes_in_tuples(function.parts[0], argument.type):
            first, whole = clashes[0], "its operand" if call.is_operand else f"its {side} argument"
            message = f"{name} expected {_brief(first.expected)} as {first.place} of {whole}"
            message += f", but found {_brief(first.found)}"
            hint = _hint_for_parts(clashes, argument)
        elif len(call.arguments) == 1 and not call.is_operand and is_a(function.parts[1], "->"):
            where = "as its operand" if is_a(function.parts[0], "->") else "on its left"
            message = f"{name} expected {expected} {where}, but found only {found} on its right"
            hint = None if where == "on its left" else hint
    else:
        message = f"{name} cannot take this many arguments: it already gives {_words(function)}"
    error = _error(mismatch, message, call, hint)
    match call.function:
        case Name(meaning=Symbol(slot=Slot(), function=None, binder=Name() as binder)):
            labelled(error, binder.span, "not bound to a lambda, so it has one type for good")
    for each in call.arguments:
        if " argument" not in getattr(each, "text", ""):  # a train's are not written
            labelled(error, each.span, _brief(each.type) + _reason(each))
    return error


def _error(mismatch: MismatchError, message: str, node: Node, hint: str | None) -> XetalError:
    if mismatch.infinite:
        hint = "a function cannot be applied to itself, nor a value be put inside itself"
        return XetalError(
            "infinite-type", "this needs a type that contains itself", node.span, hint
        )
    return XetalError("type-mismatch", message, node.span, hint)


def _function_name(node: Node) -> str:
    while isinstance(node, Apply | Subscript):
        node = node.function
    if isinstance(node, Lambda):
        return "this train" if node.is_train else "this lambda"
    return f"`{node.text}`" if isinstance(node, Name) else "this"


def _words(type_: Type) -> str:
    type_ = resolve(type_)
    if isinstance(type_, Var):
        names = class_names(type_)
        return "Int" if len(names) > 1 else _CLASS_WORDS[names[0]] if names else "an array"
    if type_.name == "," and variables(type_):
        return f"a tuple ({', '.join([_words(part) for part in type_.parts])})"
    return f"a function `{show_type(type_)}`" if type_.name == "->" else show_type(type_)


def _brief(type_: Type) -> str:
    return shorten(_words(type_), _TYPE_ROOM, placeholder=" ...")


def _contrasted(expected: Type, found: Type) -> tuple[str, str]:
    """Words for both types. For long tuples, their lengths say more than their parts."""
    one, other = (
        f"a tuple of {len(it.parts)} parts"
        if isinstance(it, Con) and it.name == "," and len(_words(it)) > _TYPE_ROOM // 2
        else _words(it)
        for it in (resolve(expected), resolve(found))
    )
    return (one, other) if one != other else (_words(expected), _words(found))


def _hint_for_parts(clashes: list[Clash], culprit: Node) -> str | None:
    first, *others = clashes
    if are_swapped(clashes):
        return f"are parts {first.path[-1]} and {others[0].path[-1]} swapped?"
    if others:
        return f"{others[0].place} differs too: are the parts in the right order?"
    if is_a(first.expected, ",") or is_a(first.found, ","):
        return "are the parts in the right order, and bracketed alike?"
    return _hint(MismatchError(resolve(first.expected), resolve(first.found)), culprit)


def _reason(node: Node) -> str:
    """Where a value got its type."""
    match node:
        case Literal(value=float()):
            return ", as it has a point or an exponent"
        case Name(meaning=Symbol(binder=Parameter())):
            return ", a parameter"
        case Name(meaning=Symbol(binder=Name() as binder)):
            place = binder.span.written()
            if place.source is node.span.written().source:
                return f", bound on line {place.line}"
            if place.source.path:
                return f", bound on line {place.line} of {place.source.path.name}"
            return ", bound earlier"
        case Apply(function=Name() as function):
            return f", from `{function.text}`"
    return ""


def _hint(mismatch: MismatchError, culprit: Node) -> str | None:
    expected, found = mismatch.expected, mismatch.found
    pair = {_words(expected), _words(found)}
    if pair == {"Int", "Float"}:
        return "nothing converts by itself: `f_loat` makes a Float, `f_loor` and `c_eiling` an Int"
    if pair == {"a condition", "Float"}:
        if is_a(found, "Float"):
            return "compare it, as in `x > 0`, or make it an Int with `f_loor`"
        return "`f_loat` makes a condition 0.0 or 1.0"
    if "Char" in pair and pair & _NUMBERS:
        if isinstance(culprit, Literal) and isinstance(culprit.value, str):
            return "drop the quotes, or read the numbers in the text with `n_umbers`"
        return "`f_ormat` makes a text of numbers, and `n_umbers` reads the numbers in a text"
    if is_a(expected, "->") != is_a(found, "->"):
        if is_a(found, "->"):
            return "a function is missing an argument, or a quote is misplaced"
        return "there is an argument too many, or a function is missing its quote, as in `'+ r_/`"
    if _words(expected) == _CLASS_WORDS["Ord"] and is_a(found, "Box"):
        return "boxes have no order: `d_isclose` opens one, and `g_rade m_ix w` ranks boxed texts"
    if is_a(expected, "Box") != is_a(found, "Box"):
        return "open the box with `d_isclose`" if is_a(found, "Box") else "box it with `e_nclose`"
    if is_a(expected, ",") != is_a(found, ","):
        if is_a(found, ","):
            return "a tuple is not an array: take it apart with a pattern, `(a, b) := t`"
        return "an array is not a tuple, `(a, b)`: its items are read with `s_elect`"
    return None
