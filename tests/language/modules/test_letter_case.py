"""A library's name matches in letter case, also where the file system ignores it."""

import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def lookups_ignore_case(monkeypatch):
    def as_stored(path):
        if not isinstance(path, str | Path):
            return path
        folder, name = os.path.split(path)
        names = os.listdir(folder or ".") if os.access(folder or ".", os.X_OK) else []
        return os.path.join(folder, next((it for it in names if it.lower() == name.lower()), name))

    stat = os.stat
    monkeypatch.setattr(os, "stat", lambda path, **options: stat(as_stored(path), **options))


def test_a_program_does_not_hide_the_library_that_it_is_named_after(xetal):
    files = {"stats.xtl": '"s:" u_se< "Stats"\ns:m_ean 1.0 3.0'}
    assert xetal("stats.xtl", files=files) == (0, "2.0\n", "")
    assert os.path.isfile("Stats.xtl")


@pytest.mark.parametrize("name", ["kit", "KIT", "kit.xtl", "./kit.xtl", "stats", "nn"])
def test_another_case_is_not_found(xetal, name):
    outcome = xetal("-e", f'"k:" u_se< "{name}"', files={"Kit.xtl": "l:n := 1"})
    assert outcome.err.startswith("error[library-not-found]")


def test_the_macro_half_must_match_too(xetal):
    files = {"Kit.xtl": "l:n := 1", "kit.xtlm": "not ( a library"}
    assert xetal("-e", '"k:" u_se< "Kit"; k:n', files=files) == (0, "1\n", "")
