"""Servers on loopback."""

import json
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.lab import need, until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def http_server(answer):
    """`answer` turns a request's body into a status, and bytes or an iterable of them."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.bodies.append(body)
            status, content = answer(body)
            with suppress(OSError):
                self.send_response(status)
                self.end_headers()
                for part in [content] if isinstance(content, bytes) else content:
                    self.wfile.write(part)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.address, server.bodies = f"127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def program(argv, log, ready, **options):
    """A server, once `ready` is true of it."""
    with log.open("a") as file, subprocess.Popen(argv, stdout=file, stderr=file, **options) as process:
        try:
            until(lambda: process.poll() is not None or ready(), 90, log.read_text)
            assert process.poll() is None, log.read_text()
            yield process
        finally:
            process.kill()


def get(url, **options):
    """None if nothing answers."""
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False, **options)
    return None


def answers(url, **options):
    return lambda: (response := get(url, **options)) and response.status_code == 200


@contextmanager
def prometheus(folder, target, more=""):
    """Gives its URL. It scrapes the target every second."""
    address, file = f"127.0.0.1:{free_port()}", folder / "prometheus.yaml"
    file.write_text(
        f"global: {{scrape_interval: 1s, evaluation_interval: 1s}}\n{more}\n"
        f"scrape_configs: [{{job_name: {target[0]}, static_configs: [{{targets: ['{target[1]}']}}]}}]\n"
    )
    argv = [need("prometheus", "prometheus"), f"--config.file={file}", f"--web.listen-address={address}"]
    argv += [f"--storage.tsdb.path={folder}/samples"]
    with program(argv, folder / "prometheus.log", answers(f"http://{address}/-/ready")):
        yield f"http://{address}"


class Ntfy:
    """It can be stopped and started again, and keeps its messages through that."""

    def __init__(self, folder):
        self._folder, self.address = folder, f"127.0.0.1:{free_port()}"
        self.url = f"ntfy://{self.address}/s3cret-topic"

    def running(self):
        (self._folder / "ntfy.yml").write_text("{}")
        argv = [need("ntfy", "ntfy (conda-forge)"), "serve", f"--config={self._folder}/ntfy.yml"]
        argv += [f"--listen-http={self.address}", f"--cache-file={self._folder}/ntfy.db"]
        argv += ["--visitor-request-limit-exempt-hosts=127.0.0.1"]
        return program(argv, self._folder / "ntfy.log", answers(f"http://{self.address}/v1/health"))

    def messages(self):
        lines = get(f"http://{self.address}/s3cret-topic/json?poll=1").text.splitlines()
        return [json.loads(line)["message"] for line in lines]

    def wait_for(self, count, seconds=40):
        return until(lambda: len(found := self.messages()) >= count and found, seconds, self.messages)


@contextmanager
def relay(port):
    """A cable to a port. While `connected` is clear, nothing passes and nothing is closed."""

    def copy(source, target):
        with suppress(OSError):
            while (data := source.recv(65536)) and server.connected.wait():
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as far:
                threading.Thread(target=copy, args=(self.request, far), daemon=True).start()
                copy(far, self.request)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.port, server.connected = server.server_port, threading.Event()
        server.connected.set()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
