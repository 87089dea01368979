"""Help on words that are not names, and the table of NumPy's names."""

import numpy as np
import pytest

from xetal import Session
from xetal.language.checker.numpy_names import EQUIVALENTS, NEIGHBOURS

VALUES = {
    "X": np.array([[1.0, -2.0, 3.5], [0.25, 5.0, -6.0]]),
    "W": np.array([[1.0, 2.0], [0.5, -1.0], [3.0, 0.0]]),
    "S": np.array([[2.0, 1.0], [1.0, 3.0]]),
    "v": np.array([0.75, -1.25, 3.125, 0.75]),
    "w": np.array([2.0, 0.75, -4.0, 1.0]),
    "m": np.array([True, False, True, False]),
    "n": 3,
}


@pytest.mark.parametrize("equivalent", EQUIVALENTS, ids=lambda it: it.numpy)
def test_the_code_gives_what_numpy_gives(equivalent, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("a.npy", VALUES["X"])
    np.savetxt("a.csv", VALUES["X"], delimiter=",")
    session = Session(seed=1)
    for name, value in VALUES.items():
        session[name] = value
    found = session.eval("\n".join([*equivalent.imports, equivalent.code]))
    expected = eval(equivalent.numpy, {"np": np, **VALUES})
    assert np.shape(found) == np.shape(expected)
    if "random" not in equivalent.numpy:
        assert np.allclose(found, expected)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("matmul", "'+ '* i_nner"),
        ("np.linalg.norm", "s_qrt"),
        ("@", "'+ '* i_nner"),
        ("mean", 'u_se< "Stats"'),
        ("reshape", "r_eshape"),
        ("softmax", "s_oftmax (NN)"),
        ("csv", "r_eadCsv (Data)"),
        ("gradient", "g_rad (Grad)"),
        ("Natural LOGARITHM", "l_og "),
    ],
)
def test_help_finds_what_is_meant(xetal, words, wanted):
    status, out, _ = xetal("doc", words)
    assert status == 0
    assert wanted in out


def test_a_long_list_of_matches_is_cut(xetal):
    *lines, last = xetal(stdin=")help the").out.splitlines()
    assert len(lines) == 20
    assert max(map(len, lines)) <= 80
    assert "more" in last


@pytest.mark.parametrize("code", ["cumsum 1 2", "c_umsum 1 2"])
def test_an_unknown_name_of_numpy_s_gets_the_same_hint(xetal, code):
    assert r"`'+ s_\ v`" in xetal("-e", code).err


@pytest.mark.parametrize("equivalent", NEIGHBOURS, ids=lambda it: it.numpy)
def test_what_stands_for_a_call_of_another_package_runs(xetal, equivalent):
    lines = ["v := 1.0 2 4; n := 2; X := 2 2 r_eshape v", *equivalent.imports, equivalent.code]
    assert xetal("-e", "\n".join(lines), files={"a.csv": "x,y\n1,2\n"}).status == 0


def test_the_words_of_a_search_need_no_quotes(xetal):
    assert xetal("doc", "square", "root") == xetal("doc", "square root")
    assert "s_qrt" in xetal("doc", "square", "root").out
