"""Key presses and events, from the keyboard or from lines of input."""

import re
import sys
from dataclasses import dataclass

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import is_terminal
from xetal.language.primitives.arguments import one
from xetal.language.primitives.text import NUMBER
from xetal.language.runtime.host import host, permit
from xetal.language.system import system
from xetal.language.system.named import Key
from xetal.language.system.streams import next_line
from xetal.language.text.numerals import float_text
from xetal.language.values.arrays import FLOAT, Array, Value, from_text

_NUMBERS_AFTER = {"tick": 1, "end": 0} | dict.fromkeys(("down", "move", "up", "click", "choose"), 2)


@dataclass(frozen=True)
class Event:
    kind: str
    numbers: tuple[float, ...] = ()
    key: Key | None = None

    def __str__(self) -> str:
        numbers = [float_text(number).removesuffix(".0") for number in self.numbers]
        return " ".join([self.kind, *numbers, *([self.key.name] if self.key else [])])


def _key_named(text: str) -> Key | None:
    name = text.strip() or text[:1]
    if len(name) == 1:
        return Key(name)
    return (
        Key(" ")
        if name.lower() == "space"
        else Key(name.upper())
        if name.upper() in Key.NAMES
        else None
    )


@system("[]K_NAMED", "Int -> Key")
def named_key(position: Value) -> Key:
    """From 1: UP, DOWN, LEFT, RIGHT, ENTER, ESCAPE, BACKSPACE, TAB, DELETE, HOME, END.

    >> []K_NAMED 5
    ENTER
    """
    return Key.at("[]K_NAMED", position)


@system("[]K_CHAR", "Key -> Char")
def key_character(key: Key) -> Array:
    """A printing key's character, or no text for a named key.

    >> t_ally []K_CHAR []K_NAMED 5
    0
    """
    return from_text("" if one("[]K_CHAR", key).name in Key.NAMES else key.name)


@system("[]K_EY", "Unit -> Key")
def read_key(unit: None) -> Key:
    """One key press at a terminal; otherwise the next line of input, read as a key's name.

    >> u:q_uit? := { @ -> "q" m_atch []K_CHAR []K_EY @ }
    """
    permit("read input")
    if not host().console.input and is_terminal(sys.stdin):
        from xetal.language.system.keyboard import pressed_key

        name = pressed_key()
    else:
        name = next_line()
    if name is None:
        raise XetalError("io", "`[]K_EY` found the end of the input")
    if not (key := _key_named(name)):
        raise XetalError("io", f"`[]K_EY` read {name[:40]!r}, which is not the name of a key")
    return key


@system("[]E_VENT", "Unit -> Event")
def read_event(unit: None) -> Event:
    """The next line of input, such as `tick 0.1`, `click 3 4` or `key up`; after the last, `end`.

    >> []E_VENT @
    end
    """
    line = next_line()
    kind, *words = ("end" if line is None else line).split() or [""]
    if line and kind == "key" and (key := _key_named(line.lstrip()[4:])):
        return Event(kind, key=key)
    if _NUMBERS_AFTER.get(kind) == len(words) and all(re.fullmatch(NUMBER, it) for it in words):
        return Event(kind, tuple(map(float, words)))
    hint = (
        "the events are `tick S`, `key NAME`, `end`, and down, move, up, click or choose with X Y"
    )
    raise XetalError("bad-event", f"{(line or '')[:40]!r} is not an event", hint=hint)


@system("[]E_KIND", "Event -> Char")
def event_kind(event: Event) -> Array:
    """An event's first word.

    >> []E_KIND []E_VENT @
    end
    """
    return from_text(one("[]E_KIND", event).kind)


@system("[]E_AT", "Event -> Float")
def event_numbers(event: Event) -> Array:
    """An event's numbers.

    >> t_ally []E_AT []E_VENT @
    0
    """
    return np.array(one("[]E_AT", event).numbers, FLOAT)


@system("[]E_KEY", "Event -> Key")
def event_key(event: Event) -> Key:
    """The key of a `key` event.

    >> []E_KEY []E_VENT @
    error[domain]
    """
    if not one("[]E_KEY", event).key or not event.key:
        raise XetalError("domain", f"the event `{event}` has no key")
    return event.key
