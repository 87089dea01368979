"""What the fast engine has made of one procedure."""

from collections.abc import Callable
from typing import Any

from xetal.fast.passes.constants import with_constants
from xetal.fast.passes.freeing import freeing
from xetal.fast.passes.fusing import fusing
from xetal.fast.passes.overwriting import overwriting
from xetal.language.evaluator.ir import Procedure
from xetal.language.runtime.caching import cached_property
from xetal.language.runtime.host import host
from xetal.language.values.arrays import Value

MAX_ARGUMENTS = 24  # with many more, Python calls through C, and deep recursion would crash


class Plan:
    """The forms of a procedure. Each is made when it is first needed."""

    def __init__(self, procedure: Procedure) -> None:
        self.plain = procedure.with_body(procedure.body)  # a copy, so as to make no cycle
        self.calls = 0
        self.generated: dict[bool, Callable[..., Value]] = {}  # the key is `on_scalars`
        self.keeps_to_scalars: bool | None = None
        self.batching: Any = None  # see `batches/history.py`
        self.sites: dict[str, Any] = {}  # see `staging/sites.py`
        self.may_stage = procedure.arity > 0
        self.direct: Callable[..., Value] | None = None  # generated code, once staging has given up

    @cached_property
    def optimised(self) -> Procedure:
        """The procedure after all the passes, to run on plain values."""
        return freeing(overwriting(fusing(self._prepared())))

    @cached_property
    def unfused(self) -> Procedure:
        """The procedure without fusing or overwriting, to run on stand-ins."""
        return freeing(self._prepared())

    def _prepared(self) -> Procedure:
        if not (host().settings.keeps_locals and self.plain.arity):
            return with_constants(self.plain)
        from xetal.fast.passes.keeping import keeping_names

        return keeping_names(with_constants(self.plain))

    def clear(self) -> None:
        """Let go of everything, as the forms of a recursive procedure refer to one another."""
        for function in self.generated.values():
            function.__globals__.clear()
        vars(self).clear()


def plan_of(procedure: Procedure) -> Plan:
    plan: Plan = procedure.plan or Plan(procedure)
    procedure.plan = plan
    return plan
