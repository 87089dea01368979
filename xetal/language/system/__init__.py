"""The `[]` names. Their modules are imported one by one, until the name that is wanted is found."""

from importlib import import_module

from xetal.language.primitives.record import BUILTINS, Builtin, Records

SYSTEM = Records()
system = SYSTEM.define

FAMILIES = ("streams", "characters", "errors", "pictures", "tables", "terminal", "events", "hooks")


def find_builtin(name: str) -> Builtin | None:
    if not name.startswith("[]"):
        return BUILTINS.get(name)
    for family in FAMILIES:
        if name not in SYSTEM:
            import_module(f"{__name__}.{family}")
    return SYSTEM.get(name)


def all_builtins() -> dict[str, Builtin]:
    for family in FAMILIES:
        import_module(f"{__name__}.{family}")
    return BUILTINS | SYSTEM
