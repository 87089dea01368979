"""A pass: `a_mend` changes its array in place, when nothing else can see that array.

Python's reference count proves it. Every variable, tuple, box, closure and view that can reach an
array counts, and so does the journal that would undo a failed input. The other passes and the
engine take care that a dead variable never does.
"""

from sys import getrefcount
from weakref import getweakrefcount

import numpy as np
from numpy import ndarray

from xetal.fast.passes.freeing import last_uses
from xetal.fast.passes.statements import is_amend, is_itemwise
from xetal.language.evaluator.ir import Procedure, Statement, Variable, all_statements
from xetal.language.evaluator.support import internal
from xetal.language.primitives.axes import Axes, one_axis
from xetal.language.primitives.core import move_axis
from xetal.language.primitives.structure import amend_on, amendment
from xetal.language.values.arrays import Array, Value
from xetal.language.values.slots import Slot

# The reference count of an array that only a list holds. A list is used because Python versions
# differ in whether a local variable adds to the count.
_held = [np.empty(1)]
ALONE = getrefcount(_held[0])


def overwriting(procedure: Procedure) -> Procedure:
    if not any(map(is_amend, all_statements(procedure.body))):
        return procedure
    return procedure.with_body(_block(procedure.body, list(procedure.parameters), {}))


def _block(
    body: list[Statement], possible_views: list[Variable], copies: dict[Variable, Variable]
) -> list[Statement]:
    last, rewritten = last_uses(body), []
    for at, original in enumerate(body):
        inputs = [copies.get(it, it) if type(it) is Variable else it for it in original.inputs]
        statement = original._replace(inputs=tuple(inputs))
        if statement.kind == "if":
            branch = _block(statement.subject, list(possible_views), dict(copies))
            statement = statement._replace(subject=branch)
        elif is_amend(statement):
            for view in possible_views:
                if last.get(view, -1) > at and view is not original.inputs[0]:
                    before, copies[view] = copies.get(view, view), Variable(view.dtype, view.name)
                    rewritten.append(
                        Statement("builtin", DETACH, (before, inputs[0]), (copies[view],))
                    )
            statement = _in_place(statement, body[at + 1], copies)
        rewritten.append(statement)
        possible_views += () if is_itemwise(statement) else statement.results
    return rewritten


def _in_place(
    amend: Statement, following: Statement, copies: dict[Variable, Variable]
) -> Statement:
    axes = next(iter(amend.subject.given), (1,))
    is_stored = following.kind == "store" and following.inputs[1] is amend.results[0]
    slot = copies.get(following.inputs[0], following.inputs[0]) if is_stored else None
    return amend._replace(subject=OVERWRITE, inputs=(*amend.inputs, axes, slot))


def _detach(value: Value, array: Value) -> Value:
    """Copy a small view of the array, since the view would stop it being changed in place."""
    is_view = type(value) is ndarray and value.base is array
    return value.copy() if is_view and type(array) is ndarray and value.size < array.size else value


def _overwrite(x: Value, change: tuple[Value, Value], axes: Axes, slot: Slot | None) -> Array:
    """`a_mend`, whose result is about to replace the value of `slot`, if there is one."""
    if type(x) is not ndarray:
        return amend_on(axes, x, change)
    axis, change = one_axis(axes, x), (_detach(change[0], x), _detach(change[1], x))
    indices, cells = amendment(move_axis(x, axis, 0), change)
    if slot:
        slot.note()
    # A weak reference means that a staged call has kept a copy of the array in another form.
    is_ours = x.base is None and x.flags.writeable and not getweakrefcount(x)
    others, held = int(slot is not None and slot.value is x), [x]
    del x
    is_alone = is_ours and getrefcount(held[0]) == ALONE + others
    x = held[0].astype(np.result_type(held[0], cells), copy=not is_alone)  # Bools may meet Ints
    move_axis(x, axis, 0)[indices] = cells
    return x


OVERWRITE = internal("overwrite", _overwrite)
DETACH = internal("detach", _detach)
