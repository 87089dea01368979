"""Files and the standard streams."""

import sys
from pathlib import Path

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import flush_output, tell
from xetal.language.runtime import progress
from xetal.language.runtime.files import find_data, read_text, reporting, write_text
from xetal.language.runtime.host import host, permit
from xetal.language.runtime.recursion import foreign_code
from xetal.language.system import system
from xetal.language.values.arrays import Array, Value, from_text, to_text


def next_line() -> str | None:
    """The next line of input without its line end, or None at the end."""
    permit("read input")
    progress.make_way(for_good=True)
    flush_output()  # a question printed just before should be on the screen
    with reporting("read", "the input"), foreign_code():
        line = next(host().console.input or sys.stdin or iter(()), None)
    return line and line.rstrip("\r\n")


@system("[]N_GET", "Char -> Char", rank=1)
def get_file(path: Value) -> Array:
    """The text of a file.

    >> _ := "hello" []N_PUT "note.txt"; []N_GET "note.txt"
    hello
    """
    return from_text(read_text(find_data(to_text(path))))


@system("[]N_PUT", "Char -> Char -> Int")
def put_file(characters: Value, path: Value) -> int:
    """Write the text on the left to a file, and count it.

    >> "hello" []N_PUT "note.txt"
    5
    """
    text = to_text(characters)
    write_text(Path(to_text(path)), text)
    return len(text)


@system("[]R_EAD", "Unit -> Char")
def read_line(unit: None) -> Array:
    """The next line of input. At the end of it, `error[io]`.

    >> u:a_sk := { @ -> n_umbers []R_EAD @ }
    """
    line = next_line()
    if line is None:
        raise XetalError("io", "`[]R_EAD` found the end of the input")
    return from_text(line)


@system("[]E_RR", "Char -> Char")
def write_error(characters: Value) -> Value:
    """Write a line to standard error, and give it back.

    >> t_ally []E_RR "careful"
    7
    """
    permit("write to standard error")
    progress.make_way()
    tell(to_text(characters))
    return characters
