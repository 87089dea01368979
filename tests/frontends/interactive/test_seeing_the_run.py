"""`xetal ir`, what `)time` says of operands, and `explain --into`."""

from unittest import mock

import pytest

CHAIN = "u:f_ := { x -> x = 0 ? 0.5; 1 + 2 * x }\np_rint! u:f_ 3"


def lines_of(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    return [" ".join(line.split()) for line in outcome.out.splitlines()]


def test_the_ir_as_it_is_lowered(xetal):
    assert xetal("ir", "-e", CHAIN).out.split("\n\n")[1:] == [
        "line 2()\n  %1: Float = call u:f_ 3.0\n  %2: Float = builtin p_rint! %1\n  return %2",
        "u:f_(x: Float)\n"
        "  %1: Int = builtin = x, 0.0\n"
        "  if %1\n"
        "    return 0.5\n"
        "  %2: Float = builtin * 2.0, x\n"
        "  %3: Float = builtin + 1.0, %2\n"
        "  return %3\n",
    ]


def test_the_passes_fuse_and_free(xetal):
    lines = lines_of(xetal("ir", "--passes", "-e", CHAIN))
    assert any("builtin chain" in line and "frees x" in line for line in lines)
    assert "chain(x: Float)" in lines


def test_the_passes_amend_in_place(xetal):
    source = "u:f_ := { v -> (v a_mend (1, 0)) a_mend (2, 0) }; u:f_ 1 2"
    for flags, counts in [((), [2, 0]), (["--passes"], [0, 2]), (["--passes", "--plain"], [2, 0])]:
        text = xetal("ir", *flags, "-e", source).out
        assert [text.count("builtin a_mend"), text.count("builtin overwrite")] == counts


@pytest.mark.parametrize(
    ("code", "operator", "reason"),
    [
        ("'{ t_ally f_ormat _r } e_ach v", "e_ach", "it calls `f_ormat`"),
        (
            "0 '{ '+ r_/ r_ange _r } r_ank v",
            "r_ank",
            "a count or a shape differs from item to item",
        ),
        ("v '{ n! := _l; _r } t_able 1 2", "t_able", "it assigns to a `!` variable"),
        ("'{ _l + _r } r_/ v", "r_/", "each call needs the result of the one before"),
        ("'r_ange m_ap v", "m_ap", "each result goes into a box"),
        ("(e_ach d_isclose kept)_ v", "e_ach", "it calls `f_ormat`"),
    ],
)
def test_time_says_each_time_why_an_operand_ran_item_by_item(xetal, code, operator, reason):
    start = "v := r_ange 99; n! := 0; kept := e_nclose '{ t_ally f_ormat 1 + _r }\n"
    lines = lines_of(xetal(stdin=start + f")time _ := {code}\n" * 2 + ")time _ := v"))
    notes = [
        line[:5] if line.startswith("time:") else line for line in lines if "staged" not in line
    ]
    note = f"`{operator}` ran its operand item by item: {reason}"
    assert notes == ["time:", note, "time:", note, "time:"]


def test_time_says_nothing_of_a_batch_or_of_a_few_items(xetal):
    typed = ")time _ := '{ 2 * _r } e_ach r_ange 99\n)time _ := 'p_rint! e_ach 7"
    assert "item by item" not in xetal(stdin=typed).out


def test_explain_steps_into_functions_when_asked(xetal):
    source = "u:s_q := { _r * _r }; u:f_ := { x -> 1 + u:s_q x }; u:f_ 3"
    assert lines_of(xetal("explain", "-e", source))[-2:] == ["u:f_ 3", "#1 u:f_ 3 Int scalar 10"]
    steps = lines_of(xetal("explain", "--into", "-e", source))[-8:]
    assert [(step.split()[:2], step.split()[-1]) for step in steps] == [
        (["in", "u:f_"], "u:f_"),
        (["x", mock.ANY], "3"),
        (["in", "u:s_q"], "u:s_q"),
        (["_r", mock.ANY], "3"),
        (["#1", "_r"], "9"),
        (["#2", "u:s_q"], "9"),
        (["#3", "1"], "10"),
        (["#4", "u:f_"], "10"),
    ]
    assert lines_of(xetal(stdin=f")explain --into {source}"))[-8:] == steps


def test_explain_gives_the_type_that_a_generic_function_has_in_this_call(xetal):
    definitions = '"ad:" u_se< "Grad"; u:s_q := { x -> x * x }; '
    for call, type_ in [("u:s_q 3", "Int"), ("u:s_q 0.5", "Float"), ("'u:s_q ad:g_rad 3", "Float")]:
        parameter, step = lines_of(xetal("explain", "--into", "-e", definitions + call))[-3:-1]
        assert parameter.startswith(f"x {type_} scalar")
        assert step.startswith(f"#1 x * x {type_} scalar")


def test_explain_writes_small_and_large_floats_as_literals(xetal):
    assert lines_of(xetal("explain", "-e", "1e-7 1e20 0 / 3"))[-1].endswith("3.333e-8 3.333e19 0.0")


def test_explain_enters_a_function_once_and_shows_the_steps_before_an_error(xetal):
    source = "u:f_ := { n -> n = 0 ? 1 d_iv n; u:f_ n - 1 }; 'u:f_ e_ach r_ange 30"
    status, out, err = xetal("explain", "--into", "-e", source)
    assert (status, out.count("in u:f_"), out.count("n - 1")) == (1, 1, 2)
    assert err.startswith("error[division-by-zero]") and "-e:1:24" in err


@pytest.mark.parametrize(
    ("code", "row"),
    [
        ("v", "v Int shape 3 1 2 3"),
        ("w := v", "w Int shape 3 1 2 3"),
        ("1.5 2", "1.5 2 Float shape 2 1.5 2.0"),
        ("(v, 1)", "(v, 1) (Int, Int) shapes (3, scalar) (1 2 3, 1)"),
        (
            "4 4 r_eshape 1 2",
            "#1 4 4 r_eshape 1 2 Int shape 4 4 1 2 1 2 / 1 2 1 2 / 1 2 1 2 / 1 2 1 2",
        ),
        ("r_ange 1000", "#1 r_ange 1000 Int shape 1000 1 2 3 ... 998 999 1000"),
        ("9 9 r_eshape r_ange 81", "shape 9 9 1 2 3 ... 7 8 9 / ... / 73 74 75 ... 79 80 81"),
        ("'r_ange m_ap 20 20 30", "Box Int shape 3, holding 2 × <20> <30>"),
    ],
)
def test_explain_always_gives_a_shape_and_the_corners(xetal, monkeypatch, code, row):
    monkeypatch.setenv("COLUMNS", "100")
    assert lines_of(xetal(stdin=f"v := 1 2 3\n)explain {code}"))[-1].endswith(row)


MODEL = """\
u:b_lock := { x (W, b, (g, c)) -> (x '+ '* i_nner W) + (s_hape x) r_eshape b + g * c }
u:l_oss := { (E, B, C, _) -> '+ r_/ r_avel (E u:b_lock B) u:b_lock C }
B := (16 16 r_eshape 0.123456, 16 r_eshape 0.5, (16 r_eshape 0.5, 16 r_eshape 0.5))
P := (40 16 r_eshape -1.23456, B, B, '{ _u -> B } m_ap r_ange 4)
"""
LAYOUT = "(40 16, (16 16, 16, (16, 16)), (16 16, 16, (16, 16)), 4 × <(16 16, 16, (16, 16))>)"


@pytest.mark.parametrize("columns", [60, 80, 200])
def test_explain_keeps_a_model_within_the_width(xetal, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    out = xetal("explain", "--into", "-e", MODEL + "u:l_oss P").out
    assert max(map(len, out.splitlines())) <= columns
    assert f"P tuple shapes {LAYOUT}" in " ".join(out.split())
    if columns >= 80:
        steps = [line for line in out.splitlines() if "i_nner) W" in line]
        assert steps and all("shape 40 16 " in line and "-2.44" in line for line in steps)


def test_vars_gives_the_shapes_of_the_parts(xetal):
    *_, weights, boxed, words = lines_of(
        xetal(stdin=MODEL + 'b := e_nclose 1 2; t := "a" "bc"\n)vars')
    )
    assert weights.endswith(f", shapes {LAYOUT}")
    assert (boxed, words) == ("b : Box Int, a scalar, holding <2>", "t : Box Char, shape 2")
