"""Finding the table in a file: it gives what a clean file gives, or is refused with a way out."""

import gzip

import pytest
from tabular import PETS, calls_in, failure, plain, read, refusal, save

CLEAN = "pet,age,kg\ncat,3,4.5\ndog,,30\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.strip(),
        "\ufeffpet,age,kg\r\ncat,3,4.5\r\ndog,NA,30\r\n",
        "pet;age;kg\ncat;3;4,5\ndog;-;30\n",
        "pet|age|kg\ncat|3|4.5\ndog|?|30\n",
        "sep=;\npet;age;kg\ncat;3;4.5\ndog;;30\n",
        '"pet","age","kg"\n"cat","3","4,5"\n"dog","n/A","30"\n',
        "pet , age , kg\ncat, 3 , 4.5\ndog, nOnE , 3e1\n",
        'pet,age, "kg"\ncat,3,4.5\ndog,,30\n',
        "Pets\nA survey\n\npet,age,kg\ncat,3,4.5\n\ndog,null,30\n\n",
        '"Pets,\nby age",,\n,,\n2021,,\n' + CLEAN,
        '# Pets,"by age\n#;;;\n# a, b, c\npet,age,kg\ncat,3,4.5\n# later\ndog,,30\n',
        ",Pets,,,\n,pet,age,kg,\n,cat,3,4.5,\n,dog,,30,\n",
        "pet,age,kg\ncat,3,4.5,\ndog,,30,\n",
        "pet,age,kg,\ncat,3,4.5\ndog,,30\n",
        '  pet age   kg\n"cat"   3  4.5 \n# a b c\n  dog  NA\t30\n',
        "Pets\npet age kg\ncat 3 4.5\ndog ? 30\n",
        CLEAN + ",,\n,\n",
        CLEAN + "Source: weather office,,\n",
        CLEAN + "* estimated\nby the owner\n",
        CLEAN + ",,\nCounted in May,,\n,,\n",
        CLEAN + "\nCounted by Ann, Bob, Cy, and Di\nNotes: none\n",
        CLEAN + "Source: Lee, 2020\n",
        CLEAN.replace(",", "\t").encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_a_table_as_people_save_it(data, content):
    assert read(data, content) == PETS


@pytest.mark.parametrize(
    "content, wanted",
    [
        ("x,y\n", {"x": [], "y": []}),
        ("x,y\n1,\n", {"x": [1], "y": [None]}),
        ("x,y\n,\n1,2\n", {"x": [None, 1], "y": [None, 2]}),
        ('x\n1\n\n""\n', {"x": [1, None]}),
        (",x\n0,1.5\n", {"1": [0], "x": [1.5]}),
        (
            ",,score\nAnn,x,p\nBob,y,q\n",
            {"1": ["Ann", "Bob"], "2": ["x", "y"], "score": ["p", "q"]},
        ),
        ("x,y\na,1,2\n", {"1": ["a"], "x": [1], "y": [2]}),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', {"1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ("x,x,,x.1\n1,2,3,4\n", {"x": [1], "x.2": [2], "3": [3], "x.1": [4]}),
        ("# of kids,town\ntwo,Ash\n#1,Elm\n", {"# of kids": ["two", "#1"], "town": ["Ash", "Elm"]}),
        ("colour\n#ff0000\n", {"colour": ["#ff0000"]}),
        ('"town","2021"\n"Ash",5\n', {"town": ["Ash"], "2021": [5]}),
        ("NA,1/22/20,25%\n1,2,3\n", {"NA": [1], "1/22/20": [2], "25%": [3]}),
        ("x y\n1,5 2\n3 4,5\n", {"x": [1.5, 3], "y": [2, 4.5]}),
        ("x y\n1 200\n30 4\n", {"x": [1, 30], "y": [200, 4]}),
        ("full name\nAda Lovelace\n", {"full name": ["Ada Lovelace"]}),
        ("unit price\n1 200\n3 400\n", {"unit price": ["1 200", "3 400"]}),
        ("height; cm\n170\n182\n", {"height; cm": [170, 182]}),
        ("w, kg;n\n1,5;2\n", {"w, kg": [1.5], "n": [2]}),
        ("# a run\nx;y\n1;2\n", {"x": [1], "y": [2]}),
        ("k\na\n\nb\n  \nc\n", {"k": ["a", "b", "c"]}),
        ("k\r\r\na\r\r\nb\r\r\n", {"k": ["a", "b"]}),
        ("# On: 2020\n# By: me\nkg\n1.5\n2\n", {"kg": [1.5, 2]}),
        ('kg\n""\n1.5\n', {"kg": [None, 1.5]}),
        ("tags\na;b\nc\nd\n", {"tags": ["a;b", "c", "d"]}),
        ("film,kind\nUp,a|b\nIt,c|d\n", {"film": ["Up", "It"], "kind": ["a|b", "c|d"]}),
        ("Towns\n\nname,area\nAsh,north\n", {"name": ["Ash"], "area": ["north"]}),
        ("a,b\nx, y\nz,w \n", {"a": ["x", "z"], "b": [" y", "w "]}),
        ("firm,n\nBP,5\nENI,4\nTotal,7\n", {"firm": ["BP", "ENI", "Total"], "n": [5, 4, 7]}),
        (
            "at,k,n\n1,a,5\n2,b,4\n3,All,7\n",
            {"at": [1, 2, 3], "k": ["a", "b", "All"], "n": [5, 4, 7]},
        ),
        ("day,mm\n1.2.24,T\n2.2.24,3\n", {"day": ["1.2.24", "2.2.24"], "mm": ["T", "3"]}),
        ("item,n\npen,1\nNotebook,\n", {"item": ["pen", "Notebook"], "n": [1, None]}),
        ("item,n\n\npen,1\n\nink,\n", {"item": ["pen", "ink"], "n": [1, None]}),
        ("who,age\nAnn,unknown\nBob,3\n", {"who": ["Ann", "Bob"], "age": ["unknown", "3"]}),
    ],
)
def test_names_and_rows(data, content, wanted):
    assert read(data, content, name="f.csv") == wanted


@pytest.mark.parametrize(
    "content, cause, settled",
    [
        ("town,2021\nAsh,5\n", "row 1, column 2: the first row", {"town": ["Ash"], "2021": [5]}),
        ("# a run\n\n0 1\n\n2 3\n", "row 3, column 1: the first", {"1": [0, 2], "2": [1, 3]}),
        ("# a run\n0\n2\n", "row 2, column 1: the first row", {"1": [0, 2]}),
        ("NA,NA\n1,2\n", "names or data", {"1": [None, 1], "2": [None, 2]}),
        ("a,$1\nb,$2\n", "holds '$1'", {"1": ["a", "b"], "2": ["$1", "$2"]}),
        ("kg\n1,5\n2,5\n", "names or data", {"kg": [1.5, 2.5]}),
        ("tags\nred;blue\nash;elm\n", "may be a title", {"tags": ["red;blue", "ash;elm"]}),
        ("tags\nred;blue\nash;elm\n", "row 1, column 1", {"red": ["ash"], "blue": ["elm"]}),
        ("# tags\nred;blue\n", "may be a title", {"# tags": ["red;blue"]}),
        ("#k\na|b\nc|d\ne|1\nf|g\n", "may be a title", {"#k": ["a|b", "c|d", "e|1", "f|g"]}),
        ("# of kids\n3|4\n", "if row 1 is the header", {"# of kids": ["3|4"]}),
        ('#k\n"a, b"\n12\na|b\nc|d\ne|f\n', "title", {"#k": ["a, b", "12", "a|b", "c|d", "e|f"]}),
        ("# On: 2020\n# By: me\nname\nAda\n", "may be a title", {"name": ["Ada"]}),
        ("# of kids\n#1\ntwo\n", "may be a title", {"# of kids": ["#1", "two"]}),
        ("# A run\n# of three\n1\n2\n3\n", "names or data", {"1": [1, 2, 3]}),
        ("k\na\nb\nx;y\nz;1\n", "may be a title", {"k": ["a", "b", "x;y", "z;1"]}),
        ("Guests\n\nname\nAda\n", "may be a title", {"name": ["Ada"]}),
        ('Weights\n""\nkg\n1.5\n', "may be a title", {"kg": [1.5]}),
        ("x,y,a|b\n1,-2.5,3|4\n", "either commas or bars", {"x": [1], "y": [-2.5], "a|b": ["3|4"]}),
        ("a,b;c\nd,e;f\n", "either commas or semicolons", {"a": ["d"], "b;c": ["e;f"]}),
        ("x,y\n1\n2\n3,4\n", "row 2, column 2: the number", {"x": [1, 2, 3], "y": [None, None, 4]}),
        ("x,y\n1,2\n3,4\n5,6,7\n", "row 4, column 3: the number of cells is 3", None),
        ("by,me\n\na,b,c,d\n1,2,3,4\n", "row 3", {"a": [1], "b": [2], "c": [3], "d": [4]}),
        ("By:,Ann,\n,,\na,b,c\nx,y,z\n", "row 3", {"a": ["x"], "b": ["y"], "c": ["z"]}),
        ("By:,Ann,\nOn:,x,\na,b,c\n1,2,3\n", "seems to start", {"a": [1], "b": [2], "c": [3]}),
        ("a,b,c\nx,y,z\n\nv,w\n", "row 4, column 3: the number of cells is 2", None),
        ("k,n,p,q\na,4,1,3\nb,5,3,5\nTotal,9,2,4\n", "row 4, column 1: the last row", None),
        ("x,y\n,kg\n1,2\n", "row 2, column 2: 'kg' stands above", {"1": [1], "2": [2]}),
        ("x,y\n-,-\n1,2\n", "row 2, column 1: this row of", {"x": [None, 1], "y": [None, 2]}),
        ("Pet,Pet\nage,kg\n1,2\n", "a header of two rows", {"age": [1], "kg": [2]}),
        (",Sales,\nk,2020,2021\na,1,2\n", "two rows", {"k": ["a"], "2020": [1], "2021": [2]}),
        ("k,n\na,1\nb,2\nAll,3\n", "row 4, column 1", {"k": ["a", "b", "All"], "n": [1, 2, 3]}),
        ("n,k\n33.3%,a\n66.6%,b\n100%,TOTAL\nNote: x,\n", "row 4, column 2: the last row", None),
    ],
)  # fmt: skip
def test_a_refusal_shows_the_call_that_settles_it(data, content, cause, settled):
    report = refusal(data, content)
    assert cause in report
    readings = [plain(data.eval(call)) for call in calls_in(report)]
    assert settled in readings if settled else readings


@pytest.mark.parametrize(
    "content, layout, wanted",
    [
        ("#ff0000,1\n#00ff00,2\n", "(0, 0)", {"1": ["#ff0000", "#00ff00"], "2": [1, 2]}),
        ("# a run\n1,2\n", "(0, 0)", {"1": [1], "2": [2]}),
        (",\nTitle\n1,2\n", "(0, 0)", {"1": ["", "Title", "1"], "2": [None, None, 2]}),
        ('"open\nk,n\n# a\nNote\n,\n', "(1, 1)", {"k": ["# a", "Note", ""], "n": [None] * 3}),
        ("a\n" * 200 + "a,2\n", "(0, 0)", {"1": ["a"] * 201, "2": [None] * 200 + [2]}),
    ],
    ids=["hashes", "comment", "title", "notes", "late wide row"],
)
def test_when_told_the_layout_every_row_is_data(data, content, layout, wanted):
    assert read(data, content, layout) == wanted


@pytest.mark.parametrize(
    "content, kind, wanted",
    [
        ("", "bad-data", "f is empty"),
        (" \n,,\n", "bad-data", "f is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "bad-data", "is a binary file"),
        (b"PK\x03\x04\x14\0\0\0", "bad-data", "is a binary file"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "bad-data", "cannot unpack f"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "bad-data", "Git LFS"),
        ("\n<!DOCTYPE html>\n<html>\n", "bad-data", "is a web page"),
        ("x\r\n1\r\nZoë\r\n".encode("cp1252"), "io", "line 3 is not UTF-8 text"),
        ("é\n".encode("cp1252"), "io", 'in Excel, choose Save As, and the type "CSV UTF-8"'),
        ('x,y\n"a\nb",1\n2,"c\n', "bad-data", "f, row 3, column 2: the quote that opens this cell"),
        ('"x,y\n1,2\n', "bad-data", "f, row 1, column 1: the quote that opens this cell"),
        ("x y z\n1 2 3\n4 5\n6 7\n", "bad-data", "counting spaces as separators"),
    ],
)  # fmt: skip
def test_a_file_that_is_no_table_is_refused_with_the_cause(data, content, kind, wanted):
    assert wanted in refusal(data, content, kind=kind)


def test_a_layout_that_cannot_be_is_refused(data):
    save(CLEAN)
    failure(data, '(-1, 1) d:r_eadTableAs "f"', "domain")
    failure(data, '(0, 2) d:r_eadTableAs "f"', "domain")
    assert "no rows below the skipped lines" in failure(data, '(9, 1) d:r_eadTableAs "f"')


def test_a_long_file_keeps_its_rows_in_order_and_numbered(data):
    lines = [f'{at},"a\n{at}"\n' for at in range(40000)]
    lines[20000:20000] = ["\n", "# a note\n", ",\n"]
    content = "x,y\n" + "".join(lines)
    table = read(data, content + "Source: a test\n,\n")
    assert table["x"] == [*range(20000), None, *range(20000, 40000)]
    assert table["y"][-1] == "a\n39999"
    assert "row 40005, column 2: the quote" in refusal(data, content + '3,"4')


@pytest.mark.parametrize("text", ["a", "a\n\nb"])
def test_a_long_file_with_blank_lines_keeps_its_cells_and_row_numbers(data, text):
    lines = [f'{at},"{text}"\n\n' for at in range(40000)]
    assert read(data, "x,y\n" + "".join(lines)) == {"x": [*range(40000)], "y": [text] * 40000}
    lines[20000] = "many,a\n\n"
    read(data, "x,y\n" + "".join(lines))
    assert "row 40002, column 1: 'many'" in failure(data, '"x" d:c_olumn T')


def test_a_saved_session_still_finds_its_table(xetal):
    program = '"d:" u_se< "Data"\nd:r_ows (0, 0) d:r_eadTableAs "t.csv"'
    files = {"app/a.xtl": program, "app/t.csv": "1\n2\n"}
    xetal("repl", stdin=")load app/a.xtl\n)save b.xtl\n", files=files)
    assert xetal("b.xtl").out == "2\n"
