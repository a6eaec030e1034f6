"""The loaded models, and the rooms that are made with them."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from channels.playback import DeviceOutput, Output
from channels.speaker import Speaker
from channels.voice import Voice
from helen import memory, models, paths
from helen.assistant import Assistant
from helen.errors import HelenError
from helen.hearing.ears import Ears
from helen.hearing.echo import Echo
from helen.hearing.microphone import DeviceMicrophone
from helen.hearing.whisper.model import default_threads
from helen.room import Observer, Room
from helen.startup import Setup
from helen.threads import abandonable


@dataclass(frozen=True)
class Senses:
    setup: Setup
    ears: Ears
    voice: Voice

    @classmethod
    async def load(cls, setup: Setup) -> Self:
        memory.share_one_heap()
        ears, voice = await asyncio.gather(
            abandonable(lambda: Ears(setup.settings, setup.catalogue, setup.gate)), abandonable(lambda: _voice(setup))
        )
        memory.give_back()
        return cls(setup, ears, voice)

    async def adapted(self, setup: Setup) -> "Senses":
        old, new = self.setup.settings, setup.settings
        if (old.hearing, old.speech) != (new.hearing, new.speech):
            return await self.load(setup)
        ears = await abandonable(lambda: self.ears.adapted(new, setup.catalogue, setup.gate))
        return replace(self, setup=setup, ears=ears)

    def fits_the_room_of(self, other: "Senses") -> bool:
        return self.voice is other.voice and self.setup.settings.audio == other.setup.settings.audio

    def speaker(self, output: Output) -> Speaker:
        return Speaker(self.voice, output, paths.cache() / "speech")

    def real_room(self, assistant: Assistant, observer: Observer, changed: Callable[[], None]) -> Room:
        audio, echo = self.setup.settings.audio, Echo()
        speaker = self.speaker(DeviceOutput(audio.output, audio.lead_in, echo.played))
        microphone = DeviceMicrophone(audio.input, audio.deaf_on_zeros)
        return Room("room", assistant, self.ears, microphone, speaker, echo, observer, changed)


def _voice(setup: Setup) -> Voice:
    file = models.voice(setup.settings.speech.voice)
    try:
        return Voice(file, setup.settings.hearing.threads or default_threads())
    except Exception as error:  # onnxruntime's errors share no base
        raise HelenError(f"Cannot load the voice {file}: {error}") from error
