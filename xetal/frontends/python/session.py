"""`xetal.Session` and `xetal.eval`."""

import operator
import os
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TextIO

from xetal.frontends.engines import conflict, new_engine
from xetal.frontends.python.calls import XetalFunction, exported, imported, symbol_of
from xetal.frontends.python.conversion import copied, fitted, from_python
from xetal.frontends.python.forking import INTERPRETERS
from xetal.frontends.python.lending import Borrower, may_hold_function
from xetal.language.checker.holds import Hold
from xetal.language.checker.notation import show_type
from xetal.language.checker.program import symbol_type
from xetal.language.checker.symbols import Resolved, Symbol
from xetal.language.checker.types import is_a, renewed
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.primitives.record import Builtin
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.host import Console, Host, Settings
from xetal.language.runtime.recursion import foreign_code
from xetal.language.syntax.reading import read_source, source_of
from xetal.language.syntax.scanner import scan
from xetal.language.syntax.tokens import namespace_of
from xetal.language.syntax.tree import Bind, Lambda, Name
from xetal.language.values.arrays import Value
from xetal.language.values.slots import Slot
from xetal.libraries import BUNDLE


class _UnknownNameError(XetalError, KeyError):
    """What `session[name]` raises, so that it can be caught as either."""


class Session:
    """An X_eTaL program that grows one input at a time. Two sessions share nothing.

    Binding a name again replaces it for what follows, and an input that fails changes nothing.
    Threads may share a session: their inputs take turns.
    Every error of the language is a `XetalError`; a value that cannot be converted, a `TypeError`.

    Args:
        seed: makes `r_oll!` repeatable; from 0 to 2**64 - 1.
        exact: gives Floats to the last bit at every size, as `--exact` does.
        plain: uses only the plain evaluator, as `--plain` does.
        float32: lets staged steps compute in single precision, as `--float32` does.
        engine: "numpy" or "jax", which runs the staged steps.
        path: folders to search for libraries, ahead of those in XETAL_PATH.
        output: the text stream that the program prints to, by default `sys.stdout`.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        exact: bool = False,
        plain: bool = False,
        float32: bool = False,
        engine: str = "numpy",
        path: Iterable[str | os.PathLike[str]] = (),
        output: TextIO | None = None,
    ) -> None:
        if seed is not None and not 0 <= (seed := operator.index(seed)) < 2**64:
            raise ValueError("a seed is from 0 to 2**64 - 1")
        if isinstance(path, str | os.PathLike):
            raise TypeError("path is a list of folders")
        if reason := conflict(plain=plain, exact=exact, float32=float32, runner=engine):
            raise ValueError(reason)
        settings = Settings(exact=exact, path=[Path(folder) for folder in path])
        host = Host(BUNDLE, settings, Console(output), Dice(seed))
        self._interpreter = Borrower(host, new_engine(plain, float32, engine))
        INTERPRETERS.add(self._interpreter)
        self._functions: dict[str, XetalFunction] = {}  # kept, with what they have compiled

    def eval(self, source: str, /) -> Any:
        """Run statements, and return the value of the last one, or None if it is a binding.

        Only what `p_rint!` prints is printed. An array comes back as a read-only copy, and a
        function as a callable that takes its left argument first.
        """
        return self._evaluate(source, [])

    def _evaluate(self, source: str, borrowed: list[Slot]) -> Any:
        """`borrowed` hold arrays that are still the caller's."""
        interpreter, values = self._interpreter, deque[Value](maxlen=1)
        with interpreter.attempt():
            units = interpreter.load(_source(source), growing=True)
            last = units[-1].statements[-1] if units[-1].statements else None
            meaning = _unsettled(units[-1])
            interpreter.verify(units)
            if meaning or (last and may_hold_function(last.type)):
                for slot in borrowed:
                    slot.value = copied(slot.value)
            interpreter.execute(units, values.append)
            for ended in self._functions.keys() & interpreter.holds.keys():
                del self._functions[ended]
            if meaning:
                return self._function(meaning)
            if last is None or isinstance(last, Bind):
                return None
            return exported(interpreter, values[0], last.type)

    def run_file(self, path: str | os.PathLike[str], /) -> None:
        """Run a program, printing as the `xetal` command does. Its names stay in the session."""
        source = read_source(Path(path))
        with self._interpreter.turn:
            self._interpreter.host.set_program(Path(path))
            self._interpreter.run_file(source)

    def type_of(self, source: str, /) -> str:
        """The type of a name, or of the last of some statements. Nothing is run or kept."""
        with self._interpreter.attempt(keep=False):
            units = self._interpreter.load(_source(source), growing=True)
            meaning = _unsettled(units[-1])
            self._interpreter.verify(units)
            if not units[-1].statements:
                raise XetalError("missing-value", "there is no statement here to have a type")
            if isinstance(meaning, Builtin):
                return meaning.signature
            return symbol_type(meaning) if meaning else show_type(units[-1].statements[-1].type)

    def define(self, name: str, signature: str, function: Callable[..., Any], /) -> None:
        """Give X_eTaL a Python function, as in `define("u:d_et", "Float -> Float", det)`.

        It gets one argument for each arrow of the signature. Its exceptions pass through unchanged.
        """
        if not callable(function):
            raise TypeError(f"a {type(function).__name__} is not callable")
        with self._interpreter.attempt():
            name = _checked_name(name, "FUNCTION", ("u:", "h:"))
            symbol = imported(self._interpreter, name, signature, function)
            self._name(symbol)

    def __getitem__(self, name: str, /) -> Any:
        """The value of a variable, or a function as a callable. An unknown name is a KeyError."""
        if not isinstance(name, str):
            raise TypeError("a session is indexed by name")
        try:
            _checked_name(name)
            return self.eval(name)
        except XetalError as error:
            raise _UnknownNameError(error.code, error.message, hint=error.hint) from None

    def __setitem__(self, name: str, value: Any, /) -> None:
        """Bind a variable to a copy of the value, whose dtype gives it its type."""
        self._bind(name, value, copied)

    def __contains__(self, name: str, /) -> bool:
        """Whether the session has bound this name."""
        with self._interpreter.turn:
            return name in self._interpreter.scope.names

    def _bind(self, name: str, thing: Any, keep: Callable[[Value], Value]) -> None:
        with self._interpreter.attempt():
            name, names = _checked_name(name, "VARIABLE", ("", "h:")), self._interpreter.scope.names
            with foreign_code():
                value, type_ = from_python(thing)
            known = names.get(name)
            if known and known.is_mutable and known.slot:  # functions that share it see the change
                wanted = renewed(known.type, known.generic)
                known.slot.assign(keep(fitted(value, type_, wanted, f"the value of `{name}`")))
            else:
                self._name(symbol_of(name, keep(value), type_))

    def _name(self, symbol: Symbol) -> None:
        scope = self._interpreter.scope
        scope.names[symbol.name], scope.holds[symbol.name] = symbol, Hold(symbol)
        self._functions.pop(symbol.name, None)

    def _function(self, meaning: Symbol | Builtin) -> XetalFunction:
        interpreter, name = self._interpreter, meaning.name
        known = self._functions.get(name)
        if known and known._meaning is meaning:
            return known
        own = interpreter.holds.get(meaning) if isinstance(meaning, Symbol) else None
        named = interpreter.scope.holds.get(name)
        hold = own or named or interpreter.holds.get(name)
        function = XetalFunction(interpreter, meaning, hold)
        if hold is named:  # one with no name lasts only as long as the caller keeps it
            self._functions[name] = function
        return function


def eval(source: str, /, **variables: Any) -> Any:
    """The value of X_eTaL source in a new session, with each keyword as a variable.

    >>> eval("'+ r_/ v", v=[1, 2, 3])
    6
    """
    session = Session()
    for name, value in variables.items():
        session._bind(name, value, lambda in_place: in_place)
    symbols = session._interpreter.scope.names.values()
    return session._evaluate(source, [symbol.slot for symbol in symbols if symbol.slot])


def _source(text: str) -> Source:
    if not isinstance(text, str):
        raise TypeError(f"source is a str, not a {type(text).__name__}")
    return source_of("-e", text)


def _checked_name(name: str, kind: str | None = None, namespaces: tuple[str, ...] = ()) -> str:
    """The name in ASCII, if it is one name of this kind in one of these namespaces."""
    tokens = scan(_source(name))
    if len(tokens) != 1 or tokens[0].kind not in ("VARIABLE", "FUNCTION", "SYMBOL"):
        raise XetalError("bad-name", f"{name!r} is not a name")
    text = tokens[0].text
    is_plain = namespace_of(text) in namespaces and not tokens[0].value and text[0] != "["
    if kind and not (tokens[0].kind == kind and is_plain):
        rule = (
            "a function is named like `u:f_it`"
            if kind == "FUNCTION"
            else "a variable is letters and digits"
        )
        raise XetalError("bad-binding", f"{name!r} cannot be bound: {rule}")
    return text


def _unsettled(unit: Resolved) -> Symbol | Builtin | None:
    """The last statement's function, if it can stay generic until Python calls it."""
    last = unit.statements[-1] if unit.statements else None
    if isinstance(last, Lambda):  # as a statement it would be settled at Int, so bind it
        name = Name(last.span, "lambda")
        name.meaning = Symbol(name.text, name, Slot(), function=last)
        unit.statements[-1] = Bind(last.span, name, last)
        last = name
    match last:
        case Name(meaning=Builtin() as record) if record.arity:
            return record
        case Name(meaning=Symbol() as symbol) if symbol.function or (
            symbol.generic and is_a(symbol.type, "->")
        ):
            return symbol
    return None
