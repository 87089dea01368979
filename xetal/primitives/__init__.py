"""The built-in functions: one file for each family, one record for each function."""

from xetal.primitives import (  # noqa: F401 - importing a family defines its records
    arithmetic,
    boxes,
    combinators,
    folds,
    logic,
    mapping,
    mathematics,
    order,
    products,
    radix,
    random,
    rearranging,
    structure,
    system,
    text,
)
from xetal.primitives.record import BUILTINS, Builtin


def find_builtin(name: str) -> Builtin | None:
    return system.find(name) if name.startswith("[]") else BUILTINS.get(name)


def all_builtins() -> dict[str, Builtin]:
    return BUILTINS | system.everything()
