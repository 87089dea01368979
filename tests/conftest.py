import contextlib
import io
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from xetal.fast import engine, threads
from xetal.fast.batches import budget
from xetal.fast.passes import fusing
from xetal.fast.staging import sites
from xetal.frontends import cli
from xetal.language.runtime import shortcut

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--effort", type=int, default=1, help="multiply the sweep's cases by this")
    parser.addoption("--record", action="store_true", help="write the golden outputs anew")
    parser.addoption("--real-model", action="store_true", help="also download and test real models")
    parser.addoption("--on-jax", action="store_true", help="also run every case on JAX")
    parser.addoption("--in-browser", action="store_true", help="also test the playground's page")


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_model") and not item.config.getoption("--real-model"):
        pytest.skip("needs --real-model, which downloads it")


def pytest_ignore_collect(collection_path, config):
    return (collection_path.name == "browser" and not config.getoption("--in-browser")) or None


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for variable in ("XETAL_PATH", "XETAL_SEED", "XETAL_DRAW", "NO_COLOR"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def xetal(tmp_path, monkeypatch):
    """Runs a command line in this process, in an empty working directory that gets `files`."""
    monkeypatch.chdir(tmp_path)

    def run(*words, stdin="", files=None):
        for name, content in (files or {}).items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                status = cli.run([str(word) for word in words])
            except SystemExit as stop:
                status = stop.code
        return Outcome(status, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def eager(monkeypatch):
    """Small arrays and first calls take the paths meant for large ones and for hot code."""
    monkeypatch.setattr(engine, "HOT", 1)
    monkeypatch.setattr(fusing, "LARGE", 1)
    monkeypatch.setattr(budget, "BLOCK", 64)
    monkeypatch.setattr(budget, "_ALLOWANCE", 1e5)
    monkeypatch.setattr(threads, "MANY", 1)
    monkeypatch.setattr(engine, "MANY", 2)
    monkeypatch.setattr(shortcut, "EAGERNESS", 4096)


@pytest.fixture
def forced(monkeypatch):
    """Every call and every loop is staged at once, whether that pays or not."""
    monkeypatch.setattr(sites, "IS_FORCED", True)
    monkeypatch.setattr(engine, "OFTEN", 1)
