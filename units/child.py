"""The one place that starts a process. No shell runs here."""

import asyncio
import contextlib
import os
import signal
from subprocess import DEVNULL

from units.process import Argv, Ran

MAX_OUTPUT_BYTES = 4 << 20
# Meant for Helen alone: a child that inherited them would report to systemd in her name.
_PRIVATE = ("NOTIFY_SOCKET", "WATCHDOG_PID", "WATCHDOG_USEC")


class _Collector(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.output = {1: bytearray(), 2: bytearray()}
        self.flooded = False
        self.ended = asyncio.Event()
        self.drained = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if len(self.output[fd]) + len(data) > MAX_OUTPUT_BYTES:
            self.flooded = True
            self.ended.set()
        else:
            self.output[fd] += data

    def process_exited(self) -> None:
        self.ended.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()


async def run(argv: Argv, timeout_seconds: float) -> Ran:
    environment = {name: value for name, value in os.environ.items() if name not in _PRIVATE}
    try:
        child, collector = await asyncio.get_running_loop().subprocess_exec(
            _Collector, *argv, stdin=DEVNULL, env=environment, start_new_session=True
        )
    except OSError as error:
        return Ran(None, stderr=f"{argv[0]}: {error.strerror}", trouble="the command could not be started", began=False)
    try:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(collector.ended.wait(), timeout_seconds)
        status = child.get_returncode()
    finally:
        if child.get_returncode() is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.get_pid(), signal.SIGKILL)
        # A daemon that the command started may hold the pipes open for good.
        with contextlib.suppress(TimeoutError), contextlib.closing(child):
            await asyncio.wait_for(collector.drained.wait(), 0.5)
    stdout, stderr = (collector.output[fd].decode(errors="replace") for fd in (1, 2))
    if collector.flooded:
        return Ran(None, trouble="the command printed too much")
    return Ran(status, stdout, stderr, "" if status is not None else "the command timed out")
