"""A small network on Whisper's adapted encoder that gives the odds of each speech sound, every 40 ms."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from channels.sound import Samples
from helen.hearing.phonetics import CONSONANTS, VOWELS
from helen.hearing.whisper import adapter

PHONES = f"_{VOWELS}{CONSONANTS}"
"""The letters of `phonetics.sounds`, after the blank, which stands for no new sound."""


def indices(sounds: str) -> list[int]:
    return [PHONES.index(sound) for sound in sounds if sound in PHONES[1:]]


class PhoneModel:
    def __init__(self) -> None:
        with np.load(adapter.WEIGHTS) as stored:
            self._weights = {name: stored[name].astype(np.float32) for name in stored.files if "/" not in name}

    def __call__(self, states: Samples) -> Samples:
        """Log probabilities, with a row for every second state."""
        x = (states - self._weights["mean"]) / self._weights["spread"]
        x = np.maximum(self._layer(0, _around(x, 4)[::2]), 0)
        for layer in (1, 2):
            x = x + np.maximum(self._layer(layer, _around(x, 3)), 0)
        x = self._layer(3, x)
        return np.asarray(x - np.logaddexp.reduce(x, axis=1, keepdims=True))

    def _layer(self, index: int, x: Samples) -> Samples:
        return np.asarray(x @ self._weights[f"{index}.weight"].T + self._weights[f"{index}.bias"])


def _around(x: Samples, size: int) -> Samples:
    """Each row beside its neighbours."""
    windows = sliding_window_view(np.pad(x, ((1, 1), (0, 0))), size, axis=0)
    return windows.transpose(0, 2, 1).reshape(len(windows), -1)
