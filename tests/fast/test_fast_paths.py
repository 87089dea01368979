"""Every fast path against its plain twin: the same value, or the same error code."""

import threading
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from running import outcome, printed
from strategies import FLOATS, INTS, array, expressions, kinds, shapes

import xetal
from xetal import cores
from xetal.fast import threads
from xetal.fast.batches import budget
from xetal.language.primitives import core

DYADIC = "+ - * / d_iv m_od ^ m_ax m_in = != < >= e_q~ & |".split()
MONADIC = "n_eg a_bs f_loor c_eiling f_loat n_ot e_xp e_xpm1 l_og l_og1p s_qrt s_in e_rf".split()
FOLDING = st.sampled_from("+ - * / m_ax m_in & | = != < > <= >= ^ c_at l_eft r_ight".split())
data = st.data()


@pytest.fixture(autouse=True)
def low_thresholds(eager, monkeypatch):
    monkeypatch.setattr(budget, "BLOCK", 8)
    monkeypatch.setattr(core, "_TERMS_AT_ONCE", 8)


def hidden(name):
    """The same dyadic function, in a form that no shortcut recognises."""
    return f"{{ _l {name} _r }}"


def assert_twins(quick, plain, **variables):
    """A built-in has an identity where a lambda has none, so that is no difference."""
    expected = outcome(plain, plain=True, **variables)
    assert expected[0] == "no-identity" or outcome(quick, **variables) == expected


def assert_optimisations_agree(source, **variables):
    expected = outcome(source, plain=True, exact=True, **variables)
    assert expected[0] != "type-mismatch"
    assert outcome(source, exact=True, **variables) == expected


@settings(max_examples=300)
@given(data, kinds, shapes, st.sampled_from(DYADIC))
def test_dyadic_scalar_functions_on_arrays(data, kind, shape, name):
    x, y = (data.draw(array(kind, shape) | array(kind, ())) for _ in "xy")
    expected = outcome(f"x '{hidden(name)} e_ach y", plain=True, x=x, y=y)
    assert outcome(f"x {name} y", x=x, y=y) == outcome(f"x '{name} e_ach y", x=x, y=y) == expected


@given(kinds.flatmap(array), st.sampled_from(MONADIC))
def test_monadic_scalar_functions_on_arrays(x, name):
    assert outcome(f"{name} x", x=x) == outcome(f"'{{ {name} _r }} e_ach x", plain=True, x=x)


@settings(max_examples=400)
@given(
    kinds.flatmap(array), FOLDING, st.sampled_from(["r_/", "s_\\", "r_/_2", "r_/_31", "s_\\_21"])
)
def test_reduce_and_scan(x, name, fold):
    assert_twins(f"'{name} {fold} x", f"'{hidden(name)} {fold} x", x=x)


@given(array(["bits", "bools"]), st.sampled_from("< > <= >= = != & |".split()))
def test_scans_of_bits(x, name):
    assert_twins(f"'{name} s_\\ x", f"'{hidden(name)} s_\\ x", x=x)


@given(st.sampled_from("+-*/"), st.integers(0, 99))
def test_a_long_float_scan_differs_only_in_its_last_digits(name, seed):
    x = np.random.default_rng(seed).uniform(0.9, 1.1, 300)
    session = xetal.Session(exact=True)
    session["x"] = x
    running = xetal.eval(f"'{name} s_\\ x", x=x)
    np.testing.assert_allclose(running, session.eval(f"'{name} s_\\ x"), atol=1e-12, rtol=1e-12)


@settings(max_examples=200)
@given(kinds.flatmap(array), FOLDING, st.integers(-7, 7))
def test_windows(x, name, n):
    assert_twins(f"n '{name} n_wise x", f"n '{hidden(name)} n_wise x", x=x, n=n)


@settings(max_examples=200)
@given(data, kinds, shapes, shapes, st.just(("+", "*")) | st.tuples(FOLDING, FOLDING))
def test_inner_products(data, kind, left, right, names):
    x, y = data.draw(array(kind, left)), data.draw(array(kind, left[-1:] + right[1:2]))
    f, g = names
    assert_twins(f"x '{f} '{g} i_nner y", f"x '{hidden(f)} '{hidden(g)} i_nner y", x=x, y=y)


@pytest.mark.parametrize("largest", [1, 2**24, 2**28, 2**29, 2**32])
def test_large_int_products_are_exact(largest):
    x, y = np.random.default_rng(1).integers(-largest, largest + 1, (2, 20, 20))
    assert_twins("x '+ '* i_nner y", f"x '{hidden('+')} '{hidden('*')} i_nner y", x=x, y=y)


def test_large_float_products_are_exact_on_request():
    x, y = np.random.default_rng(1).normal(size=(2, 16, 16))
    plain = f"x '{hidden('+')} '{hidden('*')} i_nner y"
    assert printed("x '+ '* i_nner y", exact=True, x=x, y=y) == printed(plain, x=x, y=y)
    quick = xetal.eval("x '+ '* i_nner y", x=x, y=y)
    np.testing.assert_allclose(quick, xetal.eval(plain, x=x, y=y), atol=1e-13)


@settings(max_examples=300)
@given(data, kinds, shapes)
def test_chains_and_inline_arithmetic(data, kind, shape):
    x, y = (data.draw(array(kind, shape) | array(kind)) for _ in "xy")
    body = data.draw(expressions(kind, ["a", "b", "y"]))
    assert_optimisations_agree(f"x {{ a b -> {body} }} y", x=x, y=y)


@settings(max_examples=150)
@given(data, kinds, shapes)
def test_the_chains_that_end_a_function(data, kind, shape):
    x, y = (data.draw(array(kind, shape) | array(kind, ()) | array(kind)) for _ in "xy")
    c, d, first, second = (
        data.draw(expressions(kind, list(names))) for names in ("ab", "ac", "cd", "b")
    )
    source = f"x {{ a b -> p_rint! 1; c := {c}; d := {d}; ({first}, {second}) }} y"
    assert_optimisations_agree(source, x=x, y=y)


@pytest.mark.parametrize(
    ("left", "right"), [((16, 16), (16, 3)), ((16, 16), (3, 16)), ((256,), (256,))]
)
def test_a_matrix_product_inside_a_function(left, right):
    x, y = (np.random.default_rng(1).integers(9, size=shape) / 2 for shape in (left, right))
    assert_twins("x { _l '+ '* i_nner _r } y", "x '+ '* i_nner y", x=x, y=y)


@given(array(FLOATS), st.sampled_from([(), (3,), (16, 16)]), st.sampled_from(MONADIC[6:]))
def test_a_math_function_inside_a_function(x, shape, name):
    source, x = f"u:f_ := {{ {name} _r }}; u:f_ x", np.resize(x, shape)
    assert outcome(source, x=x) == outcome(source, plain=True, x=x)


@pytest.mark.parametrize("zero_at", [0, 5, 500, 999])
def test_an_error_in_any_block_is_reported(zero_at):
    x = np.arange(1000) - zero_at
    assert printed("1 + 12 d_iv x", x=x) == "division-by-zero"


def test_a_result_that_begins_as_bools_may_go_on_as_ints():
    expected = " ".join(["1"] * 49 + [str(n) for n in range(50, 101)])
    assert printed("'{ n -> n < 50 ? n > 0; n } e_ach r_ange 100") == expected


def test_a_failure_on_the_second_thread_reaches_the_first():
    helper_has_begun = threading.Event()

    def work(job):
        if threading.current_thread() is threading.main_thread():
            helper_has_begun.wait(10)
        else:
            helper_has_begun.set()
            raise MemoryError

    with mock.patch.object(cores, "usable", lambda: 2), pytest.raises(MemoryError):
        threads.share_out(work, range(10))


def test_a_chain_keeps_the_order_of_effects_and_errors():
    for source in ("(p_rint! x) + 2 * x d_iv 0", "(1 + x d_iv 0) * 2 - p_rint! x"):
        assert_optimisations_agree(source, x=np.arange(9))
    for source in (
        "(p_rint! x) - 2 * 1 - x",
        "(p_rint! x) - 2 * x - 1 2",
        "(p_rint! x) - 2 / 1 - x",
    ):
        assert_optimisations_agree(source, x=np.arange(9.0))


@settings(max_examples=300)
@given(data, kinds, st.sampled_from(["x '{} t_able y", "x '{} e_ach x", "(e_ach {} k)_ x"]))
def test_scalar_lambdas(data, kind, call):
    x, y, k = data.draw(array(kind)), data.draw(array(kind)), data.draw(array(kind, ()))
    helper, local, first, second, third = (
        data.draw(expressions(kind, names))
        for names in (["_r"], ["a", "b", "k"], ["a", "d"], ["b", "d"], ["a", "b"])
    )
    endings = [f"u:h_ {third}", f"a < 1 ? {third}", "(f_loor a) s_elect 5 6 7"]
    ending = data.draw(st.sampled_from(endings))
    function = f"{{ a b -> d := {local}; a > b ? {first}; d = 0 ? {second}; {ending} }}"
    use = call.format("u:f_")
    source = f"u:h_ := {{ _r + {helper} }}\nu:f_ := {function}\n{use}"
    assert_optimisations_agree(source, x=x, y=y, k=k)


def test_a_batch_reads_a_changing_variable_when_it_runs():
    assert printed("k! := 1; g := ('{ _r * k! } l_eft 0); k! := 2; (e_ach g)_ 1 2 3") == "2 4 6"


@given(data, kinds)
def test_recursive_functions(data, kind):
    x = data.draw(array(kind, ()) | array(kind))
    base, step, result = (data.draw(expressions(kind, n)) for n in (["a", "x"], ["a"], ["a", "r"]))
    function = f"{{ n a -> n = 0 ? {base}; r := (n - 1) u:f_ {step}; {result} }}"
    assert_optimisations_agree(f"u:f_ := {function}; 2 u:f_ x", x=x)


@given(data, kinds, st.sampled_from(["=", "!=", "m_atch"]), st.sampled_from(["_r", "2 t_ake _r"]))
def test_a_table_of_boxes(data, kind, name, content):
    x, y = data.draw(array(kind)), data.draw(array(kind))
    content = f"({content}, 1 2)" if name == "m_atch" else content
    boxed = f"a := '{{ {content} }} m_ap x; b := (r_avel a) c_at r_avel '{{ {content} }} m_ap y"
    assert_twins(f"{boxed}; a '{name} t_able b", f"{boxed}; a '{hidden(name)} t_able b", x=x, y=y)


@given(kinds.flatmap(array), kinds.flatmap(array), st.sampled_from(["l_eft", "r_ight"]))
def test_spreading(x, y, name):
    assert_twins(f"x '{name} t_able y", f"x '{hidden(name)} t_able y", x=x, y=y)


@given(array(INTS), shapes)
def test_a_repeating_reshape(x, leading):
    if x.size:
        shape = np.array((*leading, 9, 9, *x.shape[::-1]), int)
        assert np.array_equal(xetal.eval("s r_eshape x", s=shape, x=x), np.resize(x, shape))


@given(
    array(INTS, (3, 4, 2)),
    st.sampled_from(
        [[-1, 0, 1], [2, 1], [5], [0, 0], [2**63 - 1, -(2**63)], [0, 2, 1], [*range(9)]]
    ),
    st.sampled_from(["12", "31", "23"]),
)
def test_rotations(x, amounts, axes):
    j, k = (int(axis) - 1 for axis in axes)
    rolls = [
        [np.roll(x, (-a % x.shape[j], -b % x.shape[k]), (j, k)) for b in amounts] for a in amounts
    ]
    assert np.array_equal(xetal.eval(f"n o_-_{axes} x", n=amounts, x=x), rolls)


@settings(max_examples=200)
@given(data, kinds, shapes.filter(len))
def test_sorting_and_searching(data, kind, shape):
    x, y = (np.nan_to_num(data.draw(array(kind, (n, *shape[1:]))) * 1) for n in (shape[0], 6))
    cells, wanted = x.tolist(), y.tolist()
    grade = sorted(range(len(cells)), key=cells.__getitem__)
    firsts = [at for at, cell in enumerate(cells) if cells.index(cell) == at]
    assert (xetal.eval("g_rade x", x=x) - 1).tolist() == grade
    assert printed("s_ort x", x=x) == printed("x", x=x[grade])
    assert printed("u_nique x", x=x) == printed("x", x=x[firsts])
    places = [[*cells, cell].index(cell) + 1 for cell in wanted]
    assert xetal.eval("x i_ndexOf y", x=x, y=y).tolist() == places
    members = [item in x.ravel().tolist() for item in y.ravel().tolist()]
    assert xetal.eval("r_avel y m_ember? x", x=x, y=y).tolist() == members


@given(array(FLOATS) | st.lists(st.floats()).map(np.array))
def test_number_text(x):
    text = printed("r_avel x", x=x)
    assert text == " ".join(printed("x", x=item) for item in x.flat)
    assert printed("n_umbers text", text=text) == text
    assert printed("n_umbers text", text=text + "\u00a0") == text


def test_long_number_text():
    x = np.random.default_rng(1).uniform(1, 9, 20_000)
    assert xetal.eval("f_ormat x", x=x) == " ".join(map(repr, x.tolist()))
    assert np.array_equal(xetal.eval("n_umbers f_ormat x", x=x), x)


@given(st.lists(st.sampled_from([1, 6, 2**62 + 1, 2**63 - 1, 10**9]), min_size=17, max_size=20))
def test_rolls(sides):
    assert outcome("(r_oll! 99, r_oll! n)", n=sides) == outcome(
        "(r_oll! 99, 'r_oll! e_ach n)", n=sides
    )


def test_a_large_softmax_differs_only_in_its_last_digits():
    scores = np.random.default_rng(1).normal(size=(3, 40, 30)).T - 1e9 * np.tri(40, 3)
    session = xetal.Session(exact=True)
    session["x"], source = scores, '"nn:" u_se< "NN"; nn:s_oftmax x'
    np.testing.assert_allclose(xetal.eval(source, x=scores), session.eval(source), rtol=1e-14)


@settings(max_examples=200)
@given(st.integers(0, 17), st.integers(0, 17), st.integers(0, 99))
def test_decimals_of_any_length_print_alike(digits, places, seed):
    wholes = np.random.default_rng(seed).integers(0, 10**digits, 30) // 10 ** (np.arange(30) % 9)
    x = np.append(wholes, 10**digits - 1) * np.resize([1.0, -1.0], 31) / 10**places
    assert outcome("f_ormat x", x=x) == outcome("f_ormat x", plain=True, x=x)


@pytest.mark.parametrize("odd", [-np.inf, np.inf, np.nan, -1e308, 1e308])
@pytest.mark.parametrize("shape", [(300, 1), (60, 5), (4, 15, 5)])
def test_the_log_softmax_of_short_rows(shape, odd):
    x = np.random.default_rng(1).normal(size=shape)
    x.flat[::7] = x[-1] = odd
    source = '"nn:" u_se< "NN"; nn:l_ogSoftmax x'
    quick, plain = (xetal.Session(plain=each) for each in (False, True))
    quick["x"] = plain["x"] = x
    np.testing.assert_allclose(quick.eval(source), plain.eval(source), atol=1e-14, strict=True)


@pytest.mark.parametrize("space", [" ", "\n", " \t\r\x0b\x0c", "\xa0", "\x85", "\x1c", "\x00"])
@pytest.mark.parametrize("odd", ["1e-7", "+5", "nan", "-inf", "0" * 30 + "1", "-", "1_0", "1.2.3"])
def test_many_numbers_are_read_alike(space, odd):
    words = [*map(str, np.random.default_rng(1).normal(size=600).round(9)), odd, "-0", ".5", "7."]
    x = " ".join(words[:9]) + space + " ".join(words[9:])
    assert outcome("n_umbers x", x=x) == outcome("n_umbers x", plain=True, x=x)
