"""Puts the parts together, and runs them until it is told to stop."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from channels.command import command
from channels.devices import AudioError, portaudio
from channels.replies import Reply
from channels.telemetry import telemetry
from helen import paths
from helen.actor import Actor
from helen.assistant import Assistant
from helen.handlers import offered
from helen.handlers.capability import Lab
from helen.notes import Notes
from helen.notify import notify
from helen.poller import Poller
from helen.record import Record
from helen.server import only_daemon, serving
from helen.startup import Setup
from units import runner
from units.reading import now

if TYPE_CHECKING:
    from helen.room import Room

log = logging.getLogger(__name__)
_STATUS_SECONDS = 5.0


class Daemon:
    def __init__(self, setup: Setup, record: Record) -> None:
        settings, catalogue = setup.settings, setup.catalogue
        self.setup = setup
        self.poller = Poller(record.chronicle)
        self.poller.configure(catalogue, settings.poll)
        actor = Actor(self.poller, record.deeds)
        actor.configure(catalogue, settings.attempts.window)
        lab = Lab(
            catalogue,
            self.poller,
            actor,
            record,
            offered(catalogue, settings.notes is not None),
            Notes(settings.notes) if settings.notes else None,
            ZoneInfo(settings.timezone) if settings.timezone else None,
        )
        self.assistant = Assistant(setup.gate, lab, settings)
        self.room: Room | None = None
        self.without_room = "audio off"

    def headline(self) -> str:
        hearing = (
            self.without_room if self.room is None else f"DEAF · {self.room.deaf}" if self.room.deaf else "listening"
        )
        return f"{telemetry(self.poller.snapshot(), now()).text} · {hearing}"


@contextlib.asynccontextmanager
async def background(work: Coroutine[None, None, None]) -> AsyncIterator[None]:
    """Runs for as long as the block does. If it fails, so does the block."""
    try:
        async with asyncio.TaskGroup() as group:
            task = group.create_task(work)
            try:
                yield
            finally:
                task.cancel()
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


@contextlib.asynccontextmanager
async def running(setup: Setup, state_file: Path, socket_file: Path) -> AsyncIterator[Daemon]:
    with only_daemon(socket_file), contextlib.closing(Record(state_file)) as record:
        for deed in (reading.value for reading in record.deeds.close_interrupted()):
            log.warning("the %s of %s was cut short, so its outcome is unknown", deed.verb, deed.unit)
        record.chronicle.started()
        record.database.flush()
        daemon = Daemon(setup, record)
        async with (
            runner.connections(),
            background(daemon.poller.run(record.database.flush)),
            serving(socket_file, daemon.assistant, daemon.headline),
        ):
            try:
                yield daemon
            finally:
                await daemon.assistant.close()


def run_until_signalled(work: Coroutine[None, None, None]) -> None:
    async def main() -> None:
        task = asyncio.create_task(work)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        with contextlib.suppress(asyncio.CancelledError):
            await task

    asyncio.run(main())


def _show_commands(event: object) -> None:
    """A room has no screen of its own, so its command channel goes to the daemon's terminal or journal."""
    if isinstance(event, Reply) and (shown := command(event, now())):
        log.info("on screen:\n%s", shown.text)


async def serve(setup: Setup, audio: bool) -> None:
    async with running(setup, paths.state_file(), paths.socket_file()) as daemon, contextlib.AsyncExitStack() as stack:
        if audio:
            try:
                portaudio()
            except AudioError as error:
                log.error("deaf: %s. `helen ask` still works", error)
                daemon.without_room = f"DEAF · {error}"
            else:
                daemon.without_room = "loading models"
                notify(status="loading models")
                from helen.senses import Senses

                senses = await Senses.load(setup)
                daemon.room = senses.real_room(daemon.assistant, _show_commands)
                await stack.enter_async_context(background(daemon.room.run()))
                await daemon.room.opened.wait()
        notify(ready=1, status=daemon.headline())
        log.info("ready: %s", daemon.headline())
        while True:
            await asyncio.sleep(_STATUS_SECONDS)
            notify(status=daemon.headline())
