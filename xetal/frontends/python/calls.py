"""Calls across the border: X_eTaL functions as Python callables, and the reverse."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from xetal.frontends.python.conversion import (
    copied,
    fitted,
    from_python,
    loosened,
    to_python,
    widened,
    with_floats,
)
from xetal.frontends.python.lending import Borrower, may_hold_function
from xetal.language.checker.holds import Hold
from xetal.language.checker.notation import parse_signature, show_type
from xetal.language.checker.symbols import Resolved, Symbol
from xetal.language.checker.types import (
    GENERIC,
    MismatchError,
    Type,
    Var,
    function_type,
    is_a,
    renewed,
    spine,
    unify,
    variables,
)
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source, Span
from xetal.language.primitives.record import Builtin, opaque
from xetal.language.runtime.recursion import foreign_code
from xetal.language.syntax.tree import Apply, Name, Node
from xetal.language.values.arrays import Value
from xetal.language.values.functions import Function, apply
from xetal.language.values.slots import Slot, journal


def symbol_of(name: str, value: Value, type_: Type) -> Symbol:
    generic = [var for var in variables(type_) if var.level == GENERIC]
    return Symbol(name, slot=Slot(value), type=type_, generic=generic)


def exported(interpreter: Borrower, value: Value, type_: Type) -> Any:
    def wrap(function: Function, its_type: Type) -> XetalFunction:
        return XetalFunction(interpreter, symbol_of("lambda", function, its_type))

    return to_python(value, type_, wrap)


class _Instance(NamedTuple):
    """A function made ready for arguments of some types."""

    functions: list[Value]  # itself, and then those among its arguments
    parameters: list[Type]
    result: Type


class XetalFunction:
    """An X_eTaL function. It takes its operands first, then its left argument, then its right."""

    def __init__(
        self, interpreter: Borrower, meaning: Symbol | Builtin, hold: Hold | None = None
    ) -> None:
        self._interpreter = interpreter
        self._meaning = meaning
        self._hold = hold  # on the values that it sees, which may lose their names
        self._assigns = False  # whether a call has changed a `!` variable
        self._instances: dict[tuple[object, ...], _Instance] = {}

    def __repr__(self) -> str:
        meaning = self._meaning
        type_ = meaning.signature if isinstance(meaning, Builtin) else show_type(meaning.type)
        return f"<xetal {meaning.name} : {type_}>"

    def __call__(self, *arguments: Any) -> Any:
        with self._interpreter.attempt():
            given = [self._argument(argument) for argument in arguments or [None]]
            key = tuple(it if type_ is None else show_type(type_) for it, type_ in given)
            instance = self._instances.get(key) or self._instance(given)
            result, operands = instance.functions[0], iter(instance.functions[1:])
            is_kept = self._interpreter.keeps_functions or may_hold_function(instance.result)
            is_kept |= self._assigns
            for (value, type_), parameter in zip(given, instance.parameters, strict=True):
                value = next(operands) if type_ is None else widened(value, type_, parameter)
                result = apply(result, copied(value) if is_kept else value)
            for slot, _ in [] if is_kept else journal().old_values:  # it may hold an argument
                slot.value, self._assigns = copied(slot.value), True
            self._instances[key] = instance
            return exported(self._interpreter, result, instance.result)

    def _argument(self, thing: Any) -> tuple[Any, Type | None]:
        """A value and its type, or else a function, whose type this call will decide."""
        if not isinstance(thing, XetalFunction):
            with foreign_code():
                return from_python(thing)
        if thing._interpreter is not self._interpreter:
            raise TypeError("this function belongs to another session")
        return thing, None

    def _own_type(self) -> Type:
        """With new variables, which can be unified without changing the program's."""
        meaning = self._meaning
        type_ = parse_signature(meaning.signature) if isinstance(meaning, Builtin) else meaning.type
        return renewed(type_, variables(type_))

    def _parameters(self, given: list[tuple[Any, Type | None]]) -> list[Type]:
        """The types of the arguments, with Float for each Int where the call needs that."""
        found = [it._own_type() if type_ is None else type_ for it, type_ in given]
        trial = [loosened(renewed(type_, variables(type_))) for type_ in found]
        with suppress(MismatchError):  # the checker will put it into words
            unify(self._own_type(), function_type(*trial, Var(0, 0)))
        return list(map(with_floats, found, trial))

    def _instance(self, given: list[tuple[Any, Type | None]]) -> _Instance:
        """Check a call, and make this function, and those among its arguments, ready for it."""
        source = Source("<python>", self._meaning.name)
        name = partial(Name, Span(source, 0, len(source.text)))
        call: Node = name(source.text, meaning=self._meaning)
        functions = [call]
        arguments: list[Node] = []
        parameters = self._parameters(given)
        for (value, type_), parameter in zip(given, parameters, strict=True):
            meaning = value._meaning if type_ is None else symbol_of("", None, parameter)
            arguments.append(name("an argument", meaning=meaning))
            functions += arguments[-1:] if type_ is None else []
        for operand in arguments[:-2]:
            call = Apply(call.span, call, [operand], is_operand=True)
        call = Apply(call.span, call, arguments[-2:])
        values: list[Value] = []
        self._interpreter.checker.check([Resolved(source, [call], self._interpreter.scope)])
        self._interpreter.execute(
            [Resolved(source, functions, self._interpreter.scope)], values.append
        )
        return _Instance(values, parameters, call.type)


def imported(
    interpreter: Borrower, name: str, signature: str, function: Callable[..., Any]
) -> Symbol:
    """A Python function as a definition. What it returns is held to its signature."""
    type_ = parse_signature(signature)
    *parameters, result = spine(type_)
    if not parameters or not set(variables(result)) <= set(variables(*parameters)):
        rule = "a function's, with each variable of its result in an argument too"
        raise XetalError("bad-type", f"`{signature}` will not do: the type must be {rule}")

    interpreter.keeps_functions |= any("->" in show_type(parameter) for parameter in parameters)

    @foreign_code()
    def call(*arguments: Value) -> Value:
        *wanted, returns = spine(renewed(type_, variables(type_)))
        things = [exported(interpreter, *pair) for pair in zip(arguments, wanted, strict=True)]
        for thing, parameter in zip(things, wanted, strict=True):
            if variables(parameter) and not is_a(parameter, "->"):  # it decides the result's type
                fitted(*from_python(thing), parameter, f"an argument of `{name}`")
        return copied(fitted(*from_python(function(*things)), returns, f"the result of `{name}`"))

    record = Builtin(name, signature, "", call, is_traceable=False, arity=len(parameters))
    return symbol_of(name, opaque(record).function(), type_)
