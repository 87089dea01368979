"""Gradients of generated programs against finite differences, however the program is run."""

import io

import numpy as np
import operands
import pytest
from operands import FLOAT, INT, Writer

from xetal import Session, XetalError

# These go through text or rounding, which hold a value fixed though it moves in small steps.
HELD_FIXED = ("f_ormat", "d_isplay", "a:r_ound")
COUNTS = [1, 3, 15, 17, 255, 257]
STEP = 1e-6


class SmoothWriter(Writer):
    """Its Floats are all different, so that a program is seldom at a tie or a corner."""

    def __init__(self, seed):
        super().__init__(seed, (INT, FLOAT), HELD_FIXED)
        self.extremes = 0

    def data(self, kind, shape):
        if kind != FLOAT:
            return super().data(kind, shape)
        items = [f"{self.chance.uniform(-2, 2):.6f}" for _ in range(7)]
        return operands.reshaped(shape, " ".join(items))

    def body(self, count):
        """The shape of x, and code that makes one Float of it."""
        shape = (count, *self.shape([0, 0, 1]))
        names = {"x": (FLOAT, shape)}

        def argument(*given):
            return self.expression(*given, names, 1)

        if self.seldom(0.6):
            code = self.operator(FLOAT, shape[:1], shape[1:], names, 2, argument)
        else:
            code = self.expression(FLOAT, shape, names, 3)
        return shape, f"y := r_avel {code}; '+ r_/ (s_in y) * c_os f_loat r_ange t_ally y"


def agrees(function, slope, x, direction):
    """Whether the slope is that of the function along a direction. None where that is unclear."""
    below, here, above = (np.asarray(function(x + by * direction)) for by in (-STEP, 0, STEP))
    left, right = (here - below) / STEP, (above - here) / STEP
    if not np.allclose(left, right, rtol=1e-3, atol=1e-3) or not np.isfinite(here).all():
        return None
    return np.allclose(slope, (left + right) / 2, rtol=1e-3, atol=1e-4)


def verdicts(seed, plain):
    shape, body = SmoothWriter(seed).body(COUNTS[seed % len(COUNTS)])
    x, direction = np.random.default_rng(seed).normal(size=(2, *shape))
    session = Session(seed=1, plain=plain, output=io.StringIO())
    session["direction"] = direction
    try:
        session.eval(f"""{operands.PRELUDE}"ad:" u_se< "Grad"
            u:f_ := {{ x -> _ := x * direction; {body} }}
            u:s_lope := {{ x -> '+ r_/ r_avel direction * 'u:f_ ad:g_rad x }}
            u:b_end := {{ x -> '+ r_/ r_avel direction * 'u:s_lope ad:g_rad x }}
            u:e_ach := {{ x -> '{{ k -> u:s_lope x * k }} e_ach 1.0 0.9 1.1 }}""")
        f, slope, bend = (session[name] for name in ("u:f_", "u:s_lope", "u:b_end"))
        if "count!" in body or not np.isfinite(f(x)):
            return
    except XetalError:
        return  # the writer makes some wrong programs on purpose
    try:
        yield body, (first := agrees(f, slope(x), x, direction))
        if first:
            yield body, agrees(slope, bend(x), x, direction)
            one_by_one = [slope(x * k) for k in (1.0, 0.9, 1.1)]
            yield body, np.allclose(session["u:e_ach"](x), one_by_one, rtol=1e-6, equal_nan=True)
    except XetalError as error:
        assert error.code in ("domain", "index", "division-by-zero", "no-match"), body


@pytest.mark.parametrize("way", ["default", "plain", "eager"])
def test_first_and_second_slopes_agree_with_differences(way, request):
    if way == "eager":
        request.getfixturevalue("eager")
    seeds = range((12 if way == "plain" else 30) * request.config.getoption("--effort"))
    found = [(seed, *it) for seed in seeds for it in verdicts(seed, plain=way == "plain")]
    assert [(seed, body) for seed, body, verdict in found if verdict is False] == []
    assert sum(verdict is True for *_, verdict in found) > len(seeds)
