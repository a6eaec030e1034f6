"""Takes Helen's own voice out of what the microphone hears, however late the speaker is.

The lag is found by correlating the microphone with what was played. The room's response is then fitted to the last few
seconds, band by band, and subtracted. Where little is left, nobody else was talking, and the rest is muted too.
"""

import queue

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from channels.sound import RATE, Samples

MAX_LAG_SECONDS = 1.6
_BLOCK = 2048
_HISTORY = 20 * _BLOCK
_SIZE, _HOP = 512, 128
_TAPS = 12
_MAX_LAG = int(MAX_LAG_SECONDS * RATE)
_TAIL = RATE // 2
_WINDOW = np.hanning(_SIZE + 1)[:-1].astype(np.float32)
_CERTAIN = 9.0
"""Standard deviations by which the correlation's peak must stand out."""


class Echo:
    """Positions count the microphone's samples."""

    def __init__(self) -> None:
        self._incoming: queue.SimpleQueue[tuple[Samples, int, bool]] = queue.SimpleQueue()
        self._resampler: soxr.ResampleStream | None = None
        self._sounds: list[tuple[int, Samples]] = []
        self._heard = np.zeros(_HISTORY, np.float32)
        self._position = self._played_to = self._held = 0
        self._lag: int | None = None

    @property
    def lag_seconds(self) -> float | None:
        """None unless her voice has been found in the room since the output was opened."""
        return None if self._lag is None else self._lag / RATE

    @property
    def active(self) -> bool:
        return bool(self._sounds)

    def played(self, block: Samples, rate: int, first: bool) -> None:
        """Safe to call from the output's thread."""
        self._incoming.put((block, rate, first))

    def remove(self, heard: Samples) -> Samples:
        """While her voice may be in the room, up to a block is held back until the next call."""
        self._collect()
        if not self._sounds:
            self._position += len(heard)
            return heard
        parts = [self._remove(heard[start : start + _BLOCK]) for start in range(0, len(heard), _BLOCK)]
        return np.concatenate([heard[:0], *parts])

    def _collect(self) -> None:
        while not self._incoming.empty():
            block, rate, first = self._incoming.get()
            if first or self._resampler is None:
                self._resampler, self._lag = soxr.ResampleStream(rate, RATE, 1, quality="LQ"), None
            # The two streams are kept in step by counting, unless one of them has dropped out.
            if first or not -RATE // 2 < self._played_to - self._position < _HISTORY:
                self._played_to = self._position - _BLOCK
            sound = self._resampler.resample_chunk(block)
            if block.any() and len(sound):
                self._sounds.append((self._played_to, sound))
            self._played_to += len(sound)

    def _remove(self, heard: Samples) -> Samples:
        self._position += len(heard)
        self._heard = np.concatenate([self._heard[len(heard) :], heard])
        self._held += len(heard)
        while self._sounds and self._sounds[0][0] < self._position - _HISTORY - _MAX_LAG:
            del self._sounds[0]
        audible = _MAX_LAG if self._lag is None else self._lag + _TAIL
        if not self._sounds or self._position - self._sounds[-1][0] > audible:
            held, self._held = self._held, 0
            return self._heard[-held:]
        if self._held < _BLOCK + _SIZE:
            return heard[:0]
        # The newest samples are only partly covered by windows, and wait for the next block.
        held, self._held = self._held, _SIZE
        return self._cancel(self._recently_played())[-held:-_SIZE]

    def _recently_played(self) -> Samples:
        played = np.zeros(_HISTORY + _MAX_LAG, np.float32)
        for position, sound in self._sounds:
            start = position - self._position + len(played)
            if start < len(played):
                played[start : start + len(sound)] = sound[: len(played) - start]
        return played

    def _cancel(self, recent: Samples) -> Samples:
        self._lag = self._find_lag(recent) or self._lag
        if self._lag is None:
            return self._heard
        heard = _spectra(self._heard)
        start = _MAX_LAG - max(self._lag - 2 * _HOP, 0)
        played = np.pad(_spectra(recent[start : start + _HISTORY]), ((0, 0), (2 * _TAPS - 2, 0)))
        taps = np.ascontiguousarray(sliding_window_view(played, 2 * _TAPS - 1, axis=1)[:, :, ::2])

        residual = heard
        for _ in range(2):
            # Frames that the fit explains badly hold someone else's voice, and count for less in the next fit.
            power = np.abs(residual) ** 2
            weighted = (taps.conj() / (power + 0.1 * power.mean(axis=1, keepdims=True) + 1e-12)[:, :, None]).transpose(
                0, 2, 1
            )
            normal = weighted @ taps
            damping = 1e-4 * np.trace(normal, axis1=1, axis2=2).real / _TAPS + 1e-9
            response = np.linalg.solve(
                normal + damping[:, None, None] * np.eye(_TAPS, dtype=np.float32), weighted @ heard[:, :, None]
            )
            residual = heard - (taps @ response)[:, :, 0]

        echo, left = _recent_energy(heard - residual, 0.94), _recent_energy(residual, 0.6)
        usual = np.quantile((left / (echo + 1e-12))[echo > 0.05 * echo.max()], 0.3) if echo.any() else 0.0
        someone = (left > np.clip(8 * usual, 0.02, 0.7) * echo) & (left > 1e-3 * echo.max())
        # Only a run of frames is a voice, and its consonants on either side are too weak to show by themselves.
        return _samples(residual * (_spread(~_spread(~someone, 0, 5), 16, 30) | (echo <= 1e-5 * echo.max())))

    def _find_lag(self, recent: Samples) -> int | None:
        size = 1 << 17
        taper = np.minimum(1, np.minimum(np.arange(_HISTORY), np.arange(_HISTORY)[::-1]) / _SIZE)
        cross = np.fft.rfft(recent, size) * np.fft.rfft(self._heard * taper.astype(np.float32), size).conj()
        cross[: size * 150 // RATE] = cross[size * 6000 // RATE :] = 0
        match = np.abs(np.fft.irfft(cross / (np.abs(cross) ** 0.8 + 1e-12), size)[:_MAX_LAG])
        best = int(match.argmax())
        around = match[max(best - 1000, 0) : best + 1000]
        return _MAX_LAG - best if match[best] > _CERTAIN * 1.48 * np.median(around) + 1e-12 else None


def _spread(marks: NDArray[np.bool_], back: int, on: int) -> NDArray[np.bool_]:
    return np.asarray(sliding_window_view(np.pad(marks, (on, back)), on + back + 1).any(axis=1))


def _spectra(samples: Samples) -> NDArray[np.complex64]:
    return np.fft.rfft(sliding_window_view(samples, _SIZE)[::_HOP] * _WINDOW).T.astype(np.complex64)


def _samples(spectra: NDArray[np.complex64]) -> Samples:
    pieces = (np.fft.irfft(spectra.T) * _WINDOW / 1.5).reshape(-1, _SIZE // _HOP, _HOP)
    result = np.zeros((len(pieces) + _SIZE // _HOP - 1, _HOP), np.float32)
    for offset in range(_SIZE // _HOP):
        result[offset : offset + len(pieces)] += pieces[:, offset]
    return result.ravel()


def _recent_energy(spectra: NDArray[np.complex64], decay: float) -> Samples:
    """Each frame's energy, or a fading memory of an earlier one's, as a room has."""
    energy = (np.abs(spectra) ** 2).sum(axis=0)
    fade = decay ** np.arange(len(energy), dtype=np.float64)
    return np.asarray(np.maximum.accumulate(energy / fade) * fade, np.float32)
