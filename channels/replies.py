"""What Helen has to say, before it is put into any channel's words. A fact about the lab is always a Reading."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal

from channels.phrases import Phrase
from units.action import Action, Outcome, Tier, Verdict
from units.catalogue import Host, Unit
from units.condition import Condition, State
from units.disk import Disk
from units.reading import Reading

_WORST_FIRST = {state: rank for rank, state in enumerate(State)}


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
    note: Literal["", "already", "not run", "detail"] = ""

    def is_well(self, at: float) -> bool:
        return self.state(at).is_well

    def state(self, at: float) -> State:
        return State.UNKNOWN if self.reading.is_stale(at) else self.reading.value.state


@dataclass(frozen=True)
class Overview:
    statuses: tuple[Status, ...]
    page: int = 0

    def worst_first(self, at: float) -> list[Status]:
        return sorted(self.statuses, key=lambda status: _WORST_FIRST[status.state(at)])

    def unwell(self, at: float) -> list[Status]:
        return [status for status in self.worst_first(at) if not status.is_well(at)]


@dataclass(frozen=True)
class DiskSpace(_Checked):
    host: Host
    reading: Reading[tuple[Disk, ...]]
    page: int = 0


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


@dataclass(frozen=True)
class Started:
    action: Action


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


Reply = (
    Standing
    | Status
    | Overview
    | DiskSpace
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
)


def oldest_reading(reply: Reply) -> Reading[object] | None:
    match reply:
        case Status(reading=reading) | DiskSpace(reading=reading) | Age(reading=reading) | Quote(reading=reading):
            return reading
        case Overview(statuses):
            return min((status.reading for status in statuses), key=lambda reading: reading.taken, default=None)
        case Result(outcome):
            return outcome.after
        case _:
            return None
