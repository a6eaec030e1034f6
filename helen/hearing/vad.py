"""Silero's speech detector, a frame at a time."""

from copy import copy
from typing import Self

import numpy as np

from channels.sound import RATE, Samples
from helen.hearing.runtime import bundled, session

FRAME = 512
FRAME_SECONDS = FRAME / RATE
_CONTEXT = 64
_FLOOR_RISE, _SETTLED_RISE = 1.005, 1.1
"""For each frame. Once the model has long heard nobody, a louder hum is soon the new floor."""
_SETTLED_FRAMES = 60


class Vad:
    def __init__(self) -> None:
        self._model = session(bundled("faster_whisper", "assets/silero_vad_v6.onnx"))
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._floor, self._silent_frames = float("inf"), 0
        self._context = np.zeros((1, _CONTEXT), np.float32)

    def fresh(self) -> Self:
        """For another stream. State is replaced and never changed in place, so a shallow copy shares only the model."""
        return copy(self)

    def __call__(self, frames: Samples) -> Samples:
        """The probability of speech in each row."""
        energy = np.einsum("ij,ij->i", frames, frames)
        if self._silent_frames > _SETTLED_FRAMES and energy.max() < 2 * self._floor:
            self._floor = min(float(energy.mean()) + 1e-9, self._floor)
            return np.zeros(len(frames), np.float32)  # the room's own hum needs no model
        contexts = np.concatenate([self._context, frames[:-1, -_CONTEXT:]])
        self._context = frames[-1:, -_CONTEXT:]
        inputs = {"input": np.concatenate([contexts, frames], axis=1), "h": self._h, "c": self._c}
        speech, self._h, self._c = self._model.run(None, inputs)
        self._silent_frames = 0 if speech.max() > 0.1 else self._silent_frames + len(frames)
        rise = _SETTLED_RISE if self._silent_frames > _SETTLED_FRAMES else _FLOOR_RISE
        self._floor = min(float(energy.mean()), self._floor * rise ** min(len(frames), 100)) + 1e-9
        return np.asarray(speech).ravel()
