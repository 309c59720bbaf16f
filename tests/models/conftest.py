"""For all that consults a language model. Every request goes to a server that the test started on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from optimus.cli import main


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "OPTIMUS_TIMEOUT", "OPTIMUS_RETRIES", "OPTIMUS_TOKEN_CAP", "OPTIMUS_CACHE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OPTIMUS_REPLIES", str(tmp_path / "replies.sqlite"))


class Server(ThreadingHTTPServer):
    """Sends what is in `script` in turn, and the last from then on. A status of None never answers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.bodies, self.closing = [], [], threading.Event()

    def says(self, content, finish="stop", refusal=None):
        choice = {"message": {"content": content, "refusal": refusal}, "finish_reason": finish}
        return self.sends(200, {"choices": [choice], "usage": {"prompt_tokens": 90, "completion_tokens": 10}})

    def fails(self, status, message):
        return self.sends(status, {"error": {"message": message}})

    def sends(self, status, body):
        self.script.append((status, body if isinstance(body, bytes) else json.dumps(body).encode()))
        return self

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        status, body = server.script.pop(0) if server.script[1:] else server.script[0]
        if status is None:
            server.closing.wait()
            return
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    server = Server()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
    yield server
    server.stop()


@pytest.fixture
def optimus(capsys):
    """Runs the command with --json, and returns its exit code, its report and what it said on stderr."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return stop.value.code, json.loads(out or "null"), err

    return run


@pytest.fixture(scope="session")
def plain():
    """A frame of one colour."""
    return lambda *rgb: np.full((160, 256, 3), rgb, np.uint8)
