"""Runs source on values from Python, for tests that compare what comes out."""

import io

from xetal.frontends.engines import new_engine
from xetal.frontends.python.calls import symbol_of
from xetal.frontends.python.conversion import from_python
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.host import Console, Host, Settings
from xetal.language.text.printing import text_of
from xetal.language.values.arrays import shape_of
from xetal.libraries import BUNDLE


def new_interpreter(
    *, plain=False, untyped=False, seed=1, float32=False, runner="numpy", **settings
):
    """One with the bundled libraries, which prints to a StringIO and has no input."""
    host = Host(BUNDLE, Settings(**settings), Console(io.StringIO(), iter(())), Dice(seed))
    return Interpreter(host, new_engine(plain, float32, runner), untyped)


def outcome(source, *, plain=False, exact=False, untyped=False, keeps_locals=False, **variables):
    """The shape and text of the last result, or the error's code; and what was printed.

    `plain` is `--plain`.
    """
    interpreter = new_interpreter(
        plain=plain, exact=exact, untyped=untyped, keeps_locals=keeps_locals
    )
    results = []
    try:
        with interpreter.attempt():
            for name, thing in variables.items():
                interpreter.scope.names[name] = symbol_of(name, *from_python(thing))
            units = interpreter.check(Source("-e", source))
            interpreter.execute(units, results.append)
            result = (shape_of(results[-1]), text_of(results[-1]))
    except XetalError as error:
        result = error.code
    return result, interpreter.host.console.output.getvalue()


def printed(source, **how):
    """The text of the last result, or the error's code."""
    result, _ = outcome(source, **how)
    return result if isinstance(result, str) else result[1]
