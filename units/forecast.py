"""When a disk will be full, from a straight line through its history."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import linear_regression

from units.reading import Basis, Reading

HISTORY_SECONDS = 14 * 86_400
LEAST_HISTORY_SECONDS = 86_400
"""Anything less would take a night's backup, or a quiet afternoon, for the trend."""
_LEAST_SAMPLES = 6
_HORIZON_SECONDS = 5 * 365 * 86_400


@dataclass(frozen=True)
class Trend:
    span_seconds: float
    enough: bool
    seconds_left: float | None = None
    """None if it is not filling."""


def forecast(history: Sequence[Reading[float]], free_bytes: Reading[float]) -> Reading[Trend]:
    samples = [*history, free_bytes]
    span = free_bytes.taken - min(sample.taken for sample in samples)
    trend = Trend(span, span >= LEAST_HISTORY_SECONDS and len(samples) >= _LEAST_SAMPLES)
    if trend.enough:
        rate = -linear_regression([s.taken for s in samples], [s.value for s in samples]).slope
        if free_bytes.value < rate * _HORIZON_SECONDS:
            trend = Trend(span, True, free_bytes.value / rate)
    return Reading(trend, free_bytes.taken, Basis.COMPUTED)
