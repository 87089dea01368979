"""Charts: of characters, and as SVG pictures.

A function that ends in `!` draws with matplotlib, from the `plot` extra. It passes the picture to
`[]S_HOW` and gives it back. NaN and infinities leave a gap. Points are a matrix of x above y.

>> "p:" u_se< "Plot"
>> p:s_park 0 7 3 5
▁█▄▆
"""

import sys

import numpy as np

from xetal.libraries.plots import text
from xetal.primitives.arguments import as_ints, count_of, limit_rank
from xetal.primitives.arithmetic import add, multiply, subtract, to_float
from xetal.primitives.record import Table
from xetal.runtime.errors import XetalError
from xetal.runtime.extras import require_extra
from xetal.runtime.numerals import number_texts
from xetal.runtime.values import (
    FLOAT,
    Array,
    Value,
    as_cells,
    checked_shape,
    describe_shape,
    from_text,
    shape_of,
    to_text,
)
from xetal.system.pictures import draw, limit_marks

EXPORTS = Table()
export = EXPORTS.define

_LARGEST = 1e300  # beyond it, the length of an axis overflows
_MOST_LINES = 1000
_UNTITLED = ["", "", ""]


@export("b_ars", "Num a => Box Char -> a -> Char")
def bars(labels: Value, v: Value) -> Array:
    """A row of characters for each number: its label, a bar and the number.

    >> (e_nclose "all") p:b_ars 8
    all |######################################## 8
    """
    names, numbers = _labelled("b_ars", labels, v)
    return text.bars(names, numbers, number_texts(as_cells(v)))


@export("s_park", "Num a => a -> Char")
def spark(v: Value) -> Array:
    """A line of blocks, from the lowest for the least number to the highest for the greatest.

    >> p:s_park 1 2 4 8
    ▁▂▄█
    """
    return text.spark(_vector("s_park", v))


@export("h_istogram", "Num a => Int -> a -> Char")
def histogram(n: Value, v: Value) -> Array:
    """`b_ars` of how many numbers fall in each of n equal bins.

    >> 1 p:h_istogram 0 1 4
    0.00-4.00 |######################################## 3
    """
    return text.histogram(*_bins("h_istogram", n, v, least_step=1e-12))


@export("s_catter", "Num a => Int -> a -> Char")
def scatter(size: Value, xy: Value) -> Array:
    """A star for each point, on a page of this width and height. A range below 1 is not stretched.

    >> 3 1 p:s_catter 2 2 r_eshape 0 9 5 5
    * *
    """
    if shape_of(size) != (2,):
        raise _wrong_shape("s_catter", "a width and a height on its left", size)
    width, height = (_count("s_catter", extent) for extent in size.tolist())
    return text.scatter(width, height, _points("s_catter", xy))


@export("l_inspace", "(Num a, Num b) => Int -> (a, b) -> Float", is_pure=True, is_traceable=True)
def linspace(n: Value, ends: tuple[Value, Value]) -> Value:
    """n evenly spaced numbers from lo to hi, given `(lo, hi)`.

    >> 3 p:l_inspace (0, 1)
    0.0 0.5 1.0
    """
    count = _count("l_inspace", n)
    if any(map(shape_of, ends)):
        raise _mismatch("l_inspace", "one number for each end", *ends)
    low, high = map(to_float, ends)
    if count == 1:
        return as_cells(low)
    return add(low, multiply(subtract(high, low), np.arange(count) / (count - 1)))


@export("l_ine!", "Num a => a -> Char")
def line(v: Value) -> Value:
    """A picture of a line through the numbers, against their positions.

    >> 4 t_ake p:l_ine! 9 4 2 1
    <svg
    """
    return _show_lines("l_ine!", [], [_against_positions("l_ine!", v)])


@export("l_ines!", "Num a => Box Char -> Box a -> Char")
def lines(names: Value, series: Value) -> Value:
    """A line for each boxed vector, with a legend of the names on the left.

    >> 4 t_ake "train" "test" p:l_ines! (e_nclose 9 4 1) c_at e_nclose 9 5 4
    <svg
    """
    curves = [_against_positions("l_ines!", v) for v in _contents("l_ines!", series)]
    return _show_lines("l_ines!", _UNTITLED + _texts("l_ines!", names), curves)


@export("c_hart!", "Num a => Box Char -> Box a -> Char")
def chart(labels: Value, series: Value) -> Value:
    """The same, labelled with a title, the names of the x and y axes, and then those of the lines.

    >> 4 t_ake "Training" "step" "loss" p:c_hart! e_nclose 9 4 2 1
    <svg
    """
    curves = [_against_positions("c_hart!", v) for v in _contents("c_hart!", series)]
    return _show_lines("c_hart!", _texts("c_hart!", labels), curves)


@export("f_unction!", "Float -> Char")
def function(xy: Value) -> Value:
    """Like `l_ine!`, through points that have their own x.

    >> 4 t_ake p:f_unction! 2 3 r_eshape 0.0 1 4 0 1 2
    <svg
    """
    return _show_lines("f_unction!", [], [_points("f_unction!", xy)])


@export("f_unctions!", "Box Char -> Box Float -> Char")
def functions(names: Value, series: Value) -> Value:
    """Like `l_ines!`, with points in each box.

    >> 4 t_ake (e_nclose "root") p:f_unctions! e_nclose 2 3 r_eshape 0.0 1 4 0 1 2
    <svg
    """
    curves = [_points("f_unctions!", xy) for xy in _contents("f_unctions!", series)]
    return _show_lines("f_unctions!", _UNTITLED + _texts("f_unctions!", names), curves)


@export("f_unctionChart!", "Box Char -> Box Float -> Char")
def function_chart(labels: Value, series: Value) -> Value:
    """Like `c_hart!`, with points in each box.

    >> 4 t_ake "Root" "x" "y" p:f_unctionChart! e_nclose 2 3 r_eshape 0.0 1 4 0 1 2
    <svg
    """
    curves = [_points("f_unctionChart!", xy) for xy in _contents("f_unctionChart!", series)]
    return _show_lines("f_unctionChart!", _texts("f_unctionChart!", labels), curves)


@export("p_oints!", "Num a => Box Char -> (a, Int) -> Char")
def points(labels: Value, given: tuple[Value, Value]) -> Value:
    """A scatter plot of `(xy, groups)`, coloured by groups from 1. Labels are as for `c_hart!`.

    >> 4 t_ake "Pets" "age" "kg" "cat" "dog" p:p_oints! (2 3 r_eshape 3 1 7 4 3 30, 1 1 2)
    <svg
    """
    xy, groups = _points("p_oints!", given[0]), as_ints(given[1])
    if groups.shape not in ((), xy.shape[1:]):
        raise _mismatch("p_oints!", "a group for each point", xy, groups)
    if (groups < 1).any():
        hint = "if these groups count from 0, add 1 to them"
        raise XetalError("domain", f"groups count from 1, but one is {groups.min()}", hint=hint)
    limit_marks(xy.shape[1])
    return _show("points", _texts("p_oints!", labels), xy, np.broadcast_to(groups, xy.shape[1]))


@export("h_eat!", "Num a => (Box Char, Box Char) -> a -> Char")
def heat(names: tuple[Value, Value], m: Value) -> Value:
    """A heat map of a matrix, given `(rowNames, columnNames)`. An axis with no names is numbered.

    >> 4 t_ake ("cat" "dog", "cat" "dog") p:h_eat! 2 2 r_eshape 9 1 2 8
    <svg
    """
    if len(shape_of(m)) != 2 or not m.size:
        raise _wrong_shape("h_eat!", "a matrix with at least one item", m)
    limit_marks(m.size)
    texts = [_texts("h_eat!", given) for given in names]
    for axis, given, found, count in zip(("row", "column"), names, texts, m.shape, strict=True):
        if len(found) != count and any(found):
            raise _mismatch("h_eat!", f"a name for each {axis}", given, m)
    return _show("heat", *(found if any(found) else [] for found in texts), _floats("h_eat!", m))


@export("h_istogram!", "Num a => Int -> a -> Char")
def histogram_picture(n: Value, v: Value) -> Value:
    """`h_istogram` as a picture.

    >> 4 t_ake 2 p:h_istogram! 0 1 1 4
    <svg
    """
    limit_marks(count_of("h_istogram!", n))
    edges, counts = _bins("h_istogram!", n, v, least_step=sys.float_info.min)
    if edges[0] == edges[-1]:  # the numbers are all equal, and one bar needs some width
        edges, counts = edges[0] + max(1, abs(edges[0]) / 1000) * np.array([-0.5, 0.5]), counts[:1]
    return _show("histogram", edges, counts)


@export("b_ars!", "Num a => Box Char -> a -> Char")
def bars_picture(labels: Value, v: Value) -> Value:
    """`b_ars` as a picture.

    >> 4 t_ake "few" "lots" p:b_ars! 1 8
    <svg
    """
    names, numbers = _labelled("b_ars!", labels, v)
    limit_marks(len(names))
    return _show("bars", names, numbers)


def _show(kind: str, *data: object) -> Value:
    """Draw with the function of this name in `plots.pictures`, which imports matplotlib."""
    if sys.platform == "emscripten":
        message = "Plot's pictures need matplotlib, which this browser page does not have"
        hint = "use the charts without `!` here, or xetal's `plot` extra on your own computer"
        raise XetalError("missing-extra", message, hint=hint)
    require_extra("plot", "a picture of Plot")
    from xetal.libraries.plots import canvas, pictures

    return draw(from_text(canvas.svg(lambda axes: getattr(pictures, kind)(axes, *data))))


def _show_lines(name: str, labels: list[str], curves: list[Array]) -> Value:
    if len(names := labels[3:]) > len(curves):
        message = f"`{name}` has names of shape {len(names)} for lines of shape {len(curves)}"
        raise XetalError("shape-mismatch", message, hint="each line is one box: `e_nclose` it")
    if len(curves) > _MOST_LINES:
        message = f"a picture has at most {_MOST_LINES} lines, not {len(curves)}"
        raise XetalError("too-large", message)
    limit_marks(sum(xy.shape[1] for xy in curves))
    return _show("lines", labels, curves)


def _floats(name: str, x: Value) -> Array:
    """The numbers, with NaN for an infinity."""
    numbers = as_cells(x).astype(FLOAT)
    numbers[np.isinf(numbers)] = np.nan
    if (np.abs(numbers) > _LARGEST).any():
        raise XetalError("domain", f"`{name}` draws numbers up to a magnitude of 1e300")
    return numbers


def _vector(name: str, v: Value) -> Array:
    if len(shape_of(v)) > 1:
        raise _wrong_shape(name, "a vector", v)
    return _floats(name, v)


def _points(name: str, xy: Value) -> Array:
    shape = shape_of(xy)
    if len(shape) != 2 or shape[0] != 2:
        hint = "`o_\\` turns two columns into two rows" if shape[1:] == (2,) else None
        raise _wrong_shape(name, "points of shape 2 n, x above y", xy, hint)
    return _floats(name, xy)


def _against_positions(name: str, v: Value) -> Array:
    numbers = _vector(name, v)
    return np.stack([np.arange(1.0, len(numbers) + 1), numbers])


def _labelled(name: str, labels: Value, v: Value) -> tuple[list[str], Array]:
    names, numbers = _texts(name, labels), _vector(name, v)
    if len(names) != len(numbers):
        raise _mismatch(name, "a label for each number", labels, v)
    return names, numbers


def _bins(name: str, n: Value, v: Value, least_step: float) -> tuple[Array, Array]:
    """The edges of n bins, and the count in each."""
    count, numbers = _count(name, n), _vector(name, v)
    numbers = numbers[~np.isnan(numbers)]
    if not count or not len(numbers):
        raise XetalError("domain", f"`{name}` needs at least one bin and one finite number")
    low, step = numbers.min(), np.ptp(numbers) / count
    bins = np.minimum(count - 1, (numbers - low) / max(step, least_step)).astype(np.intp)
    return low + step * np.arange(count + 1), np.bincount(bins, minlength=count)


def _count(name: str, n: Value) -> int:
    if (count := count_of(name, n)) < 0:
        raise XetalError("domain", f"`{name}` cannot take a negative count")
    return checked_shape((count,))[0]


def _contents(name: str, boxed: Value) -> list[Value]:
    limit_rank(name, "list of boxes", boxed)
    return [box.content for box in as_cells(boxed)]


def _texts(name: str, boxed: Value) -> list[str]:
    return list(map(to_text, _contents(name, boxed)))


def _wrong_shape(name: str, wanted: str, x: Value, hint: str | None = None) -> XetalError:
    message = f"`{name}` needs {wanted}, not {describe_shape(shape_of(x))}"
    return XetalError("shape-mismatch", message, hint=hint)


def _mismatch(name: str, wanted: str, x: Value, y: Value) -> XetalError:
    shapes = " and ".join(describe_shape(shape_of(it)) for it in (x, y))
    return XetalError("shape-mismatch", f"`{name}` needs {wanted}, but has {shapes}")
