"""Where a room's audio comes from."""

import queue
import threading
from typing import Protocol

import numpy as np
import soxr

from channels.devices import AudioError, opened, rescan
from channels.sound import RATE, Samples
from helen.hearing.vad import FRAME_SECONDS

_STALL_SECONDS = 2.0
_OPEN_SECONDS = 4.0
_ZEROS_SECONDS = 10.0
_IDLE_FRAMES = 8


class Microphone(Protocol):
    def open(self) -> None: ...

    def read(self, eager: bool) -> Samples:
        """Waits, then gives all that has come since the last call, at RATE. Raises AudioError if the source has died.

        Unless `eager`, it may come a quarter of a second late: waking for every frame is most of an idle room's CPU.
        """

    def is_blank(self) -> bool:
        """Whether it has long sent only zeros, which no room does."""

    def close(self) -> None: ...


class DeviceMicrophone:
    """Only its own thread touches the device, since a frozen sound server blocks every call for good."""

    def __init__(self, device: str | None, minds_zeros: bool = True) -> None:
        self._device, self._minds_zeros, self._eager = device, minds_zeros, True
        self._closed = threading.Event()
        self._reader: threading.Thread | None = None
        self._zeros = 0

    def open(self) -> None:
        if self._reader:
            self._reader.join(1)
            if self._reader.is_alive():
                raise AudioError("the microphone stopped sending sound")
        self._blocks: queue.SimpleQueue[Samples | Exception] = queue.SimpleQueue()
        self._closed, self._patience = threading.Event(), _OPEN_SECONDS
        self._reader = threading.Thread(target=self._capture, args=(self._reader is not None,), daemon=True)
        self._reader.start()

    def read(self, eager: bool) -> Samples:
        self._eager, blocks = eager, list[Samples]()
        while not blocks or not self._blocks.empty():
            try:
                block = self._blocks.get(timeout=self._patience)
            except queue.Empty:
                raise AudioError("the microphone stopped sending sound") from None
            if isinstance(block, Exception):
                raise block if isinstance(block, AudioError) else AudioError(f"the microphone failed: {block}")
            blocks.append(block[:, 0] if block.shape[1] == 1 else block.mean(axis=1))
        self._patience, raw = _STALL_SECONDS, np.concatenate(blocks)
        sound = np.asarray(self._resampler.resample_chunk(raw))
        self._zeros = 0 if raw.any() else self._zeros + len(sound)
        return sound

    def is_blank(self) -> bool:
        return self._minds_zeros and self._zeros > _ZEROS_SECONDS * RATE

    def close(self) -> None:
        self._closed.set()

    def _capture(self, again: bool) -> None:
        blocks, closed = self._blocks, self._closed
        try:
            if again:
                rescan()
            with opened("input", self._device, FRAME_SECONDS, latency=FRAME_SECONDS * 2) as stream:
                self._resampler = soxr.ResampleStream(stream.samplerate, RATE, 1, quality="LQ")
                stream.start()
                while not closed.is_set():
                    blocks.put(stream.read(stream.blocksize * (1 if self._eager else _IDLE_FRAMES))[0])
        except Exception as error:  # PortAudio's own, which cannot be named until it has loaded
            blocks.put(error)
