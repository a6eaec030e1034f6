"""Everything between an order and its outcome: the checks before asking, the record, and the attempt limit."""

import logging
import sqlite3
from collections.abc import AsyncIterator, Hashable
from dataclasses import replace

from channels.phrases import Phrase
from channels.replies import Busy, GaveUp, Proposal, Reply, Result, Standing, Started, Status
from helen.gate.attempts import MAX_ATTEMPTS, spent
from helen.poller import Poller
from helen.state import State as Record
from units.action import Action, Verdict
from units.catalogue import Unit, Verb
from units.condition import State
from units.perform import perform

log = logging.getLogger(__name__)
_ALREADY = {
    Verb.RESTART: (State.WORKING,),  # restarting a job in mid-run would kill it
    Verb.START: (State.RUNNING, State.WORKING, State.UNHEALTHY),
    Verb.STOP: (State.STOPPED, State.IDLE, State.FINISHED),
    Verb.RUN: (State.WORKING, State.RUNNING),
}


class Actor:
    def __init__(self, poller: Poller, record: Record, window_seconds: float) -> None:
        self._poller, self._record, self._window = poller, record, window_seconds
        self._under_way: dict[Hashable, Action] = {}

    @property
    def under_way(self) -> list[Action]:
        return list(self._under_way.values())

    async def consider(self, action: Action) -> Reply:
        """The proposal, or the reason that there is none."""
        status = await self._poller.current(action.unit)
        if busy := self._under_way.get(_identity(action.unit)):
            return Busy(busy)
        return self._objection(action, status) or Proposal(action)

    async def carry_out(self, action: Action, source: str) -> AsyncIterator[Reply]:
        identity = _identity(action.unit)
        if identity in self._under_way:
            yield Busy(self._under_way[identity])
            return
        self._under_way[identity] = action
        try:
            # Up to half a minute has passed since she asked, so everything is checked again.
            before = await self._poller.look(action.unit)
            if objection := self._objection(action, Status(action.unit, before)):
                yield objection
                return
            try:
                row = self._record.begin(action, source, before.value.signature)
            except sqlite3.Error as error:
                log.error("cannot record the action: %s", error)
                yield Standing(Phrase.NOT_RECORDED)
                return
            verdict, fault = Verdict.UNKNOWN, ""
            try:
                yield Started(action)
                outcome = await perform(action, before, self._poller.look)
                verdict, fault = outcome.verdict, outcome.after.value.signature
            finally:
                self._finish(row, verdict, fault)
        finally:
            del self._under_way[identity]
        yield Result(outcome)

    def _finish(self, row: int | None, verdict: Verdict, fault: str) -> None:
        try:
            self._record.finish(row, verdict, fault)
        except sqlite3.Error as error:
            log.error("cannot record the outcome, so the record will have it as unknown: %s", error)

    def _objection(self, action: Action, status: Status) -> Reply | None:
        condition = status.reading.value
        if condition.state in (State.MISSING, State.UNKNOWN):
            return replace(status, note="not run")
        if condition.state in _ALREADY[action.verb]:
            return replace(status, note="already")
        earlier = self._record.attempts(action.unit.name, self._window)
        attempts = spent(action.verb, condition.signature, earlier, self._window)
        return GaveUp(action, attempts, self._window) if attempts >= MAX_ATTEMPTS else None


def _identity(unit: Unit) -> Hashable:
    """Two names for one service are one thing to act on."""
    return unit.host, unit.kind
