"""Real parts for tests and benchmarks: systemd, a PulseAudio room, sshd and the daemon itself."""

import shutil
import time
from pathlib import Path


class MissingPartError(Exception):
    """A test that meets this is skipped, with the package's name."""


def need(program, package):
    found = shutil.which(program) or shutil.which(program, path="/usr/sbin:/lib/systemd:/usr/lib/systemd")
    if not found:
        raise MissingPartError(f"needs {Path(program).name}: install the package {package}")
    return found


def until(condition, seconds=20, what=None):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(what() if what else f"still false after {seconds} s")
        time.sleep(0.03)
    return value
