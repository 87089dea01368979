"""Tables from Python, and the files that pandas reads: Excel, Parquet and JSON."""

import gzip
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from tabular import PETS, calls_in, failure, plain, read, refusal

LONG = 2**53 + 1


def test_a_dict_is_a_table_with_its_own_copy(data):
    ages = np.array([3, np.nan])
    data["T"] = {"pet": np.array(["cat", "dog"]), "age": ages, "kg": [4.5, 30], "n": ["7", None]}
    ages[:] = 0
    assert data.type_of("T") == "Table"
    assert plain(data["T"]) == {**PETS, "n": ["7", ""]}
    assert not data["T"]["age"].flags.writeable
    assert data.eval('"age" d:t_exts T') == ["3", ""]
    assert data["d:r_ows"]({"x": [None, True]}) == 2


@pytest.mark.parametrize(
    "given, wanted",
    [
        ({1: [2]}, "is a str, not 1"),
        ({"x": [1], "y": [1, 2]}, "'x' has 1 and 'y' has 2"),
        ({"x": "ab"}, "not a list or a vector"),
        ({"x": np.ones((2, 2))}, "not a list or a vector"),
        ({"x": [1, "a"]}, "only numbers or only texts, not int and str"),
        ({"x": np.ma.array([1, 2], mask=[0, 1])}, "masked"),
    ],
)
def test_a_dict_that_is_no_table_is_refused(data, given, wanted):
    with pytest.raises(TypeError, match=wanted):
        data["T"] = given


def test_long_ids_become_texts(data):
    data["T"] = {"listed": [LONG, None], "array": np.array([LONG, 1])}
    assert data["T"] == {"listed": [str(LONG), ""], "array": [str(LONG), "1"]}
    assert data.eval("d:n_umeric T")[0] == []


COLUMNS = {
    "id": [LONG, None],
    "zip": ["02134", "10001"],
    "n": [1, None],
    "x": [0.1 + 0.2, 1e-320],
    "ok": [True, None],
    "day": [date(2024, 1, 31), None],
    "fee": [Decimal("4.50"), None],
}
AS_TABLE = COLUMNS | {"id": [str(LONG), ""], "day": ["2024-01-31", ""]}


def test_a_pandas_frame_is_a_table(data):
    frame = pd.DataFrame(COLUMNS | {"id": pd.array(COLUMNS["id"], "Int64")})
    data["T"] = frame.astype({"day": "datetime64[s]", "zip": "category", "ok": "boolean"})
    assert plain(data["T"]) == AS_TABLE
    assert data.eval("d:n_umeric T")[0] == ["n", "x", "ok", "fee"]


def test_a_polars_frame_is_a_table(data):
    data["T"] = pytest.importorskip("polars").DataFrame(COLUMNS)
    assert plain(data["T"]) == AS_TABLE


def test_an_index_is_kept_unless_it_only_counts_rows(data):
    frame = pd.DataFrame([[1, 2], [3, 4]], [7, 5])
    assert data["d:n_ames"](frame) == ["0", "1"]
    assert data["d:n_ames"](frame.rename_axis("id")) == ["id", "0", "1"]
    assert data["d:t_exts"]("1", pd.DataFrame({"x": [1]}, ["Ann"])) == ["Ann"]


def test_a_frame_s_column_that_is_mostly_numbers_is_refused(data):
    data["T"] = pd.DataFrame({"age": [30, "unknown", 41]})
    assert "row 2: 'unknown' is not a number" in failure(data, "d:n_umeric T")


def test_parquet_is_read_and_written(data):
    pd.DataFrame(COLUMNS, dtype=object).to_parquet("a.parquet")
    assert data.eval('T := d:r_eadTable "a.parquet"; T d:w_riteTable "b.PARQUET"') == 14
    assert plain(data["T"]) == plain(data.eval('d:r_eadTable "b.PARQUET"')) == AS_TABLE
    data.eval('(d:t_able ("id" "p", 1 2 r_eshape 7 0.5)) d:w_riteTable "c.parquet"')
    assert list(pd.read_parquet("c.parquet").dtypes) == ["int64", "float64"]


@pytest.mark.parametrize("orient", ["records", "columns", "split", "table", "lines"])
def test_json_as_pandas_writes_it(data, orient):
    frame, is_lines = pd.DataFrame(PETS), orient == "lines"
    options = {"index": False} if orient == "table" else {}
    text = frame.to_json(orient="records" if is_lines else orient, lines=is_lines, **options)
    assert read(data, gzip.compress(text.encode()), name=f"f.json{'l' * is_lines}.gz") == PETS


def test_json_keeps_every_digit_and_text(data):
    text = f'{{"id": {LONG}, "date": 0.30000000000000004, "z": "007"}}\n\n{{"tags": ["é"]}}\n'
    wanted = {"id": [str(LONG), ""], "date": [0.1 + 0.2, None], "z": ["007", ""]}
    assert read(data, text, name="f.jsonl") == wanted | {"tags": ["", '["é"]']}


def workbook(*sheets):
    book = openpyxl.Workbook()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet(f"part {at}", at)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return Path("book.xlsx").read_bytes()


def test_a_sheet_follows_the_rules_for_csv(data):
    rows = [["day", "n", "ok"], [date(2024, 1, 31), 0.1, True], [], ["NA", "2", False]]
    below = [[], ["Source: a test"]]
    content = workbook([[], *([None, *row] for row in [["Title"], [], *rows, *below])], [["x"]])
    wanted = {"day": ["2024-01-31", "NA"], "n": [0.1, 2], "ok": [1, 0]}
    assert read(data, content, name="f.xlsx") == wanted
    report = refusal(data, workbook([[], *rows, ["Total", 2.1]]), "f.xlsx")
    assert "f.xlsx, row 6, column 1: the last row" in report
    assert len(data.eval(*calls_in(report))["n"]) == 3


@pytest.mark.parametrize(
    "name, content, wanted",
    [
        ("f.xlsx", "x,y\n1,2\n", "is not an Excel workbook"),
        ("f.xlsx", lambda: workbook([]), "is empty"),
        ("f.xlsx", lambda: workbook([["Notes"]], [["x", "y"]]), "in the sheet 'part 1'"),
        ("f.parquet", "", "is empty"),
        ("f.parquet", "PAR1", "is not a Parquet file"),
        ("f.json", lambda: "[" * 10**6, "is not a table in JSON"),
        ("f.json", "[]", "is empty"),
        ("f.json", '{"x": [1], "y": [1, 2]}', "is not a table in JSON"),
        ("f.json", '{"x": 1}\n{"x": 2}', "line 2, column 1: this is not valid JSON"),
        ("f.jsonl", '{"x": 1}\n{"x": }', "line 2, column 7: this is not valid JSON"),
    ],
)
def test_a_bad_file_is_refused(data, name, content, wanted):
    assert wanted in refusal(data, content() if callable(content) else content, name)


def test_only_those_files_need_the_extra(data, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert "`tables` extra" in refusal(data, "[]", "f.json", "missing-extra")
    assert read(data, gzip.compress(b"x\n1\n"), name="f.csv.gz") == {"x": [1]}
