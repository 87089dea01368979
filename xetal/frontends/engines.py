"""Chooses the engine that a front end's options ask for."""

from xetal.language.evaluator.walking import PlainEngine
from xetal.language.runtime.engine import Engine
from xetal.language.runtime.extras import require_extra

RUNNERS = ("numpy", "jax")


def conflict(*, plain: bool, exact: bool, float32: bool, runner: str) -> str | None:
    """Why these options cannot go together, if they cannot."""
    if runner not in RUNNERS:
        return f"the engine is {' or '.join(RUNNERS)}, not {runner!r}"
    if (plain or exact) and (float32 or runner != "numpy"):
        strict, loose = (
            "plain" if plain else "exact",
            "float32" if float32 else f"the engine {runner}",
        )
        return f"{strict} and {loose} cannot be used together"
    return None


def new_engine(plain: bool = False, float32: bool = False, runner: str = "numpy") -> Engine:
    """Each part is imported only if it is chosen. So a plain run needs nothing of `fast/`."""
    if plain:
        return PlainEngine()
    from xetal.fast.engine import FastEngine

    if runner == "jax":
        require_extra("jax", "the engine jax")
        from xetal.fast.staging.jax_runner import JaxRunner

        return FastEngine(JaxRunner(float32))
    if float32:
        from xetal.fast.staging.numpy_runner import NumPyRunner

        return FastEngine(NumPyRunner(float32))
    return FastEngine()


def flags_of(engine: Engine) -> list[str]:
    """The options of the command that choose the same last digits."""
    runner = getattr(engine, "runner", None)
    return runner.flags if runner else []
