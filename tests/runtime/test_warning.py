"""Warnings from running built-ins."""

import pytest

from xetal import Session

NN = '"nn:" u_se< "NN"\n'


def test_labels_from_zero_give_the_specified_rows_and_one_warning_with_its_place(xetal):
    source = NN + "3 nn:o_neHot 0 1 2\n'{ '+ r_/ 3 nn:o_neHot _r } e_ach 0 0 1"
    status, out, err = xetal("a.xtl", files={"a.xtl": source})
    assert (status, out) == (0, "0.0 0.0 0.0\n1.0 0.0 0.0\n0.0 1.0 0.0\n0.0 0.0 1.0\n")
    assert err.count("warning[label-zero]: labels count from 1") == 1
    assert "a.xtl:2:" in err


@pytest.mark.parametrize(
    "source",
    ["3 nn:o_neHot 1 2 3", "3 nn:o_neHot r_ange 0", "3 nn:o_neHot 0 # lint: allow label-zero"],
)
def test_good_labels_and_allowed_ones_give_no_warning(xetal, source):
    status, _, err = xetal("-e", NN + source)
    assert (status, err) == (0, "")


def test_each_input_warns_anew(capsys):
    session = Session()
    session.eval(NN)
    session.eval("2 nn:o_neHot 0 1")
    session.eval("0 1 nn:a_ccuracy 2 2 r_eshape 1 2")
    assert capsys.readouterr().err.count("warning[label-zero]") == 2
