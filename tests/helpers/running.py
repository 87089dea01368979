"""Runs source on values from Python, for tests that compare what comes out."""

import io

from xetal.interpreter import Interpreter
from xetal.python.calls import symbol_of
from xetal.python.conversion import from_python
from xetal.runtime.errors import XetalError
from xetal.runtime.host import Host
from xetal.runtime.printing import text_of
from xetal.runtime.source import Source
from xetal.runtime.values import shape_of


def outcome(source, *, plain=False, exact=False, untyped=False, **variables):
    """The shape and text of the last result, or the error's code; and what was printed.

    `plain` is `--plain`.
    """
    interpreter = Interpreter(Host(io.StringIO(), exact=exact, plain=plain, seed=1), untyped)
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
    return result, interpreter.host.output.getvalue()


def printed(source, **how):
    """The text of the last result, or the error's code."""
    result, _ = outcome(source, **how)
    return result if isinstance(result, str) else result[1]
