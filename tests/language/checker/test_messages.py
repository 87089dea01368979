"""Messages that must lead somewhere, and must not say what is untrue of this input."""

import re

import pytest

import xetal as package


@pytest.mark.parametrize(
    ("source", "said", "unsaid"),
    [
        ("[]N_GRID 2 2 r_eshape 1.0", "expected Scale on its left", "Scale on its right"),
        ('r_eshape "abc"', "expected Int on its left", "drop the quotes"),
        ("r_/ 1 2 3", "as its operand", "on its left"),
        ("1.5 []N_GRID 1", "expected Scale on its left, but found Float", "only"),
        ("x := 1.5; []N_GET x", "`f_ormat`", "quotes"),
        ('t := "12"; 1 + t', "`n_umbers`", "quotes"),
        ('"a" c_at 1', "`f_ormat`", "quotes"),
        ('{ _r ? 1; "a" c_at "b" } 1', "`f_ormat`", "quotes"),
        ("X := 1 2; X @ X", "`X '+ '* i_nner W`", "c_at"),
        ("(1 2) @ o_\\ 3 4", "`X '+ '* i_nner W`", "c_at"),
        ("1 2 m_atmul 3 4", "`X '+ '* i_nner W`", "did you mean"),
        ("1 @", "`c_at`", "i_nner"),
        ('"s:" u_se< "Stats"; m_ean 1 2', "did you mean `s:m_ean`?", "write"),
        ("u:m_ean := { _r }; m_ean 1", "did you mean `u:m_ean`?", "Stats"),
    ],
)
def test_what_a_message_says(xetal, source, said, unsaid):
    lines = xetal("-e", source).err.splitlines()
    words = lines[0] + lines[-1]
    assert said in words
    assert unsaid not in words


@pytest.mark.parametrize("name", ["m_ean", "mean", "s_oftmax", "s_igmoid"])
def test_the_way_to_a_library_can_be_followed(xetal, name):
    hint = xetal("-e", f"{name} 1.0 2.0").err.splitlines()[-1]
    importing, function = re.findall("`(.*?)`", hint)
    assert xetal("-e", f"{importing}; {function} 1.0 2.0").status == 0


def test_a_name_bound_by_another_input_has_no_line():
    session = package.Session()
    session.eval("n := 3")
    with pytest.raises(package.XetalError, match="Int, bound earlier"):
        session.eval("n * 0.25")


def test_a_name_bound_in_a_library_has_its_file(xetal):
    outcome = xetal("-e", '"k:" u_se< "Kit"; k:n * 0.5', files={"Kit.xtl": "\nl:n := 3"})
    assert "bound on line 2 of Kit.xtl" in outcome.err
