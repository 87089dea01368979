"""`xetal ir`: a program's IR, as it is lowered or as the passes leave it."""

from xetal.evaluator.listing import listing
from xetal.evaluator.program import lowered
from xetal.interpreter import Interpreter
from xetal.modules.loader import kind_of
from xetal.runtime.source import Source


def ir_lines(interpreter: Interpreter, source: Source, after_passes: bool) -> list[str]:
    """The file's own statements, and the functions that they use. Nothing is run or kept."""
    with interpreter.attempt(keep=False):
        interpreter.scope.kind = kind_of(source)
        program = lowered(interpreter.check(source)[-1:], interpreter.untyped)
        fast = after_passes and interpreter.host.fast
        procedures = [procedure for _, procedure in program]
        for statement, procedure in program:
            procedure.name = f"line {statement.span.written().line}"
        return listing(procedures, fast.optimised if fast else lambda procedure: procedure)
