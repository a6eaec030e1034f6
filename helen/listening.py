"""Keeps a room going through a failed download, a missing library and a new configuration."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from channels.devices import AudioError, require_portaudio
from channels.replies import Reply
from helen.assistant import Assistant
from helen.errors import HelenError
from helen.startup import Setup
from helen.threads import abandonable, background

if TYPE_CHECKING:
    from helen.room import Observer, Room
    from helen.senses import Senses

log = logging.getLogger(__name__)
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 30.0, 3600.0


class Listening:
    def __init__(self, assistant: Assistant, setup: Setup, changed: Callable[[], None]) -> None:
        self._assistant, self._setup, self._changed = assistant, setup, changed
        self._senses: Senses | None = None
        self._room: Room | None = None
        self._trouble: str | None = None
        self._on = False
        self._reconfigured = asyncio.Event()
        self.settled = asyncio.Event()
        """She is listening, or has found that she cannot."""

    @property
    def deaf(self) -> str | None:
        return self._room.deaf if self._room and self.settled.is_set() else self._trouble

    @property
    def state(self) -> str:
        if not self._on:
            return "audio off"
        return "deaf" if self.deaf else self._room.activity if self._room else "loading models"

    def is_stuck(self) -> bool:
        return self._room is not None and self._room.is_stuck()

    def announce(self, reply: Reply) -> None:
        if self._room:
            self._room.announce(reply)

    async def prepare(self, setup: Setup) -> "Senses | None":
        """Loads what a new configuration needs, while the old one goes on listening."""
        return await self._senses.adapted(setup) if self._senses else None

    def configure(self, setup: Setup, senses: "Senses | None") -> None:
        old, self._setup, self._senses = self._senses, setup, senses
        if old and senses and self._room and senses.fits_the_room_of(old):
            self._room.use(senses.ears)
        else:
            self._reconfigured.set()

    async def run(self, observer: "Observer", senses: "Senses | None" = None) -> None:
        self._on, self._senses, pause = True, senses, _FIRST_PAUSE_SECONDS
        while True:
            self._reconfigured.clear()
            try:
                self._senses = self._senses or await self._load()
            except (HelenError, AudioError) as error:
                log.error("deaf: %s. `helen ask` still works", str(error).rstrip("."))
                self._trouble = str(error).partition("\n")[0].rstrip(".")
                self.settled.set()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._reconfigured.wait(), pause)
                pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
                continue
            if self._senses.setup is not self._setup:  # reloaded while the models loaded
                self._senses = None
                continue
            self._room = self._senses.real_room(self._assistant, observer, self._changed)
            async with background(self._room.run()):
                await self._room.opened.wait()
                self.settled.set()
                await self._reconfigured.wait()

    async def _load(self) -> "Senses":
        await abandonable(_import_the_libraries)
        from helen.senses import Senses

        return await Senses.load(self._setup)


def _import_the_libraries() -> None:
    """That takes a second, in which the daemon must go on answering."""
    require_portaudio()
    __import__("helen.senses")
