"""Plays sound on a device. The stream is open only around an exchange, since an idle one costs CPU."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from typing import Protocol

import numpy as np

from channels.devices import USUAL_RATE, AudioError, opened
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
    """Only its own thread touches the device, since a frozen sound server blocks every call for good."""

    def __init__(self, device: str | None, lead_in_seconds: float, tap: Tap) -> None:
        self._device, self._lead_in, self._tap = device, lead_in_seconds, tap
        self._rate, self._new = USUAL_RATE, True
        self._queue: deque[tuple[Samples, bool]] = deque()
        self._lock = threading.Lock()
        self._closing, self._is_wanted, self._is_kept = threading.Event(), False, False
        self._trouble: str | None = None

    def open(self) -> None:
        with self._lock:
            self._is_wanted = True
            if not self._is_kept:
                self._is_kept, self._trouble = True, None
                threading.Thread(target=self._keep_open, daemon=True).start()

    def _keep_open(self) -> None:
        while True:
            try:
                options = {"latency": _BUFFER_SECONDS, "callback": self._fill}
                with opened("output", self._device, _BLOCK_SECONDS, **options) as stream:
                    with self._lock:
                        old, self._rate, self._new = self._rate, int(stream.samplerate), True
                        self._queue = deque((resample(sound, old, self._rate), speech) for sound, speech in self._queue)
                    stream.start()
                    while not self._closing.wait(0.25):
                        if not stream.active:
                            raise AudioError("the output device went away")
            except Exception as error:  # PortAudio's own, which cannot be named until it has loaded
                self._trouble = str(error)
            with self._lock:
                self._closing.clear()
                if self._trouble or not self._is_wanted:
                    self._queue.clear()
                    self._is_kept = False
                    return

    def play(self, samples: Samples, rate: int, speech: bool = True) -> None:
        self.open()
        with self._lock:
            sound = resample(samples, rate, self._rate)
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
        if self._trouble:
            raise AudioError(self._trouble)

    def hush(self) -> None:
        with self._lock:
            self._queue.clear()

    def close(self) -> None:
        self.hush()
        with self._lock:
            self._is_wanted = False
            if self._is_kept:
                self._closing.set()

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
