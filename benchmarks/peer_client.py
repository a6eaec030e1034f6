"""Runs in the peer's environment, and times its services as Home Assistant calls them."""

import asyncio
import json
import sys
import time
import wave

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncUnixClient
from wyoming.tts import Synthesize


async def first(client, kind):
    while not kind.is_type((event := await client.read_event()).type):
        pass
    return kind.from_event(event)


async def exchange(whisper, clip, piper, answer):
    async with AsyncUnixClient(whisper) as client:
        with wave.open(clip) as file:
            shape = file.getframerate(), 2, 1
            for event in (
                Transcribe(language="en"),
                AudioStart(*shape),
                AudioChunk(*shape, file.readframes(file.getnframes())),
            ):
                await client.write_event(event.event())
        await asyncio.sleep(0.05)  # in use, the audio has streamed in during the speech
        began = time.monotonic()
        await client.write_event(AudioStop().event())
        result = {"text": (await first(client, Transcript)).text, "whisper": time.monotonic() - began}
    if answer:
        async with AsyncUnixClient(piper) as client:
            began = time.monotonic()
            await client.write_event(Synthesize(answer).event())
            await first(client, AudioChunk)
            result["piper"] = time.monotonic() - began
            await first(client, AudioStop)
    return result


for line in sys.stdin:
    print(json.dumps(asyncio.run(exchange(*json.loads(line)))), flush=True)
