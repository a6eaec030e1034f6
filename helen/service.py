"""The daemon as a process: its locks, its signals, and what it tells systemd."""

import asyncio
import contextlib
import fcntl
import logging
import os
import signal
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from channels.command import command
from channels.replies import Reply
from helen import paths
from helen.daemon import Daemon
from helen.errors import HelenError
from helen.notify import notify
from helen.record import Record
from helen.server import serving
from helen.startup import Setup
from helen.threads import background
from units.reading import now

log = logging.getLogger(__name__)
_STATUS_SECONDS = 2.0
_LOOK_UP_THREADS = 32


@contextlib.contextmanager
def _only_daemon(socket_file: Path, state_file: Path) -> Iterator[None]:
    """Two on one state file would each take the other's action for one that was cut short."""
    with contextlib.ExitStack() as stack:
        for file in {file.parent.resolve(): file for file in (state_file, socket_file)}.values():
            try:
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                folder = os.open(file.parent, os.O_RDONLY)
                stack.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise HelenError(f"Another Helen is already running on {file}.") from None
            except OSError as error:
                if file is socket_file:
                    raise HelenError(f"Cannot use {file.parent} for the socket: {error.strerror}.") from error
        yield


@contextlib.asynccontextmanager
async def running(setup: Setup, state_file: Path, socket_file: Path) -> AsyncIterator[Daemon]:
    with _only_daemon(socket_file, state_file), contextlib.closing(Record(state_file)) as record:
        daemon = Daemon(setup, record)
        async with daemon.running(), serving(socket_file, daemon):
            yield daemon


def run_until_signalled(work: Coroutine[None, None, None], then: Callable[[], None] = lambda: None) -> None:
    async def main() -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_LOOK_UP_THREADS))
        task = asyncio.create_task(work)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        with contextlib.suppress(asyncio.CancelledError):
            await task
        then()

    asyncio.run(main())


async def serve(setup: Setup, audio: bool) -> None:
    async with running(setup, paths.state_file(), paths.socket_file()) as daemon, contextlib.AsyncExitStack() as stack:
        stack.callback(notify, stopping=1)
        await stack.enter_async_context(background(_reload_on_hangup(daemon)))
        if audio:
            notify(status="loading models")
            await stack.enter_async_context(background(daemon.listening.run(_show_commands)))
            await daemon.listening.settled.wait()
        notify(ready=1, status=daemon.headline())
        log.info("ready: %s", daemon.headline())
        await _keep_systemd_told(daemon)


async def _keep_systemd_told(daemon: Daemon) -> None:
    pause, was_stuck = min(_STATUS_SECONDS, int(os.environ.get("WATCHDOG_USEC", 10**9)) / 3e6), None
    while True:
        await asyncio.sleep(pause)
        if (stuck := daemon.stuck()) and not was_stuck:
            log.critical("%s is stuck, so the watchdog is no longer fed", stuck)
        if "NOTIFY_SOCKET" in os.environ:
            notify(status=daemon.headline(), **({} if stuck else {"watchdog": 1}))
        was_stuck = stuck


async def _reload_on_hangup(daemon: Daemon) -> None:
    hung_up, had_terminal = asyncio.Event(), os.isatty(2)
    asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, hung_up.set)
    while await hung_up.wait():
        hung_up.clear()
        if had_terminal and not os.isatty(2):  # the signal's first meaning
            signal.raise_signal(signal.SIGTERM)
        with contextlib.suppress(HelenError):
            await daemon.reload()


def _show_commands(event: object) -> None:
    """A room has no screen of its own, so its command channel goes to the daemon's terminal or journal too."""
    if isinstance(event, Reply) and (shown := command(event, now())):
        log.info("on screen:\n%s", shown.text)
