"""The `[]` names. A family is loaded only when a program names something not yet found."""

from importlib import import_module

from xetal.primitives.record import Builtin, Table

SYSTEM = Table()
system = SYSTEM.define

FAMILIES = ("streams", "characters", "errors", "pictures", "tables", "terminal", "events", "hooks")


def find(name: str) -> Builtin | None:
    for family in FAMILIES:
        if name not in SYSTEM:
            import_module(f"{__name__}.{family}")
    return SYSTEM.get(name)


def everything() -> Table:
    for family in FAMILIES:
        import_module(f"{__name__}.{family}")
    return SYSTEM
