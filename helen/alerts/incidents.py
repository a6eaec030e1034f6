"""When a fault is worth an alert, and when it is over. Counted in polls, with no I/O.

- An incident opens on the third bad poll among the last ten, so a fault that comes and goes opens one too.
- It closes after CALM_POLLS good ones in a row, or FLAPPING_CALM_POLLS if it has relapsed.
- It is told once. If it is muted, that waits until the silence ends.
"""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

BAD_POLLS, AMONG_POLLS = 3, 10
CALM_POLLS, FLAPPING_CALM_POLLS = 6, 40
_REMEMBERED_POLLS = 120
"""For which another incident counts as a relapse."""


class Stage(StrEnum):
    UNTOLD = "untold"
    TOLD = "told"
    ASKED_FOR = "asked for"
    """The owner had Helen stop it."""


class News(Enum):
    FAULT = auto()
    FLAPPING = auto()
    RECOVERY = auto()


@dataclass
class Incident:
    opened: float
    stage: Stage = Stage.UNTOLD
    flapping: bool = False
    calm: int = 0


@dataclass
class Incidents:
    open: dict[str, Incident] = field(default_factory=dict)
    _lately: dict[str, deque[float | None]] = field(default_factory=dict)
    """The time of each recent poll that was bad."""
    _closed: dict[str, int] = field(default_factory=dict)

    def observe(self, subject: str, bad: bool, at: float, muted: bool = False) -> tuple[News, Incident] | None:
        incident = self.open.get(subject) or self._opened(subject, bad, at)
        if incident is None:
            return None
        incident.flapping |= bad and incident.calm > 0
        incident.calm = 0 if bad else incident.calm + 1
        if bad and incident.stage is Stage.UNTOLD and not muted:
            incident.stage = Stage.TOLD
            return News.FLAPPING if incident.flapping else News.FAULT, incident
        needed = 1 if incident.stage is Stage.ASKED_FOR else FLAPPING_CALM_POLLS if incident.flapping else CALM_POLLS
        if incident.calm >= needed and not (muted and incident.stage is Stage.TOLD):
            del self.open[subject]
            if incident.stage is Stage.TOLD:
                self._closed[subject] = _REMEMBERED_POLLS
                return News.RECOVERY, incident
        return None

    def _opened(self, subject: str, bad: bool, at: float) -> Incident | None:
        if left := self._closed.pop(subject, 0):
            self._closed[subject] = left - 1
        polls = self._lately.pop(subject, None) or deque(maxlen=AMONG_POLLS)
        polls.append(at if bad else None)
        times = [time for time in polls if time is not None]
        if len(times) < BAD_POLLS:
            self._lately |= {subject: polls} if times else {}
            return None
        self.open[subject] = Incident(times[0], flapping=subject in self._closed or None in list(polls)[-BAD_POLLS:])
        return self.open[subject]
