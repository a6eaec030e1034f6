"""Speaks an Advisory, and nothing else. The first clause plays while the rest is synthesised."""

import asyncio
import contextlib
import hashlib
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from channels.playback import Output
from channels.pronounce import clauses
from channels.sound import Samples, silence, trim
from channels.text import Advisory
from channels.voice import Voice

_REMEMBERED_CLAUSES = 64
_PAUSE_SECONDS = {",": 0.1}
_SENTENCE_PAUSE_SECONDS = 0.22


class Speaker:
    def __init__(self, voice: Voice, output: Output, cache: Path) -> None:
        self._voice, self.output, self._cache = voice, output, cache
        self._recent: OrderedDict[str, Samples] = OrderedDict()
        # Its own, since look-ups fill the shared ones just when the name server is what she is asked about.
        self._threads = ThreadPoolExecutor(2)

    async def say(self, advisory: Advisory, on_first_sound: Callable[[], None] = lambda: None) -> None:
        if not isinstance(advisory, Advisory):
            raise TypeError(f"the speaker takes an Advisory, and not {type(advisory).__name__}")
        pause = 0.0
        for clause in clauses(advisory.text):
            sound = self._known(clause)
            if sound is None:
                sound = await self._synthesise(clause)
            self._recent[clause] = sound
            if len(self._recent) > _REMEMBERED_CLAUSES:
                self._recent.popitem(last=False)
            self.output.play(np.concatenate([silence(pause, self._voice.rate), sound]), self._voice.rate)
            if not pause:
                on_first_sound()
            pause = _PAUSE_SECONDS.get(clause[-1], _SENTENCE_PAUSE_SECONDS)
        await self.output.finish()

    def chime(self) -> None:
        rate = self._voice.rate
        time = np.arange(int(0.07 * rate)) / rate
        notes = [0.25 * np.sin(2 * np.pi * pitch * time) * np.hanning(len(time)) for pitch in (784, 1175)]
        # Hidden from the echo canceller, which would find a pure tone in the first syllable of the command.
        self.output.play(np.concatenate(notes).astype(np.float32), rate, speech=False)

    async def rehearse(self, advisory: Advisory) -> None:
        """Keeps the opening clause on disk. It is only for fixed phrases and names."""
        for clause in clauses(advisory.text)[:1]:
            file = self._file(clause)
            if not file.exists():
                sound = await self._synthesise(clause)
                with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
                    self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)
                    file.with_suffix(".part").write_bytes(sound.astype(np.float16).tobytes())
                    file.with_suffix(".part").rename(file)

    def _known(self, clause: str) -> Samples | None:
        if clause in self._recent:
            return self._recent.pop(clause)
        with contextlib.suppress(OSError):
            sound = np.fromfile(self._file(clause), np.float16).astype(np.float32)
            return sound if len(sound) else None
        return None

    async def _synthesise(self, clause: str) -> Samples:
        return trim(await asyncio.get_running_loop().run_in_executor(self._threads, self._voice.say, clause), 0.008)

    def _file(self, clause: str) -> Path:
        return self._cache / f"{hashlib.sha256(f'{self._voice.identity} {clause}'.encode()).hexdigest()[:24]}.f16"
