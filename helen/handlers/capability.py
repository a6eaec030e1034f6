"""What a capability is, and what its handler is given."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import tzinfo

from channels.replies import Ability, Reply
from helen.actor import Actor
from helen.gate.decision import Intent, Request
from helen.notes import Notes
from helen.poller import Poller
from helen.state import State
from units.catalogue import Catalogue


@dataclass(frozen=True)
class Lab:
    catalogue: Catalogue
    poller: Poller
    actor: Actor
    record: State
    abilities: tuple[Ability, ...]
    notes: Notes | None = None
    zone: tzinfo | None = None


@dataclass(frozen=True)
class Call:
    request: Request
    lab: Lab
    last_said: tuple[Reply, ...] = ()


@dataclass(frozen=True)
class Capability:
    intent: Intent
    handle: Callable[[Call], AsyncIterator[Reply]]
    summary: str
    """Completes "I can ...". A capability with none is left out of lists."""
    examples: tuple[str, ...]
    """The first is shown in lists. Hearing expects them all. {unit} stands for a name."""
