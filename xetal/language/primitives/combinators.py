"""Functions that only call functions or pass values on."""

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.loops import Loop
from xetal.language.primitives.record import builtin
from xetal.language.runtime.engine import engine
from xetal.language.values.arrays import Value
from xetal.language.values.functions import apply, apply_two


@builtin("p_ower", "Any a => (a -> a) -> Int -> a -> a")
def repeat(f: Value, n: Value, x: Value) -> Value:
    """Apply the operand n times. With a tuple as its state, this is the usual loop.

    >> 10 '{ 2 * _r } p_ower 1
    1024
    """
    times = count_of("p_ower", n, "domain")
    if times < 0:
        raise XetalError("domain", f"`p_ower` cannot repeat {times} times")
    with Loop("p_ower", f, x, times) as loop:
        del x  # so that the loop has the only reference, and can free it
        return engine().iterate(loop)


@builtin("c_ompose", "(Any a, Any b, Any c) => (a -> b) -> (b -> c) -> a -> c")
def compose(g: Value, f: Value, x: Value) -> Value:
    """`'f 'g c_ompose x` is `f g x`.

    >> 'n_eg 'a_bs c_ompose -3
    -3
    """
    return apply(f, apply(g, x))


@builtin("s_wap", "(Any a, Any b, Any c) => (a -> b -> c) -> b -> a -> c")
def swap(f: Value, x: Value, y: Value) -> Value:
    """`x 'f s_wap y` is `y f x`.

    >> 1 '- s_wap 10
    9
    """
    return apply_two(f, y, x)


@builtin("i_d", "Any a => a -> a")
def identity(x: Value) -> Value:
    """The argument itself.

    >> i_d 7
    7
    """
    return x


@builtin("l_eft", "(Any a, Any b) => a -> b -> a")
def left(x: Value, y: Value) -> Value:
    """The left argument.

    >> 1 2 l_eft 3
    1 2
    """
    return x


@builtin("r_ight", "(Any a, Any b) => a -> b -> b")
def right(x: Value, y: Value) -> Value:
    """The right argument.

    >> 1 2 r_ight 3
    3
    """
    return y
