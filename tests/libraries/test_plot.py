"""The Plot library. Its pictures are checked for what holds in any version of matplotlib."""

import base64
import io
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread

from xetal import Session

IMPORT = '"p:" u_se< "Plot"\n'
NAN = np.nan
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def p(tmp_path, monkeypatch):
    """Calls a function of Plot."""
    monkeypatch.chdir(tmp_path)
    session = Session()
    session.eval(IMPORT)
    return lambda name, *arguments: session[f"p:{name}"](*arguments)


def texts(svg):
    return [it.text for it in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def blue(svg, tag):
    """The elements that are drawn in the first colour."""
    found = ElementTree.fromstring(svg).iter(SVG + tag)
    return [it for it in found if "#1f77b4" in it.get("style", "")]


def rows(matrix):
    return ["".join(row).rstrip() for row in matrix]


def test_charts_of_characters_leave_gaps(p):
    assert p("s_park", [1, NAN, 2, np.inf]) == "▁ █ "
    wanted = ["a | NaN", f"b |{'-' * 20} -1.0", f"c |{'#' * 40} 2.0"]
    assert rows(p("b_ars", ["a", "b", "c"], [NAN, -1, 2])) == wanted
    assert rows(p("h_istogram", 1, [-0.125, NAN, -0.001])) == [f"-0.13-0.00 |{'#' * 40} 2"]
    assert rows(p("s_catter", [3, 2], [[0, 1, 2], [0, NAN, 1]])) == ["  *", "*"]


def test_charts_of_characters_have_no_fixed_scale(run):
    labels = [row.split()[0] for row in run("2 p:h_istogram 0.001 0.002 0.003")]
    assert labels == ["0.0010-0.0020", "0.0020-0.0030"]
    assert [row.split()[-1] for row in run("3 p:h_istogram 1e-15 2e-15 3e-15")] == ["1", "1", "1"]
    assert run("5 1 p:s_catter 2 3 r_eshape 0 1e-9 2e-9 0 0 0") == ["* * *"]


def test_a_picture_is_shown_and_given_back(p):
    assert p("l_ine!", [9, 4, 1]) == Path("eval-1.svg").read_text(encoding="utf-8")


def test_a_gap_breaks_the_line_and_a_lone_point_gets_a_mark(p):
    svg = p("l_ine!", [1, 2, NAN, 3, np.inf, 4, 5])
    [line] = [it.get("d") for it in blue(svg, "path") if it.get("clip-path")]
    assert (line.count("M"), line.count("L"), len(blue(svg, "use"))) == (3, 2, 1)


def test_labels_stay_text(p):
    labels = ["$x^2$ and $\\bad$", "<b>&amp;", "\x1b[0m\uffff", "_hidden", "日本"]
    found = texts(p("p_oints!", labels, ([[1, 2], [3, 4]], [1, 2])))
    assert {*labels[:2], "␛[0m\ufffd", *labels[3:]} <= set(found)


def test_long_labels_and_long_legends_are_cut(p):
    labels = ["word " * 500, "", "", *(f"{at} {'x' * 99}" for at in range(20))]
    found = texts(p("p_oints!", labels, ([[1], [2]], 1)))
    assert (max(map(len, found)), "and 5 more" in found) == (64, True)


def test_a_heat_map_has_its_numbers_while_they_fit(p):
    small = texts(p("h_eat!", (["r", "s"], ["c", "d"]), [[0.126, NAN], [-0.001, 7.25]]))
    assert {"r", "s", "c", "d", "0.13", "0.00", "7.25"} <= set(small)
    assert "nan" not in small
    assert len(texts(p("h_eat!", ([""], [""]), np.eye(60)))) < 40


def test_bars_are_as_long_as_their_numbers(p):
    def extents(svg, axis):
        paths = [it.get("d").split() for it in blue(svg, "path")]
        corners = [[float(it) for it in path if it not in "MLz"] for path in paths]
        sizes = np.array([np.ptp(it[axis::2]) for it in corners])
        return (sizes / sizes[0]).round(3).tolist()

    assert extents(p("b_ars!", ["a", "b", "c"], [2, NAN, 5]), 0) == [1, 2.5]
    assert extents(p("h_istogram!", 2, [0, 1e-15, NAN, 1e-15, 4e-15]), 1) == [1, 0.333]


def embedded(svg):
    """The pixels of each image in a picture, the right way up."""
    found = ElementTree.fromstring(svg).iter(f"{SVG}image")
    addresses = [it.get("{http://www.w3.org/1999/xlink}href") for it in found]
    return [imread(io.BytesIO(base64.b64decode(it.split(",")[1])))[::-1] for it in addresses]


def corners(pixels):
    return pixels[[2, 2, -3, -3], [2, -3, 2, -3], :3].astype(float).round(1).tolist()


def test_images_have_square_pixels_and_a_caption_each(p):
    svg = p("i_mages!", ["<one>", "two"], [[[0, 1, 1, 1], [0.4, 0, 0, 0]], np.ones((2, 4))])
    first, second = embedded(svg)
    assert texts(svg) == ["<one>", "two"]
    assert first.shape[1] / first.shape[0] == pytest.approx(2, abs=0.02)
    assert corners(first) == [[0] * 3, [1] * 3, [0.4] * 3, [0] * 3]
    assert corners(second) == [[1] * 3] * 4


def test_images_take_colour_as_channels_and_widen_their_range(p):
    [pixels] = embedded(p("i_mages!", [""], [[[[255, 0]], [[0, 0]], [[0, 102]]]]))
    assert corners(pixels)[:2] == [[1, 0, 0], [0, 0, 0.4]]


def test_many_points_make_a_small_file(p):
    xy = np.random.default_rng(1).normal(size=(2, 100_000))
    svg = p("p_oints!", [""], (xy, 1))
    assert ("<image" in svg, len(svg) < 10**6) == (True, True)


def test_matplotlib_s_settings_neither_count_nor_change(p):
    first = p("l_ine!", [1, 3, 2])
    with matplotlib.rc_context({"lines.linewidth": 9, "font.size": 30, "text.usetex": True}):
        before = dict(dict.items(matplotlib.rcParams))
        assert p("l_ine!", [1, 3, 2]) == first
        assert dict(dict.items(matplotlib.rcParams)) == before


def test_matplotlib_loads_only_for_a_picture_and_never_pyplot(p):
    script = (
        "import sys, xetal; s = xetal.Session(); s.eval(sys.argv[1] + 'p:s_park 1 2');"
        "print('matplotlib' in sys.modules); s.eval('p:l_ine! 1 3 2');"
        "print('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, IMPORT]).split() == [b"False"] * 2
    assert Path("eval-1.svg").read_text(encoding="utf-8") == p("l_ine!", [1, 3, 2])


def test_without_matplotlib_only_the_pictures_fail(xetal, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, out, err = xetal("-e", IMPORT + "p:s_park 1 2; p:c_anDraw? @; p:l_ine! 1 2")
    assert (status, out) == (1, "▁█\n0\n")
    assert all(part in err for part in ("error[missing-extra]", "pip install"))


@pytest.mark.parametrize(
    "call, wanted",
    [
        ('"a" "b" p:b_ars 1 2 3', "a label for each number, but has shape 2 and shape 3"),
        ("p:l_ine! 2 2 r_eshape 1", "needs a vector, not shape 2 2"),
        ("p:f_unction! 3 2 r_eshape 1.0", "turns two columns into two rows"),
        ('"a" "b" p:l_ines! e_nclose 1 2', "names of shape 2 for lines of shape 1"),
        ('"" "" p:p_oints! (2 3 r_eshape 1, 1 2)', "has shape 2 3 and shape 2"),
        ('"" "" p:p_oints! (2 2 r_eshape 1, 0 1)', "groups count from 1"),
        ('("a" "b", "a" "b") p:h_eat! 2 3 r_eshape 1', "a name for each column"),
        ('("" "", "" "") p:h_eat! 2000 2000 r_eshape 1', "error[too-large]"),
        ('"a" "b" p:i_mages! 3 2 2 r_eshape 1', "a caption for each picture"),
        ('"a" "b" p:i_mages! 2 64 r_eshape 1', "not shape 2 64"),
        ('"a" "b" p:i_mages! 2 8 8 3 r_eshape 1', "n by 3 by height by width"),
        ('"" "" p:i_mages! 1001 1 1 r_eshape 1', "error[too-large]"),
        ("0 p:h_istogram 1 2", "at least one bin"),
        ("1000000000 p:h_istogram! 1 2", "error[too-large]"),
        ("p:l_ine! -1e308 1e308", "error[domain]"),
        ("5 p:s_catter 2 2 r_eshape 1", "a width and a height"),
        ("-1 p:l_inspace (0, 1)", "error[domain]"),
    ],
)
def test_what_cannot_be_drawn_is_refused(xetal, call, wanted):
    assert wanted in xetal("-e", IMPORT + call).err
    assert list(Path().iterdir()) == []
