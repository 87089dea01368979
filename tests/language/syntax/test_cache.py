"""The parser's cache is used only where no one else could have written it."""

import os
import sys
from pathlib import Path

import pytest

from xetal.language.syntax.cache import cache_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    file = Path(cache_file())
    file.write_text("tables")
    return file


@pytest.mark.parametrize("mode", [0o700, 0o775, 0o1777])
def test_the_user_s_own_cache_is_kept(cache, mode):
    cache.parents[1].chmod(mode)
    assert Path(cache_file()).read_text() == "tables"


@pytest.mark.parametrize(("level", "mode"), [(0, 0o777), (0, 0o770), (0, 0o1777), (1, 0o777)])
def test_a_folder_that_others_can_write_is_not_used(cache, level, mode):
    cache.parents[level].chmod(mode)
    assert cache_file() is None


def test_another_user_s_folder_is_not_used(cache, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: cache.stat().st_uid + 1)
    assert cache_file() is None


def test_a_file_that_others_can_write_is_made_anew(cache):
    cache.chmod(0o666)
    assert Path(cache_file()).read_text() == ""
    assert cache.stat().st_mode & 0o077 == 0
