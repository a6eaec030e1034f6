"""Puts a dry clip into another throat, room and microphone."""

from collections.abc import Sequence

import numpy as np
from scipy import fft, signal

from channels.sound import RATE, Samples, resample


def reverberate(speech: Samples, response: Samples) -> Samples:
    direct = max(int(np.abs(response).argmax()) - 16, 0)
    return np.asarray(signal.fftconvolve(speech, response[direct:])[: len(speech)], np.float32)


def add_noise(speech: Samples, noise: Samples, snr_db: float) -> Samples:
    """The ratio is to the speech's own level, without the silence around it."""
    spoken = np.flatnonzero(np.abs(speech) > 0.02 * np.abs(speech).max())
    power = np.mean(speech[spoken[0] : spoken[-1] + 1] ** 2)
    gain = np.sqrt(power / 10 ** (snr_db / 10) / (np.mean(noise**2) + 1e-12))
    return np.asarray(speech + gain * noise, np.float32)


def excerpt(recording: Samples, length: int, chance: np.random.Generator) -> Samples:
    start = chance.integers(max(len(recording) - length, 1))
    return np.resize(recording[start : start + length], length)


class Rooms:
    def __init__(self, backgrounds: Sequence[Samples], chance: np.random.Generator) -> None:
        self._backgrounds, self._chance = backgrounds, chance

    def other_throat(self, speech: Samples) -> Samples:
        return resample(speech, RATE * self._chance.uniform(0.8, 1.3))

    def place(self, speech: Samples) -> Samples:
        chance = self._chance
        if chance.random() < 0.6:
            speech = reverberate(speech, self.response())
        if chance.random() < 0.7:
            speech = self.colour(speech, 0, 6)
        if chance.random() < 0.85:
            speech = add_noise(speech, self.noise(len(speech)), chance.uniform(4, 35))
        return speech

    def noise(self, length: int) -> Samples:
        chance = self._chance
        if self._backgrounds and chance.random() < 0.3:
            return excerpt(self._backgrounds[int(chance.integers(len(self._backgrounds)))], length, chance)
        noise = chance.standard_normal(length).astype(np.float32)
        if chance.random() < 0.5:
            knocks = (chance.random(length) < 4 / RATE) * chance.uniform(1, 12, length)
            noise *= 1 + signal.lfilter([1], [1, -np.exp(-1 / (RATE * chance.uniform(0.01, 0.1)))], knocks)
        return self.colour(noise, chance.uniform(0, 35), 8)

    def response(self) -> Samples:
        seconds = self._chance.uniform(0.2, 1.1)
        time = np.arange(int(seconds * RATE)) / RATE
        tail = self._chance.standard_normal(len(time)) * 1000 ** (-time / seconds)
        tail *= self._chance.uniform(0.3, 4) / np.linalg.norm(tail)
        tail[0] = 1
        return np.asarray(tail, np.float32)

    def colour(self, sound: Samples, tilt_db: float, ripple_db: float) -> Samples:
        size = fft.next_fast_len(len(sound), real=True)
        spectrum = fft.rfft(sound, size)
        bands = self._chance.uniform(-ripple_db, ripple_db, 8) - np.linspace(0, tilt_db, 8)
        gain_db = np.interp(np.linspace(0, 1, len(spectrum)) ** 0.5, np.linspace(0, 1, 8), bands)
        return np.asarray(fft.irfft(spectrum * 10 ** (gain_db / 20), size)[: len(sound)], np.float32)
