"""Each missing extra gives a command that installs what pyproject.toml lists for it."""

import runpy
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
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
        ("plot", "PIL", ["-e", '"d:" u_se< "Data"; d:r_eadImage "a.png"']),
        ("models", "safetensors", ["-e", '"w:" u_se< "Weights"; 1 w:s_ave "a.safetensors"']),
        ("models", "huggingface_hub", ["-e", '"hub:" u_se< "Hub"; "a/b" hub:f_ile "c"']),
        ("models", "tokenizers", ["-e", '"hub:" u_se< "Hub"; "a" hub:e_ncode "b"']),
    ],
)
def test_a_command_without_its_extra(xetal, monkeypatch, extra, package, words):
    monkeypatch.setitem(sys.modules, package, None)
    status, _, report = xetal(*words, files={"a": "{}"})
    assert status == 1
    assert_it_installs(extra, report)


@pytest.mark.parametrize("version", ["1.3.1", "2.9", "0.10.0a1"])
def test_an_extra_that_is_too_old(xetal, monkeypatch, tmp_path, version):
    (record := tmp_path / f"pygls-{version}.dist-info").mkdir()
    (record / "METADATA").write_text(f"Name: pygls\nVersion: {version}\n")
    monkeypatch.syspath_prepend(tmp_path)
    report = xetal("lsp").err
    assert f"or later, not {version}" in report
    assert_it_installs("editor", report)


def test_the_gpt2_example_without_its_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert runpy.run_path(ROOT / "examples/gpt2.py")["main"](["text"]) == 1
    assert_it_installs("models", capsys.readouterr().err.partition("\n")[2])
