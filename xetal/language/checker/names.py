"""Name resolution: links each name in a file to its binding, or to a built-in."""

import re
from collections import ChainMap

from xetal.language.checker.symbols import Scope, Symbol, is_function_name
from xetal.language.diagnostics.errors import XetalError, labelled
from xetal.language.primitives.record import BUILTINS, Builtin
from xetal.language.syntax.tokens import namespace_of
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
    bound_names,
    children,
)
from xetal.language.system import find_builtin
from xetal.language.values.slots import Slot

FRESH_NAMESPACE = re.compile(r"g[0-9]+:")

_OWN_NAMESPACES = {"program": ("u:", "h:"), "library": ("l:", "h:"), "macros": ("m:", "h:")}
_FOREIGN_NAMESPACES = {
    ("program", "l:"): ("library-name-in-program", "a program exports nothing: use `u:` or `h:`"),
    ("library", "u:"): ("user-name-in-library", "a library uses `l:` to export and `h:` to hide"),
    ("macros", "u:"): ("user-name-in-library", "a macro library uses `m:` and `h:`"),
    ("macros", "l:"): ("library-name-in-macros", "a macro library exports only macros, as `m:`"),
}


class Resolver:
    """Resolves one file or input. In a session (`growing`), a top-level name may be bound again."""

    def __init__(self, scope: Scope, growing: bool, warnings: list[XetalError]) -> None:
        self._scope = scope
        self._growing = growing
        self._warnings = warnings
        self._bound: dict[str, Symbol] = {}  # the top-level names that this file has bound
        self._upcoming: dict[str, Symbol] = {}  # definitions whose statements are still to come
        self._locals: ChainMap[str, Symbol] = ChainMap()
        self._in_lambda = False
        self._misses = 0

    def resolve(self, statements: list[Node]) -> list[Node]:
        """Resolve the statements, and return those to check and run: all but `[]E_X`."""
        file = statements[0].span.written().source if statements and self._scope.names else None
        targets = [each.target for each in statements if isinstance(each, Bind)]
        for name in (name for target in targets for name in bound_names(target)):
            earlier = self._scope.names.get(name.text)  # `--echo` runs a file piece by piece
            if earlier and earlier.binder and earlier.binder.span.written().source is file:
                self._bound[name.text] = earlier
            symbol = Symbol(name.text, name, Slot(), self._is_definition(name.text))
            assigns = symbol.is_mutable and name.text in self._scope.names
            is_library_variable = self._scope.kind != "program" and ":" not in name.text
            if (symbol.is_definition or is_library_variable) and not assigns:
                self._upcoming.setdefault(name.text, symbol)
        kept = []
        for statement in statements:
            if not self._erase(statement):
                self._visit(statement)
                kept.append(statement)
        return kept

    def _visit(self, node: Node) -> None:
        if isinstance(node, Name):
            node.meaning = self._look_up(node)
        elif isinstance(node, Lambda):
            self._lambda(node)
        elif isinstance(node, Bind):
            self._binding(node)
        elif isinstance(node, Guard) and not self._in_lambda:
            raise XetalError("guard-outside-lambda", "a guard belongs inside `{ }`", node.span)
        else:
            for child in children(node):
                self._visit(child)

    def _lambda(self, node: Lambda) -> None:
        outside = self._locals, self._in_lambda
        self._locals, self._in_lambda = self._locals.new_child(), True
        for parameter in node.parameters:
            parameter.symbol = self._declare_local(parameter.name, parameter)
            parameter.symbol.lazy = parameter.lazy
        last = node.body[-1]
        if isinstance(last, Bind) and isinstance(last.target, Name):
            node.body.append(Name(last.target.span, last.target.text))  # the lambda's result
        for statement in node.body:
            self._visit(statement)
        self._locals, self._in_lambda = outside

    def _binding(self, node: Bind) -> None:
        target, value = node.target, node.value
        sees_itself = isinstance(target, Name) and isinstance(value, Lambda)
        if not sees_itself:
            self._visit(value)
        for name in bound_names(target):
            if not self._in_lambda and name.text in self._bound and not self._growing:
                if is_function_name(name.text):
                    self._fail_when_reached(node, name)
                    return
            name.meaning = self._assigned(name) or self._declare(name)
            if isinstance(value, Lambda) and sees_itself and not name.meaning.is_mutable:
                name.meaning.function = value
        if sees_itself:
            self._visit(value)

    def _fail_when_reached(self, node: Bind, name: Name) -> None:
        error = self._twice("duplicate-definition", name, self._bound[name.text])
        node.target, node.value = Pattern(name.span, []), Name(name.span, name.text, meaning=error)

    def _assigned(self, name: Name) -> Symbol | None:
        symbol = self._locals.get(name.text) or self._scope.names.get(name.text)
        below = self._upcoming.get(name.text)
        if not symbol and self._in_lambda and below and below.is_definition:
            symbol, name.early = below, True
        return symbol if symbol and symbol.is_mutable else None

    def _declare(self, name: Name) -> Symbol:
        text = name.text
        if self._in_lambda:
            return self._declare_local(text, name)
        prefix = self._namespace(name)
        if prefix not in ("", *_OWN_NAMESPACES[self._scope.kind]) or text.startswith("[]"):
            raise XetalError("bad-binding", f"`{text}` is not this file's to bind", name.span)
        if is_function_name(text) != (prefix == "u:") and not self._is_definition(text):
            if prefix:
                raise XetalError("bad-binding", "a variable has no `u:`", name.span)
            hint = f"write `u:{text}`; or for a variable, leave out the underscore"
            raise XetalError("bad-binding", "a function here needs a namespace", name.span, hint)
        if text in self._bound and not self._growing:
            raise self._twice("rebind", name, self._bound[text])
        if is_function_name(text) and not prefix:
            message = f"`{text}` is private; write `h:{text}` to say so"
            self._warnings.append(XetalError("deprecated-private", message, name.span))
        symbol = self._upcoming.pop(text, None) or Symbol(text, name, Slot())
        self._scope.names[text] = self._bound[text] = symbol
        return symbol

    def _declare_local(self, text: str, binder: Name | Parameter) -> Symbol:
        symbol, here = Symbol(text, binder), self._locals.maps[0]
        if text.startswith("[]") or (":" in text and not FRESH_NAMESPACE.match(text)):
            message = f"`{text}` cannot be bound inside a lambda, where names have no prefix"
            raise XetalError("bad-binding", message, binder.span)
        if isinstance(binder, Name) and text in here and not is_function_name(text):
            raise self._twice("rebind", binder, here[text])
        if text in BUILTINS:
            message = f"this `{text}` hides the built-in function"
            self._warnings.append(XetalError("shadows-builtin", message, binder.span))
        here[text] = symbol
        return symbol

    def _twice(self, code: str, name: Name, first: Symbol) -> XetalError:
        hint = f"use another name, or `{name.text}!` for a variable that changes"
        message = f"`{name.text}` is already bound"
        error = XetalError(code, message, name.span, hint if code == "rebind" else None)
        return labelled(error, first.binder.span, "first bound here") if first.binder else error

    def _is_definition(self, text: str) -> bool:
        prefix, kind = namespace_of(text), self._scope.kind
        if prefix in ("", "u:"):
            return is_function_name(text) and bool(prefix) == (kind == "program")
        return prefix in _OWN_NAMESPACES[kind]

    def _namespace(self, name: Name) -> str:
        """The name's prefix, which this kind of file must allow. A gensym's counts as none."""
        prefix = namespace_of(name.text)
        if refusal := _FOREIGN_NAMESPACES.get((self._scope.kind, prefix)):
            raise XetalError(refusal[0], f"`{prefix}` has no place here", name.span, refusal[1])
        if prefix.isupper():
            raise XetalError("hidden-namespace", "a namespace is in lower case", name.span)
        return "" if FRESH_NAMESPACE.match(prefix) else prefix

    def _look_up(self, name: Name) -> Symbol | Builtin | XetalError:
        """An undefined name's error is returned, so the checker can report it in source order."""
        text, prefix = name.text, self._namespace(name)
        if name.builtin:
            return BUILTINS[text]
        if text in self._locals:
            return self._locals[text]
        if text in self._upcoming and (self._in_lambda or text not in self._scope.names):
            name.early = True
            # A library's variable that is used above its binding counts as a definition.
            self._upcoming[text].is_definition = True
            return self._upcoming[text]
        if text in self._scope.names:
            return self._scope.names[text]
        if prefix and prefix not in _OWN_NAMESPACES[self._scope.kind]:
            return self._imported(name, prefix)
        if text in ("_l", "_r"):
            raise XetalError("arg-outside-lambda", f"`{text}` belongs inside `{{ }}`", name.span)
        if text == "[]E_X":
            message = "`[]E_X` only works as a statement of its own in a session"
            raise XetalError("erase-outside-session", message, name.span)
        if text in self._scope.erased:
            raise XetalError("erased", f"`{text}` was erased", name.span)
        return find_builtin(text) or self._missing(name)

    def _imported(self, name: Name, alias: str) -> Symbol | Builtin:
        library = self._scope.imports.get(alias)
        if not library or library.exports is None:
            hint = self._suggestion(name)
            raise XetalError("unknown-namespace", f"no library is named `{alias}`", name.span, hint)
        export = name.text.removeprefix(alias)
        if export not in library.exports:
            message = f"{library.name} exports no `{export}`"
            raise XetalError("not-exported", message, name.span, self._suggestion(name))
        return library.exports[export]

    def _missing(self, name: Name) -> XetalError:
        text = name.text
        if ":" not in text and (is_function_name(text) or text.startswith("[]")):
            code, message = "unknown-builtin", f"`{text}` is not built in"
        else:
            code, message = "undefined-name", f"`{text}` is not defined"
        return XetalError(code, message, name.span, self._suggestion(name))

    def _suggestion(self, name: Name) -> str | None:
        from xetal.language.checker.suggestions import for_unknown_name

        self._misses += 1
        if self._misses > 20:  # a run reports only one error, and each guess is slow
            return None
        return for_unknown_name(name, [*self._locals, *self._upcoming], self._scope)

    def _erase(self, statement: Node) -> bool:
        """Carry out the statement if it is `[]E_X "names"`."""
        match statement:
            case Apply(function=Name(text="[]E_X"), arguments=[argument]) if self._growing:
                if not (isinstance(argument, Literal) and isinstance(argument.value, str)):
                    message = "`[]E_X` takes a string literal"
                    raise XetalError("erase-not-literal", message, argument.span)
                for text in argument.value.split():
                    if self._scope.names.pop(text, None):
                        self._scope.erased.add(text)
                return True
        return False
