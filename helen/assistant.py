"""Carries each sentence from the gate to its replies, with one dialogue for each source."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Coroutine
from dataclasses import dataclass, field

from channels import sender
from channels.alert import alert
from channels.command import command
from channels.phrases import Phrase
from channels.replies import Abilities, GaveUp, Left, Proposal, Reply, Result, Standing, Which, is_interim
from channels.telemetry import telemetry
from helen.config import Settings
from helen.gate.decision import Route
from helen.gate.dialogue import Dialogue, Turn
from helen.gate.gate import Context, Gate
from helen.gate.words import words
from helen.handlers import TABLE, recall
from helen.handlers.capability import Call, Lab
from units.action import Verdict
from units.reading import Reading, now

log = logging.getLogger(__name__)
Emit = Callable[[Reply], None]
_HANDLERS = {capability.intent.name: capability.handle for capability in TABLE}
_ABOUT_THE_LAST_REPLY = (recall.REPEAT.intent, recall.AGE.intent, recall.SHOW.intent)


@dataclass
class _Source:
    name: str
    dialogue: Dialogue
    last_said: list[Reply] = field(default_factory=list)
    last_context: Context = field(default_factory=Context)


@dataclass(frozen=True)
class Exchange:
    id: str
    turn: Turn
    finished: asyncio.Task[None]


class Assistant:
    def __init__(self, gate: Gate, lab: Lab, settings: Settings) -> None:
        self._gate, self.lab, self._settings = gate, lab, settings
        self._sources: dict[str, _Source] = {}
        self.on_screen: Reading[Reply] | None = None
        """The last reply with something on the command channel."""
        self._tasks: set[asyncio.Task[None]] = set()

    def context(self, source: str) -> Context:
        return self._source(source).dialogue.context(now())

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
        here, began, identifier = self._source(source), now(), secrets.token_hex(3)
        here.last_context = here.last_context if revises else here.dialogue.context(began)
        turn = here.dialogue.take(text, began, here.last_context if revises else None, doubtful)
        decision = turn.decision
        log.info(
            "%s gate %.1f ms: %s, %s (%s)", identifier, (now() - began) * 1000, source, decision.route, decision.rule
        )
        return Exchange(identifier, turn, self._spawn(self._answer(identifier, here, turn, addressed, emit)))

    def withdraw(self, source: str) -> None:
        self._source(source).dialogue.withdraw()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _source(self, name: str) -> _Source:
        if name not in self._sources:
            self._sources[name] = _Source(name, Dialogue(self._gate))
        return self._sources[name]

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _answer(self, identifier: str, source: _Source, turn: Turn, addressed: bool, emit: Emit) -> None:
        began, said, requests = now(), list[Reply](), turn.decision.requests
        try:
            async for reply in self._replies(source, turn, addressed):
                said = [*(earlier for earlier in said if not is_interim(earlier)), reply]
                if not any(request.intent in _ABOUT_THE_LAST_REPLY for request in requests):
                    source.last_said = said
                    self._follow_through(source, turn, reply)
                emit(reply)
                if command(reply, now()):
                    self.on_screen = Reading(reply, now())
                log.info("%s reply %.1f ms: %s", identifier, (now() - began) * 1000, telemetry(reply, now()).text)
        except Exception:
            log.exception("%s failed", identifier)
            emit(Standing(Phrase.BROKE))
        if addressed and turn.decision.route in (Route.NEVER, Route.UNWIRED):
            await asyncio.sleep(0.05)  # the reply leaves before the disk is waited for
            self.lab.record.deeds.refuse(turn.decision)
            self.lab.record.database.flush()

    def _follow_through(self, source: _Source, turn: Turn, reply: Reply) -> None:
        if isinstance(reply, Proposal):
            source.dialogue.propose(turn, now())
        elif isinstance(reply, GaveUp) or (isinstance(reply, Result) and reply.outcome.verdict is Verdict.UNKNOWN):
            self._spawn(sender.send(alert(reply, now()), self._settings.alerts.urls))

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
