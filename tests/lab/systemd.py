"""A real systemd user manager: a private one for root, and otherwise the one that is running already."""

import json
import os
import secrets
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.lab import MissingPartError, need, until

SLEEPS = "ExecStart=/bin/sleep 600"


def unit(name, allow=("restart", "start", "stop"), **more):
    return {"systemd": name, "scope": "user", "allow": list(allow), "settle": 0.3} | more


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

    def add_timer(self, service, timer):
        return self.install(f"[Timer]\n{timer}\n", name=service.replace(".service", ".timer"))

    def add_many(self, count):
        """Instances of one template, since each new file costs a reload."""
        template = f"helen-test-{secrets.token_hex(4)}@.service"
        self.install("[Service]\nExecStart=/bin/sleep 3600\n", False, template)
        names = [template.replace("@", f"@{number}") for number in range(count)]
        assert self.systemctl("start", *names).returncode == 0
        return names

    def alias(self, name):
        link = self._folder / f"helen-test-{secrets.token_hex(4)}.service"
        link.symlink_to(self._folder / name)
        self._files.append(link)
        self.systemctl("daemon-reload")
        return link.name

    def journal(self, name):
        argv = ["journalctl", "--output=json", "--user-unit", name]
        ran = subprocess.run(argv, env=os.environ | self.environment, capture_output=True, text=True, check=True)
        return [json.loads(line) for line in ran.stdout.splitlines()]

    def install(self, text, start=True, name=None):
        file = self._folder / (name or f"helen-test-{secrets.token_hex(4)}.service")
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
            self.systemctl("stop", file.name.replace("@.", "@*."))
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
        # The private journal is in another mount namespace, so journalctl is given its folder by a wrapper.
        wrapper = Path(folder, "journalctl")
        wrapper.write_text(f'#!/bin/sh\nexec {need("journalctl", "systemd")} --directory={folder}/journal "$@"\n')
        wrapper.chmod(0o755)
        manager = Manager({"XDG_RUNTIME_DIR": f"{folder}/run", "PATH": f"{folder}:{os.environ['PATH']}"})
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
