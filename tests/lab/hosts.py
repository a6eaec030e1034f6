"""Other machines: each is a real sshd on loopback, and all of them see the tests' systemd."""

import os
import pwd
import signal
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.lab import need
from tests.lab.process import children
from tests.lab.servers import free_port, program


class Sshd:
    def __init__(self, folder, keys, environment, stack):
        self.home, self.port, self._stack, self.process = folder, free_port(), stack, None
        self.authorized_keys, self.log = folder / "authorized_keys", folder / "log"
        (folder / ".ssh").mkdir(parents=True)
        self.authorized_keys.write_text((keys / "user.pub").read_text())
        variables = " ".join(f"{name}={value}" for name, value in (environment | {"HOME": folder}).items())
        self._options = [
            *(f"ListenAddress 127.0.0.1:{self.port}", f"HostKey {keys}/host", f"SetEnv {variables}"),
            *(f"AuthorizedKeysFile {self.authorized_keys}", "PidFile none", "StrictModes no"),
            *("PasswordAuthentication no", "LogLevel VERBOSE"),
        ]
        stack.callback(self.kill)

    def start(self):
        self.log.write_text("")
        argv = [need("sshd", "openssh-server"), "-De", "-f", "/dev/null", *(f"-o{o}" for o in self._options)]
        self.process = self._stack.enter_context(program(argv, self.log, lambda: "listening" in self.log.read_text()))
        self._stack.callback(self.kill)
        return self

    def signal(self, number):
        """To the server and to every connection and command that it has."""
        family = [self.process.pid] if self.process and self.process.poll() is None else []
        for pid in family:
            with suppress(OSError):
                family += children(pid)
        for pid in family:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        if self.process:
            self.process.wait()

    def count(self, event):
        return self.log.read_text().count(event)


class Hosts(ExitStack):
    def __init__(self, folder, environment):
        super().__init__()
        self.folder = folder
        # Keeps a search for containers away from any engine or cluster that the machine really has.
        nowhere = {"DOCKER_HOST": f"unix://{folder}/none", "KUBECONFIG": str(folder / "no-cluster")}
        self._far_environment = environment | nowhere
        self.environment = nowhere | {"PATH": f"{folder}:{environment.get('PATH', os.environ['PATH'])}"}
        folder.mkdir(0o700)
        (folder / "no-cluster").write_text(
            f"clusters: [{{name: x, cluster: {{server: 'http://127.0.0.1:{free_port()}'}}}}]\n"
            "contexts: [{name: x, context: {cluster: x}}]\ncurrent-context: x\n"
        )
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        for name in ("host", "user", "helen"):
            keygen = [need("ssh-keygen", "openssh-client"), "-q", "-t", "ed25519", "-N", "", "-f", folder / name]
            subprocess.run(keygen, check=True)
        (folder / "known_hosts").write_text(f"lab {(folder / 'host.pub').read_text()}")
        (folder / "config").write_text(
            f"HostName 127.0.0.1\nHostKeyAlias lab\nUser {pwd.getpwuid(os.geteuid()).pw_name}\nIdentitiesOnly yes\n"
            f"IdentityFile {folder}/user\nIdentityAgent none\nUserKnownHostsFile {folder}/known_hosts\n"
        )
        # ssh finds its configuration by the password file and not by $HOME, so it is given this one by a wrapper.
        (folder / "ssh").write_text(f'#!/bin/sh\nexec {need("ssh", "openssh-client")} -F {folder}/config "$@"\n')
        (folder / "ssh").chmod(0o700)

    def add(self, name):
        server = Sshd(self.folder / "homes" / name, self.folder, self._far_environment, self)
        with (self.folder / "config").open("a") as config:
            config.write(f"Host {name}\nPort {server.port}\n")
        return server.start()

    def ssh(self, *arguments):
        return subprocess.run([self.folder / "ssh", *arguments], capture_output=True, text=True, check=False)
