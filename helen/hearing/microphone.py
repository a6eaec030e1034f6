"""Where a room's audio comes from."""

import queue
from typing import Any, Protocol

import numpy as np
import soxr

from channels.devices import AudioError, open_stream
from channels.sound import RATE, Samples
from helen.hearing.vad import FRAME_SECONDS

_STALL_SECONDS = 2.0


class Microphone(Protocol):
    def open(self) -> None: ...

    def read(self) -> Samples:
        """Waits, then gives all that has come since the last call, at RATE. Raises AudioError if the source has died."""

    def close(self) -> None: ...


class DeviceMicrophone:
    def __init__(self, device: str | None) -> None:
        self._device = device
        self._stream: Any = None
        self._blocks: queue.SimpleQueue[Samples] = queue.SimpleQueue()

    def open(self) -> None:
        self._stream = open_stream("input", self._device, FRAME_SECONDS, latency=FRAME_SECONDS * 2, callback=self._take)
        self._resampler = soxr.ResampleStream(self._stream.samplerate, RATE, 1, quality="LQ")
        self._stream.start()

    def read(self) -> Samples:
        try:
            blocks = [self._blocks.get(timeout=_STALL_SECONDS)]
        except queue.Empty:
            raise AudioError("the microphone stopped sending sound") from None
        while not self._blocks.empty():
            blocks.append(self._blocks.get())
        sound = np.concatenate(blocks)
        return np.asarray(self._resampler.resample_chunk(sound[:, 0] if sound.shape[1] == 1 else sound.mean(axis=1)))

    def close(self) -> None:
        if self._stream is not None:
            stream, self._stream = self._stream, None
            stream.close()

    def _take(self, block: Samples, *_: object) -> None:
        self._blocks.put(block.copy())
