"""Serves calls, gradients and loops from graphs where it can."""

from collections.abc import Callable

from xetal.fast.passes.statements import is_light, reachable, takes_gradient
from xetal.fast.plans import Plan, plan_of
from xetal.fast.staging import sites
from xetal.fast.staging.signatures import Packed, rebuilt
from xetal.fast.staging.sites import Context, Site
from xetal.fast.staging.tail_calls import AGAIN, as_step, calls_itself_last
from xetal.language.evaluator import walking
from xetal.language.evaluator.ir import Procedure
from xetal.language.primitives.loops import Loop
from xetal.language.values.arrays import Value
from xetal.language.values.functions import Function, apply, apply_two
from xetal.language.values.nested import map_leaves

_MAX_TAIL_CALLS = 1_200_000  # about as deep as generated code can recurse
_NO_CELL = Packed(("tuple",), [])

Evaluate = Callable[..., Value]


class Stager:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._tail_calls = 0  # how many the running recursions have replayed

    def _site(self, plan: Plan, name: str, differentiates: bool, is_loop: bool) -> Site:
        """A function has a site for its own calls, and one for each loop or gradient of it."""
        if name not in plan.sites or plan.sites[name].context is not self.context:
            statements = reachable(plan.plain.body)
            mentioned = (it for each in statements for it in (each.subject, *each.inputs))
            differentiates = differentiates or any(map(takes_gradient, mentioned))
            plan.sites[name] = Site(self.context, name, differentiates, is_loop)
        site: Site = plan.sites[name]
        return site

    # Calls

    def call(self, procedure: Procedure, arguments: list[Value], evaluate: Evaluate) -> list[Value]:
        """Serve a call from a graph. It gives the result in a list, or else an empty list.

        A tail recursion is replayed step by step, and `evaluate` takes over if a step has no graph.
        """
        plan = plan_of(procedure)
        site = plan.sites.get(name := _quoted(procedure))
        if not (site and site.context is self.context):
            if is_light(procedure) and not sites.IS_FORCED:
                plan.may_stage = False
                return []
            site = self._site(plan, name, False, calls_itself_last(procedure))
        site.calls, plan.may_stage = plan.calls, site.is_open()
        if not (site.is_due() and (given := site.packed((AGAIN, *arguments)))):
            return []

        def once(marked: tuple[Value, ...]) -> Value:
            return walking.run(as_step(procedure), list(marked[1:]))

        if not (result := site.serve(given, once, lambda: (AGAIN, *arguments))):
            return []
        arguments.clear()
        steps = 0
        while result and result.signature[1:2] == given.signature[1:2]:  # it begins with AGAIN
            given, result, steps = result, site.replay(result), steps + 1
            if steps + self._tail_calls > _MAX_TAIL_CALLS:
                raise RecursionError
        if result:
            return [site.unpacked(result)]
        arguments += site.unpacked(given)[1:]
        del given
        self._tail_calls += steps
        try:
            return [evaluate(procedure, arguments)]
        finally:
            self._tail_calls -= steps

    def gradient(self, differentiate: Function, f: Value, point: Value) -> Value:
        """A gradient is staged by itself when the code around it is not."""
        if type(f) is Function and f.closure:
            procedure = f.closure[0]
            name = f"the gradient of {_quoted(procedure)}"
            site = self._site(plan_of(procedure), name, differentiates=True, is_loop=False)
            site.calls += 1
            if site.is_due() and (given := site.packed((f, point))):
                if result := site.serve(
                    given, lambda it: differentiate.call(*it), lambda: (f, point)
                ):
                    return site.unpacked(result)
        return differentiate.call(f, point)

    # Loops

    def iterate(self, loop: Loop, evaluate: Evaluate) -> bool:
        """Take steps until the loop ends, which gives True, or until staging gives up."""
        site, steps, cells, watch = self._site_of(loop), loop.steps, loop.cells, loop.watch
        site.calls += 2 * (loop.times or 0)  # steps that are sure to come count double
        is_worth_trying = site.is_open() if loop.times is None else site.is_due()
        if not (is_worth_trying and (f := site.packed(loop.f))):
            return False
        state = _State(site, loop)
        for loop.done in steps:
            cell = (cells[loop.done],) if cells else ()
            site.calls += loop.times is None
            if not state.replay(f, cell):
                loop.state.append(evaluate(loop.f, [state.value().pop(), *cell]))
            if watch and watch(state.watched()):
                break
            if loop.state and not site.is_open():
                return False
        state.value()
        return True

    def _site_of(self, loop: Loop) -> Site:
        """A loop's site, kept with the step's lambda or else the first lambda given to the step."""
        f, name = loop.f, f"the step of `{loop.name}`"
        for each in (f, *f.given):
            if type(each) is Function and each.closure:
                return self._site(plan_of(each.closure[0]), name, takes_gradient(f), True)
        return Site(self.context, name, takes_gradient(f), True)


class _State:
    """A loop's state. From one replay to the next it stays packed, in the runner's form."""

    def __init__(self, site: Site, loop: Loop) -> None:
        self._site, self._loop = site, loop
        self._packed: Packed | None = None

    def value(self) -> list[Value]:
        """The loop's own list, with the state back in it as a plain value."""
        if self._packed:
            self._loop.state.append(self._site.unpacked(self._packed))
            self._packed = None
        return self._loop.state

    def replay(self, f: Packed, cell: tuple[Value, ...]) -> bool:
        """Take a step by a graph, if one serves."""
        site, loop = self._site, self._loop
        state = self._packed or (site.is_due() and site.packed(loop.state[0]))
        if not (state and (last := site.packed(cell) if cell else _NO_CELL)):
            return False
        signature = "tuple", f.signature, state.signature, last.signature
        given = Packed(signature, [*f.leaves, *state.leaves, *last.leaves])
        if result := site.serve(given, _step, lambda: (loop.f, self.value()[0], cell)):
            self._packed = result
            loop.state.clear()
        return bool(result)

    def watched(self) -> Value:
        """What the loop's `watch` is to see. Only that is converted."""
        packed, part, runner = self._packed, self._loop.part, self._site.context.chosen
        whole = rebuilt(packed.signature, iter(packed.leaves)) if packed else self._loop.state[0]
        seen = whole if part is None else whole[part]
        if not (packed and runner):
            return seen
        leaves = {id(each) for each in packed.leaves}
        return map_leaves(lambda it: runner.get(it) if id(it) in leaves else it, seen)


def _step(given: tuple[Value, Value, tuple[Value, ...]]) -> Value:
    f, state, cell = given
    return apply_two(f, state, cell[0]) if cell else apply(f, state)


def _quoted(procedure: Procedure) -> str:
    return "a lambda" if procedure.name == "lambda" else f"`{procedure.name}`"
