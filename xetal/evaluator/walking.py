"""The evaluator, which walks the IR."""

from types import FrameType

from xetal.evaluator.ir import Procedure, Statement, Variable
from xetal.runtime.functions import Delayed, apply, closure, force, spreader
from xetal.runtime.host import host
from xetal.runtime.source import Span
from xetal.runtime.traced import Traced
from xetal.runtime.values import Value, truth


def run(procedure: Procedure, arguments: list[Value]) -> Value:
    """Call a procedure. It empties the list, so that the caller keeps no argument alive."""
    values = dict(zip(procedure.parameters, arguments, strict=True))
    arguments.clear()
    return evaluate(procedure.body, values)


def evaluate(statements: list[Statement], values: dict[Variable, Value]) -> Value:
    """Run statements up to a `return`, given the value of each variable that they need."""
    world, remaining = host(), iter(statements)
    while True:
        statement = next(remaining)
        kind, subject, inputs, results, node, frees = statement
        given = [values[each] if type(each) is Variable else each for each in inputs]
        for variable in frees:
            del values[variable]
        value: Value = None
        match kind:
            case "builtin":
                world.place = node.span if node else None
                given[:0] = subject.given
                if len(given) == 2:  # the commonest case, without another frame on the stack
                    value = subject.call(given[0], given[1])
                else:
                    value = spreader(len(given))(subject.call, given)
            case "call":
                value = world.run(subject, given)
            case "closure":
                value = closure(subject, given)
            case "apply":
                world.place = node.span if node else None
                value = given.pop(0)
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
            case "delay":
                waits = given.pop(0)
                value = Delayed(closure(subject, given)) if waits else world.run(subject, given)
            case "force":
                value = force(given[0])
            case "if" if isinstance(given[0], Traced) and not given[0].shape:
                return _branch(given[0], subject, list(remaining), values)
            case "if":
                remaining = iter(subject) if truth(given[0]) else remaining
            case "return":
                return given[0]
        if len(results) == 1:
            values[results[0]] = value
        elif results:
            values.update(zip(results, value, strict=True))


def _branch(
    condition: Traced, taken: list[Statement], rest: list[Statement], values: dict[Variable, Value]
) -> Value:
    """A guard whose condition is a stand-in may have to go both ways."""
    return condition.tracer.branch(
        condition, lambda: evaluate(taken, values.copy()), lambda: evaluate(rest, values)
    )


def place_of_frame(frame: FrameType, line: int) -> Span | None:
    """Where in the program a frame of `evaluate` stands. See `runtime/errors.py`."""
    statement = frame.f_locals.get("statement")
    return statement.node.span if statement and statement.node else None
