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


def test_the_passes_amend_in_place_only_what_is_owned(xetal):
    source = "u:f_ := { v -> (v a_mend (1, 0)) a_mend (2, 0) }; u:f_ 1 2"
    for flags, counts in [((), [2, 0]), (["--passes"], [1, 1]), (["--passes", "--plain"], [2, 0])]:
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
    notes = [line[:5] if line.startswith("time:") else line for line in lines]
    note = f"`{operator}` ran its operand item by item: {reason}"
    assert notes == ["time:", note, "time:", note, "time:"]


def test_time_says_nothing_of_a_batch_or_of_a_few_items(xetal):
    typed = ")time _ := '{ 2 * _r } e_ach r_ange 99\n)time _ := 'p_rint! e_ach 7"
    assert "item by item" not in xetal(stdin=typed).out
    assert "item by item: this is a plain run" in xetal("--plain", stdin=typed).out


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
