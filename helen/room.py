"""One room: a microphone, a speaker, and the dialogue between them."""

import asyncio
import logging
import threading
from collections.abc import Callable

from channels.advisory import advisory
from channels.devices import AudioError
from channels.phrases import Phrase
from channels.replies import Proposal, Reply, Standing, Which, is_owed
from channels.sound import RATE
from channels.speaker import Speaker
from helen import memory
from helen.assistant import Assistant
from helen.hearing.ears import Ears
from helen.hearing.echo import Echo
from helen.hearing.listener import Event, Said, Signal
from helen.hearing.microphone import Microphone
from helen.hearing.own_words import OwnWords
from helen.rehearsal import likely_replies
from units.reading import now

log = logging.getLogger(__name__)
_OUTPUT_IDLE_SECONDS = 10.0
_REOPEN_SECONDS = 1.0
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
    ) -> None:
        self._name, self._assistant, self._microphone, self._speaker = name, assistant, microphone, speaker
        self._echo, self._observer = echo, observer
        self._listener = ears.listener(lambda: assistant.context(name))
        self._own_words = OwnWords()
        self._unspoken: asyncio.Queue[tuple[str, Reply] | None] = asyncio.Queue()
        self._speaking: asyncio.Task[None] | None = None
        self._clock_offset = 0.0
        """From the listener's position to the boot clock."""
        self._exchange, self._asking = "", False
        self._answering: asyncio.Task[None] | None = None
        self._stopped = threading.Event()
        self.deaf: str | None = "not started"
        self.opened = asyncio.Event()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(asyncio.to_thread(self._listen, loop))
                group.create_task(self._rehearse())
                await self._speak()
        finally:
            self._stopped.set()
            self._speaker.output.close()

    async def answered(self) -> None:
        """Returns when the last sentence's replies have all been spoken."""
        if self._answering:
            await asyncio.wait([self._answering])
        await self._unspoken.join()

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        while not self._stopped.is_set():
            try:
                self._microphone.open()
                sound = self._microphone.read(True)
                loop.call_soon_threadsafe(self._set_deaf, None)
                while not self._stopped.is_set():
                    self._clock_offset = now() - self._listener.position - len(sound) / RATE
                    for event in self._listener.feed(self._echo.remove(sound)):
                        if isinstance(event, Said):
                            if self._own_words.explain(event, self._echo.lag_seconds):
                                continue
                            self._listener.stop_listening()
                        loop.call_soon_threadsafe(self._on, event)
                    sound = self._microphone.read(self._listener.busy or self._echo.active)
            except AudioError as error:
                loop.call_soon_threadsafe(self._set_deaf, str(error))
                self._stopped.wait(_REOPEN_SECONDS)
            finally:
                self._microphone.close()

    def _set_deaf(self, cause: str | None) -> None:
        if cause != self.deaf:
            log.log(
                logging.ERROR if cause else logging.INFO,
                "%s: %s",
                self._name,
                f"deaf: {cause}" if cause else "listening",
            )
        self.deaf = cause
        self.opened.set()

    def _on(self, event: Event) -> None:
        try:
            if isinstance(event, Said):
                self._on_sentence(event)
            elif event in (Signal.ATTENTIVE, Signal.WOKE):
                self._unspoken.put_nowait(None)  # starts the clock that closes the output again
                self._speaker.output.open()
                if event is Signal.WOKE:
                    self._interrupt()
                    self._speaker.chime()
        except AudioError as error:
            log.error("%s: cannot speak: %s", self._name, error)

    def _on_sentence(self, said: Said) -> None:
        self._interrupt()
        self._observer(said)
        heard = said.heard

        def emit(reply: Reply) -> None:
            self._observer(reply)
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
        log.info("%s hearing %.0f ms", exchange.id, (now() - self._clock_offset - said.ended) * 1000)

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
            if item and (item[0] == self._exchange or is_owed(item[1])):
                self._speaking = asyncio.create_task(self._say(item[1]))
                await asyncio.wait([self._speaking])
                memory.give_back()
            self._unspoken.task_done()

    async def _say(self, reply: Reply) -> None:
        # Rendered only now, so that the age is the one at the time of speaking.
        words = advisory(reply, now())
        if words is None:
            return
        self._own_words.begin(words.text, self._listener.position)
        try:
            await self._speaker.say(words)
        except AudioError as error:
            log.error("%s: cannot speak: %s", self._name, error)
            self._drop_unheard_question()
            return
        finally:
            self._own_words.end(self._listener.position)
        self._asking &= not isinstance(reply, Proposal)
        # Asking a noisy room to say it again, again, would never end.
        asks_again = reply == Standing(Phrase.NOT_CAUGHT) and not self._own_words.repeats()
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
