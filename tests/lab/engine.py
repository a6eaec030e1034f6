"""A stand-in for Docker's engine, after the Engine API's specification. The client that talks to it is real."""

import json
import re
import secrets
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.lab import need

NEVER = "0001-01-01T00:00:00Z"


def stamp():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f123Z")


class Engine:
    def __init__(self):
        self.containers, self.changes, self.after_start = {}, [], {}

    def add(self, name, identifier=None, restarts=0, network="bridge", **state):
        usual = {"Status": "running", "Running": True, "Paused": False, "Restarting": False, "OOMKilled": False}
        usual |= {"Dead": False, "Pid": 7, "ExitCode": 0, "Error": "", "StartedAt": stamp(), "FinishedAt": NEVER}
        self.containers[name] = {
            "Id": identifier or secrets.token_hex(32),
            "Name": f"/{name}",
            "RestartCount": restarts,
            "State": usual | state,
            "HostConfig": {"NetworkMode": network},
            "Config": {"Tty": True, "Env": ["PASSWORD=hunter2"]},
        }

    def answer(self, method, path):
        if path == "/_ping":
            return 200, "OK"
        if path.endswith("/containers/json"):
            return 200, [
                {"Id": c["Id"], "Names": [c["Name"]]} for c in self.containers.values() if c["State"]["Running"]
            ]
        asked, action = re.search(r"/containers/([^/]+)/(\w+)$", path).groups()
        by_id = (c for c in self.containers.values() if c["Id"].startswith(asked))
        if not (found := self.containers.get(asked) or next(by_id, None)):
            return 404, {"message": f"No such container: {asked}"}
        if method == "GET":
            return 200, found if action == "json" else "booting\n\x1b[2Jout of cheese\n"
        name = found["Name"][1:]
        self.changes.append((action, name))
        stopped = {"Status": "exited", "Running": False, "ExitCode": 137, "StartedAt": found["State"]["StartedAt"]}
        self.add(name, found["Id"], **(stopped if action == "stop" else self.after_start))
        return 204, ""


@contextmanager
def engine():
    need("docker", "docker.io")
    state = Engine()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = state.answer(self.command, urlsplit(self.path).path)
            self.send_response(status)
            self.send_header("Api-Version", "1.41")
            self.send_header("Content-Type", "text/plain" if isinstance(body, str) else "application/json")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode() * (self.command != "HEAD"))

        do_POST = do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        state.environment = {"DOCKER_HOST": f"tcp://127.0.0.1:{server.server_port}"}
        state.stop = lambda: (server.shutdown(), server.server_close())
        try:
            yield state
        finally:
            server.shutdown()
