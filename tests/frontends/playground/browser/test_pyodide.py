"""The conformance cases, through the command line of the Python that the page runs."""

import json
import runpy
from pathlib import Path

import pytest
from site_server import SiteServer

CONFORMANCE = runpy.run_path(str(Path(__file__).parents[3] / "conformance/test_conformance.py"))

COMMAND = """
import contextlib, io, json, pathlib, sys, tempfile
from xetal.frontends import cli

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

# Starts the site's worker without the page, and with a handler for the commands.
START = """async code => {
    const { sizes } = await (await fetch("playground.json")).json(), runtime = {};
    for (const name in sizes) runtime[name] = await (await fetch(name)).blob();
    const more = `;{
        const start = self.onmessage;
        self.onmessage = event => event.data.runtime ? start(event)
            : postMessage((self.run ??= pyodide.runPython(${JSON.stringify(code)}))(event.data));
    }`;
    const script = new Blob([runtime["worker.js"], more], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(script), { type: "module" });
    self.ask = request => new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
        worker.postMessage(request);
    });
    return ask({ runtime });
}"""


@pytest.fixture(scope="module")
def browser_name():
    """One is enough, since each runs the same WebAssembly."""
    return "chromium"


@pytest.fixture(scope="module")
def xetal_in_browser(browser, site):
    def run(*words, stdin="", files):
        request = json.dumps([words, stdin, files])
        return tuple(json.loads(page.evaluate("request => ask(request)", request)))

    with SiteServer(site) as server, browser.new_page() as page:
        page.goto(server.address + "licenses.txt")  # any file of the site but its page
        assert page.evaluate(START, COMMAND)["kind"] == "answer"
        yield run


@pytest.mark.parametrize("case", CONFORMANCE["CASES"])
def test_case(xetal_in_browser, case):
    CONFORMANCE["test_case"](xetal_in_browser, case)
