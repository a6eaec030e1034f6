"""Carries each sentence from the gate to its replies, with one dialogue for each source."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field

from channels.command import command
from channels.phrases import Phrase
from channels.replies import (
    Abilities,
    Deed,
    Interrupted,
    Left,
    Proposal,
    Reply,
    Result,
    Standing,
    Started,
    Which,
    is_interim,
)
from channels.telemetry import parts, telemetry
from channels.wall import view
from helen.gate.decision import Route
from helen.gate.dialogue import Dialogue, Turn
from helen.gate.gate import Context
from helen.gate.words import words
from helen.handlers import TABLE, recall
from helen.handlers.capability import Call, Lab
from helen.metrics import Metrics
from helen.record.deeds import Entry
from helen.startup import Setup
from units.action import Verdict
from units.reading import Reading, now

log = logging.getLogger(__name__)
Emit = Callable[[Reply], None]
_HANDLERS = {capability.intent.name: capability.handle for capability in TABLE}
_ABOUT_THE_LAST_REPLY = (recall.REPEAT.intent, recall.AGE.intent, recall.SHOW.intent)
_WRITE_AFTER_SECONDS = 0.5
"""So that the reply is on its way before the disk is waited for."""


@dataclass
class _Source:
    name: str
    dialogue: Dialogue
    last_said: list[Reply] = field(default_factory=list)
    last_context: Context = field(default_factory=Context)
    asked: Proposal | None = None


@dataclass(frozen=True)
class Exchange:
    id: str
    turn: Turn
    finished: asyncio.Task[None]


class Assistant:
    def __init__(self, lab: Lab, setup: Setup, metrics: Metrics) -> None:
        self.metrics = metrics
        self.exchange: Reading[view.Exchange] | None = None
        """The last that was meant for her."""
        self.on_screen: Reading[Reply] | None = None
        """The last reply with something on the command channel."""
        self.on_reply: Emit = lambda _: None
        self.on_change: Callable[[], None] = lambda: None
        self._tasks: set[asyncio.Task[None]] = set()
        self._writing: asyncio.TimerHandle | None = None
        self.configure(lab, setup)

    def configure(self, lab: Lab, setup: Setup) -> None:
        """Every dialogue begins again, so nothing that was proposed under the old rules can be confirmed."""
        self.lab, self._gate, self._settings = lab, setup.gate, setup.settings
        self._sources: dict[str, _Source] = {}

    def context(self, source: str) -> Context:
        """A room's listening thread calls this, so it changes nothing."""
        known = self._sources.get(source)
        return known.dialogue.context(now()) if known else Context()

    def pending(self) -> tuple[Proposal, float] | None:
        still_open = (
            (s.asked, asked[1]) for s in self._sources.values() if s.asked and (asked := s.dialogue.pending(now()))
        )
        return max(still_open, key=lambda question: question[1], default=None)

    def hear(
        self,
        source: str,
        text: str,
        emit: Emit,
        *,
        addressed: bool = True,
        revises: bool = False,
        doubtful: bool = False,
    ) -> Exchange:
        """Decides at once and answers in the background, so that an action outlives whoever asked for it."""
        here = self._sources.setdefault(source, _Source(source, Dialogue(self._gate)))
        began, identifier = now(), secrets.token_hex(3)
        here.last_context = here.last_context if revises else here.dialogue.context(began)
        turn = here.dialogue.take(text, began, here.last_context if revises else None, doubtful)
        self.hop(identifier, "gate", now() - began, f"{source}, {turn.decision.route} ({turn.decision.rule})")
        self.metrics.routed(turn.decision.route)
        task = asyncio.create_task(self._answer(identifier, here, turn, addressed, emit))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return Exchange(identifier, turn, task)

    def hop(self, identifier: str, name: str, seconds: float, detail: str = "", level: int = logging.INFO) -> None:
        self.metrics.hops.labels(name).observe(seconds)
        log.log(level, "%s %s %.1f ms%s", identifier, name, seconds * 1000, f": {detail}" if detail else "")

    def withdraw(self, source: str) -> None:
        if source in self._sources:
            self._sources[source].dialogue.withdraw()
            self.on_change()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._writing:
            self._writing.cancel()

    async def _answer(self, identifier: str, source: _Source, turn: Turn, addressed: bool, emit: Emit) -> None:
        began, said, decision = now(), list[Reply](), turn.decision
        is_hers = addressed or bool(decision.requests) or decision.route is Route.CONFIRM or decision.rule == "no"
        recalls = any(request.intent in _ABOUT_THE_LAST_REPLY for request in decision.requests)
        try:
            async for reply in self._replies(source, turn, addressed):
                hop = "action" if isinstance(reply, Result) and not recalls else "reply"
                said = [*(earlier for earlier in said if not is_interim(earlier)), reply]
                if not recalls:
                    source.last_said = said
                    self._follow_through(source, turn, reply)
                emit(reply)
                self.hop(identifier, hop, now() - began, telemetry(reply, now()).text, _level(reply))
                if command(reply, now()):
                    self.on_screen = Reading(reply, now())
                if is_hers:
                    self.exchange = Reading(view.Exchange(decision.heard, tuple(said)), began)
                self.on_change()
        except Exception:
            log.exception("%s failed", identifier)
            if said and isinstance(said[-1], Started):
                self.on_reply(
                    Interrupted(Reading(Deed(said[-1].action.verb, said[-1].action.unit.name, Verdict.UNKNOWN), began))
                )
            said = [Standing(Phrase.BROKE)]
            emit(said[0])
        finally:
            if is_hers:
                self._write_down(identifier, source, turn, began, said)

    def _follow_through(self, source: _Source, turn: Turn, reply: Reply) -> None:
        if isinstance(reply, Proposal):
            source.asked = reply
            source.dialogue.propose(turn, now())
        self.metrics.follow(reply)
        self.on_reply(reply)

    def _write_down(self, identifier: str, source: _Source, turn: Turn, began: float, said: list[Reply]) -> None:
        record, decision = self.lab.record, turn.decision
        if decision.route in (Route.NEVER, Route.UNWIRED):
            record.deeds.refuse(decision)
        verb, unit = (turn.confirmed.verb, turn.confirmed.unit) if turn.confirmed else (decision.verb, decision.unit)
        found = " · ".join(
            part for reply in said[-1:] for part in parts(reply, now()) if part and isinstance(part, str)
        )
        stamp = record.database.stamp(began)
        record.deeds.answered(
            Entry(stamp, identifier, source.name, decision.route, verb, unit.name if unit else None, found)
        )
        if self._writing is None:
            self._writing = asyncio.get_running_loop().call_later(_WRITE_AFTER_SECONDS, self._write)

    def _write(self) -> None:
        self._writing = None
        self.lab.record.database.flush()

    async def _replies(self, source: _Source, turn: Turn, addressed: bool) -> AsyncIterator[Reply]:
        decision = turn.decision
        if turn.confirmed:
            async for reply in self.lab.actor.carry_out(turn.confirmed, source.name):
                yield reply
            return
        if not addressed and decision.route in (Route.CONVERSATION, Route.UNWIRED):
            # Heard only because she had asked something. It may not have been meant for her, so it goes no further.
            yield Standing(Phrase.WITHDRAWN if turn.withdrawn else Phrase.NOT_AN_ORDER)
            return
        if decision.left:
            yield Left(decision.left)
        if decision.requests:
            last_said = tuple(source.last_said)
            for request in decision.requests:
                async for reply in _HANDLERS[request.intent.name](Call(request, self.lab, last_said, source.name)):
                    yield reply
        elif decision.route is Route.CONVERSATION and decision.phrase is None and self._settings.conversation:
            from helen.conversation import converse

            async for reply in converse(decision.heard, self._settings.conversation, self._names_the_lab):
                yield reply
        else:
            yield self._fixed_reply(turn)

    def _names_the_lab(self, text: str) -> bool:
        return self._gate.names.any_within(words(text))

    def _fixed_reply(self, turn: Turn) -> Reply:
        decision = turn.decision
        if decision.phrase is Phrase.NOT_CAUGHT and turn.withdrawn:
            return Standing(Phrase.ANSWER_NOT_CAUGHT)
        if decision.phrase:
            return Standing(decision.phrase)
        if decision.question:
            return Which(decision.question.request.intent.verb, decision.question.candidates)
        match decision.route:
            case Route.UNWIRED:
                return Abilities(self.lab.abilities, refusing=True)
            case Route.CONFIRM:
                return Standing(Phrase.EXPIRED if turn.expired else Phrase.NOTHING_PENDING)
            case Route.CANCEL if turn.withdrawn:
                return Standing(Phrase.WITHDRAWN)
            case Route.CANCEL:
                return Standing(Phrase.CANNOT_CALL_BACK if self.lab.actor.under_way else Phrase.ACKNOWLEDGED)
            case _:
                return Standing(Phrase.NO_CONVERSATION)


def _level(reply: Reply) -> int:
    went_badly = isinstance(reply, Result) and reply.outcome.verdict is not Verdict.VERIFIED
    return logging.WARNING if went_badly or reply == Standing(Phrase.NEVER) else logging.INFO
