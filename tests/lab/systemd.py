"""A real systemd user manager: a private one for root, and otherwise the one that is running already."""

import os
import secrets
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.lab import MissingPartError, need, until


class Manager:
    def __init__(self, environment):
        self.environment = environment
        self._folder = Path(environment["XDG_RUNTIME_DIR"], "systemd/user")
        self._files = []

    def systemctl(self, *arguments):
        argv = ["systemctl", "--user", *arguments]
        return subprocess.run(argv, env=os.environ | self.environment, capture_output=True, text=True, check=False)

    def add(self, service, unit="", start=True):
        """Installs a service under a throwaway name."""
        return self.install(f"[Unit]\n{unit}\n[Service]\n{service}\n", start)

    def install(self, text, start=True):
        file = self._folder / f"helen-test-{secrets.token_hex(4)}.service"
        self._folder.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        self._files.append(file)
        self.systemctl("daemon-reload")
        if start:
            started = self.systemctl("start", file.name)
            assert started.returncode == 0, started.stderr
        return file.name

    def show(self, name, property="InvocationID"):
        return self.systemctl("show", "--value", f"--property={property}", name).stdout.strip()

    def clear(self):
        while self._files:
            file = self._files.pop()
            self.systemctl("stop", file.name)
            self.systemctl("reset-failed", file.name)
            file.unlink()
        self.systemctl("daemon-reload")


@contextmanager
def user_manager():
    need("systemctl", "systemd")
    if os.geteuid() != 0:
        manager = Manager({"XDG_RUNTIME_DIR": os.environ.get("XDG_RUNTIME_DIR", "/nonexistent")})
        if manager.systemctl("is-active", "default.target").returncode:
            raise MissingPartError("needs root, or a running user manager from the package systemd")
        yield manager
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run").mkdir(0o700)
        manager = Manager({"XDG_RUNTIME_DIR": f"{folder}/run"})
        argv = [
            "unshare",
            "--mount",
            "--propagation",
            "private",
            "bash",
            Path(__file__).with_name("manager.sh"),
            folder,
        ]
        with subprocess.Popen(argv, stdin=subprocess.PIPE) as process:
            until(lambda: process.poll() is not None or not manager.systemctl("is-active", "default.target").returncode)
            if process.poll() is not None:
                raise MissingPartError("the package systemd needs mount namespaces and a writable cgroup2 here")
            yield manager
