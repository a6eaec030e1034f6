"""One room: a microphone, a speaker, and the dialogue between them."""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator

from channels.advisory import advisory
from channels.devices import AudioError
from channels.phrases import Phrase
from channels.replies import Proposal, Reply, Standing, Which, is_owed
from channels.sound import RATE, Samples
from channels.speaker import Speaker
from helen import memory
from helen.assistant import Assistant
from helen.hearing.ears import Ears
from helen.hearing.echo import Echo
from helen.hearing.listener import Event, Said, Signal
from helen.hearing.microphone import Microphone
from helen.hearing.own_words import OwnWords
from helen.rehearsal import likely_replies
from helen.threads import abandonable
from units.reading import now

log = logging.getLogger(__name__)
_OUTPUT_IDLE_SECONDS = 10.0
_REOPEN_SECONDS = 1.0
_UNASKED = "alert"
_ASKING_AGAIN = Standing(Phrase.NOT_CAUGHT), Standing(Phrase.YES_OR_NO)
_BLANK = "the microphone sends only zeros"
STUCK_SECONDS = 45.0
"""Room for a large model on a small machine."""
Observer = Callable[[Said | Reply], None]


class Room:
    def __init__(
        self,
        name: str,
        assistant: Assistant,
        ears: Ears,
        microphone: Microphone,
        speaker: Speaker,
        echo: Echo,
        observer: Observer,
        changed: Callable[[], None] = lambda: None,
    ) -> None:
        self._name, self._assistant, self._microphone, self._speaker = name, assistant, microphone, speaker
        self._echo, self._observer, self._changed = echo, observer, changed
        self._listener = self._next_listener = ears.listener(lambda: assistant.context(name))
        self._beat, self._attending = time.monotonic(), False
        self._own_words = OwnWords(ears.name)
        self._unspoken: asyncio.Queue[tuple[str, Reply] | None] = asyncio.Queue()
        self._speaking: asyncio.Task[None] | None = None
        self._clock_offset = 0.0
        """From the listener's position to the boot clock."""
        self._exchange, self._asking, self._owes_a_reply = "", False, False
        self._answering: asyncio.Task[None] | None = None
        self._stopped = threading.Event()
        self.deaf: str | None = "not started"
        self.opened = asyncio.Event()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(abandonable(lambda: self._listen(loop)))
                group.create_task(self._rehearse())
                await self._speak()
        finally:
            self._stopped.set()
            self._speaker.output.close()

    @property
    def activity(self) -> str:
        if self._speaking and not self._speaking.done():
            return "speaking"
        return "thinking" if self._attending or self._owes_a_reply else "listening"

    def is_stuck(self) -> bool:
        # Not on the boot clock, by which a suspend would look like a hang.
        return time.monotonic() - self._beat > STUCK_SECONDS

    def use(self, ears: Ears) -> None:
        """From the end of whatever is being said now."""
        self._next_listener = ears.listener(lambda: self._assistant.context(self._name))
        self._own_words.name = ears.name

    def announce(self, reply: Reply) -> None:
        self._unspoken.put_nowait((_UNASKED, reply))

    async def answered(self) -> None:
        """Returns when the last sentence's replies have all been spoken."""
        if self._answering:
            await asyncio.wait([self._answering])
        await self._unspoken.join()

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        def tell(work: Callable[..., None], *arguments: object) -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(work, *arguments)

        while not self._stopped.is_set():
            try:
                self._microphone.open()
                last, eager = None, True
                while not self._stopped.is_set():
                    self._beat = time.monotonic()
                    for event in self._hear(self._microphone.read(eager)):
                        tell(self._on, event)
                    eager = self._listener.busy or self._echo.active
                    if last != (last := (self._microphone.is_blank(), self._listener.attending)):
                        tell(self._set_state, _BLANK if last[0] else None, last[1])
            except AudioError as error:
                tell(self._set_state, str(error), False)
            finally:
                self._microphone.close()
            self._beat = time.monotonic()
            self._stopped.wait(_REOPEN_SECONDS)

    def _hear(self, sound: Samples) -> Iterator[Event]:
        if self._next_listener is not self._listener and not self._listener.busy:
            self._next_listener.position = self._listener.position
            self._listener = self._next_listener
        self._clock_offset = now() - self._listener.position - len(sound) / RATE
        for event in self._listener.feed(self._echo.remove(sound)):
            if isinstance(event, Said):
                if self._own_words.explain(event, self._echo.lag_seconds):
                    continue
                self._listener.stop_listening()
            elif event is Signal.WOKE and self._own_words.called_herself(
                self._listener.position, self._echo.lag_seconds
            ):
                self._listener.stop_listening()
                continue
            yield event

    def _set_state(self, cause: str | None, attending: bool) -> None:
        if cause != self.deaf:
            log.log(
                logging.ERROR if cause else logging.INFO,
                "%s: %s",
                self._name,
                f"deaf: {cause}" if cause else "listening",
            )
        if cause != self.deaf and _BLANK not in (cause, self.deaf):
            # A stream may never recover from its server's stall, and devices cannot be listed again while one is open.
            self._interrupt()
            self._speaker.output.close()
        self.deaf, self._attending = cause, attending
        self.opened.set()
        self._changed()

    def _on(self, event: Event) -> None:
        if isinstance(event, Said):
            self._on_sentence(event)
        elif event in (Signal.ATTENTIVE, Signal.WOKE):
            self._unspoken.put_nowait(None)  # starts the clock that closes the output again
            self._speaker.output.open()
            if event is Signal.WOKE:
                self._interrupt()
                self._speaker.chime()
        elif event in (Signal.REJECTED, Signal.NOTHING_FOLLOWED):
            self._assistant.metrics.wakes.labels("rejected" if event is Signal.REJECTED else "accepted").inc()

    def _on_sentence(self, said: Said) -> None:
        self._interrupt()
        self._observer(said)
        heard, self._owes_a_reply = said.heard, True

        def emit(reply: Reply) -> None:
            self._observer(reply)
            self._owes_a_reply = False
            self._asking |= isinstance(reply, Proposal)
            self._unspoken.put_nowait((exchange.id, reply))

        exchange = self._assistant.hear(
            self._name,
            heard.text,
            emit,
            addressed=heard.addressed,
            revises=said.revises is not None,
            doubtful=heard.doubtful,
        )
        self._exchange, self._answering = exchange.id, exchange.finished
        self._assistant.hop(exchange.id, "hearing", max(now() - self._clock_offset - said.ended, 0))
        if heard.addressed and said.revises is None:
            self._assistant.metrics.wakes.labels("accepted").inc()

    def _interrupt(self) -> None:
        self._drop_unheard_question()
        self._exchange = ""
        if self._speaking:
            self._speaking.cancel()
        self._speaker.output.hush()

    def _drop_unheard_question(self) -> None:
        """The unit's name comes last, so a question that was not spoken to its end is not open to a yes."""
        if self._asking:
            self._assistant.withdraw(self._name)
            self._asking = False

    async def _speak(self) -> None:
        while True:
            try:
                item = await asyncio.wait_for(self._unspoken.get(), _OUTPUT_IDLE_SECONDS)
            except TimeoutError:
                if not self._listener.busy:
                    self._speaker.output.close()
                continue
            # An answer that has been overtaken is dropped. An outcome is owed, however late it comes.
            if item and item[0] == _UNASKED and self._is_in_dialogue():
                # A yes after it could be taken for an answer to it.
                asyncio.get_running_loop().call_later(1, self._unspoken.put_nowait, item)
            elif item and (item[0] in (self._exchange, _UNASKED) or is_owed(item[1])):
                self._speaking = asyncio.create_task(self._say(*item))
                self._changed()
                await asyncio.wait([self._speaking])
                self._changed()
                memory.give_back()
            self._unspoken.task_done()

    def _is_in_dialogue(self) -> bool:
        return self._attending or self._assistant.context(self._name).confirming

    async def _say(self, identifier: str, reply: Reply) -> None:
        # Rendered only now, so that the age is the one at the time of speaking.
        words = advisory(reply, now())
        if words is None:
            return
        self._own_words.begin(words.text, self._listener.position)
        try:
            began = now()
            await self._speaker.say(words, lambda: self._assistant.hop(identifier, "speech", now() - began))
        except AudioError as error:
            log.error("%s: cannot speak: %s", self._name, error)
            self._drop_unheard_question()
            return
        finally:
            self._own_words.end(self._listener.position)
        self._asking &= not isinstance(reply, Proposal)
        # Asking a noisy room to say it again, again, would never end.
        asks_again = reply in _ASKING_AGAIN and not self._own_words.repeats()
        if isinstance(reply, Proposal | Which) or asks_again:
            self._listener.listen()

    async def _rehearse(self) -> None:
        await self.opened.wait()
        lab = self._assistant.lab
        for reply in likely_replies(await lab.poller.overview(), lab.abilities):
            while self._listener.busy or (self._speaking and not self._speaking.done()):
                await asyncio.sleep(0.3)
            if words := advisory(reply, now()):
                await self._speaker.rehearse(words)
        memory.give_back()
