"""Where a room's audio comes from."""

import queue
import threading
from typing import Any, Protocol

import numpy as np
import soxr

from channels.devices import AudioError, open_stream, portaudio
from channels.sound import RATE, Samples
from helen.hearing.vad import FRAME_SECONDS

_STALL_SECONDS = 2.0
_IDLE_FRAMES = 8


class Microphone(Protocol):
    def open(self) -> None: ...

    def read(self, eager: bool) -> Samples:
        """Waits, then gives all that has come since the last call, at RATE. Raises AudioError if the source has died.

        Unless `eager`, it may come a quarter of a second late: waking for every frame is most of an idle room's CPU.
        """

    def close(self) -> None: ...


class DeviceMicrophone:
    def __init__(self, device: str | None) -> None:
        self._device, self._eager = device, True
        self._closed = threading.Event()
        self._reader: threading.Thread | None = None

    def open(self) -> None:
        stream = open_stream("input", self._device, FRAME_SECONDS, latency=FRAME_SECONDS * 2)
        self._resampler = soxr.ResampleStream(stream.samplerate, RATE, 1, quality="LQ")
        self._blocks: queue.SimpleQueue[Samples | Exception] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._reader = threading.Thread(target=self._capture, args=(stream, self._blocks, self._closed), daemon=True)
        self._reader.start()

    def read(self, eager: bool) -> Samples:
        self._eager, blocks = eager, list[Samples]()
        while not blocks or not self._blocks.empty():
            try:
                block = self._blocks.get(timeout=_STALL_SECONDS)
            except queue.Empty:
                raise AudioError("the microphone stopped sending sound") from None
            if isinstance(block, Exception):
                raise AudioError(f"the microphone failed: {block}")
            blocks.append(block[:, 0] if block.shape[1] == 1 else block.mean(axis=1))
        return np.asarray(self._resampler.resample_chunk(np.concatenate(blocks)))

    def close(self) -> None:
        self._closed.set()
        if self._reader:
            self._reader.join(1)

    def _capture(self, stream: Any, blocks: "queue.SimpleQueue[Samples | Exception]", closed: threading.Event) -> None:
        """In a thread of its own, so that the device is drained while Whisper runs."""
        try:
            with stream:
                while not closed.is_set():
                    blocks.put(stream.read(stream.blocksize * (1 if self._eager else _IDLE_FRAMES))[0])
        except portaudio().PortAudioError as error:
            blocks.put(error)
