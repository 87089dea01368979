"""The Data library: each file is read rightly, or refused with its place and cause."""

import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal

from xetal import Session, XetalError
from xetal.interactive.documentation import library_entries

IMPORT = '"d:" u_se< "Data"\n'
TABLE = [[1.5, -2.0], [30.0, 4000.0]]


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


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n1.5,-2\n30,4e3",
        "x;y\n1.5;-2\n30;4000\n",
        "x\ty\n1.5\t-2\n30\t4000\n",
        '"x","y"\n"1.5","-2"\n"30","4000"\n',
        "\ufeffx,y\r\n1.5,-2\r\n30,4000\r\n",
        "\nx,y\n,\n1.5,-2\n \n30,4000\n,\n\n",
        'x , "y"\n 1.5 , -2\n+30,\xa04000.\n',
        "sep=;\nx;y\n1,5;-2\n30;4000\n",
        'x,y\n"1,5",-2\n30,4000\n',
        ",x,y,\n,1.5,-2,\n,30,4000,\n",
    ],
)
def test_csv_as_spreadsheets_save_it(data, content):
    names, numbers = read(data, "r_eadCsv", content)
    assert (names, numbers.tolist()) == (["x", "y"], TABLE)


@pytest.mark.parametrize(
    "content, names, numbers",
    [
        ("1.5,-2\n30,4000\n", [], TABLE),
        ("1,5;-2,0\n30,0;4000,0\n", [], TABLE),
        ("1,5;-2\n30,0;4000\n", [], TABLE),
        ("m, kg;h\n1,5;-2\n30,0;4000\n", ["m, kg", "h"], TABLE),
        (",x\n1.5,-2\n30,4000\n", ["", "x"], TABLE),
        ("NaN,-inf\n", [], [[np.nan, -np.inf]]),
        ("x\n1.234\n", ["x"], [[1.234]]),
        ("x;y\n1,234;0,5\n", ["x", "y"], [[1.234, 0.5]]),
        ("x,y\n", ["x", "y"], np.empty((0, 2))),
        ("", [], np.empty((0, 0))),
    ],
)
def test_csv_headers_and_decimal_marks(data, content, names, numbers):
    found = read(data, "r_eadCsv", content)
    assert found[0] == names
    assert_array_equal(found[1], np.array(numbers), strict=True)


@pytest.mark.parametrize(
    "content, wanted",
    [
        ("Sales\n\nx,y\n1,2\n", "row 3, column 2: the number of cells is 2 here but 1 in row 1"),
        ("Sales;\n1;2\n", "row 1, column 2: this column has no name"),
        ("x,y\n1,2\n3\n", "row 3, column 2: the number of cells is 1"),
        ("x,y\n1,5,2,5\n", "row 2, column 3: the number of cells is 4"),
        ("x,y\n\n1,\n", "row 3, column 2: this cell is empty"),
        ("1,2,\n3,4,\n", "row 1, column 3: this cell is empty"),
        ('x\n1\n""\n', "row 3, column 1: this cell is empty"),
        (",x,y\n,1,z\n", "row 2, column 3: 'z' is not a number"),
        ("1,x\n3,4\n", "row 1, column 2: 'x' is not a number, and '1' beside it is not a name"),
        ("NA,NA\n3,4\n", "row 1, column 1: 'NA' is not a number"),
        ("5%\n3\n", "row 1, column 1: '5%' is not a number"),
        ("x\n1_000\n", "row 2, column 1: '1_000' is not a number"),
        ("x\n１２\n", "row 2, column 1: '１２' is not a number"),
        ('x,y\n7,"1,234"\n', "row 2, column 2: the `,` in '1,234' could mark decimals or"),
        ("x;y\n7;1.234\n", "row 2, column 2: the `.` in '1.234' could mark decimals or"),
        ("x;y\n0.5;1,5\n", "row 2, column 2: '1,5' is not a number"),
        ("x\n9007199254740993\n", "row 2, column 1: a Float cannot hold"),
        ("x\n1e999\n", "row 2, column 1: a Float cannot hold"),
        ('x,y\n"1","2\n3,4\n', "row 2, column 2: the quote that opens this cell does not close"),
        ("a,b;c\nd,e;f\n", "row 1, column 1: either commas or semicolons"),
        pytest.param("x,y\n1," + "2" * 2**18, "row 2, column 2: this cell is past", id="long"),
    ],
)
def test_a_doubtful_csv_file_is_refused(data, content, wanted):
    assert refusal(data, "r_eadCsv", content).startswith(f"bad-data: f, {wanted}")


@pytest.mark.parametrize(
    "content, wanted",
    [
        ("height; cm\n170\n182\n", "whose cells hold semicolons, add a first line `sep=,`"),
        ("kg\n1,5\n2\n", "whose cells hold commas, add a first line `sep=;`"),
        ("x y\n1 2\n30 4\n", "row 1, column 1: spaces seem to separate the cells"),
        ("1,5  2\n3  4\n", "row 1, column 1: spaces seem to separate the cells"),
    ],
)
def test_a_refusal_names_the_separator_that_misled(xetal, content, wanted):
    assert wanted in xetal("-e", IMPORT + 'd:r_eadCsv "f"', files={"f": content}).err


def test_a_row_of_only_separators_is_left_out_with_a_warning(xetal):
    program = IMPORT + '(_, M) := d:r_eadCsv "f"; M'
    status, out, err = xetal("-e", program, files={"f": "a,b\n4,1\n,\n6,2\n"})
    assert (status, out) == (0, "4.0 1.0\n6.0 2.0\n")
    assert "warning[doubtful-data]: f, row 3: a row of only separators is left out" in err


def test_a_formula_is_written_as_it_is_with_one_warning(data, capsys):
    data["d:w_riteCsvTexts"](["-1.5", "-", "a=b"], "a.csv")
    assert capsys.readouterr().err == ""
    data["d:w_riteCsvTexts"](["-1", "=1+1", "@SUM(A1)"], "a.csv")
    assert Path("a.csv").read_text() == "-1\n=1+1\n@SUM(A1)\n"
    [warning] = [line for line in capsys.readouterr().err.splitlines() if "warning[" in line]
    assert "a.csv, row 2, column 1: a spreadsheet would run '=1+1' as a formula" in warning


def test_other_encodings_are_refused(data):
    assert "not UTF-8" in refusal(data, "r_eadCsv", "x\n1\n".encode("utf-16"))


def test_texts_are_read_cell_for_cell(data):
    content = 'name;note\r\n"Lee; Zoë";"a ""b""\r\nc"\r\n;\r\n007;\r\n'
    wanted = [["name", "note"], ["Lee; Zoë", 'a "b"\nc'], ["007", ""]]
    assert read(data, "r_eadCsvTexts", content) == wanted


@given(arrays(float, array_shapes(min_dims=2, max_dims=2)))
def test_numbers_read_back_the_same(data, matrix):
    data["d:w_riteCsv"](matrix, "a.csv")
    assert_array_equal(data["d:r_eadCsv"]("a.csv")[1], matrix, strict=True)


@given(arrays(object, array_shapes(min_dims=2, max_dims=2), elements=st.text(',;\t"\n \0\ufeff1é')))
@example(np.array([["sep=", ""], ["", ""]], object))
def test_texts_read_back_the_same(data, matrix):
    data["d:w_riteCsvTexts"](matrix, "a.csv")
    assert data["d:r_eadCsvTexts"]("a.csv") == matrix.tolist()


@pytest.mark.parametrize(
    "call, code",
    [
        ("(2 2 2 r_eshape 1) d:w_riteCsv", "rank"),
        ('(e_nclose 2 2 r_eshape "a") d:w_riteCsvTexts', "rank"),
        ("(e_nclose []U_CHAR 13) d:w_riteCsvTexts", "bad-data"),
        ('"text" d:w_riteCsv', "type-mismatch"),
    ],
)
def test_what_cannot_be_written_leaves_the_file_alone(xetal, call, code):
    assert f"error[{code}]" in xetal("-e", f'{IMPORT}{call} "f"', files={"f": "old"}).err
    assert Path("f").read_text() == "old"
