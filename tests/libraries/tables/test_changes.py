"""Picking, sorting, adding and dropping."""

import pytest
from tabular import failure, plain, read

ROWS = {"id": ["b", "", "a ", "a"], "n": [2, None, 10, 2], "code": ["1", "x", "02", "y"]}


@pytest.fixture
def table(data):
    """The columns of the table that some code gives, where `T` holds ROWS."""
    assert read(data, "id,n,code\nb,2,1\n,NA,x\na ,10,02\na,2,y\n") == ROWS
    yield lambda code: plain(data.eval(code))
    assert plain(data["T"]) == ROWS


@pytest.mark.parametrize(
    "code, rows",
    [
        ("3 1 3 d:p_ick T", [3, 1, 3]),
        ("2 d:p_ick T", [2]),
        ("(0 t_ake 1) d:p_ick T", []),
        ("2 1 d:p_ick 4 3 1 d:p_ick T", [3, 4]),
        ('(w_here 2 = "n" d:c_olumn T) d:p_ick T', [1, 4]),
        ('"n" d:s_ortBy T', [1, 4, 3, 2]),
        ('"id" d:s_ortBy T', [3, 4, 1, 2]),
        ('"N" d:s_ortBy "id" d:s_ortBy T', [4, 1, 3, 2]),
    ],
)
def test_rows_are_picked_and_columns_keep_their_kinds(table, code, rows):
    assert table(code) == {name: [cells[at - 1] for at in rows] for name, cells in ROWS.items()}


def test_columns_are_kept_dropped_added_and_replaced(table):
    assert list(table('"code" "ID" d:o_nly T').items()) == [(it, ROWS[it]) for it in ("code", "id")]
    assert table('"code" "ID" d:w_ithout T') == {"n": ROWS["n"]}
    changed = table('("id", 1 2 3 4 > 2) d:w_ith ("N", 0.5) d:w_ith T')
    assert list(changed.items()) == list((ROWS | {"id": [0, 0, 1, 1], "N": [0.5] * 4}).items())
    picked = table('2 d:p_ick ("zip", "01" "02") d:w_ithTexts 4 3 d:p_ick T')
    assert picked == {"id": ["a "], "n": [10], "code": ["02"], "zip": ["02"]}


def test_a_table_is_made_of_a_matrix_or_a_vector(table):
    assert table('d:t_able ("x" "y", 2 2 r_eshape 1 2 3 4)') == {"x": [1, 3], "y": [2, 4]}
    assert table('d:t_able (e_nclose "id", 9007199254740993)') == {"id": ["9007199254740993"]}


def test_a_table_shares_no_memory_with_the_program(data, table):
    data.eval('v! := 1.0 2 3 4; U := ("v", v!) d:w_ith T; v! := v! a_mend (1, 9.0)')
    data.eval('w! := "v" d:c_oerce U; w! := w! a_mend (2, 9.0)')
    assert table("U")["v"] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "code, kind",
    [
        ("5 d:p_ick T", "index"),
        ("0 1 d:p_ick T", "index"),
        ("(2 2 r_eshape 1) d:p_ick T", "rank"),
        ('"nope" d:s_ortBy T', "bad-data"),
        ('"n" "nope" d:w_ithout T', "bad-data"),
        ('"n" "N" d:o_nly T', "bad-data"),
        ('("x", 1 2) d:w_ith T', "length-mismatch"),
        ('("x", 1 t_ake 1) d:w_ith T', "length-mismatch"),
        ('("x", 4 1 r_eshape 1) d:w_ith T', "rank"),
        ('("", 1) d:w_ith T', "bad-data"),
        ('("x", "a" "b") d:w_ithTexts T', "length-mismatch"),
        ('d:t_able ("x" "y", 1 2 3)', "shape-mismatch"),
        ('d:t_able ("x" "x", 1 2 r_eshape 0)', "bad-data"),
    ],
)
def test_bad_arguments_are_refused(data, table, code, kind):
    failure(data, code, kind)
