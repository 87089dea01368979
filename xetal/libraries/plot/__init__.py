"""Charts: of characters, and as SVG pictures.

A function that ends in `!` draws a picture, passes it to `[]S_HOW` and gives it back. Outside the
playground that needs the `plot` extra. NaN and infinities leave a gap. Points are a matrix of x
above y.

>> "p:" u_se< "Plot"
>> p:s_park 0 7 3 5
▁█▄▆
"""

from collections.abc import Callable

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import as_ints, count_of
from xetal.language.primitives.arithmetic import add, multiply, subtract, to_float
from xetal.language.primitives.record import Records
from xetal.language.runtime.extras import require_extra
from xetal.language.system.pictures import draw, limit_marks
from xetal.language.text.numerals import number_texts
from xetal.language.values.arrays import Array, Value, as_cells, from_text, shape_of
from xetal.libraries.plot import arguments, pictures, text
from xetal.libraries.plot.description import Picture

EXPORTS = Records()
export = EXPORTS.define

# What draws in matplotlib's place. The playground sets it.
other_renderer: Callable[[Picture], str] | None = None

_MOST_LINES = _MOST_IMAGES = 1000
_UNTITLED = ["", "", ""]


@export("b_ars", "Num a => Box Char -> a -> Char")
def bars(labels: Value, v: Value) -> Array:
    """A row of characters for each number: its label, a bar and the number.

    >> (e_nclose "all") p:b_ars 8
    all |######################################## 8
    """
    names, numbers = arguments.labelled("b_ars", labels, v)
    return text.bars(names, numbers, number_texts(as_cells(v)))


@export("s_park", "Num a => a -> Char")
def spark(v: Value) -> Array:
    """A line of blocks, from the lowest for the least number to the highest for the greatest.

    >> p:s_park 1 2 4 8
    ▁▂▄█
    """
    return text.spark(arguments.vector("s_park", v))


@export("h_istogram", "Num a => Int -> a -> Char")
def histogram(n: Value, v: Value) -> Array:
    """`b_ars` of how many numbers fall in each of n equal bins.

    >> 1 p:h_istogram 0 1 4
    0.00-4.00 |######################################## 3
    """
    return text.histogram(*arguments.bins("h_istogram", n, v))


@export("s_catter", "Num a => Int -> a -> Char")
def scatter(size: Value, xy: Value) -> Array:
    """A star for each point, on a page of this width and height.

    A range below 1 is not stretched, unless it would span fewer than three characters.

    >> 3 1 p:s_catter 2 2 r_eshape 0 9 5 5
    * *
    """
    if shape_of(size) != (2,):
        raise arguments.wrong_shape("s_catter", "a width and a height on its left", size)
    width, height = (arguments.extent("s_catter", extent) for extent in size.tolist())
    return text.scatter(width, height, arguments.points("s_catter", xy))


@export("l_inspace", "(Num a, Num b) => Int -> (a, b) -> Float", is_pure=True, is_traceable=True)
def linspace(n: Value, ends: tuple[Value, Value]) -> Value:
    """n evenly spaced numbers from lo to hi, given `(lo, hi)`.

    >> 3 p:l_inspace (0, 1)
    0.0 0.5 1.0
    """
    count = arguments.extent("l_inspace", n)
    if any(map(shape_of, ends)):
        raise arguments.mismatch("l_inspace", "one number for each end", *ends)
    low, high = map(to_float, ends)
    if count == 1:
        return as_cells(low)
    return add(low, multiply(subtract(high, low), np.arange(count) / (count - 1)))


@export("c_anDraw?", "Unit -> Bool")
def can_draw(_: None) -> bool:
    """Whether pictures can be drawn here. With it as a guard, a program runs without the extra.

    >> u:p_lot! := { v -> p:c_anDraw? @ ? p:l_ine! v; "" }
    >> _ := u:p_lot! 9 4 2 1
    >> p:c_anDraw? @
    1
    """
    try:
        _renderer()
    except XetalError:
        return False
    return True


@export("l_ine!", "Num a => a -> Char")
def line(v: Value) -> Value:
    """A picture of a line through the numbers, against their positions.

    >> 4 t_ake p:l_ine! 9 4 2 1
    <svg
    """
    return _show_lines("l_ine!", [], [arguments.against_positions("l_ine!", v)])


@export("l_ines!", "Num a => Box Char -> Box a -> Char")
def lines(names: Value, series: Value) -> Value:
    """A line for each boxed vector, with a legend of the names on the left.

    >> 4 t_ake "train" "test" p:l_ines! (e_nclose 9 4 1) c_at e_nclose 9 5 4
    <svg
    """
    curves = arguments.each("l_ines!", arguments.against_positions, series)
    return _show_lines("l_ines!", _UNTITLED + arguments.texts("l_ines!", names), curves)


@export("c_hart!", "Num a => Box Char -> Box a -> Char")
def chart(labels: Value, series: Value) -> Value:
    """The same, labelled with a title, the names of the x and y axes, and then those of the lines.

    >> 4 t_ake "Training" "step" "loss" p:c_hart! e_nclose 9 4 2 1
    <svg
    """
    curves = arguments.each("c_hart!", arguments.against_positions, series)
    return _show_lines("c_hart!", arguments.texts("c_hart!", labels), curves)


@export("f_unction!", "Float -> Char")
def function(xy: Value) -> Value:
    """Like `l_ine!`, through points that have their own x.

    >> 4 t_ake p:f_unction! 2 3 r_eshape 0.0 1 4 0 1 2
    <svg
    """
    return _show_lines("f_unction!", [], [arguments.points("f_unction!", xy)])


@export("f_unctions!", "Box Char -> Box Float -> Char")
def functions(names: Value, series: Value) -> Value:
    """Like `l_ines!`, with points in each box.

    >> 4 t_ake (e_nclose "root") p:f_unctions! e_nclose 2 3 r_eshape 0.0 1 4 0 1 2
    <svg
    """
    curves = arguments.each("f_unctions!", arguments.points, series)
    return _show_lines("f_unctions!", _UNTITLED + arguments.texts("f_unctions!", names), curves)


@export("f_unctionChart!", "Box Char -> Box Float -> Char")
def function_chart(labels: Value, series: Value) -> Value:
    """Like `c_hart!`, with points in each box.

    >> 4 t_ake "Root" "x" "y" p:f_unctionChart! e_nclose 2 3 r_eshape 0.0 1 4 0 1 2
    <svg
    """
    curves = arguments.each("f_unctionChart!", arguments.points, series)
    return _show_lines("f_unctionChart!", arguments.texts("f_unctionChart!", labels), curves)


@export("p_oints!", "Num a => Box Char -> (a, Int) -> Char")
def points(labels: Value, given: tuple[Value, Value]) -> Value:
    """A scatter plot of `(xy, groups)`, coloured by groups from 1. Labels are as for `c_hart!`.

    >> 4 t_ake "Pets" "age" "kg" "cat" "dog" p:p_oints! (2 3 r_eshape 3 1 7 4 3 30, 1 1 2)
    <svg
    """
    xy, groups = arguments.points("p_oints!", given[0]), as_ints(given[1])
    if groups.shape not in ((), xy.shape[1:]):
        raise arguments.mismatch("p_oints!", "a group for each point", xy, groups)
    if (groups < 1).any():
        hint = "if these groups count from 0, add 1 to them"
        raise XetalError("domain", f"groups count from 1, but one is {groups.min()}", hint=hint)
    limit_marks(xy.shape[1])
    groups = np.broadcast_to(groups, xy.shape[1])
    return _show(pictures.points(arguments.texts("p_oints!", labels), xy, groups))


@export("h_eat!", "Num a => (Box Char, Box Char) -> a -> Char")
def heat(names: tuple[Value, Value], m: Value) -> Value:
    """A heat map of a matrix, given `(rowNames, columnNames)`. An axis with no names is numbered.

    >> 4 t_ake ("cat" "dog", "cat" "dog") p:h_eat! 2 2 r_eshape 9 1 2 8
    <svg
    """
    if len(shape_of(m)) != 2 or not m.size:
        raise arguments.wrong_shape("h_eat!", "a matrix with at least one item", m)
    limit_marks(m.size)
    texts = [arguments.texts("h_eat!", given) for given in names]
    for axis, given, found, count in zip(("row", "column"), names, texts, m.shape, strict=True):
        if len(found) != count and any(found):
            raise arguments.mismatch("h_eat!", f"a name for each {axis}", given, m)
    row_names, column_names = (found if any(found) else [] for found in texts)
    return _show(pictures.heat(row_names, column_names, arguments.floats("h_eat!", m)))


@export("i_mages!", "Num a => Box Char -> a -> Char")
def images(captions: Value, stack: Value) -> Value:
    """A grid of pictures with a caption each: n by height by width, or n by 3 by those in colour.

    0 is black and 1 is white. If there are numbers outside that range, it widens to hold them.

    >> 4 t_ake "slash" "bar" p:i_mages! 2 2 2 r_eshape 0 1 1 0 0 1 0 1
    <svg
    """
    shape, texts = shape_of(stack), arguments.texts("i_mages!", captions)
    if len(shape) < 3 or shape[1:-2] not in ((), (1,), (3,)) or 0 in shape:
        wanted = "n by height by width, or n by 3 by height by width, with at least one pixel"
        hint = "one picture x is the stack `(1 c_at s_hape x) r_eshape x`"
        raise arguments.wrong_shape("i_mages!", wanted, stack, hint)
    if len(texts) != shape[0] and any(texts):
        raise arguments.mismatch("i_mages!", "a caption for each picture", captions, stack)
    if shape[0] > _MOST_IMAGES:
        raise XetalError("too-large", f"a grid has at most {_MOST_IMAGES} pictures, not {shape[0]}")
    channels = arguments.floats("i_mages!", stack).reshape(shape[0], -1, *shape[-2:])
    return _show(pictures.images(texts if any(texts) else [""] * shape[0], channels))


@export("h_istogram!", "Num a => Int -> a -> Char")
def histogram_picture(n: Value, v: Value) -> Value:
    """`h_istogram` as a picture.

    >> 4 t_ake 2 p:h_istogram! 0 1 1 4
    <svg
    """
    limit_marks(count_of("h_istogram!", n))
    edges, counts = arguments.bins("h_istogram!", n, v)
    if edges[0] == edges[-1]:  # the numbers are all equal, and one bar needs some width
        edges, counts = edges[0] + max(1, abs(edges[0]) / 1000) * np.array([-0.5, 0.5]), counts[:1]
    return _show(pictures.histogram(edges, counts))


@export("b_ars!", "Num a => Box Char -> a -> Char")
def bars_picture(labels: Value, v: Value) -> Value:
    """`b_ars` as a picture.

    >> 4 t_ake "few" "lots" p:b_ars! 1 8
    <svg
    """
    names, numbers = arguments.labelled("b_ars!", labels, v)
    limit_marks(len(names))
    return _show(pictures.bars(names, numbers))


def _renderer() -> Callable[[Picture], str]:
    if other_renderer:
        return other_renderer
    require_extra("plot", "a picture of Plot")
    from xetal.libraries.plot import canvas

    return canvas.svg


def _show(picture: Picture) -> Value:
    return draw(from_text(_renderer()(picture)))


def _show_lines(name: str, labels: list[str], curves: list[Array]) -> Value:
    if len(names := labels[3:]) > len(curves):
        message = f"`{name}` has names of shape {len(names)} for lines of shape {len(curves)}"
        raise XetalError("shape-mismatch", message, hint="each line is one box: `e_nclose` it")
    if len(curves) > _MOST_LINES:
        message = f"a picture has at most {_MOST_LINES} lines, not {len(curves)}"
        raise XetalError("too-large", message)
    limit_marks(sum(xy.shape[1] for xy in curves))
    return _show(pictures.lines(labels, curves))
