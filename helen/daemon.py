"""Puts the parts together, and gives them each new configuration."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from datetime import datetime
from zoneinfo import ZoneInfo

from channels.replies import Ailment, Alarm, Interrupted, Reply
from channels.telemetry import telemetry
from channels.wall.feed import Feed
from channels.wall.server import Access, Page, WallServer
from channels.wall.view import Scene, Viewer
from helen.actor import Actor
from helen.alerts import Alerter
from helen.alerts.outbox import Outbox
from helen.alerts.silences import Muting
from helen.assistant import Assistant
from helen.config import values
from helen.errors import HelenError
from helen.handlers import offered
from helen.handlers.capability import Lab
from helen.listening import Listening
from helen.metrics import Metrics
from helen.notes import Notes
from helen.poller import Poller
from helen.record import Record
from helen.reports import Reporter
from helen.startup import Setup
from helen.threads import abandonable, background
from units import runner
from units.reading import Reading, now

log = logging.getLogger(__name__)
_PRUNE_SECONDS = 3600.0
_SET_ASIDE_SHOWN_SECONDS = 86_400.0


class Daemon:
    def __init__(self, setup: Setup, record: Record) -> None:
        self._record, self._began, self._next_prune = record, now(), 0.0
        self._wall_trouble: Reading[str] | None = None
        self._refused: Reading[str] | None = None
        self._reloading = asyncio.Lock()
        self.metrics, self.viewer = Metrics(), Viewer()
        self.feed = Feed(lambda: self.viewer.view(self.scene(), now(), self.setup.settings.wall.logs))
        self.terminal_feed = Feed(lambda: self.viewer.view(self.scene(), now(), logs=True))
        self.wall = WallServer(self.feed, {"/metrics": self.metrics.page, "/healthz": self._health})
        self.poller = Poller(record.chronicle)
        self._actor = Actor(self.poller, record.deeds)
        self._muting, self._outbox = Muting(record.database), Outbox(record.database, self._tried)
        self._alerter = Alerter(record.database, self._outbox, self._muting, self._actor)
        self.reporter = Reporter(record, self.ailments)
        self.assistant = Assistant(self._configure(setup, _secrets(setup)), setup, self.metrics)
        self.listening = Listening(self.assistant, setup, self._changed)

        self.poller.on_reading = self.assistant.on_change = self._changed
        self.assistant.on_reply, self._alerter.on_alert = self._alerter.follow, self._speak
        self.metrics.waiting.set_function(lambda: self._outbox.waiting)
        self.metrics.watch(self.scene)

    def _configure(self, setup: Setup, secrets: tuple[list[str], str | None]) -> Lab:
        self.setup, settings, catalogue = setup, setup.settings, setup.catalogue
        self._zone = ZoneInfo(settings.timezone) if settings.timezone else None
        self._access = Access(settings.wall.address, secrets[1], settings.wall.names)
        self.poller.configure(catalogue, settings.poll)
        self._actor.configure(catalogue, settings.attempts.window)
        self._outbox.configure(secrets[0])
        self.reporter.configure([values.time_of_day(text) for text in settings.reports.at], self._zone)
        notes = Notes(settings.notes) if settings.notes else None
        parts = self.poller, self._actor, self._record, self._muting, self.reporter
        return Lab(catalogue, *parts, offered(catalogue, notes is not None), notes, self._zone)

    async def reload(self) -> None:
        """All of the new configuration applies, or none of it does."""
        async with self._reloading:
            try:
                setup = await abandonable(self.setup.again)
                secrets = await abandonable(lambda: _secrets(setup))
                senses = await self.listening.prepare(setup)
            except HelenError as error:
                log.error("the old configuration stays, because the new one is bad:\n%s", error)
                self._refused = Reading("the old configuration stays; run helen check", now())
                raise
            else:
                self._refused = None
                self.assistant.configure(self._configure(setup, secrets), setup)
                self.listening.configure(setup, senses)
                await self._serve_the_wall()
                log.info("reloaded")
            finally:
                self._changed()

    def ailments(self) -> list[Ailment]:
        database, at = self._record.database, now()
        found = [self._deafness(), self._outbox.ailment()]
        if database.trouble:
            found.append(Ailment("state file", Reading(f"{database.trouble}, so no action will run", at)))
        if database.set_aside and at - self._began < _SET_ASIDE_SHOWN_SECONDS:
            found.append(Ailment("state file", Reading(f"damaged, and kept as {database.set_aside.name}", self._began)))
        found += [Ailment("wall", self._wall_trouble)] if self._wall_trouble else []
        found += [Ailment("configuration", self._refused)] if self._refused else []
        return list(filter(None, found))

    def scene(self) -> Scene:
        vitals = {host: self.poller.last_vitals(host) for host in self.setup.catalogue.hosts if host.runs_commands}
        talk = self.assistant.exchange, self.assistant.pending(), self.assistant.on_screen
        return Scene(
            self.poller.snapshot(), vitals, self.listening.state, self.ailments(), self._muting.current(), *talk
        )

    def headline(self) -> str:
        at, hearing = now(), [] if self.listening.deaf else [self.listening.state]
        ailments = [telemetry(ailment, at).text for ailment in self.ailments()]
        return " · ".join([telemetry(self.poller.snapshot(), at).text, *hearing, *ailments])

    def stuck(self) -> str | None:
        return "the poller" if self.poller.is_stuck() else "the listening loop" if self.listening.is_stuck() else None

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        for deed in self._record.deeds.close_interrupted():
            self._outbox.send(Interrupted(deed))
        if self._record.database.set_aside:
            self._outbox.send(Alarm(tuple(ailment for ailment in self.ailments() if ailment.part == "state file")))
        self._record.chronicle.started()
        self._record.database.flush()
        await self._serve_the_wall()
        async with runner.connections(), background(self.poller.run(self._after_poll)), background(self._tick()):
            try:
                yield
            finally:
                self.wall.close()
                self._outbox.close()
                await self.assistant.close()

    def _after_poll(self) -> None:
        scene = self.scene()
        self._alerter.after_poll(scene.overview, [host.name for host in self.setup.catalogue.hosts])
        self.viewer.sample(scene, now())
        if now() >= self._next_prune:
            self._next_prune = now() + min(_PRUNE_SECONDS, self.setup.settings.history.keep)
            self._record.chronicle.prune(self.setup.settings.history.keep)
        self._record.database.flush()
        self._changed()

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(1)
            if self.listening.settled.is_set():
                self._alerter.hearing(self._deafness())
            if due := self.reporter.owed():
                self._outbox.send(self.reporter.scheduled(await self.poller.overview(), due))
            if self._wall_trouble and self._wall_trouble.age(now()) > 5:
                await self._serve_the_wall()

    async def _serve_the_wall(self) -> None:
        """A port that is taken is no reason to stop watching."""
        before = self.wall.url
        try:
            await self.wall.listen(self._access)
        except OSError as error:
            cause = f"cannot listen on {self.setup.settings.wall.listen}: {error.strerror}"
            if self._wall_trouble is None:
                log.error("no wall: %s", cause)
            self._wall_trouble = Reading(cause, now())
        else:
            self._wall_trouble = None
            if self.wall.url != before:
                log.info("the wall is at %s", self.wall.url)

    def _health(self) -> Page:
        stuck, deaf = self.stuck(), self.listening.deaf
        trouble = f"{stuck} is stuck" if stuck else f"deaf: {deaf}" if deaf else None
        return Page(f"{trouble or 'ok'}\n".encode(), 503 if trouble else 200)

    def _deafness(self) -> Ailment | None:
        return Ailment("hearing", Reading(deaf, now())) if (deaf := self.listening.deaf) else None

    def _speak(self, reply: Reply) -> None:
        if not values.hours(self.setup.settings.alerts.quiet)(datetime.now(self._zone).time()):
            self.listening.announce(reply)

    def _tried(self, delivered: bool) -> None:
        self.metrics.deliveries.labels("delivered" if delivered else "failed").inc()
        self._changed()

    def _changed(self) -> None:
        self.feed.poke()
        self.terminal_feed.poke()


def _secrets(setup: Setup) -> tuple[list[str], str | None]:
    return setup.settings.alerts.revealed(), setup.settings.wall.revealed()
