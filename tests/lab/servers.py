"""Servers on loopback."""

import os
import pwd
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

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
def sshd(folder, environment):
    """Gives the process, and a PATH on which `ssh atlas` reaches it."""
    server, client, port = need("sshd", "openssh-server"), need("ssh", "openssh-client"), free_port()
    folder.mkdir(0o700)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "config").write_text(
        f"Host atlas\nHostName 127.0.0.1\nPort {port}\nUser {pwd.getpwuid(os.geteuid()).pw_name}\nIdentitiesOnly yes\n"
        f"IdentityFile {folder}/user\nIdentityAgent none\nUserKnownHostsFile {folder}/known_hosts\n"
    )
    # ssh finds its configuration by the password file and not by $HOME, so it is given this one by a wrapper.
    (folder / "ssh").write_text(f'#!/bin/sh\nexec {client} -F {folder}/config "$@"\n')
    (folder / "ssh").chmod(0o700)
    variables = " ".join(f"{name}={value}" for name, value in ({"HOME": folder} | environment).items())
    options = [f"ListenAddress 127.0.0.1:{port}", f"HostKey {folder}/host", f"AuthorizedKeysFile {folder}/user.pub"]
    options += ["PidFile none", "StrictModes no", "PasswordAuthentication no", f"SetEnv {variables}"]
    log = folder / "log"
    with subprocess.Popen([server, "-D", "-f", "/dev/null", "-E", log, *(f"-o{o}" for o in options)]) as process:
        try:
            until(lambda: log.exists() and "listening" in log.read_text())
            yield process, f"{folder}:{os.environ['PATH']}"
        finally:
            process.terminate()
