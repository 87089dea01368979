"""Colours and cursor control as text, and source text in runs for highlighting."""

import shutil
import sys
from itertools import groupby

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import is_dumb, is_terminal
from xetal.language.primitives.arguments import as_ints, one
from xetal.language.runtime.host import host
from xetal.language.syntax.drawing import pieces, tolerant_ascii
from xetal.language.system import system
from xetal.language.system.named import Color
from xetal.language.values.arrays import INT, Array, Value, boxes, from_text, to_text


def _styled(start: int, text: Value, end: int) -> Array:
    return from_text(f"\x1b[{start}m{to_text(text)}\x1b[{end}m")


@system("[]C_OLOR", "Int -> Color")
def color(position: Value) -> Color:
    """From 1: BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE.

    >> []C_OLOR 2
    RED
    """
    return Color.at("[]C_OLOR", position)


@system("[]F_G", "Color -> Char -> Char")
def foreground(ink: Color, text: Value) -> Array:
    """The text, between the codes that give it a colour on a terminal.

    >> 1 d_rop 6 t_ake ([]C_OLOR 2) []F_G "x"
    [31mx
    """
    return _styled(30 + Color.NAMES.index(one("[]F_G", ink).name), text, 39)


@system("[]B_G", "Color -> Char -> Char")
def background(paper: Color, text: Value) -> Array:
    """The text, between the codes that give it a background colour.

    >> 1 d_rop 6 t_ake ([]C_OLOR 2) []B_G "x"
    [41mx
    """
    return _styled(40 + Color.NAMES.index(one("[]B_G", paper).name), text, 49)


@system("[]B_OLD", "Char -> Char")
def bold(text: Value) -> Array:
    """The text, between the codes that make it bold.

    >> 1 d_rop 5 t_ake []B_OLD "x"
    [1mx
    """
    return _styled(1, text, 22)


@system("[]A_T", "Int -> Char -> Char")
def at(place: Value, text: Value) -> Array:
    """The text, after the code that moves the cursor to a row and column.

    >> 1 d_rop 2 5 []A_T "x"
    [2;5Hx
    """
    numbers = as_ints(place).ravel()
    if len(numbers) != 2 or numbers.min() < 1:
        raise XetalError("domain", "`[]A_T` needs a row and a column, each from 1 up")
    return from_text(f"\x1b[{numbers[0]};{numbers[1]}H{to_text(text)}")


@system("[]C_LS", "Unit -> Char")
def clear_screen(unit: None) -> Array:
    """The codes that clear the screen.

    >> t_ally []C_LS @
    7
    """
    return from_text("\x1b[2J\x1b[H")


@system("[]T_E", "Unit -> Int")
def terminal(unit: None) -> Array:
    """Rows, columns, whether output is a terminal, and whether it has screen control.

    >> t_ally []T_E @
    4
    """
    if not is_terminal(host().console.output or sys.stdout):
        return np.array([24, 80, 0, 0], INT)
    columns, rows = shutil.get_terminal_size()
    return np.array([rows, columns, 1, not is_dumb()], INT)


@system("[]V_IEW", "Char -> Box Char")
def view(source: Value) -> Array:
    """Source text in runs: a row for each, with its decorated text and its class.

    >> m_ix 2 s_elect_2 []V_IEW "y*2"
    variable
    symbol
    number
    """
    texts = []
    for style, run in groupby(pieces(tolerant_ascii(to_text(source))), lambda piece: piece.style):
        texts += ["".join(piece.drawn for piece in run), style]
    return boxes([from_text(text) for text in texts]).reshape(-1, 2)
