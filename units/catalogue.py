"""Everything that Helen can reach. It is built when the configuration loads and never changes."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from units.condition import Condition
from units.process import Argv, Ran


class Verb(StrEnum):
    RESTART = "restart"
    START = "start"
    STOP = "stop"
    RUN = "run"


@dataclass(frozen=True)
class Host:
    name: str
    ssh: str | None = None


HERE = Host("this machine")


class Kind(ABC):
    """One unit as its manager knows it: turns verbs into argvs, and parses what comes back."""

    timeout_seconds: float = 120.0
    """For a command that changes the unit."""

    @property
    def batch(self) -> Hashable:
        """Units of one host with an equal batch are read by one command."""
        return self

    @abstractmethod
    def read_argv(self, batch: Sequence[Self]) -> Argv: ...

    @abstractmethod
    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        """One condition for each of the batch, in order. Raises ValueError on output that makes no sense."""

    @abstractmethod
    def act_argv(self, verb: Verb) -> Argv: ...

    def recover_argv(self) -> Argv | None:
        """Run before starting a failed unit, where its manager needs that."""
        return None

    def inspect_argv(self) -> Argv:
        """For a person who wants to know more. Helen shows it and never runs it."""
        return self.read_argv([self])


@dataclass(frozen=True)
class Unit:
    name: str
    kind: Kind
    host: Host = HERE
    aliases: tuple[str, ...] = ()
    allow: frozenset[Verb] = frozenset()
    cost: str = ""
    health: str | None = None
    settle_seconds: float = 3.0
    ready_seconds: float = 30.0


@dataclass(frozen=True)
class Catalogue:
    units: tuple[Unit, ...] = ()
    hosts: tuple[Host, ...] = (HERE,)

    def __iter__(self) -> Iterator[Unit]:
        return iter(self.units)

    def allowing(self, verb: Verb) -> list[Unit]:
        return [unit for unit in self.units if verb in unit.allow]
