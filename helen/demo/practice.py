"""The practice lab's processes, and the commands that control them: practice.py FOLDER NAME BEHAVIOUR VERB.

It runs as a script with no imports from Helen, as an owner's own script would.
"""

import fcntl
import os
import signal
import sys
import time
from pathlib import Path

_LIFETIMES = {"steady": float("inf"), "crashes": 0.7, "job": 2.0}


def _is_alive(unit: Path) -> bool:
    """A process holds its lock for as long as it lives."""
    with unit.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _status(unit: Path) -> int:
    alive = _is_alive(unit)
    pid, _, ending = (unit.read_text() if unit.exists() else " stopped").partition(" ")
    print(pid)
    return 0 if alive else 3 if ending == "stopped" else 1


def _stop(unit: Path) -> None:
    if _is_alive(unit):
        pid = unit.read_text().split()[0]
        unit.write_text(f"{pid} stopped")
        os.kill(int(pid), signal.SIGTERM)
        while _is_alive(unit):
            time.sleep(0.01)


def _start(unit: Path, behaviour: str) -> None:
    lock = unit.with_suffix(".lock").open("w")
    fcntl.flock(lock, fcntl.LOCK_EX)
    if pid := os.fork():
        unit.write_text(f"{pid} running")
        return
    os.closerange(0, 3)
    ends = time.monotonic() + _LIFETIMES[behaviour]
    # The demo holds this lock, so even a demo that is killed leaves nothing behind.
    with (unit.parent / "demo.lock").open() as demo:
        while time.monotonic() < ends:
            try:
                fcntl.flock(demo, fcntl.LOCK_SH | fcntl.LOCK_NB)
                os._exit(0)
            except BlockingIOError:
                time.sleep(0.1)
    if behaviour == "job":
        unit.write_text(f"{os.getpid()} stopped")
    os._exit(int(behaviour == "crashes"))


def main(folder: str, name: str, behaviour: str, verb: str) -> int:
    unit = Path(folder, name)
    # One command at a time, or a status could take another's test of the lock for a living process.
    with unit.with_suffix(".turn").open("w") as turn:
        fcntl.lockf(turn, fcntl.LOCK_EX)
        if verb == "status":
            return _status(unit)
        _stop(unit)
        if verb != "stop":
            _start(unit, behaviour)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
