"""Habits of libraries that were written for the original."""

import pytest


@pytest.mark.parametrize(
    ("library", "result"),
    [
        ("l:a_dd := { x -> x + step }\nstep := 10", "11"),
        ("l:a_dd := { x -> (f_loat x) + step }\nhalf := 0.5\nstep := 3.0 * half", "2.5"),
        ("l:a_dd := { x -> step := 5; x + step }\nstep := 10", "6"),
        ("l:a_dd := { x -> x + n! }\nn! := 1\nn! := 20", "21"),
        ("h:b_ump := { @ -> n! := n! + 1 }\nl:a_dd := { h:b_ump @; _r + n! }\nn! := 5", "7"),
        ("h:o_wn := { @ -> n! := 0 }\nn! := 5\nl:a_dd := { h:o_wn @; _r + n! }", "6"),
        ("yes := 1 > 0\nl:a_dd := { x -> yes ? x + yes; 0 }", "2"),
    ],
)
def test_a_function_reads_a_variable_bound_below(xetal, library, result):
    outcome = xetal("-e", '"k:" u_se< "Kit"; k:a_dd 1', files={"Kit.xtl": library})
    assert outcome == (0, result + "\n", "")


def test_so_does_a_macro(xetal):
    files = {"Kit.xtlm": 'm:a_dd< := { @ code -> code c_at more }\nmore := " + 10"'}
    assert xetal("-e", '"k:" u_se< "Kit"; @ k:a_dd< "1"', files=files).out == "11\n"


@pytest.mark.parametrize(
    ("library", "code"),
    [
        ("l:a := step\nstep := 1", "undefined-name"),
        ("l:f_ := { _r + step }\nl:a := l:f_ 1\nstep := 1", "undefined-name"),
        ('l:f_ := { 1 + step + _r }\nstep := "a"', "type-mismatch"),
        ("l:f_ := { _r + step }\nstep := 1\nstep := 2", "rebind"),
    ],
)
def test_what_is_still_wrong(xetal, library, code):
    outcome = xetal("-e", '"k:" u_se< "Kit"', files={"Kit.xtl": library})
    assert outcome.err.startswith(f"error[{code}]")


def test_a_program_still_reads_only_what_is_above(xetal):
    assert xetal("-e", "u:f_ := { _r + step }; step := 1").err.startswith("error[undefined-name]")


@pytest.mark.parametrize("command", ["type", "run"])
@pytest.mark.parametrize(
    "text",
    [
        '"a b" e_ach< "l:$w := 1"',
        'one ← 1\n\n"a b" e̲ach< "l:$w := one"\n',
        '"k:" u_se< "Make"\n"a" k:e_xport< "1"\n"b" k:e_xport< "2"\n',
    ],
)
def test_exports_written_by_a_macro(xetal, command, text):
    make = 'm:e_xport< := { name code -> "l:" c_at name c_at " := " c_at code }'
    outcome = xetal(command, "Kit.xtl", files={"Kit.xtl": text, "Make.xtlm": make})
    assert outcome == (0, "l:a : Int\nl:b : Int\n", "")


def test_looking_for_exports_repeats_no_effect(xetal):
    files = {
        "Loud.xtlm": "m:s_ay< := { @ code -> []E_RR code }",
        "main.xtl": '"k:" u_se< "Loud"\n@ k:s_ay< "7"',
    }
    assert xetal("main.xtl", files=files) == (0, "7\n", "7\n")


def test_a_macro_library_is_loaded_once_however_many_import_it(xetal):
    files = {"A30.xtlm": 'm:o_ne< := { @ @ -> "1" }', "B30.xtlm": 'm:o_ne< := { @ @ -> "1" }'}
    for depth in range(30):
        imports = f'"a:" u_se< "A{depth + 1}"; "b:" u_se< "B{depth + 1}"\n'
        files[f"A{depth}.xtlm"] = files[f"B{depth}.xtlm"] = imports + files["A30.xtlm"]
    assert xetal("-e", '"k:" u_se< "A0"; @ k:o_ne< @', files=files).out == "1\n"
