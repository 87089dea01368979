"""The Data library: each file is read rightly, or refused with its place and cause."""

import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal

from xetal import Session, XetalError
from xetal.analysis.help.documentation import library_entries

IMPORT = '"d:" u_se< "Data"\n'


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session()
    session.eval(IMPORT)
    return session


def read(data, reader, content):
    Path("f").write_bytes(content if isinstance(content, bytes) else content.encode())
    return data[f"d:{reader}"]("f")


def refusal(data, reader, content):
    with pytest.raises(XetalError) as caught:
        read(data, reader, content)
    return f"{caught.value.code}: {caught.value.message}"


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def npy_header(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return file.getvalue()


@pytest.mark.parametrize("entry", library_entries("Data")[1:], ids=lambda entry: entry.name)
def test_the_help_s_example_prints_what_it_says(xetal, entry):
    [(code, output)] = entry.examples
    assert xetal("-e", IMPORT + code).out.splitlines() == output


def test_arguments_name_a_file_beside_the_program(xetal):
    program = IMPORT + "(_, M) := d:r_eadCsv d_isclose 2 s_elect d:a_rguments @\n'+ r_/ M"
    files = {"app/sum.xtl": program, "app/my data.csv": "1,2\n3,4\n"}
    assert xetal("app/sum.xtl", "--", "-v", "my data.csv", files=files).out == "4.0 6.0\n"


@given(arrays(st.sampled_from(["i8", "f8"]), array_shapes(min_dims=0, max_dims=4, min_side=0)))
def test_npy_round_trip(data, array):
    assert data["d:w_riteNpy"](array, "a.npy") == array.size
    assert_array_equal(np.load("a.npy"), array, strict=True)
    reader = "d:r_eadNpy" if array.dtype == float else "d:r_eadNpyInts"
    assert_array_equal(data[reader]("a.npy"), array, strict=True)


@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "u8", "f2", ">f8", "g"])
@pytest.mark.parametrize("reader, wanted", [("r_eadNpy", "f8"), ("r_eadNpyInts", "i8")])
def test_npy_of_any_real_dtype_and_order(data, dtype, reader, wanted):
    array = np.asfortranarray(np.arange(24).reshape(2, 3, 4).astype(dtype))
    assert_array_equal(read(data, reader, npy(array)), array.astype(wanted), strict=True)


def test_a_condition_is_written_as_ints(data):
    data.eval('(1 2 > 1) d:w_riteNpy "a.npy"; (1 2 > 1) d:w_riteCsv "a.csv"')
    assert_array_equal(np.load("a.npy"), np.array([0, 1]), strict=True)
    assert Path("a.csv").read_text() == "0\n1\n"


@pytest.mark.parametrize(
    "reader, content, wanted",
    [
        ("r_eadNpy", npy([[0, 2**53 + 1]]), "f, item 1 2: 9007199254740993 is not exactly a Float"),
        ("r_eadNpy", npy(2**63 - 1), "not exactly a Float"),
        ("r_eadNpyInts", npy([1, 2.5]), "item 2: 2.5 is not exactly an Int"),
        ("r_eadNpyInts", npy([np.nan]), "not exactly an Int"),
        ("r_eadNpyInts", npy(np.float16("-inf")), "not exactly an Int"),
        ("r_eadNpyInts", npy(np.uint64(2**63)), "not exactly an Int"),
        ("r_eadNpy", npy(np.array([{}])), "holds pickled objects"),
        ("r_eadNpy", npy([1j]), "holds complex numbers"),
        ("r_eadNpy", npy([1.0])[:-1], "is cut short"),
        ("r_eadNpy", npy([1.0]) * 2, "more than its one array"),
        ("r_eadNpy", npy([1.0]).replace(b"}", b"("), "is damaged"),
        ("r_eadNpy", npy_header((-1,)), "is damaged"),
        ("r_eadNpy", npy_header((2**20, 2**20)), "too-large: f: shape"),
        ("r_eadNpy", b"1,2\n", "not a `.npy` file"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_npy_file_is_refused(data, reader, content, wanted):
    assert wanted in refusal(data, reader, content)
