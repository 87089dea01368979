"""Data's tables: each file is read rightly, or refused with its place and cause."""

import io
import os
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from xetal import Session, XetalError
from xetal.interactive.abridging import fitted
from xetal.libraries.tables.dicts import from_dict
from xetal.libraries.tables.rows import File
from xetal.libraries.tables.sheet import cell_extents, cells_of
from xetal.libraries.tables.splitting import tidy_columns
from xetal.runtime.decimals import plain_decimals
from xetal.runtime.host import Host, running

IMPORT = '"d:" u_se< "Data"\n'
PETS = {"pet": ["cat", "dog"], "age": [3.0, None], "kg": [4.5, 30.0]}


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session(output=io.StringIO())
    session.eval(IMPORT)
    return session


def plain(table):
    """The columns as lists, with None for NaN."""
    return {name: [None if it != it else it for it in cells] for name, cells in table.items()}


def read(data, content, layout=""):
    Path("f").write_bytes(content.encode())
    return plain(data.eval(f'T := {layout} d:r_eadTable{"As" * bool(layout)} "f"; T'))


def refusal(data, content, code=""):
    with pytest.raises(XetalError) as caught:
        read(data, content)
        data.eval(code)
    assert caught.value.code == "bad-data"
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        "pet,age,kg\ncat,3,4.5\ndog,,30",
        "\ufeffpet,age,kg\r\ncat,3,4.5\r\ndog,NA,30\r\n",
        "pet;age;kg\ncat;3;4,5\ndog;-;30\n",
        "pet\tage\tkg\ncat\t3\t4.5\ndog\t\t30\n",
        "sep=|\npet|age|kg\ncat|3|4.5\ndog|?|30\n",
        '"pet","age","kg"\n"cat","3","4,5"\n"dog","n/A","30"\n',
        "pet , age , kg\ncat, 3 , 4.5\ndog, nOnE , 3e1\n",
        "Pets\nA survey\n\npet,age,kg\ncat,3,4.5\n\ndog,null,30\n\n",
        '"Pets,\nby age",,\n,,\n2021,,\npet,age,kg\ncat,3,4.5\ndog,,30\n',
        '# "Pets, by age\n#;;;\nPets\n# a, b, c\npet,age,kg\ncat,3,4.5\n# later\ndog,,30\n',
        ",pet,age,kg,\n,cat,3,4.5,\n,dog,,30,\n",
        "pet,age,kg\ncat,3,4.5,\ndog,,30,\n",
        '  pet age   kg\n"cat"   3  4.5 \n# a b c\n  dog  NA\t30\n',
        "Pets\npet age kg\ncat 3 4.5\ndog ? 30\n",
    ],
)
def test_a_table_as_people_save_it(data, content, capsys):
    assert read(data, content) == PETS
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "content, wanted",
    [
        ("", {}),
        ("# nothing\n", {}),
        ("x,y\n", {"x": [], "y": []}),
        ("x,y\n1,\n", {"x": [1], "y": [None]}),
        ("x,y\n,\n1,2\n", {"x": [None, 1], "y": [None, 2]}),
        ('x\n1\n\n""\n', {"x": [1, None]}),
        ("x\n1\n#N/A\n-inf\n", {"x": [1, None, -np.inf]}),
        (",x\n0,1.5\n", {"1": [0], "x": [1.5]}),
        ("x,y\na,1,2\n", {"1": ["a"], "x": [1], "y": [2]}),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', {"1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ("x,x,,x.1\n1,2,3,4\n", {"x": [1], "x.2": [2], "3": [3], "x.1": [4]}),
        ("#,name\n#1,a\n", {"#": ["#1"], "name": ["a"]}),
        ('"town","2021"\n"Ash",5\n', {"town": ["Ash"], "2021": [5]}),
        ("NA,1/22/20\n1,2\n", {"NA": [1], "1/22/20": [2]}),
        ("x y\n1,5 2\n3 4,5\n", {"x": [1.5, 3], "y": [2, 4.5]}),
        ("x\ty\n1\t\t2\n30\t4\n", {"x": [1, 30], "y": [2, 4]}),
        ("n\n1 200\n3 400\n", {"n": ["1 200", "3 400"]}),
        ("city\nNew York\nSan Jose\n", {"city": ["New York", "San Jose"]}),
        ("body mass\n1\n2\n", {"body mass": [1, 2]}),
        ("day;kg\n1.2.2020;1,5\n", {"day": ["1.2.2020"], "kg": [1.5]}),
        ("a,b,c,d\n5%,1_0,１,0x1\n", {"a": ["5%"], "b": ["1_0"], "c": ["１"], "d": ["0x1"]}),
    ],
)
def test_names_rows_and_kinds(data, content, wanted):
    assert read(data, content) == wanted


@pytest.mark.parametrize(
    "content, named, first_row",
    [
        ("town,2021\nAsh,5\n", ["town", "2021"], ["town", 2021]),
        (",0,1\n0,7,8\n", ["1.1", "0", "1"], [None, 0, 1]),
        ('sep=;\n# a\n"A\ntitle";\n1;2\n3;4\n', ["1", "2"], [1, 2]),
        ("1,,\n2,3,4\n5,6,7\n", ["1", "2", "3"], [1, None, None]),
        ("# a run\n\n0 1\n\n2 3\n", ["0", "1"], [0, 1]),
        ("NA,NA\n1,2\n", ["NA", "NA.1"], [None, None]),
    ],
)
def test_the_two_calls_that_a_refusal_shows_work(data, content, named, first_row):
    as_names, as_data = re.findall(r'`(\(\d+, [01]\)) d:r_eadTableAs "f"`', refusal(data, content))
    assert list(read(data, content, as_names)) == named
    assert [cells[0] for cells in read(data, content, as_data).values()] == first_row


@pytest.mark.parametrize(
    "content, wanted",
    [
        ("x,y\n1,2\n3\n", "f, row 3, column 2: the number of cells is 1 here but 2 in row 1"),
        ("x,y,z\n1,2,3\n4,5\n", "f, row 3, column 3: the number of cells is 2"),
        ("x,y\n1,2\n3,4\n5,6,7\n", "f, row 4, column 3: the number of cells is 3"),
        ("x y z\n1 2 3\n4 5\n6 7\n", "row 3, column 3: the number of cells is 2 here but 3 in"),
        ("x y z\n1 2 3\n4 5\n6 7\n", "counting spaces as separators"),
        ("height; cm\n170\n182\n", "hold semicolons, add a first line `sep=,`"),
        ("kg\n1,5\n2,5\n", "add a first line `sep=;`"),
        ('x,y\n"a\nb",1\n2,"c\n', "f, row 3, column 2: the quote that opens this cell"),
        pytest.param("x,y\n" + '"\n",2\n' * 600 + '3,"4', "row 602, column 2: the quote", id="far"),
    ],
)
def test_a_broken_table_is_refused(data, content, wanted):
    assert wanted in refusal(data, content)


@pytest.mark.parametrize(
    "content, wanted",
    [
        ("Title\n,x,y\n\n,1,2\n,3,n.a.\n", "f, row 5, column 3: 'n.a.' is not a number, so 'y' is"),
        ('x,y\n1,"1,234"\n', "f, row 2, column 2: the `,` in '1,234' could mark decimals or"),
        ("x;y\n1;1.234\n", "f, row 2, column 2: the `.` in '1.234' could mark decimals or"),
        ("x;y\n0.5;1,5\n", "f, row 2, column 2: '1,5' has a comma where other numbers have a"),
        pytest.param("x,y\n" + "1,2.5\n3,\n" * 20000 + "1,2-", "row 40002, column 2", id="far"),
    ],
)
def test_a_column_of_texts_names_the_cell_that_made_it_one(data, content, wanted):
    assert wanted in refusal(data, content, '"y" d:c_olumn T')


@pytest.mark.parametrize(
    "content, wanted, warning",
    [
        ("x,y\n1,2\n,\n,\n", [2], "f, row 3 and 1 more: a row of only separators below the"),
        ("x,y,z\n1,2\n3,4\n5,6,7\n", [2, 4, 6], "f, row 2 and 1 more: a row with fewer than 3"),
        ("x,y\na,1\nTotal,1\n", [1, 1], "f, row 3: the last row looks like totals"),
        ("y\n9007199254740993\n", [2**53], "f, row 2, column 1: a Float cannot hold"),
    ],
)
def test_what_is_changed_is_told(data, content, wanted, warning, capsys):
    read(data, content)
    assert data.eval('"y" d:c_olumn T').tolist() == wanted
    assert f"warning[doubtful-data]: {warning}" in capsys.readouterr().err


def test_a_column_that_is_mostly_numbers_is_not_left_out_silently(data, capsys):
    read(data, "day,x,y\n1.2.2020,1,5\n2.2.2020,−2,6\n3.2.2020,3,7\n")
    assert data.eval("d:n_umeric T")[0] == ["y"]
    err = capsys.readouterr().err
    assert (
        "f, row 3, column 2: '−2' is not a number, so 'x' is a column of texts, and is left" in err
    )
    assert (err.count("warning["), "in ASCII" in err) == (1, True)


def test_a_name_may_differ_in_case_and_spaces_if_only_one_fits(data):
    content = "Age,kg,KG\n1,2,3\n"
    read(data, content)
    assert data.eval('" AGE" "KG" "kg" d:c_olumns T').tolist() == [[1, 3, 2]]
    assert "the nearest are 'kg', 'KG'\n" in refusal(data, content, '"Kg" d:c_olumn T')
    assert "no column 'agee'; the nearest are 'Age'" in refusal(data, content, '"agee" d:t_exts T')


def test_texts_and_labels_are_the_cells_as_written(data):
    read(data, "zip\n02134\nNA\n1.50\n02134\n")
    assert data.eval('"zip" d:t_exts T') == ["02134", "NA", "1.50", "02134"]
    kinds, positions = data.eval('"zip" d:l_abels T')
    assert (kinds, positions.tolist()) == (["02134", "NA", "1.50"], [1, 2, 3, 1])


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


def test_a_saved_session_still_finds_its_table(xetal):
    files = {"app/a.xtl": IMPORT + 'd:r_ows (0, 0) d:r_eadTableAs "t.csv"', "app/t.csv": "1\n2\n"}
    xetal("repl", stdin=")load app/a.xtl\n)save b.xtl\n", files=files)
    assert xetal("b.xtl").out == "2\n"


def test_tables_are_scalars_that_match_by_content(xetal):
    files = {"a": "x,y\n1,b\n,c\n", "b": "x;y\n1,0;b\nNA;c\n", "c": "x,y\n2,b\n,c\n"}
    program = IMPORT + '(A, B, C) := (d:r_eadTable "a", d:r_eadTable "b", d:r_eadTable "c")\n'
    for flags in ([], ["--untyped"]):
        done = xetal(*flags, "-e", program + "A = B c_at C; d:r_ows A c_at B", files=files)
        assert (done.out, "error[domain]" in done.err) == ("1 0\n", True)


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
        ({"x": [2**53 + 1]}, "an int that no Float holds"),
        ({"x": np.ma.array([1, 2], mask=[0, 1])}, "masked"),
    ],
)
def test_a_dict_that_is_no_table_is_refused(data, given, wanted):
    with pytest.raises(TypeError, match=wanted):
        data["T"] = given


NAMES = st.lists(st.text(',;\t"\n #1-é', min_size=1).filter(str.strip), min_size=1, unique=True)


@given(NAMES, st.integers(0, 3), st.data())
def test_a_named_matrix_reads_back_the_same(data, names, rows, drawn):
    items = st.one_of(st.just(np.nan), st.floats())
    matrix = drawn.draw(arrays(float, (rows, len(names)), elements=items))
    data["d:w_riteNamed"]((names, matrix), "a.csv")
    found = data.eval('d:n_umeric d:r_eadTable "a.csv"')
    assert found[0] == names
    assert_array_equal(found[1], matrix, strict=True)


@pytest.mark.parametrize(
    "call, code",
    [
        ('("x" "y", 2 3 r_eshape 1) d:w_riteNamed', "shape-mismatch"),
        ('("x" "x", 2 2 r_eshape 1) d:w_riteNamed', "bad-data"),
        ("(-1, 1) d:r_eadTableAs", "domain"),
        ("(0, 2) d:r_eadTableAs", "domain"),
    ],
)
def test_bad_arguments_leave_the_file_alone(xetal, call, code):
    assert f"error[{code}]" in xetal("-e", f'{IMPORT}{call} "f"', files={"f": "old"}).err
    assert Path("f").read_text() == "old"


def test_plain_decimals_are_what_float_gives():
    random = np.random.default_rng(1)
    digits = [str(it) for it in random.integers(0, 10 ** random.integers(1, 18, 20000))]
    cells = [f"{'-' * (at % 2)}{it[: at % 19]}.{it[at % 19 :]}" for at, it in enumerate(digits)]
    cells += map(repr, random.uniform(0.001, 0.01, 5000).tolist())
    cells += ["-0", "5.", "007", "9007199254740993", "4503599627370496.5", "9007199254740992.5"]
    others = [
        "",
        ".",
        "-",
        "1.2.3",
        "1-2",
        "--1",
        "1e5",
        " 1",
        "é1",
        "1" * 19,
        "0." + "0" * 30 + "1",
    ]
    found = plain_decimals(*cell_extents("".join(cell + "\r" for cell in cells + others)))
    assert np.isnan(found[len(cells) :]).all()
    read = np.flatnonzero(~np.isnan(found))
    assert found[read].tobytes() == np.array(cells)[read].astype(float).tobytes()
    assert len(read) > 0.99 * len(cells)


def test_tidy_columns_are_what_the_csv_module_gives():
    random, cut = np.random.default_rng(1), 0
    cells = ["a", "a", "a b", "é", "", " ", "\xa0", "\u3000", " a"]
    cells += ['""', '"a,\n"', '"\n"', '"é""b"', '""""', 'a"b', 'a""', '"a"b', '"']
    for _ in range(5000):
        lengths = random.choice([2, 2, 2, 2, 1, 3, 5], random.integers(1, 4))
        text = "".join(",".join(random.choice(cells, count)) + "\n" for count in lengths)
        if columns := tidy_columns(text, ",", 2):
            rows = [row.cells for row in File(None, text, ",").rows()]
            assert list(map(list, zip(*map(cells_of, columns), strict=True))) == rows, text
            cut += 1
    assert cut > 300


def test_a_long_file_keeps_its_rows_in_order_and_numbered(data, capsys):
    lines = [f'{at},"a\n{at}"\n' for at in range(40000)]
    lines[20000:20000] = ["\n", "# a note\n", ",\n"]
    table = read(data, "x,y\n" + "".join(lines) + ",\n")
    assert table["x"] == [*range(20000), None, *range(20000, 40000)]
    assert table["y"][-1] == "a\n39999"
    assert "f, row 40005: a row of only separators" in capsys.readouterr().err
