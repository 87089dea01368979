"""Which columns hold numbers, and what a table gives and prints."""

import os

import pytest
from tabular import IMPORT, failure, plain, read

from xetal.frontends.interactive.abridging import fitted
from xetal.language.runtime.host import Host, running
from xetal.libraries.data.tables.frames import from_dict


def read_cells(data, cells, separator=","):
    """A table with these cells in its column `x`."""
    return read(
        data,
        f"k{separator}x\n" + "".join(f'{at}{separator}"{it}"\n' for at, it in enumerate(cells)),
    )["x"]


@pytest.mark.parametrize(
    "cells, wanted",
    [
        (["1", "#N/A", "-inf", " 2e1 "], [1, None, float("-inf"), 20]),
        (["1,5", "1,200", "?"], [1.5, 1.2, None]),
        (["12,500", "1,204,000", "950"], [12500, 1204000, 950]),
        (["12.500", "1.204.000", "950"], [12500, 1204000, 950]),
        (["12 500", "1\u202f204\u202f000", "-950"], [12500, 1204000, -950]),
        (["1,200", "3.5"], [1200, 3.5]),
        (["1.200", "1.200,25"], [1200, 1200.25]),
        (["True", "FALSE", "", " true"], [1, 0, None, 1]),
        (["9007199254740992", "1e300"], [2**53, 1e300]),
    ],
)
def test_a_column_of_numbers(data, cells, wanted):
    assert read_cells(data, cells) == wanted


@pytest.mark.parametrize(
    "cells, cause, coerced",
    [
        (["950", "1,200"], "row 3, column 2: the `,` in '1,200' could mark", [950, 1200]),
        (["1 200", "30"], "row 2, column 2: the ` ` in '1 200' could", [1200, 30]),
        (["0.5", "1,5"], "'1,5' is not written like the cells above it", [0.5, 1.5]),
        (["$4.50", "-$1,200", "$-3", "US$ 2"], "'$4.50' is not a number", [4.5, -1200, -3, 2]),
        (["1.200 €", "4,5 €"], "'1.200 €' is not a number", [1200, 4.5]),
        (["12%", "0.5 %", ""], "'12%' is not a number", [12, 0.5, None]),
        (["3 kg", "4.5 kg"], "'3 kg' is not a number", [None, None]),
        (["1", "unknown"], "row 3, column 2: 'unknown' is not a number", [1, None]),
        (["−2", "１２"], "a sign that are not ASCII", [-2, 12]),
        (["1", "2", "3", "1_0", "3 kg", "1$2"], "'1_0' is not", [1, 2, 3, None, None, None]),
        (["none yet"] * 900 + ["7"] * 1000, "'none yet' is not", [None] * 900 + [7] * 1000),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_column_that_only_seems_to_hold_numbers_is_refused(data, cells, cause, coerced):
    assert read_cells(data, cells) == cells
    report = failure(data, "d:n_umeric T")
    assert all(part in report for part in (cause, "d:c_oerce", "d:w_ithout"))
    assert cause in failure(data, '"x" d:c_olumn T')
    assert plain(data.eval('("x", "x" d:c_oerce T) d:w_ith T'))["x"] == coerced
    assert data.eval('d:n_umeric (e_nclose "x") d:w_ithout T')[0] == ["k"]


@pytest.mark.parametrize(
    "cells",
    [
        ["9007199254740993", "9007199254740992"],
        ["1.2.2020", "2020-02-01", "12:30"],
        ["Ann", "Bob", "7"],
        ["1 Jan", "2 Feb", "3 May"],
        ["True", "maybe"],
    ],
)
def test_a_column_of_texts_is_left_out_of_the_numbers(data, cells):
    assert read_cells(data, cells) == cells
    assert data.eval("d:n_umeric T")[0] == ["k"]


def test_commas_are_settled_column_by_column(data):
    content = 'price,size\n"1,200","8,10"\n"2,500","6,8"\n'
    assert read(data, content) == {"price": ["1,200", "2,500"], "size": [8.1, 6.8]}


def test_between_semicolons_a_point_may_group_thousands(data):
    assert read(data, "x;y\n1.234;0.5\n") == {"x": [1.234], "y": [0.5]}
    assert read(data, "x;y\n1.234;1,234\n") == {"x": ["1.234"], "y": ["1,234"]}
    assert data.eval('("x" d:c_oerce T) c_at "y" d:c_oerce T').tolist() == [1234, 1.234]


@pytest.mark.parametrize(
    "content", [",x\n0,5\n", '"","x"\n"1",5\n', "x,y\n0,5,a\n", "Unnamed: 0,x\n0,5\n"]
)
def test_an_unnamed_index_is_no_feature(data, content):
    read(data, content)
    assert data.eval("d:n_umeric 1 d:p_ick T")[0] == ["x"]


def test_a_name_may_differ_in_case_and_spaces_if_only_one_fits(data):
    read(data, "Age,kg,KG,e\u0301\n1,2,3,4\n")
    assert data.eval('" AGE" "KG" "kg" "é" d:c_olumns T').tolist() == [[1, 3, 2, 4]]
    assert "the nearest are 'kg', 'KG'\n" in failure(data, '"Kg" d:c_olumn T')
    assert "no column 'agee'; the nearest are 'Age'" in failure(data, '"agee" d:t_exts T')


def test_texts_are_as_written_and_labels_as_seen(data):
    cells = ["Oslo ", "Malmo\u0308", "02134", "Oslo", "Malmö", "NA"]
    read_cells(data, cells)
    assert data.eval('"x" d:t_exts T') == cells
    labels, positions = data.eval('"x" d:l_abels T')
    assert (labels, positions.tolist()) == (["Oslo", "Malmö", "02134", "NA"], [1, 2, 3, 1, 2, 4])


def test_only_empty_texts_count_as_missing(data):
    read_cells(data, ["Ann", "NA", "None", ""])
    assert "0 missing  1 missing" in data.eval("f_ormat T")


def test_a_table_prints_its_size_kinds_gaps_and_first_rows(xetal):
    content = "note,n\n" + f'"\x1b[1m\n{"x" * 30}",1.50\n,\n日本,2\n' + "a,3\n" * 3
    assert xetal("-e", IMPORT + 'd:r_eadTable "f"', files={"f": content}).out.splitlines() == [
        "Table of 6 rows and 2 columns",
        "note                              n",
        "text                         number",
        "1 missing                 1 missing",
        "------------------------  ---------",
        "␛[1m␊xxxxxxxxxxxxxxxx...       1.50",
        "",
        "日本                              2",
        "a                                 3",
        "a                                 3",
        "...                             ...",
    ]


def test_a_wide_table_prints_in_bands(data):
    data["T"] = {f"c{at}": [at] for at in range(100)}
    lines = data.eval("f_ormat T").splitlines()
    assert max(map(len, lines)) <= 80
    assert (lines[7].split()[0], lines[-1]) == ("c7", "and 40 more columns")


def test_a_table_too_tall_for_the_screen_shows_its_top():
    table = from_dict({f"c{at}": [at] for at in range(100)})
    with running(Host()):
        lines = fitted(table, "Table", os.terminal_size((80, 24))).splitlines()
    assert lines[:21] == [*str(table).splitlines()[:20], "..."]


def test_tables_are_scalars_that_match_by_content(xetal):
    files = {"a": "x,y\n1,b\n,c\n", "b": "x;y\n1,0;b\nNA;c\n", "c": "x,y\n2,b\n,c\n"}
    program = IMPORT + '(A, B, C) := (d:r_eadTable "a", d:r_eadTable "b", d:r_eadTable "c")\n'
    for flags in ([], ["--untyped"]):
        done = xetal(*flags, "-e", program + "A = B c_at C; d:r_ows A c_at B", files=files)
        assert (done.out, "error[domain]" in done.err) == ("1 0\n", True)
