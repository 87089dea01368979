"""The help on the bundled libraries: every export is explained, and the examples are true."""

import pytest

from xetal import libraries
from xetal.analysis.help.documentation import library_entries

FILES = sorted(libraries.FOLDER.glob("*.xtl*"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_doc_examples_pass(xetal, file):
    status, out, err = xetal("doc", "--test", file)
    assert (status, err) == (0, ""), out


@pytest.mark.parametrize("name", libraries.names())
def test_every_export_is_explained_and_shown(name):
    about, *exports = library_entries(name)
    assert about.summary
    for export in exports:
        assert export.summary, export.name
        assert any(f":{export.name}" in example.code for example in export.examples), export.name
        assert any(example.output for example in export.examples), export.name


@pytest.mark.parametrize(
    ("name", "heading", "library"),
    [
        ("s_olve", "s_olve : Num a => a -> a -> Float", "Matrix"),
        ("k:c_ases<", "c_ases< : macro", "Check"),
        ("w_hen<", "w_hen< : macro", "Macros"),
        ("RED", "RED : Color", "Terminal"),
    ],
)
def test_help_finds_an_export_without_its_library(xetal, name, heading, library):
    first, *_, last = xetal("doc", name).out.splitlines()
    assert (first, last) == (heading, f"  From the library {library}.")
