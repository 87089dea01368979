"""The packages that only some parts need, and what to say when one is missing."""

import shlex
import sys
from importlib.util import find_spec

from xetal.runtime.errors import XetalError

# As in pyproject.toml: the package that each extra brings, and its oldest version.
EXTRAS = {
    "editor": ("pygls", "3.0"),
    "jupyter": ("ipykernel", "6.29"),
    "plot": ("matplotlib", "3.10"),
}


def require_extra(extra: str, purpose: str) -> None:
    """Fail with a command that works from any folder, however xetal itself was installed."""
    package, oldest = EXTRAS[extra]
    if not find_spec(package):
        message = f"{purpose} needs {package}, from the `{extra}` extra"
        command = f'{shlex.quote(sys.executable)} -m pip install "{package}>={oldest}"'
        raise XetalError("missing-extra", message, hint=f"install it with: {command}")
