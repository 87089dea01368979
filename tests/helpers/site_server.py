"""A web host for the playground, on this machine, that can serve any of its files badly."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

PATH = "/any/path/"


class SiteServer(ThreadingHTTPServer):
    """`faults` says what goes wrong with a file: a status, or one of these words.

    cut: the connection ends halfway. short: half of it comes, as if that were all. wrong: it has
    the right size only. stalled: half comes, and then nothing. slow: a byte comes now and then,
    until the fault is taken away.
    """

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=site))
        self.address = f"http://127.0.0.1:{self.server_port}{PATH}"
        self.faults, self.asked, self.closing = {}, [], Event()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *parts):
        pass

    def do_GET(self):
        name = self.path.removeprefix(PATH)
        self.path, fault = f"/{name}", self.server.faults.get(name)
        self.server.asked.append(name)
        with suppress(ConnectionError):  # the page has gone
            if fault is None:
                super().do_GET()
            elif isinstance(fault, int):
                self.send_error(fault)
            else:
                self._serve_badly(name, fault)

    def _serve_badly(self, name, fault):
        content = Path(self.directory, name).read_bytes()
        sent = 1 if fault == "slow" else len(content) // 2
        self.send_response(200)
        self.send_header("Content-Length", sent if fault == "short" else len(content))
        # A faulty copy that the browser keeps would be found good when it asks again.
        self.send_header("Last-Modified", self.date_time_string() if fault == "short" else "")
        self.send_header("Cache-Control", "max-age=600" if fault == "short" else "no-store")
        self.end_headers()
        self.wfile.write(b"?" * len(content) if fault == "wrong" else content[:sent])
        if fault == "stalled":
            self.server.closing.wait()
        if fault == "slow":
            while name in self.server.faults and not self.server.closing.wait(0.2):
                self.wfile.write(content[sent : sent + 1])
                sent += 1
            self.wfile.write(content[sent:])
