"""Turns what the poller finds into alerts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from channels.replies import (
    Ailment,
    Alarm,
    Finding,
    GaveUp,
    Interrupted,
    Overview,
    Recovery,
    Reply,
    Result,
    Started,
    oldest,
)
from helen.actor import Actor
from helen.alerts.incidents import Incident, Incidents, News, Stage
from helen.alerts.outbox import Outbox
from helen.alerts.silences import Muting
from helen.record.database import Database
from units.action import Verdict
from units.catalogue import Verb
from units.condition import State
from units.reading import Reading, now

_HEARING = "Helen: hearing"


@dataclass(frozen=True)
class _Sighting:
    key: str
    name: str
    reading: Reading[object]
    fault: Finding | Ailment | None
    muted: bool = False


class Alerter:
    def __init__(self, database: Database, outbox: Outbox, muting: Muting, actor: Actor) -> None:
        self._db, self._outbox, self._muting, self._actor = database, outbox, muting, actor
        rows = database.read("SELECT subject, at, stage FROM incidents")
        self._incidents = Incidents(
            {key: Incident(database.on_boot_clock(at), Stage(stage)) for key, at, stage in rows}
        )
        self._saved = {key: stage for key, _, stage in rows}
        self.on_alert: Callable[[Reply], None] = lambda _: None

    def after_poll(self, overview: Overview, hosts: list[str]) -> None:
        acting = self._actor.under_way
        names = [name for doing in acting for name in (doing.action.unit.name, *(t.name for t in doing.touches))]
        names += (name for outage in overview.outages for name in outage.hides)
        # Nothing that she is acting on, or that an outage hides, can be said to have failed or recovered.
        held = {f"unit: {name}" for name in names}
        for outage in (outage for outage in overview.outages if outage.sort == "unreachable"):
            held |= {f"fence: {outage.host.name}", f"unread: {outage.host.name}"}
        sightings = list(self._sightings(overview, hosts))
        for key in self._incidents.open.keys() - {_HEARING, *(sighting.key for sighting in sightings)}:
            del self._incidents.open[key]  # no longer in the configuration
        self._tell([sighting for sighting in sightings if sighting.key not in held])

    def hearing(self, deaf: Ailment | None) -> None:
        """No silence covers this. It is not spoken, since a microphone's own mute switch is its commonest cause."""
        self._tell([_Sighting(_HEARING, "hearing", Reading(None, now()), deaf)], aloud=False)

    def follow(self, reply: Reply) -> None:
        """Is shown every reply."""
        if isinstance(reply, Started):
            action = reply.action
            for name, verb in ((action.unit.name, action.verb), *((t.name, t.verb) for t in reply.touches if t.unit)):
                self._expect(f"unit: {name}", verb is Verb.STOP)
        elif isinstance(reply, GaveUp | Interrupted) or (
            isinstance(reply, Result) and reply.outcome.verdict is Verdict.UNKNOWN
        ):
            self._outbox.send(reply)

    def _expect(self, key: str, down: bool) -> None:
        incident = self._incidents.open.get(key)
        if down and not (incident and incident.stage is Stage.TOLD):
            self._incidents.open[key] = Incident(now(), Stage.ASKED_FOR)
        elif incident and incident.stage is Stage.ASKED_FOR:
            del self._incidents.open[key]
        self._save()

    def _sightings(self, overview: Overview, hosts: list[str]) -> Iterator[_Sighting]:
        at, outages = now(), {(outage.host.name, outage.sort): outage for outage in overview.outages}
        for host in hosts:
            for sort in ("unreachable", "fence", "unread"):
                name = {"fence": f"{host}'s fence", "unread": f"the units on {host}"}.get(sort, host)
                yield _Sighting(
                    f"{sort}: {host}", name, Reading(None, at), outages.get((host, sort)), self._muting.covers(host)
                )
        for status in overview.statuses:
            unit, key = status.unit, f"unit: {status.unit.name}"
            # A job with no run on record is no news, and no recovery either. `every:` makes it one in time.
            is_bad = not status.is_well(at) and (status.state(at) is not State.IDLE or key in self._incidents.open)
            muted = self._muting.covers(unit.name, unit.host.name)
            yield _Sighting(key, unit.name, status.reading, status if is_bad else None, muted)

    def _tell(self, sightings: list[_Sighting], aloud: bool = True) -> None:
        """News of one sort from one poll is one alert."""
        at, told = now(), {news: list[tuple[_Sighting, Incident]]() for news in News}
        for sighting in sightings:
            if seen := self._incidents.observe(sighting.key, sighting.fault is not None, at, sighting.muted):
                told[seen[0]].append((sighting, seen[1]))
        self._save()
        for news, group in told.items():
            if news is News.RECOVERY and (reading := oldest(sighting.reading for sighting, _ in group)):
                began = Reading(None, min(incident.opened for _, incident in group))
                self._raise(Recovery(tuple(sighting.name for sighting, _ in group), reading, began), aloud)
            elif group:
                self._raise(Alarm(tuple(s.fault for s, _ in group if s.fault), news is News.FLAPPING), aloud)

    def _raise(self, reply: Reply, aloud: bool) -> None:
        self._outbox.send(reply)
        if aloud:
            self.on_alert(reply)

    def _save(self) -> None:
        stages = {key: incident.stage for key, incident in self._incidents.open.items()}
        for key in self._saved.keys() - stages.keys():
            self._db.note("DELETE FROM incidents WHERE subject = ?", key)
        for key, stage in stages.items() - self._saved.items():
            opened = self._db.stamp(self._incidents.open[key].opened)
            self._db.note("REPLACE INTO incidents VALUES (?, ?, ?)", key, opened, stage)
        self._saved = stages
