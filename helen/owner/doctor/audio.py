"""The models, the microphone and the speaker."""

import asyncio
import math
import sys
from collections.abc import AsyncIterator

import numpy as np

from channels.devices import AudioError, require_portaudio
from channels.playback import DeviceOutput
from channels.sound import RATE
from channels.text import Advisory
from helen.errors import HelenError
from helen.hearing.microphone import DeviceMicrophone
from helen.owner.doctor import Result
from helen.senses import Senses
from helen.startup import Setup
from helen.threads import abandonable

_LISTEN_SECONDS = 4.0
_FAINT_DECIBELS, _FLOOR_DECIBELS = -50, -70
_METER_WIDTH = 40
_SERVER = "Start PipeWire or PulseAudio, or name a device under `audio: {}:`. With ALSA, stop the daemon first."


async def check(setup: Setup) -> AsyncIterator[Result]:
    senses, audio = None, setup.settings.audio
    try:
        senses = await Senses.load(setup)
        yield Result("models", "ok", "the wake model, Whisper and the voice load")
    except HelenError as error:
        found, _, fix = str(error).partition("\n")
        yield Result("models", "FAIL", found, fix or "Mend the name in the configuration, or delete the damaged file.")
    try:
        require_portaudio()
        yield _verdict(await abandonable(lambda: _loudest(audio.input)))
    except AudioError as error:
        if "libportaudio2" in str(error):
            yield Result("audio", "FAIL", "PortAudio is missing", "sudo apt install libportaudio2")
            return
        yield Result("microphone", "FAIL", str(error), _SERVER.format("input"))
    if senses:
        output = DeviceOutput(audio.output, audio.lead_in, lambda *_: None)
        try:
            await senses.speaker(output).say(Advisory("This is a test of my speaker."))
            await asyncio.sleep(0.2)
            yield Result("speaker", "ok", "took a test sentence. If you heard none, check its volume")
        except AudioError as error:
            yield Result("speaker", "FAIL", str(error), _SERVER.format("output"))
        finally:
            output.close()


def _loudest(device: str | None) -> float:
    """The peak in decibels below full scale, with a meter while it listens."""
    microphone, peak, seconds = DeviceMicrophone(device), -math.inf, 0.0
    microphone.open()
    try:
        while seconds < _LISTEN_SECONDS:
            sound = microphone.read(eager=True)
            size = float(np.abs(sound).max(initial=0))
            level = 20 * math.log10(size) if size else -math.inf
            peak, seconds = max(peak, level), seconds + len(sound) / RATE
            if sys.stdout.isatty():
                bar = "#" * round(_METER_WIDTH * min(1 - max(level, _FLOOR_DECIBELS) / _FLOOR_DECIBELS, 1))
                print(f"\r        say something [{bar:{_METER_WIDTH}}]", end="", flush=True)
    finally:
        microphone.close()
        print("\r\x1b[K" * sys.stdout.isatty(), end="")
    return peak


def _verdict(peak: float) -> Result:
    if peak == -math.inf:
        return Result("microphone", "FAIL", "sends only zeros", "Unmute it, or name another under `audio: input:`.")
    found = f"peak {peak:.0f} dB"
    if peak < _FAINT_DECIBELS:
        return Result(
            "microphone", "unsure", f"{found}, which is faint if you spoke", "Raise its gain, or move it closer."
        )
    return (
        Result("microphone", "ok", found)
        if peak < -0.1
        else Result("microphone", "unsure", f"{found}, which clips", "Lower its gain.")
    )
