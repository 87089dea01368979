"""Whether an array from Python may be used in place, because nothing will keep it afterwards.

Results and `!` variables are copied after a call. What a closure holds cannot be, so arrays are
copied beforehand wherever a closure could outlive the call.
"""

from xetal.language.checker.symbols import Resolved
from xetal.language.checker.types import ARR, Type, Var, resolve
from xetal.language.interpreter import Interpreter
from xetal.language.syntax.tree import Bind, bound_names, walk


class Borrower(Interpreter):
    """An interpreter that knows whether its program has anywhere to put a closure away."""

    keeps_functions = False

    def verify(self, units: list[Resolved]) -> None:
        super().verify(units)
        nodes = walk(*[statement for unit in units for statement in unit.statements])
        targets = [name for it in nodes if isinstance(it, Bind) for name in bound_names(it.target)]
        self.keeps_functions |= any(
            name.meaning.is_mutable and may_hold_function(name.meaning.type) for name in targets
        )


def may_hold_function(type_: Type) -> bool:
    type_ = resolve(type_)
    if isinstance(type_, Var):
        return not type_.classes & ~ARR
    return type_.name == "->" or any([may_hold_function(part) for part in type_.parts])
