"""Generated operands give the same by default as with `--plain`, and really are batched.

The same means values to the bit, what is printed and its order, and an error's code, words and
place. From 256 items on, Floats keep their bits only with `--exact`.
"""

import re
import sys
import threading
import time
from collections import Counter

import pytest
from operands import Writer, behaviour
from running import outcome

from xetal.fast import engine, threads
from xetal.fast.batches import blocks, budget
from xetal.fast.passes import fusing
from xetal.language.primitives.record import BUILTINS
from xetal.language.primitives.scalar import EXACT_BELOW
from xetal.libraries import nn

OPERATORS = {"e_ach", "r_ank", "t_able", "i_nner", "n_wise", "c_ells"}


def agreed(program, exact=False):
    """The code of the program's error, or None."""
    expected = behaviour(program, plain=True, exact=exact)
    assert behaviour(program, exact=exact) == expected, program
    return expected[1]


def test_operands_are_made_of_every_built_in_and_all_of_nn():
    text = "\n".join(Writer(seed).program(3, depth=3) for seed in range(400))
    words = set(re.findall(r"[^\s()';,]+", re.sub(r"(?<=[^\s])_\d\b", "", text)))
    assert {*BUILTINS, *(f"nn:{name}" for name in nn.EXPORTS)} - words == set()


def test_small_operands_on_the_paths_meant_for_large_ones(eager, batches, writers):
    endings = Counter()
    for writer in writers(250):
        writer.extremes = writer.pick([0, 0, 0.05, 0.4])
        endings[agreed(writer.program(writer.pick([0, 1, 2, 3, 5, 7])))] += 1
    assert {name for name in batches if batches[name] >= 10} == OPERATORS
    assert endings[None] > endings.total() / 2
    assert {"integer-overflow", "index", "no-guard-matched", "empty"} <= set(endings)


def test_small_operands_as_generated_code(eager, batches, writers, monkeypatch):
    monkeypatch.setattr(engine, "MANY", 10**9)
    for writer in writers(60):
        agreed(writer.program(3))
    assert not batches


@pytest.mark.parametrize("count", [engine.MANY, engine.HOT, EXACT_BELOW])
@pytest.mark.parametrize("step", [-1, 0])
def test_both_sides_of_a_threshold(count, step, batches, writers):
    for writer in writers(15):
        agreed(writer.program(count + step, depth=1), exact=count > engine.MANY)
    assert batches.total() >= 5 or count + step < engine.MANY


@pytest.fixture
def restless_threads():
    """The threads give way to each other wherever they use what the blocks share."""

    def give_way(frame, event, argument):
        if event == "c_return" and frame.f_globals is vars(blocks):
            time.sleep(1e-6)

    threading.setprofile(give_way)
    sys.setprofile(give_way)
    yield
    sys.setprofile(None)
    threading.setprofile(None)


def test_blocks_may_finish_at_any_moment(restless_threads, monkeypatch):
    monkeypatch.setattr(budget, "BLOCK", 8)
    monkeypatch.setattr(budget, "_ALLOWANCE", 1e5)
    agreed("'+ r_/ '{ _r * _r } e_ach r_ange 9000")


def test_many_blocks_on_two_threads(batches, writers, monkeypatch):
    monkeypatch.setattr(budget, "BLOCK", 128)
    monkeypatch.setattr(threads, "MANY", 1)
    for writer in writers(15):
        agreed(writer.program(300, depth=1), exact=True)
    assert batches.total() >= 5


def test_small_chains_in_blocks(eager, writers):
    for writer in writers(60):
        agreed(writer.chain(writer.pick([1, 2, 5, 40])), exact=True)  # as they count as large


@pytest.mark.parametrize("count", [fusing.LARGE - 1, budget.BLOCK + 1])
@pytest.mark.parametrize(
    "work",
    [
        "1 + 2 * x m_od 7",
        "'{ n -> n > 9 ? n m_od 7; n_eg n } e_ach x",
        "'{ n -> 5 d_iv n - t_ally x } e_ach x",  # only the last item fails
    ],
)
def test_both_sides_of_the_real_block_size(count, work):
    code = agreed(f"x := r_ange {count}; y := {work}; ('+ r_/ x * y, -2 t_ake y)")
    assert code == ("division-by-zero" if "d_iv" in work else None)


@pytest.mark.parametrize(
    "call",
    [
        "'{ _r m_ember? 1 2 3 } e_ach v",
        "1 '{ 5 m_ember? _r } r_ank M",
        "'{ n -> n > 50 ? n; 2 * n } e_ach v",
        "'{ _r s_elect v } e_ach r_ev v",
        "'{ (a, b) := (_r, 2); a * b } e_ach v",
        "'{ n -> g_o := { k -> k = 0 ? n; 1 + g_o k - 1 }; g_o 3 } e_ach v",
        "'{ n -> { ~x -> n > 9 ? x; 0 } 99 d_iv n - 1 } e_ach v",
        "1 's_ort r_ank M",
        "1 '{ '+ s_\\ r_ev _r } r_ank M",
        "1 '{ _r '+ '* i_nner o_\\ M } r_ank M",
        "1 '{ r -> '{ _r - f_irst r } e_ach r } r_ank M",
        "1 'nn:s_oftmax r_ank M",
        "v '{ a_bs _l - _r } t_able v",
        "M 'm_in '{ _l + _r } i_nner o_\\ M",
        "3 '{ _l + 2 * _r } n_wise v",
        "(0, v) '{ _l * _r } a:c_ells (1, M)",
    ],
)
def test_what_should_be_batched_is(call, batches):
    libraries = '"nn:" u_se< "NN"; "a:" u_se< "Arrays"'
    assert not agreed(f"{libraries}; v := r_ange 80; M := 80 3 r_eshape 5 3 9 1; {call}")
    assert batches.total()


@pytest.mark.parametrize(
    "program",
    [
        "{ ~x -> y := '{ _r + '+ r_/ x } e_ach v; (y, x) } '{ 2 * _r } e_ach v",
        "{ ~x -> '{ t_ally f_ormat _r + '+ r_/ x } e_ach v } '{ 2 * _r } e_ach v",
        "k! := 0; { ~x -> '{ n -> n > 40 ? x; k! := n } e_ach v } k! + 1",
    ],
)
def test_a_batch_leaves_nothing_in_a_lazy_argument(program):
    assert not agreed(f"v := r_ange 80; {program}")


@pytest.mark.parametrize(
    "program",
    [
        "'{ w -> '+ r_/ '{ n -> STEPS } e_ach v } g:g_rad 1.0",
        "'{ n -> '{ w -> '+ r_/ '{ _r + { STEPS + _r } 0 } e_ach 1 2 } g:g_rad 1.0 } e_ach v",
    ],
)
def test_a_batch_does_not_write_over_what_a_gradient_needs(program, batches):
    steps = "t := 2 * n; u := t * w; s := t + 1; u + s"
    start = '"g:" u_se< "Grad"; v := f_loat r_ange 80'
    assert not agreed(f"{start}; {program.replace('STEPS', steps)}")
    assert batches.total()


def test_gradients_through_generated_operands(eager, batches, writers):
    """A batch adds the slopes of its items in another order, so the last digits may differ."""
    moved = 0
    for writer in writers(60):
        writer.extremes = 0
        program = writer.gradient(3, depth=1)
        (text, *error), (expected, *plain_error) = (
            behaviour(program, plain=it) for it in (False, True)
        )
        assert error == plain_error, program
        if error == [None]:
            slopes, wanted = (it.splitlines()[-2].split()[1:] for it in (text, expected))
            assert [*map(float, slopes)] == pytest.approx([*map(float, wanted)]), program
            moved += any(map(float, wanted))
    assert moved >= 10 and batches.total() >= 10


@pytest.mark.parametrize("rare", [1, 150, 300])
@pytest.mark.parametrize(
    "use",
    [
        "'{ _r = RARE ? 0; 6000 d_iv _r - RARE } e_ach v",
        "'{ _r != RARE ? 6000 d_iv _r - RARE; _r = 1 } e_ach v",
        "'{ _r = RARE ? 0; _r = 2 ? 7; 6000 d_iv _r - 2 } e_ach v",
        "'{ _r = RARE ? 0; 6000 d_iv _r - 7 } e_ach v",
        "v - '{ _r > RARE ? _r; 0 } e_ach v",
        "w := f_loat v; w - '{ _r < RARE ? 0.5; f_loat _r } e_ach w",
        "'{ _r < RARE ? _r > 9; _r > 200 ? _r; 3 } e_ach v",
        "v '{ a b -> a = RARE ? b; b + 6000 d_iv a - RARE } t_able 1 2 3",
        "1 '{ RARE = f_irst _r ? 0 0; r_ev _r } r_ank v '* t_able 1 2",
        "u:g_o := { n -> n = RARE ? 0; 2 * n }; '{ 1 + u:g_o _r } e_ach v",
    ],
)
@pytest.mark.parametrize("block", [100, budget.BLOCK])
def test_guards_that_split_the_items_unevenly(monkeypatch, use, rare, block):
    monkeypatch.setattr(budget, "BLOCK", block)
    source = f"v := r_ange 300; {use}".replace("RARE", str(rare))
    assert outcome(source) == outcome(source, plain=True)
    assert outcome(source)[0] != "type-mismatch"
