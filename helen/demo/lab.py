"""A practice lab of real processes, configured with the `command:` kind."""

import fcntl
import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from helen.config.settings import WallSettings

_UNITS = {
    "light display": ("steady", ["restart", "start", "stop"], "The wall goes dark for a moment."),
    "photo library": ("crashes", ["restart"], ""),
    "database": ("steady", [], ""),
    "backup": ("job", ["run"], ""),
}


def _wall() -> dict[str, int]:
    """Any free port, if the owner's own Helen has the usual one."""
    with suppress(OSError), socket.create_server(WallSettings().address):
        return {}
    return {"listen": 0}


@contextmanager
def practice_lab() -> Iterator[Path]:
    """Gives the configuration file. Its folder is private, and goes when the lab does."""
    with tempfile.TemporaryDirectory(prefix="helen-demo-") as folder, Path(folder, "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)

        def argv(name: str, verb: str) -> list[str]:
            return [
                sys.executable,
                "-IS",
                str(Path(__file__).with_name("practice.py")),
                folder,
                name,
                _UNITS[name][0],
                verb,
            ]

        units = {
            name: {
                "command": {verb: argv(name, verb) for verb in ("status", *allow)},
                "allow": allow,
                "cost": cost,
                "settle": "1.5s",
            }
            for name, (_, allow, cost) in _UNITS.items()
        }
        wall, alerts = _wall(), {"quiet": "always"}
        file = Path(folder, "helen.yaml")
        file.write_text(
            json.dumps({"units": units, "poll": "3s", "wall": wall, "alerts": alerts}, indent=2, ensure_ascii=False)
        )
        try:
            for name in _UNITS:
                subprocess.run(argv(name, "start"), check=True)
            yield file
        finally:
            for name in _UNITS:
                subprocess.run(argv(name, "stop"), check=False)
