"""The cases in conformance/. Each has a source, and what `run`, `type` or `render` gives for it."""

import re
import tomllib
from pathlib import Path

import pytest

CASES = [
    pytest.param(case, id=f"{file.stem}: {case['name']}")
    for file in sorted(Path(__file__).parent.glob("*.toml"))
    for case in tomllib.loads(file.read_text(encoding="utf-8"))["case"]
]
RUNS = [each for each in CASES if each.values[0].keys() & {"output", "error"}]


def check_run(xetal, case, *options):
    files = {"case.xtl": case["source"], **case.get("files", {})}
    flags, stdin = [*case.get("flags", []), *options], case.get("stdin", "")
    status, out, err = xetal("run", *flags, "case.xtl", stdin=stdin, files=files)
    assert status == ("error" in case), err
    assert out == case.get("output", out)
    if "error" in case:
        assert f"error[{case['error']}]" in err
    return out


@pytest.mark.parametrize("case", CASES)
def test_case(xetal, case):
    assert case.keys() & {"types", "decorated", "output", "error"}
    files = {"case.xtl": case["source"], **case.get("files", {})}
    for command, key in (("type", "types"), ("render", "decorated")):
        if key in case:
            assert xetal(command, "case.xtl", files=files)[:2] == (0, case[key])
    if case.keys() & {"output", "error"}:
        check_run(xetal, case)


@pytest.mark.parametrize("case", RUNS)
def test_case_run_plainly(xetal, case):
    check_run(xetal, case, "--plain")


@pytest.mark.parametrize("case", RUNS)
def test_case_with_every_fast_path_taken(xetal, eager, case):
    check_run(xetal, case)


@pytest.mark.parametrize("case", RUNS)
def test_case_staged_at_the_first_call(xetal, forced, case):
    check_run(xetal, case)


NUMBER = re.compile(r"-?[0-9]+\.[0-9]+")


@pytest.mark.parametrize("case", RUNS)
def test_case_staged_on_jax(xetal, forced, case, request):
    """There the last digits of Floats are open, and with them the widths of columns."""
    if not request.config.getoption("--on-jax"):
        pytest.skip("it compiles for a minute or two, so it needs --on-jax")
    if {"--exact", "--plain"} & {*case.get("flags", [])}:
        pytest.skip("its flags rule out another engine")
    out = check_run(
        xetal, {key: it for key, it in case.items() if key != "output"}, "--engine", "jax"
    )
    expected = case.get("output", out)
    assert NUMBER.sub("#", out).split() == NUMBER.sub("#", expected).split()
    found, wanted = ([*map(float, NUMBER.findall(each))] for each in (out, expected))
    assert found == pytest.approx(wanted, rel=1e-12, abs=1e-14)
