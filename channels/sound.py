"""Mono float samples, and the one place that changes their rate."""

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]
RATE = 16_000
"""What every listening model takes."""


def resample(samples: Samples, source_rate: float, target_rate: float = RATE) -> Samples:
    return np.asarray(soxr.resample(samples, source_rate, target_rate), dtype=np.float32)


def silence(seconds: float, rate: int = RATE) -> Samples:
    return np.zeros(round(seconds * rate), np.float32)


def trim(samples: Samples, floor: float = 0.02) -> Samples:
    """Without the quiet at either end. `floor` is a share of the peak."""
    loud = np.flatnonzero(np.abs(samples) > floor * np.abs(samples).max(initial=0))
    return samples[loud[0] : loud[-1] + 1] if len(loud) else samples
