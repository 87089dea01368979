"""Each missing extra gives a command that installs what pyproject.toml lists for it."""

import runpy
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PYTHON = "/my programs/bin/python"


@pytest.fixture(autouse=True)
def python_in_a_folder_with_a_space(monkeypatch):
    monkeypatch.setattr(sys, "executable", PYTHON)


def assert_it_installs(extra, report):
    command = shlex.split(report.partition("install it with: ")[2])
    assert report.startswith("error[missing-extra]")
    assert command == [PYTHON, "-m", "pip", "install", *PROJECT["optional-dependencies"][extra]]


@pytest.mark.parametrize(
    ("extra", "package", "words"),
    [
        ("editor", "pygls", ["lsp"]),
        ("jupyter", "ipykernel", ["kernel", "install"]),
        ("plot", "matplotlib", ["-e", '"p:" u_se< "Plot"; p:l_ine! 1 2']),
    ],
)
def test_a_command_without_its_extra(xetal, monkeypatch, extra, package, words):
    monkeypatch.setitem(sys.modules, package, None)
    status, _, report = xetal(*words)
    assert status == 1
    assert_it_installs(extra, report)


def test_the_gpt2_example_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(ROOT / "examples/gpt2.py")
    assert_it_installs("gpt2", stop.value.code)
