"""What Helen has to say, before it is put into any channel's words. A fact about the lab is always a Reading."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal

from channels.phrases import Phrase
from units.action import Action, Outcome, Tier, Verdict
from units.catalogue import Host, Unit
from units.condition import Condition, State
from units.forecast import Trend
from units.reading import Basis, Reading
from units.spread import Spread, Touch
from units.vitals import Vitals

WORST_FIRST = {state: rank for rank, state in enumerate(State)}


class _Checked:
    def __post_init__(self) -> None:
        for field in fields(self):  # type: ignore[arg-type]
            if field.name == "reading" and not isinstance(getattr(self, field.name), Reading):
                raise TypeError(f"{type(self).__name__} takes a Reading, which has an age, and not a bare value")


@dataclass(frozen=True)
class Standing:
    phrase: Phrase


@dataclass(frozen=True)
class Status(_Checked):
    unit: Unit
    reading: Reading[Condition]
    note: Literal["", "already", "not run", "detail", "next run", "watching", "watched"] = ""

    def is_well(self, at: float) -> bool:
        return self.state(at).is_well

    def state(self, at: float) -> State:
        return State.UNKNOWN if self.reading.is_stale(at) else self.reading.value.state


@dataclass(frozen=True)
class Outage(_Checked):
    """One finding that stands for many units."""

    host: Host
    sort: Literal["unreachable", "fence", "unread"]
    reading: Reading[Condition]
    hides: frozenset[str] = frozenset()
    last_seen: Reading[None] | None = None


Finding = Outage | Status


@dataclass(frozen=True)
class Overview:
    statuses: tuple[Status, ...]
    outages: tuple[Outage, ...] = ()
    page: int = 0

    def worst_first(self, at: float) -> list[Status]:
        return sorted(self.statuses, key=lambda status: WORST_FIRST[status.state(at)])

    def unwell(self, at: float) -> list[Status]:
        return Overview(tuple(status for status in self.statuses if not status.is_well(at))).worst_first(at)

    def findings(self, at: float) -> list[Finding]:
        hidden = {name for outage in self.outages for name in outage.hides}
        return [*self.outages, *(status for status in self.unwell(at) if status.unit.name not in hidden)]

    def is_well(self, at: float) -> bool:
        return bool(self.statuses) and not self.findings(at)

    def on(self, host: Host) -> "Overview":
        return Overview(
            tuple(status for status in self.statuses if status.unit.host == host),
            tuple(outage for outage in self.outages if outage.host == host),
        )


@dataclass(frozen=True)
class DiskSpace(_Checked):
    host: Host
    reading: Reading[Vitals]
    page: int = 0


@dataclass(frozen=True)
class Gauge(_Checked):
    host: Host
    reading: Reading[Vitals]
    which: Literal["memory", "load", "temperature", "uptime"]


@dataclass(frozen=True)
class MemoryUsers(_Checked):
    host: Host
    reading: Reading[tuple[tuple[str, int], ...]]


@dataclass(frozen=True)
class Forecast(_Checked):
    host: Host
    mount: str
    reading: Reading[Trend]


@dataclass(frozen=True)
class PacketSent:
    host: Host


@dataclass(frozen=True)
class PostMortem:
    status: Status
    death: Reading[str] | None
    log: str


@dataclass(frozen=True)
class Change:
    subject: str
    state: str
    cause: str = ""
    crashes: int = 0


@dataclass(frozen=True)
class Changes:
    changes: tuple[Reading[Change], ...]
    """Newest first."""
    period: str
    record_begins: Reading[None] | None = None
    """If that is within the period."""
    page: int = 0


@dataclass(frozen=True)
class Crashes:
    unit: Unit
    among: Changes


@dataclass(frozen=True)
class Ability:
    summary: str
    example: str
    tier: Tier
    units: tuple[str, ...] = ()


@dataclass(frozen=True)
class Abilities:
    abilities: tuple[Ability, ...]
    refusing: bool = False
    page: int = 0


@dataclass(frozen=True)
class Proposal:
    action: Action
    touches: tuple[Touch, ...] = ()


@dataclass(frozen=True)
class Blocked:
    action: Action
    forbidden: tuple[Touch, ...]


@dataclass(frozen=True)
class Started:
    action: Action
    touches: tuple[Touch, ...] = ()


@dataclass(frozen=True)
class Busy:
    action: Action
    """The one under way."""


@dataclass(frozen=True)
class Result:
    outcome: Outcome


@dataclass(frozen=True)
class GaveUp:
    action: Action
    attempts: int
    window_seconds: float


@dataclass(frozen=True)
class Advice:
    action: Action
    about: Literal["cost", "command"]
    spread: Reading[Spread | None] | None = None


@dataclass(frozen=True)
class Which:
    """No candidates asks for a name, one asks "did you mean", and more ask for a choice."""

    verb: str
    candidates: tuple[Unit, ...] = ()


@dataclass(frozen=True)
class Left:
    orders: tuple[str, ...]


@dataclass(frozen=True)
class Clock:
    moment: datetime
    part: Literal["time", "date"]


@dataclass(frozen=True)
class Deed:
    verb: str
    unit: str
    verdict: Verdict | None
    """None while it is under way."""


@dataclass(frozen=True)
class History:
    deeds: tuple[Reading[Deed], ...]
    """Newest first."""
    period: str
    page: int = 0


@dataclass(frozen=True)
class Age(_Checked):
    reading: Reading[object]


@dataclass(frozen=True)
class ModelWords:
    """The part of a language model's answer that passed the filter."""

    text: str
    opens: bool = True
    commands: tuple[str, ...] = ()
    rest: str = ""


@dataclass(frozen=True)
class Passage:
    file: str
    prose: str
    commands: tuple[str, ...] = ()


@dataclass(frozen=True)
class Quote(_Checked):
    reading: Reading[Passage]
    """Taken when the file was last changed."""
    page: int = 0


@dataclass(frozen=True)
class NotesSearched:
    found: bool
    indexed: int
    skipped: tuple[str, ...]


@dataclass(frozen=True)
class OnScreen:
    replies: tuple["Reply", ...]


@dataclass(frozen=True)
class Ailment(_Checked):
    """Something wrong with Helen herself."""

    part: Literal["hearing", "alerts", "state file", "wall", "configuration"]
    reading: Reading[str]
    """The cause, which may quote a library."""


@dataclass(frozen=True)
class Alarm:
    findings: tuple[Finding | Ailment, ...]
    flapping: bool = False


@dataclass(frozen=True)
class Recovery(_Checked):
    subjects: tuple[str, ...]
    reading: Reading[object]
    began: Reading[None]


@dataclass(frozen=True)
class Interrupted:
    deed: Reading[Deed]


@dataclass(frozen=True)
class Silence:
    subject: str | None
    """None for everything."""
    until: float


@dataclass(frozen=True)
class Silences:
    silences: tuple[Silence, ...]
    news: Literal["", "begun", "capped", "ended"] = ""
    others: int = 0
    """That still hold after these have ended."""


@dataclass(frozen=True)
class Report:
    overview: Overview
    jobs: tuple[Status, ...]
    changes: Changes
    ailments: tuple[Ailment, ...] = ()
    missed: Reading[None] | None = None
    """When it was due, if it is late."""

    def jobs_that_ran(self, at: float) -> int:
        return sum(status.state(at) is State.FINISHED for status in self.jobs)


Reply = (
    Standing
    | Status
    | Overview
    | Outage
    | DiskSpace
    | Gauge
    | MemoryUsers
    | Forecast
    | PacketSent
    | PostMortem
    | Changes
    | Crashes
    | Blocked
    | Abilities
    | Proposal
    | Started
    | Busy
    | Result
    | GaveUp
    | Advice
    | Which
    | Left
    | Clock
    | History
    | Age
    | ModelWords
    | Quote
    | NotesSearched
    | OnScreen
    | Ailment
    | Alarm
    | Recovery
    | Interrupted
    | Silences
    | Report
)


def oldest(readings: Iterable[Reading[object]]) -> Reading[object] | None:
    """The age of a verdict on them all. It is computed only if every one of them is."""
    every = list(readings)
    if not every:
        return None
    measured = any(reading.basis is Basis.MEASURED for reading in every)
    return Reading(None, min(reading.taken for reading in every), Basis.MEASURED if measured else Basis.COMPUTED)


def oldest_reading(reply: Reply) -> Reading[object] | None:
    match reply:
        case Status() | Outage() | DiskSpace() | Gauge() | MemoryUsers() | Forecast() | Age() | Quote():
            return reply.reading
        case Overview(statuses, outages):
            return oldest([*(status.reading for status in statuses), *(outage.reading for outage in outages)])
        case Ailment() | Recovery():
            return reply.reading
        case Report(overview):
            return oldest_reading(overview)
        case Alarm(findings):
            return oldest(finding.reading for finding in findings)
        case Result(outcome):
            return outcome.after
        case PostMortem(status, death):
            return death or status.reading
        case Advice(spread=spread):
            return spread
        case _:
            return None


def is_owed(reply: Reply) -> bool:
    """She has promised it, so it is said however late it comes."""
    return isinstance(reply, Result) or (isinstance(reply, Status) and reply.note == "watched")


def is_interim(reply: Reply) -> bool:
    return isinstance(reply, Started) or (isinstance(reply, Status) and reply.note == "watching")
