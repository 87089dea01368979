"""A CSV file as one matrix, of numbers or of texts."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tabular import failure, save

NUMBERS = [[1.5, -2.0], [30.0, 4000.0]]


@pytest.mark.parametrize(
    "content, names, numbers",
    [
        ("x,y\n1.5,-2\n30,4e3", ["x", "y"], NUMBERS),
        ("Sales\n\nx\ty\n1.5\t-2\n \n30\t4000\n\t\nSource: a test\n", ["x", "y"], NUMBERS),
        ('x , "y"\n 1.5 , -2\n+30,\xa04000.\n', ["x", "y"], NUMBERS),
        (",x,y,\n,1.5,-2,\n,30,4000,\n", ["x", "y"], NUMBERS),
        ('"2023","2024"\n1.5,-2\n30,4000\n', ["2023", "2024"], NUMBERS),
        ("m, kg;h\n1,5;-2\n30,0;4000\n", ["m, kg", "h"], NUMBERS),
        (",x\n1.5,-2\n30,4000\n", ["", "x"], NUMBERS),
        ("1.5,-2\n30,4000\n", [], NUMBERS),
        ("1,5;-2,0\n30,0;4000,0\n", [], NUMBERS),
        ("# a run\n1.5  -2\n30  4000\n", [], NUMBERS),
        ("NaN,-inf\n", [], [[np.nan, -np.inf]]),
        ("x,y\n", ["x", "y"], np.empty((0, 2))),
        ("", [], np.empty((0, 0))),
    ],
)
def test_names_and_numbers(data, content, names, numbers):
    found = data["d:r_eadCsv"](save(content))
    assert found[0] == names
    assert_array_equal(found[1], np.array(numbers), strict=True)


@pytest.mark.parametrize(
    "content, wanted",
    [
        ("kg\n1,5\n2,5\n", "row 2, column 1: the first row holds '1'"),
        ("1,x\n3,4\n", "row 1, column 1: the first row holds '1'"),
        ("1,2\n3\n", "row 2, column 2: the number of cells is 1"),
        ("x,y\n\n1,\n", "row 3, column 2: this cell is empty"),
        ("x,y\n4,1\n,\n6,2\n", "row 3, column 1: this cell is empty"),
        ("NA,NA\n3,4\n", "row 1, column 1: 'NA' is not a number"),
        (",x,y\n,1,z\n", "row 2, column 3: 'z' is not a number"),
        ("x;y\n7;1.234\n", "row 2, column 2: the `.` in '1.234' could mark decimals or"),
        ("x\n9007199254740993\n", "row 2, column 1: a Float cannot hold"),
        ("x\n1e999\n", "row 2, column 1: a Float cannot hold"),
        pytest.param("x,y\n1," + "2" * 2**18, "row 2, column 2: this cell is past", id="long"),
    ],
)
def test_a_file_that_is_not_all_numbers_is_refused(data, content, wanted):
    assert f"f, {wanted}" in failure(data, f'd:r_eadCsv "{save(content)}"')


def test_texts_are_read_cell_for_cell(data):
    content = 'Title;\n# name;note\r\n"Lee; Zoë";"a ""b""\r\nc"\r\n;\r\nNote;\r\n;\r\n'
    wanted = [["Title", ""], ["# name", "note"], ["Lee; Zoë", 'a "b"\nc'], ["", ""], ["Note", ""]]
    assert data["d:r_eadCsvTexts"](save(content)) == wanted
    save("a,b\nc\n")
    assert "row 2, column 2: the number of cells" in failure(data, 'd:r_eadCsvTexts "f"')
