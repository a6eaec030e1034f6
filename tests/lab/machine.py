"""A throwaway machine: systemd as process 1 of its own namespaces, with D-Bus and polkit and no network."""

import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from helen import models, paths
from tests.lab import MissingPartError, need, until
from tests.lab.process import children

ROOT = Path(__file__).parents[2]


class Machine:
    def __init__(self, pid):
        self._pid = pid

    def run(self, script, user="root", **options):
        argv = ["nsenter", "--all", f"--target={self._pid}", "setpriv", f"--reuid={user}", f"--regid={user}"]
        argv += ["--init-groups", "--reset-env", "sh", "-c", script]
        return subprocess.run(argv, capture_output=True, text=True, check=False, **options)

    def output(self, script, user="root", **options):
        ran = self.run(script, user, **options)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout


@contextmanager
def machine():
    need("pkaction", "polkitd")
    need("ip", "iproute2")
    asked = [need("/usr/bin/python3", "python3"), "-c", "import sys; print(sys.implementation.cache_tag, end='')"]
    if os.geteuid() != 0 or subprocess.check_output(asked, text=True) != sys.implementation.cache_tag:
        raise MissingPartError("needs root, and tests that run on the same version of Python as /usr/bin/python3")
    models.whisper(models.DEFAULT_WHISPER), models.voice(models.DEFAULT_VOICE)
    unified = next(place for place in map(Path, ("/sys/fs/cgroup/unified", "/sys/fs/cgroup")) if place.is_dir())
    group = unified / f"helenmachine{os.getpid()}.slice"
    group.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        argv = ["sh", "-c", f'echo $$ >{group}/cgroup.procs; exec "$@"', "-", "unshare", "--fork", "--kill-child"]
        argv += ["--pid", "--mount-proc", "--net", "--uts", "--ipc", "--cgroup", "bash", ROOT / "tests/lab/machine.sh"]
        argv += [folder, ROOT, sysconfig.get_path("purelib")]
        environment = {"PATH": "/usr/sbin:/usr/bin", "MODELS": str(paths.cache())}
        with subprocess.Popen(argv, env=environment, stdin=subprocess.DEVNULL) as process:
            (first,) = until(lambda: children(process.pid))
            try:
                started = Machine(first)
                until(lambda: Path(f"/proc/{first}/comm").read_text() == "systemd\n", 60)
                until(lambda: started.run("systemctl is-active polkit").returncode == 0)
                yield started
            finally:
                with suppress(ProcessLookupError):
                    os.kill(first, signal.SIGKILL)
                process.wait()
                until(lambda: "populated 0" in (group / "cgroup.events").read_text())
                for place, _, _ in os.walk(group, topdown=False):
                    Path(place).rmdir()
