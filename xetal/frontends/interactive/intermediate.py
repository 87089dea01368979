"""`xetal ir`: a program's IR, as it is lowered or as the passes leave it, or its staged graphs."""

import io

from xetal.language.diagnostics.source import Source
from xetal.language.evaluator.listing import listing
from xetal.language.evaluator.program import lowered
from xetal.language.evaluator.walking import PlainEngine
from xetal.language.interpreter import Interpreter
from xetal.language.modules.loader import kind_of
from xetal.libraries import BUNDLE


def ir_lines(interpreter: Interpreter, source: Source, after_passes: bool) -> list[str]:
    """The file's own statements, and the functions that they use. Nothing is run or kept."""
    with interpreter.attempt(keep=False):
        interpreter.scope.kind = kind_of(source, BUNDLE)
        program = lowered(interpreter.check(source)[-1:], interpreter.untyped)
        procedures = [procedure for _, procedure in program]
        for statement, procedure in program:
            procedure.name = f"line {statement.span.written().line}"
        if not after_passes or type(interpreter.engine) is PlainEngine:
            return listing(procedures, lambda procedure: procedure)
        from xetal.fast.plans import plan_of

        return listing(procedures, lambda procedure: plan_of(procedure).optimised)


def graph_lines(interpreter: Interpreter, source: Source) -> list[str]:
    """Each graph that a run of the program records, after the passes. Its output is left out."""
    if type(interpreter.engine) is PlainEngine:
        return []
    from xetal.fast.engine import FastEngine
    from xetal.fast.staging import graph

    assert isinstance(interpreter.engine, FastEngine)
    lines: list[str] = []
    interpreter.engine.stager.context.on_graph = lambda name, it: lines.extend(
        ["", name, *graph.listing(it)]
    )
    interpreter.host.console.output = io.StringIO()
    interpreter.run(source, report=lambda value: None)
    return lines[1:]
