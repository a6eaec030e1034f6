"""What a capability is, and what its handler is given."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo

from channels.replies import Ability, Reply
from helen.actor import Actor
from helen.alerts.silences import Muting
from helen.gate.decision import Intent, Request
from helen.gate.spans import Period
from helen.notes import Notes
from helen.poller import Poller
from helen.record import Record
from helen.reports import Reporter
from units.catalogue import HERE, Catalogue, Host


@dataclass(frozen=True)
class Lab:
    catalogue: Catalogue
    poller: Poller
    actor: Actor
    record: Record
    muting: Muting
    reporter: Reporter
    abilities: tuple[Ability, ...]
    notes: Notes | None = None
    zone: tzinfo | None = None

    def start_of(self, period: Period) -> float:
        present = datetime.now(self.zone)
        end = present.replace(hour=0, minute=0, second=0, microsecond=0) if period.before == "midnight" else present
        return end.timestamp() - period.seconds


@dataclass(frozen=True)
class Call:
    request: Request
    lab: Lab
    last_said: tuple[Reply, ...] = ()
    source: str = ""

    @property
    def host(self) -> Host:
        """The one that was named, or the named unit's, or else this machine."""
        return self.request.host or (self.request.unit.host if self.request.unit else HERE)


@dataclass(frozen=True)
class Capability:
    intent: Intent
    handle: Callable[[Call], AsyncIterator[Reply]]
    summary: str
    """Completes "I can ...". A capability with none is left out of lists."""
    examples: tuple[str, ...]
    """The first is shown in lists. Hearing expects them all. {unit} and {host} stand for names."""
