"""What the language needs to know of the libraries that are shipped with it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol


class Export(NamedTuple):
    library: str
    name: str
    is_dyadic: bool


class Bundle(Protocol):
    def names(self) -> list[str]: ...

    def files(self, name: str) -> list[Path]:
        """The `.xtl` file of a library, its `.xtlm` file, both, or else its `.py` file."""

    def records(self, file: Path) -> Mapping[str, Any] | None:
        """The exports of a file, if it is one of the bundle's and is written in Python."""

    def exports(self) -> list[Export]:
        """Everything that its libraries export, for hints."""


class NoLibraries:
    """The bundle of a language that runs alone."""

    def names(self) -> list[str]:
        return []

    def files(self, name: str) -> list[Path]:
        return []

    def records(self, file: Path) -> None:
        return None

    def exports(self) -> list[Export]:
        return []
