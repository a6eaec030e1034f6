"""Everything between an order and its outcome: the checks before asking, the record, and the attempt limit."""

from collections.abc import AsyncIterator, Hashable
from dataclasses import dataclass, replace

from channels.phrases import Phrase
from channels.replies import Blocked, Busy, GaveUp, Proposal, Reply, Result, Standing, Started, Status
from helen.gate.attempts import DEFAULT_WINDOW_SECONDS, MAX_ATTEMPTS, spent
from helen.poller import Poller
from helen.record.database import UnwritableError
from helen.record.deeds import Deeds
from units.action import Action, Verdict
from units.catalogue import Catalogue, Unit, Verb
from units.condition import Condition, State
from units.perform import perform
from units.spread import Spread, Touch, spread
from units.systemd import Systemd

_ALREADY = {
    Verb.RESTART: (State.WORKING,),  # restarting a job in mid-run would kill it
    Verb.START: (State.RUNNING, State.WORKING, State.UNHEALTHY, State.DEGRADED),
    Verb.STOP: (State.STOPPED, State.IDLE, State.FINISHED),
    Verb.RUN: (State.WORKING, State.RUNNING, State.STARTING),
}


@dataclass
class Doing:
    action: Action
    source: str
    touches: tuple[Touch, ...] = ()


class Actor:
    def __init__(self, poller: Poller, deeds: Deeds) -> None:
        self._poller, self._deeds = poller, deeds
        self._under_way: dict[Hashable, Doing] = {}
        self._told: dict[tuple[str, Action], tuple[Touch, ...]] = {}
        """What each source was told that an action would reach."""
        self.configure(Catalogue(), DEFAULT_WINDOW_SECONDS)

    def configure(self, catalogue: Catalogue, window_seconds: float) -> None:
        self._catalogue, self._window = catalogue, window_seconds
        self._told.clear()

    @property
    def under_way(self) -> list[Doing]:
        return list(self._under_way.values())

    async def spread(self, action: Action, own: Condition) -> Spread | None:
        if own.state is State.UNKNOWN:
            return None
        return await spread(action, own, self._catalogue, lambda unit: self._poller.status(unit).reading.value)

    async def consider(self, action: Action, source: str) -> Reply:
        """The proposal, or the reason that there is none."""
        status = await self._poller.current(action.unit)
        if busy := self._under_way.get(_identity(status)):
            return Busy(busy.action)
        reply = await self._weigh(action, status)
        if isinstance(reply, Proposal):
            self._told[source, action] = reply.touches
        return reply

    async def carry_out(self, action: Action, source: str) -> AsyncIterator[Reply]:
        identity = _identity(self._poller.status(action.unit))
        if identity in self._under_way:
            yield Busy(self._under_way[identity].action)
            return
        doing, told = Doing(action, source), self._told.pop((source, action), ())
        self._under_way[identity] = doing
        try:
            # Up to half a minute has passed since she asked, so everything is checked again.
            before = await self._poller.look(action.unit)
            reply = await self._weigh(action, Status(action.unit, before))
            if not isinstance(reply, Proposal) or not set(reply.touches) <= set(told):
                yield Standing(Phrase.SPREAD_GREW) if isinstance(reply, Proposal) else reply
                return
            doing.touches = reply.touches
            try:
                row = self._deeds.begin(action, source, before.value.signature)
            except UnwritableError:
                yield Standing(Phrase.NOT_RECORDED)
                return
            verdict, fault = Verdict.UNKNOWN, ""
            try:
                yield Started(action, reply.touches)
                outcome = await perform(action, before, self._poller.look)
                verdict, fault = outcome.verdict, outcome.after.value.signature
            finally:
                self._deeds.finish(row, verdict, fault)
        finally:
            del self._under_way[identity]
        yield Result(outcome)

    async def _weigh(self, action: Action, status: Status) -> Reply:
        condition = status.reading.value
        if condition.state in (State.MISSING, State.UNKNOWN):
            return replace(status, note="not run")
        if condition.state in _ALREADY[action.verb]:
            return replace(status, note="already")
        reached = await self.spread(action, condition)
        if reached is None:
            return Standing(Phrase.SPREAD_UNKNOWN)
        if reached.reaches_helen:
            return Standing(Phrase.WOULD_STOP_ME)
        if reached.forbidden:
            return Blocked(action, reached.forbidden)
        earlier = [a for unit in self._names_of(status) for a in self._deeds.attempts(unit.name, self._window)]
        earlier.sort(key=lambda attempt: -attempt.age_seconds)
        attempts = spent(action.verb, condition.signature, earlier, self._window)
        return GaveUp(action, attempts, self._window) if attempts >= MAX_ATTEMPTS else Proposal(action, reached.touches)

    def _names_of(self, status: Status) -> list[Unit]:
        identity, host = _identity(status), status.unit.host
        others = (unit for unit in self._catalogue if unit.host == host and unit.name != status.unit.name)
        return [status.unit, *(unit for unit in others if _identity(self._poller.status(unit)) == identity)]


def _identity(status: Status) -> Hashable:
    """Two names for one service are one thing to act on."""
    kind, links = status.unit.kind, status.reading.value.links
    return status.unit.host, replace(kind, name=links.names[0]) if isinstance(kind, Systemd) and links else kind
