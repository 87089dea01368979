"""What Data and pandas write reads back the same."""

import gzip
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal
from tabular import calls_in, failure, plain, read, save

from xetal import XetalError

MATRICES = array_shapes(min_dims=2, max_dims=2)
TEXTS = st.text(',;|\t"\n \0\ufeff#1é').filter(lambda text: not text.startswith("\t"))
NAMES = st.lists(TEXTS.filter(str.strip), min_size=1, unique=True)


@given(arrays(float, MATRICES))
def test_numbers_read_back_the_same(data, matrix):
    data["d:w_riteCsv"](matrix, "a.csv")
    assert_array_equal(data["d:r_eadCsv"]("a.csv")[1], matrix, strict=True)


@given(arrays(object, MATRICES, elements=TEXTS))
@example(np.array([["sep=", ""], ["", ""]], object))
def test_texts_read_back_the_same(data, matrix):
    data["d:w_riteCsvTexts"](matrix, "a.csv")
    assert data["d:r_eadCsvTexts"]("a.csv") == matrix.tolist()


@given(NAMES, st.integers(0, 3), st.booleans(), st.data())
def test_a_named_matrix_reads_back_the_same(data, names, rows, as_table, drawn):
    items = st.one_of(st.just(np.nan), st.floats())
    data["M"] = names, drawn.draw(arrays(float, (rows, len(names)), elements=items))
    data.eval('(d:t_able M) d:w_riteTable "a.csv"' if as_table else 'M d:w_riteNamed "a.csv"')
    found = data.eval('d:n_umeric d:r_eadTable "a.csv"')
    assert found[0] == names
    assert_array_equal(found[1], data["M"][1], strict=True)


def test_a_table_is_written_for_any_program_to_read(data):
    read(data, ";zip;kg;ok;who\n0;02134;1.200,5;TRUE;a,b\n1;?;-;false;NA\n;;;;\n2;1;1;;\n")
    assert data.eval('T d:w_riteTable "a.csv.gz"') == 20
    lines = [
        '"","zip","kg","ok","who"',
        '0,02134,1200.5,TRUE,"a,b"',
        "1,,,false,NA",
        '"",,,,',
        "2,1,1,,",
    ]
    assert gzip.decompress(Path("a.csv.gz").read_bytes()).decode().splitlines() == lines
    assert data.eval('T = d:r_eadTable "a.csv.gz"')


def test_a_last_row_that_looks_like_a_note_reads_back(data):
    data["T"] = table = {"k": ["a", "b", "Source: x"], "n": [None, 1, None]}
    assert plain(data.eval('_ := T d:w_riteTable "a.csv"; d:r_eadTable "a.csv"')) == table


def test_a_text_is_never_written_as_a_formula(data):
    formulas, others = ["=1+1", "@SUM(A1)", "-2+3", "+a", "\t=1"], ["-1.5", "-5%", "-", "=", "a=b"]
    wanted = [f"'{it}" for it in formulas] + others
    data["d:w_riteCsvTexts"](formulas + others, "a.csv")
    assert data["d:r_eadCsvTexts"]("a.csv") == [[it] for it in wanted]
    data["d:w_riteTable"]({"=x": formulas + others}, "a.csv")
    assert data.eval('d:r_eadTable "a.csv"') == {"'=x": wanted}
    data["d:w_riteNamed"]((["=x", "-1"], [[-1, 2]]), "a.csv")
    assert Path("a.csv").read_text() == '"\'=x","-1"\n-1,2\n'


@pytest.mark.parametrize(
    "call, kind",
    [
        ("(2 2 2 r_eshape 1) d:w_riteCsv", "rank"),
        ('(e_nclose 2 2 r_eshape "a") d:w_riteCsvTexts', "rank"),
        ("(e_nclose []U_CHAR 13) d:w_riteCsvTexts", "bad-data"),
        ('("x" "y", 2 3 r_eshape 1) d:w_riteNamed', "shape-mismatch"),
        ('("x" "x", 2 2 r_eshape 1) d:w_riteNamed', "bad-data"),
        ('(d:t_able (e_nclose "x", 1)) d:w_riteTable', "domain"),
    ],
)
def test_what_cannot_be_written_leaves_the_file_alone(data, call, kind):
    failure(data, f'{call} "{save("old", "f.xlsx")}"', kind)
    assert Path("f.xlsx").read_text() == "old"


@pytest.mark.parametrize(
    "reader, content, wanted",
    [
        ("r_eadCsvTexts", "a|b\n#c|d\n=1|x\n", [["a|b"], ["#c|d"], ["=1|x"]]),
        ("r_eadCsvTexts", 'Title,x\n"Note",""\n"",""\n', [["Title", "x"], ["Note", ""], ["", ""]]),
        ("r_eadTable", '"# a","2021"\n1.0,\n"",\n', {"# a": [1, None], "2021": [None, None]}),
        ("r_eadTable", '"a|b c"\n1\n""\n', {"a|b c": [1, None]}),
    ],
)
def test_files_that_version_0_1_wrote_read_whole(data, reader, content, wanted):
    found = data[f"d:{reader}"](save(content, "f.csv.gz"))  # it packed nothing, whatever the name
    assert (plain(found) if isinstance(found, dict) else found) == wanted


ODD_NAMES = [
    "x",
    "full name",
    "# of kids",
    "#",
    "2021",
    "a,b",
    'say "hi"',
    "é",
    "NA",
    "5%",
    "Total",
]
WORDS = ["Ann", "New York", "# one", "#f00", "a,b", "a;b", "a|b", "a\tb", 'a "b"', '"', "a\nb"]
WORDS += [" a", "a ", "12", "1,200", "-", "NA", "Total", "* x", "Source: x", "", "", "kg"]


def random_frame(random):
    rows = range(random.choice([1, 2, 3, 5, 9]))
    kinds = [
        lambda: random.choice(WORDS),
        lambda: random.choice(WORDS),
        lambda: random.randrange(-5, 2000),
        lambda: random.choice([None, round(random.uniform(-9, 9), 3)]),
        lambda: random.random() < 0.5,
        lambda: random.randrange(2**62),
    ]
    # Alone, a name that holds a separator would make the very file of two columns.
    count = random.choice([1, 2, 2, 3, 4])
    names = random.sample(ODD_NAMES + ["a;b", "a|b"] * (count > 1), count)
    makers = {name: random.choice(kinds) for name in names}
    return pd.DataFrame(
        {name: [make() for _ in rows] for name, make in makers.items()}, dtype=object
    )


def cells_read(data, call):
    names = data.eval(f"T := {call}; d:n_ames T")
    columns = [
        data.eval(f"(d_isclose {at + 1} s_elect d:n_ames T) d:t_exts T") for at in range(len(names))
    ]
    return [names, *map(list, zip(*columns))]


def is_spare(rows):
    """Whether these last rows may go: they are empty, or have only a first cell, as notes do."""
    filled = [row for row in rows if any(row)]
    starts_note = not filled or not any(rows[0]) or filled[0][0].startswith(("Source", "*"))
    return starts_note and not any(any(row[1:]) for row in rows)


def test_what_pandas_writes_reads_back_or_is_refused_with_a_call_that_reads_it(data, pytestconfig):
    random, refused, cases = Random(1), 0, 200 * pytestconfig.getoption("--effort")
    for _ in range(cases):
        frame, has_index = random_frame(random), random.random() < 0.3
        frame.to_csv("f.csv", index=has_index)
        wanted = [["1"] * has_index + list(frame)]
        for row in frame.itertuples(index=has_index):
            wanted.append(["" if cell is None else str(cell) for cell in row])
        try:
            found = cells_read(data, 'd:r_eadTable "f.csv"')
            assert found == wanted[: len(found)], Path("f.csv").read_text()
            assert is_spare(wanted[len(found) :]), Path("f.csv").read_text()
        except XetalError as error:
            refused += 1
            assert any(cells_read(data, call) == wanted for call in calls_in(str(error))), error
    assert refused < cases / 3
