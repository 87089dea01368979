"""The evaluator, which walks the IR."""

from collections.abc import Callable
from types import FrameType

from xetal.evaluator.ir import Procedure, Statement, Variable
from xetal.runtime.functions import Delayed, apply, closure, force, spreader
from xetal.runtime.host import host
from xetal.runtime.source import Span
from xetal.runtime.traced import Traced
from xetal.runtime.values import Value, truth

MAX_DEPTH = 450_000  # calls that are waiting; each holds about a kilobyte


def run(procedure: Procedure, arguments: list[Value]) -> Value:
    """Call a procedure. It empties the list, so that the caller keeps no argument alive."""
    values = dict(zip(procedure.parameters, arguments))
    arguments.clear()
    world, remaining = host(), iter(procedure.body)
    world.depth += 1
    try:
        if world.depth > MAX_DEPTH:
            raise RecursionError
        while True:
            kind, subject, inputs, results, node, frees = next(remaining)
            given: list[Value] = []
            value: Value = None
            for each in inputs:
                given.append(values[each] if type(each) is Variable else each)
            for each in frees:
                del values[each]
            match kind:
                case "builtin":
                    world.place = node.span if node else None
                    given = [*subject.given, *given] if subject.given else given
                    if len(given) == 2:  # the commonest case, without another frame on the stack
                        value = subject.call(given[0], given[1])
                    else:
                        value = spreader(len(given))(subject.call, given)
                case "call":
                    value = world.run(subject, given)
                case "closure":
                    value = closure(subject, given)
                case "apply":
                    world.place, value = node.span if node else None, given.pop(0)
                    while given:
                        value = apply(value, given.pop(0))
                case "pack":
                    value = tuple(given)
                case "unpack":
                    value = given[0]
                case "load":
                    value = given[0].read(subject)
                case "store":
                    given[0].assign(given[1])
                case "delay" if given.pop(0):
                    value = Delayed(closure(subject, given))
                case "delay":
                    value = world.run(subject, given)
                case "force":
                    value = force(given[0])
                case "if" if isinstance(given[0], Traced) and not given[0].shape:
                    taken, rest = _resumed(subject, values), _resumed(list(remaining), values)
                    return given[0].tracer.branch(given[0], taken, rest)
                case "if":
                    remaining = iter(subject) if truth(given[0]) else remaining
                case "return":
                    return given[0]
            if len(results) == 1:
                values[results[0]] = value
            elif results:
                values.update(zip(results, value))
    finally:
        world.depth -= 1


def _resumed(body: list[Statement], values: dict[Variable, Value]) -> Callable[[], Value]:
    """One way on from a guard whose condition is a stand-in, which may have to go both ways."""
    rest = Procedure("branch")
    rest.parameters, rest.body = list(values), body
    return lambda: run(rest, list(values.values()))


def place_of_frame(frame: FrameType, line: int) -> Span | None:
    """Where in the program a frame of `run` stands. See `runtime/errors.py`."""
    node = frame.f_locals.get("node")
    return node.span if node else None
