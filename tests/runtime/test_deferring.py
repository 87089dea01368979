"""Modules whose import is put off."""

import sys

from xetal.runtime.deferring import deferring


def test_a_module_is_imported_when_one_of_its_functions_is_called(tmp_path, monkeypatch):
    (tmp_path / "seldom.py").write_text("def twice(x, times=2): return times * x")
    monkeypatch.syspath_prepend(tmp_path)
    with deferring("seldom", "sys"):
        from seldom import twice

        assert __import__("sys") is sys
    assert "seldom" not in sys.modules
    assert (twice(4), twice(4, times=3)) == (8, 12)
    assert sys.modules.pop("seldom").twice is not twice
