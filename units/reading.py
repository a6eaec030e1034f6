"""A value cannot be separated from when it was taken and how."""

import math
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

T = TypeVar("T", covariant=True)
MAX_AGE_SECONDS = 60.0
"""Past this a reading is no longer evidence of the present."""


def now() -> float:
    """Unlike the monotonic clock, this one counts on through a suspend. Unlike the wall clock, it never jumps."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def on_boot_clock(wall_time: float) -> float:
    return now() - (time.time() - wall_time)


class Basis(StrEnum):
    MEASURED = "measured"
    COMPUTED = "computed"


@dataclass(frozen=True)
class Reading(Generic[T]):
    value: T
    taken: float
    basis: Basis = Basis.MEASURED
    lifetime: float = MAX_AGE_SECONDS

    def __post_init__(self) -> None:
        if not isinstance(self.taken, int | float) or not math.isfinite(self.taken):
            raise TypeError("a reading needs the time at which it was taken")

    def age(self, at: float) -> float:
        return max(at - self.taken, 0.0)

    def is_stale(self, at: float) -> bool:
        return self.age(at) > self.lifetime
