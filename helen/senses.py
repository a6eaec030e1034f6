"""The loaded models, and the rooms that are made with them."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Self, TypeVar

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

T = TypeVar("T")


@dataclass(frozen=True)
class Senses:
    setup: Setup
    ears: Ears
    voice: Voice

    @classmethod
    async def load(cls, setup: Setup) -> Self:
        memory.share_one_heap()
        ears, voice = await asyncio.gather(
            _abandonable(lambda: Ears(setup.settings, setup.catalogue, setup.gate)), _abandonable(lambda: _voice(setup))
        )
        memory.give_back()
        return cls(setup, ears, voice)

    def speaker(self, output: Output) -> Speaker:
        return Speaker(self.voice, output, paths.cache() / "speech")

    def real_room(self, assistant: Assistant, observer: Observer) -> Room:
        audio, echo = self.setup.settings.audio, Echo()
        speaker = self.speaker(DeviceOutput(audio.output, audio.lead_in, echo.played))
        return Room("room", assistant, self.ears, DeviceMicrophone(audio.input), speaker, echo, observer)


def _voice(setup: Setup) -> Voice:
    file = models.voice(setup.settings.speech.voice)
    try:
        return Voice(file, setup.settings.hearing.threads or default_threads())
    except Exception as error:  # onnxruntime's errors share no base
        raise HelenError(f"Cannot load the voice {file}: {error}") from error


async def _abandonable(work: Callable[[], T]) -> T:
    """In a thread that the process does not wait for, so that a long download cannot hold up a stop."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(result)
