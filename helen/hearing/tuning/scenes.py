"""Puts a dry clip where Helen will hear it: across a room, over a kitchen, through a cheap microphone."""

from collections.abc import Sequence

import numpy as np
from scipy import signal

from channels.sound import RATE, Samples, resample
from helen.hearing.training.acoustics import Rooms, add_noise, excerpt, reverberate

_BANDS = [signal.butter(2, edge, "low", fs=RATE, output="sos") for edge in (400, 1400, 4000)]
_LENGTHS = (0.78, 1.22)


class Scenes:
    def __init__(self, noises: Sequence[Samples], talk: Sequence[Samples], chance: np.random.Generator) -> None:
        self._noises, self._talk, self._chance, self._rooms = noises, talk, chance, Rooms([], chance)

    def throat(self) -> float:
        """How much longer a clip is in another throat."""
        return float(np.exp(self._chance.uniform(*np.log(_LENGTHS))))

    def place(self, speech: Samples, throat: float, length: int) -> Samples:
        """As the listener would cut it. Most rooms are hard ones, since the easy ones are already learnt."""
        chance, speech = self._chance, resample(speech, RATE / throat)
        spare = length - len(speech)
        before = spare - int(min(chance.uniform(0.03, 0.45) * RATE, spare * 0.8))
        sound, sort = np.pad(speech, (before, spare - before)), chance.random()
        if sort > 0.9:
            return sound
        if sort < 0.72:
            sound = reverberate(sound, self._response())
        if chance.random() < 0.9:
            decibels = chance.uniform(5, 16) if chance.random() < 0.65 else chance.uniform(16, 45)
            sound = add_noise(sound, self.noise(length), decibels)
        if chance.random() < 0.15:
            band = [chance.uniform(60, 350), chance.uniform(3400, 7500)]
            sound = signal.sosfilt(signal.butter(4, band, "band", fs=RATE, output="sos"), sound)
        return self._rooms.colour(sound, chance.uniform(-4, 4), 5)

    def noise(self, length: int) -> Samples:
        chance, sort = self._chance, self._chance.random()
        if sort < 0.35 and self._noises:
            speed = chance.uniform(0.7, 1.4)
            part = excerpt(self._noises[int(chance.integers(len(self._noises)))], int(length * speed) + 8, chance)
            return self._rooms.colour(resample(part, RATE * speed)[:length], 0, 6)
        if sort > 0.9:
            talkers = (self._talk[index] for index in chance.integers(len(self._talk), size=6))
            return np.asarray(sum(excerpt(talker, length, chance)[::-1] for talker in talkers))
        hum = self._rooms.noise(length)
        return np.asarray(hum / hum.std() + self._clatter(length) * (sort < 0.65), np.float32)

    def _clatter(self, length: int) -> Samples:
        """Things that ring when they are put down."""
        chance, sound = self._chance, np.zeros(length, np.float32)
        for start in chance.integers(length, size=chance.poisson(3 * length / RATE)):
            time = np.arange(min(length - start, RATE // 4), dtype=np.float32) / RATE
            tones = np.sin(2 * np.pi * chance.uniform(200, 7000, (4, 1)).astype(np.float32) * time).sum(axis=0)
            knock = tones * chance.random() + chance.standard_normal(len(time)) * chance.random()
            sound[start : start + len(time)] += knock * np.exp(-time / chance.uniform(0.004, 0.06)) * chance.gamma(2, 2)
        return sound

    def _response(self) -> Samples:
        """Each band dies away at its own pace, after a burst of early reflections."""
        chance = self._chance
        seconds = chance.uniform(0.25, 1.2)
        time = np.arange(int(seconds * RATE)) / RATE
        white = chance.standard_normal(len(time))
        bands = np.diff([0 * white, *(signal.sosfilt(band, white) for band in _BANDS), white], axis=0)
        lasting = seconds * chance.uniform(0.75, 1.2, 4) * np.linspace(1, chance.uniform(0.5, 1), 4)
        tail = (bands * 1000 ** (-time / lasting[:, None])).sum(axis=0)
        tail *= 1 + chance.uniform(0, 2) * np.exp(-time / 0.02)
        tail[chance.integers(30, 600, 8)] += chance.normal(0, 5, 8)
        tail *= 10 ** (chance.uniform(-5, 17) / 20) / np.linalg.norm(tail)
        tail[0] = max(1.0, 1.01 * np.abs(tail).max())
        return np.asarray(tail, np.float32)
