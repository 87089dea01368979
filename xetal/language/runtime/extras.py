"""The packages that only some parts need, and what to say when one is missing or too old."""

import re
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from xetal.language.diagnostics.errors import XetalError
from xetal.language.text.escaping import shell_command

# As in pyproject.toml: the packages that each extra brings, and their oldest versions.
EXTRAS = {
    "editor": ["pygls>=3.0"],
    "jax": ["jax>=0.8"],
    "jupyter": ["ipykernel>=6.29"],
    "models": ["huggingface_hub>=0.30", "ml_dtypes>=0.5", "safetensors>=0.7", "tokenizers>=0.21"],
    "plot": ["matplotlib>=3.10", "pillow>=10.1"],
    "tables": ["pandas>=2.2.2", "openpyxl>=3.1.5", "pyarrow>=16.0"],
}


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise `missing-extra` if the extra is absent or too old, with a command that installs it.

    `modules` are those that this purpose imports: by default, the extra's first package.
    """
    for module in modules or [EXTRAS[extra][0].partition(">=")[0]]:
        if not find_spec(module):
            raise _lacking(extra, purpose, module)
    _require_versions(extra, purpose)


@cache
def _require_versions(extra: str, purpose: str) -> None:
    """Reading versions is slow, so a success is kept. After a failure, the user may upgrade."""
    from importlib import metadata  # it is slow to load

    for package, wanted in (each.split(">=") for each in EXTRAS[extra]):
        with suppress(metadata.PackageNotFoundError):
            if _release(found := metadata.version(package)) < _release(wanted):
                raise _lacking(extra, purpose, f"{package} {wanted} or later, not {found}")


def _lacking(extra: str, purpose: str, needed: str) -> XetalError:
    command = shell_command(sys.executable, "-m", "pip", "install", *EXTRAS[extra])
    message = f"{purpose} needs {needed}, from the `{extra}` extra"
    return XetalError("missing-extra", message, hint=f"install it with: {command}")


def _release(version: str) -> list[int]:
    """The first three numbers of a version."""
    return [*map(int, re.findall(r"\d+", version)), 0, 0][:3]
