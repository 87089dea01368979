"""The conformance cases, through the command line of the Python that the page runs."""

import json
import runpy
from pathlib import Path

import pytest

CONFORMANCE = runpy.run_path(str(Path(__file__).parents[2] / "conformance/test_conformance.py"))

COMMAND = """
import contextlib, io, json, pathlib, sys, tempfile
from xetal import cli

def command(request):
    words, stdin, files = json.loads(request)
    out, err, sys.stdin = io.StringIO(), io.StringIO(), io.StringIO(stdin)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, content in files.items():
            pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
            pathlib.Path(name).write_bytes(content.encode())
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                status = cli.run(words)
            except SystemExit as stop:
                status = stop.code
    return json.dumps([status, out.getvalue(), err.getvalue()])

command
"""


@pytest.fixture(scope="module")
def xetal_in_browser(first_visit):
    worker = first_visit.page.workers[0]
    function = worker.evaluate_handle("code => pyodide.runPython(code)", COMMAND)

    def run(*words, stdin="", files):
        request = json.dumps([words, stdin, files])
        return tuple(json.loads(function.evaluate("(run, request) => run(request)", request)))

    return run


@pytest.mark.parametrize("case", CONFORMANCE["CASES"])
def test_case(xetal_in_browser, case):
    CONFORMANCE["test_case"](xetal_in_browser, case)
