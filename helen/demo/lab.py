"""A practice lab of real processes, configured with the `command:` kind."""

import fcntl
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_UNITS = {
    "light display": ("steady", ["restart", "start", "stop"], "The wall goes dark for a moment."),
    "photo library": ("crashes", ["restart"], ""),
    "database": ("steady", [], ""),
    "backup": ("job", ["run"], ""),
}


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
        # Any free port, since the owner's own Helen may have the usual one.
        wall, alerts = {"listen": "127.0.0.1:0"}, {"quiet": "always"}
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
