"""The lints: what is allowed by the language, but is probably a mistake."""

from collections.abc import Iterator, Sequence
from inspect import cleandoc
from typing import NamedTuple

from xetal.analysis.lint.checking import CheckedFile
from xetal.analysis.lint.occurrences import name_of, place_of
from xetal.language.checker.notation import parse_signature
from xetal.language.checker.symbols import Symbol
from xetal.language.checker.types import NUM, Var, is_a, is_condition, resolve, spine
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Span
from xetal.language.primitives.record import Builtin
from xetal.language.syntax.tree import (
    Apply,
    Bind,
    Guard,
    Lambda,
    Name,
    Node,
    Parameter,
    Pattern,
    Subscript,
    bound_names,
    walk,
)
from xetal.language.text.edits import Edit

# A line of summary, and then the rest of what `--explain` prints.
DESCRIPTIONS = {
    "shape-mismatch": """an operation that is certain to fail on the shapes that it gets

        What cannot be known before the run, such as the length of a file, is never reported.

            1 2 3 + 10 20""",
    "uneven-reshape": """an `r_eshape` that cuts a matrix short, or repeats only part of it

        The array has two or more axes, and the new size is neither its own nor a multiple of it.
        If that is meant, write `r_avel` before the array.

            2 4 r_eshape 2 3 4 r_eshape r_ange 24""",
    "unused-binding": """a parameter or a local that is never read

        To ignore a value on purpose, bind it to `_`, or call the parameter `_u`.

            u:a_rea := { w h -> w * w }""",
    "int-condition": """a guard whose condition is an Int

        A condition must be 0 or 1, so a count fails once it reaches 2. Compare it instead.

            u:h_ead := { v -> t_ally v ? f_irst v; 0 }""",
    "shadows-builtin": """a parameter or a local with the name of a built-in

        The built-in cannot be used where that name is visible.

            u:t_wice := { r_ev -> r_ev r_ev 1 2 3 }""",
    "unknown-lint": """a level comment with a wrong level, a wrong name or no name

        Such a comment has no effect.

            # lint: allow unused-bindings""",
    "missing-bang": """a top-level function without `!` that calls one with `!`

        By convention, a name ends in `!` if calling it has an effect.

            u:s_how := { p_rint! _r }""",
    "deprecated-private": """a library's top-level function that has no prefix

        A function that is private to its library is bound under `h:`.

            d_ouble := { 2 * _r }
            l:q_uadruple := { d_ouble d_ouble _r }""",
}
DESCRIPTIONS = {lint: cleandoc(text) for lint, text in DESCRIPTIONS.items()}


class Lint(NamedTuple):
    warning: XetalError
    fix: Sequence[Edit] = ()


def find_lints(file: CheckedFile) -> Iterator[Lint]:
    """The lints that need only the tree and its types. A statement with an error gets none."""
    yield from (Lint(each) for each in file.warnings if each.span and _is_written(each.span))
    statements = [each for each in file.statements if each not in file.failed]
    nodes = list(walk(*statements))
    yield from _unused_bindings(nodes, file)
    yield from _int_conditions(nodes)
    for statement in statements:
        yield from _missing_bang(statement, file)


def _is_written(span: Span) -> bool:
    """Whether the user wrote this text, perhaps as a macro's argument, rather than a macro."""
    return not span.source.call or span.written() != span.with_calls()[-1].written()


def _unused_bindings(nodes: list[Node], file: CheckedFile) -> Iterator[Lint]:
    read = {node.meaning for node in nodes if isinstance(node, Name)}
    for node in nodes:
        if isinstance(node, Lambda):
            owned: list[tuple[Name | Parameter, Symbol, Node]]
            owned = [(parameter, parameter.symbol, node) for parameter in node.parameters]
        elif isinstance(node, Bind):
            owned = [(name, name.meaning, node) for name in bound_names(node.target)]
        else:
            continue
        for binder, symbol, owner in owned:
            is_local = symbol.binder is binder and not symbol.slot and symbol.name[0].isalpha()
            if is_local and symbol not in read and _is_written(owner.span) and place_of(binder):
                yield _unused(binder, file.renaming(symbol, "_"))


def _unused(binder: Name | Parameter, fix: list[Edit]) -> Lint:
    is_parameter = isinstance(binder, Parameter)
    message = f"the {'parameter' if is_parameter else 'local'} `{name_of(binder)}` is never read"
    hint = f"if that is meant, write `{'_u' if is_parameter else '_'}`"
    return Lint(
        XetalError("unused-binding", message, binder.span, hint), [] if is_parameter else fix
    )


def _int_conditions(nodes: list[Node]) -> Iterator[Lint]:
    values = {node.target: node.value for node in nodes if isinstance(node, Bind)}
    for node in nodes:
        if isinstance(node, Guard) and _is_written(node.condition.span):
            type_ = resolve(node.condition.type)
            is_int = type_.classes & NUM if isinstance(type_, Var) else is_a(type_, "Int")
            if is_int and not _is_comparison(node.condition, values):
                message = "this condition is an Int, so it fails unless it is 0 or 1"
                hint = "compare it, as in `0 < n`"
                yield Lint(XetalError("int-condition", message, node.condition.span, hint))


def _is_comparison(node: Node, values: dict[Name | Pattern, Node]) -> bool:
    """Whether a value is a condition, though it may also be used as an Int."""
    match node:
        case Name(meaning=Symbol(binder=Name() as binder)) if binder in values:
            return isinstance(values[binder], Apply) and _is_comparison(values[binder], {})
        case Apply(function=Name(meaning=meaning)):
            type_ = (
                meaning.type if isinstance(meaning, Symbol) else parse_signature(meaning.signature)
            )
            result = spine(type_)[-1]
            return isinstance(result, Var) and is_condition(result)
        case Apply() | Subscript():
            return isinstance(node.function, Apply | Subscript) and _is_comparison(
                node.function, {}
            )
    return False


def _missing_bang(statement: Node, file: CheckedFile) -> Iterator[Lint]:
    match statement:
        case Bind(target=Name(meaning=Symbol(function=Lambda()) as symbol) as name):
            called = next(filter(_has_effect, walk(statement.value)), None)
            is_function = "_" in name.text and not name.text.endswith(("!", "<"))
            if isinstance(called, Name) and is_function and place_of(name):
                message = f"`{name.text}` calls `{called.text}`, but its name does not end in `!`"
                has_mark = not (name.text[-1].isalnum() or name.text[-1] == "_")
                fix = [] if has_mark else file.renaming(symbol, name.text + "!")
                yield Lint(XetalError("missing-bang", message, name.span), fix)


def _has_effect(node: Node) -> bool:
    if not (isinstance(node, Name) and "_" in node.text and node.text.endswith("!")):
        return False
    meaning = node.meaning
    return isinstance(meaning, Builtin) or not isinstance(meaning.binder, Parameter)
