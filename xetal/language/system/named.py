"""The values of the types Color, Key and Scale, which are known by their names."""

from dataclasses import dataclass
from typing import ClassVar, Self

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import count_of
from xetal.language.values.arrays import Value


@dataclass(frozen=True)
class Named:
    NAMES: ClassVar[list[str]]
    name: str

    def __str__(self) -> str:
        return self.name

    @classmethod
    def at(cls, function: str, position: Value) -> Self:
        index = count_of(function, position, "domain") - 1
        if not 0 <= index < len(cls.NAMES):
            raise XetalError("domain", f"`{function}` takes 1 to {len(cls.NAMES)}, not {index + 1}")
        return cls(cls.NAMES[index])


class Color(Named):
    NAMES = "BLACK RED GREEN YELLOW BLUE MAGENTA CYAN WHITE".split()


class Key(Named):
    """One of the named keys, or else a character."""

    NAMES = "UP DOWN LEFT RIGHT ENTER ESCAPE BACKSPACE TAB DELETE HOME END".split()


class Scale(Named):
    NAMES = "GRAY HEAT DIVERGING".split()
