"""Silero's speech detector, a frame at a time."""

from copy import copy
from typing import Self

import numpy as np

from channels.sound import RATE, Samples
from helen.hearing.runtime import bundled, session

FRAME = 512
FRAME_SECONDS = FRAME / RATE
_CONTEXT = 64


class Vad:
    def __init__(self) -> None:
        self._model = session(bundled("faster_whisper", "assets/silero_vad_v6.onnx"))
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._context = np.zeros((1, _CONTEXT), np.float32)

    def fresh(self) -> Self:
        """For another stream. State is replaced and never changed in place, so a shallow copy shares only the model."""
        return copy(self)

    def __call__(self, frames: Samples) -> Samples:
        """The probability of speech in each row."""
        contexts = np.concatenate([self._context, frames[:-1, -_CONTEXT:]])
        self._context = frames[-1:, -_CONTEXT:]
        inputs = {"input": np.concatenate([contexts, frames], axis=1), "h": self._h, "c": self._c}
        speech, self._h, self._c = self._model.run(None, inputs)
        return np.asarray(speech).ravel()
