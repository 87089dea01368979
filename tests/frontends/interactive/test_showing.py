"""`)digits`, and `)show` as a picture."""

import os
from xml.etree import ElementTree

import numpy as np
import pytest

from xetal.frontends.engines import new_engine
from xetal.frontends.interactive.abridging import fitted
from xetal.frontends.interactive.pictures import picture
from xetal.frontends.interactive.rounding import float_to_digits
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.host import Host, running
from xetal.libraries import BUNDLE


@pytest.mark.parametrize(
    ("number", "digits", "text"),
    [
        (np.pi, 4, "3.142"),
        (-2.5, 4, "-2.5"),
        (2.0, 1, "2.0"),
        (9.9999, 4, "10.0"),
        (0.00123456, 4, "0.001235"),
        (123456.789, 4, "123457.0"),
        (1.11e-16, 2, "1.1e-16"),
        (1e300, 4, "1e300"),
        (5e-324, 1, "5e-324"),
        (0.1, 17, "0.1"),
        (0.1 + 0.2, 17, "0.30000000000000004"),
        (-0.0, 4, "-0.0"),
        (np.nan, 4, "NaN"),
        (-np.inf, 4, "-inf"),
    ],
)
def test_a_float_to_some_digits(number, digits, text):
    assert float_to_digits(number, digits) == text


@pytest.mark.parametrize(
    ("code", "start"),
    [
        ("2 2 r_eshape 1 20 3 4 / 3", "0.33 6.7\n 1.0 1.3"),
        ('(1 / 3, 123456, "0.12345")', "(0.33, 123456, 0.12345)"),
        ("e_nclose 1 / 3", "┌────┐\n│0.33│\n└~───┘"),
        ("1 r_eshape e_nclose 1 2 / 3", "┌→────────────┐\n│ ┌→────────┐ │\n│ │0.33 0.67│ │"),
        ("99 99 r_eshape 1 / 3", "0.33 0.33 0.33 "),
    ],
)
def test_floats_are_rounded_wherever_they_are(code, start):
    texts, screen = [], os.terminal_size((40, 10))
    Interpreter(Host(BUNDLE), new_engine()).run(
        Source("-e", code), report=lambda value: texts.append(fitted(value, "", screen, 2))
    )
    assert texts[0].startswith(start)


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (
            "(50 50 r_eshape 0.5, '{ _u -> 9 r_eshape 0.5 } m_ap 1 2)",
            "(50 50, 2 × <9>): 2518 items",
        ),
        ("(50 50 r_eshape 0.5, 1 2)", "(shapes (50 50, 2); p_rint! prints it all)"),
        (
            "999 r_eshape e_nclose " * 5 + "0.5",
            "holding 999 × <999 × <999 × <999 × <999 × <scalar>",
        ),
    ],
)
def test_large_tuples_and_boxes_are_shown_by_their_shapes(code, shown):
    texts, screen = [], os.terminal_size((80, 10))
    Interpreter(Host(BUNDLE), new_engine()).run(
        Source("-e", code), report=lambda it: texts.append(fitted(it, "", screen))
    )
    assert shown in texts[0]


def marks(numbers):
    """The rectangles of a picture, after its background, and its texts."""
    with running(Host()):
        svg = ElementTree.fromstring(picture(np.array(numbers)))
    return [it.attrib for it in svg.findall("*/{*}rect")], [
        it.text for it in svg.findall("*/{*}text")
    ]


def test_bars_rise_and_hang_from_zero():
    (up, down, gap, axis), texts = marks([3.0, -1.0, np.nan])
    assert int(up["height"]) == 3 * int(down["height"]) == int(down["y"]) == int(axis["y"])
    assert gap["fill"] != up["fill"]
    assert texts == ["3", "-1", "shape 3; grey is not finite"]


def test_a_heat_map_has_the_colours_of_its_legend():
    (low, high, top, *_, bottom), texts = marks([[-2, 2]])
    assert low["fill"] == bottom["fill"] != top["fill"] == high["fill"]
    assert texts == ["2", "-2", "shape 1 2"]


def test_a_large_array_is_averaged_down():
    cells, texts = marks(np.ones((1000, 1000)))
    assert len(cells) < 10_000
    assert texts[-1] == "shape 1000 1000, averaged down to 64 96"
