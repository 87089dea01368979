"""xetal: an interpreter for X_eTaL, a typed array language.

`eval`, `Session` and `XetalError` are the whole public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Session", "XetalError", "eval"]
__version__ = "0.2.0"


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext xetal` calls."""
    from xetal.jupyter.magic import register

    register(shell)


if TYPE_CHECKING:
    from xetal.frontends.python.session import Session, eval
    from xetal.language.diagnostics.errors import XetalError
else:

    def __getattr__(name: str) -> object:
        """The interface is loaded on first use, so that the command need not load it at all."""
        if name not in __all__:
            raise AttributeError(f"module 'xetal' has no attribute {name!r}")
        return getattr(import_module("xetal.frontends.python.session"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
