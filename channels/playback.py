"""Plays sound on a device. The stream is open only around an exchange, since an idle one costs CPU."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from channels.devices import AudioError, open_stream
from channels.sound import Samples, resample

_BLOCK_SECONDS = 0.02
_BUFFER_SECONDS = 0.04
_STALL_SECONDS = 3.0
Tap = Callable[[Samples, int, bool], None]
"""Is given the speech in each block as it is played, its rate, and whether it is the first of a new stream."""


class Output(Protocol):
    def open(self) -> None: ...
    def play(self, samples: Samples, rate: int, speech: bool = True) -> None: ...
    async def finish(self) -> None: ...
    def hush(self) -> None: ...
    def close(self) -> None: ...


class DeviceOutput:
    def __init__(self, device: str | None, lead_in_seconds: float, tap: Tap) -> None:
        self._device, self._lead_in, self._tap = device, lead_in_seconds, tap
        self._stream: Any = None
        self._rate, self._new = 0, True
        self._queue: deque[tuple[Samples, bool]] = deque()
        self._lock = threading.Lock()

    def open(self) -> None:
        if self._stream is None or not self._stream.active:
            self.close()
            self._stream = open_stream(
                "output", self._device, _BLOCK_SECONDS, latency=_BUFFER_SECONDS, callback=self._fill
            )
            self._rate, self._new = int(self._stream.samplerate), True
            self._stream.start()

    def play(self, samples: Samples, rate: int, speech: bool = True) -> None:
        self.open()
        sound = resample(samples, rate, self._rate)
        with self._lock:
            if self._lead_in and not self._queue:
                # Faint noise, because a soundbar sleeps through digital silence.
                hiss = np.random.default_rng().normal(0, 5e-4, int(self._lead_in * self._rate))
                self._queue.append((hiss.astype(np.float32), False))
            self._queue.append((sound, speech))

    async def finish(self) -> None:
        with self._lock:
            seconds = sum(len(sound) for sound, _ in self._queue) / max(self._rate, 1)
        try:
            async with asyncio.timeout(seconds + _STALL_SECONDS):
                while self._queue:
                    await asyncio.sleep(0.02)
        except TimeoutError:
            self.close()
            raise AudioError("the output device stopped taking sound") from None

    def hush(self) -> None:
        with self._lock:
            self._queue.clear()

    def close(self) -> None:
        self.hush()
        if self._stream is not None:
            stream, self._stream = self._stream, None
            stream.close()

    def _fill(self, out: Samples, frames: int, *_: object) -> None:
        block, spoken, filled = np.zeros(frames, np.float32), np.zeros(frames, np.float32), 0
        with self._lock:
            while self._queue and filled < frames:
                sound, speech = self._queue.popleft()
                part, rest = sound[: frames - filled], sound[frames - filled :]
                block[filled : filled + len(part)] = part
                spoken[filled : filled + len(part)] = part * speech
                filled += len(part)
                if len(rest):
                    self._queue.appendleft((rest, speech))
        out[:] = block[:, None]
        self._tap(spoken, self._rate, self._new)
        self._new = False
