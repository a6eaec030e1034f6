"""Everything that Helen can reach. It is built when the configuration loads and never changes."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from units.condition import Condition
from units.process import Argv, Ran
from units.reading import Reading


class Verb(StrEnum):
    RESTART = "restart"
    START = "start"
    STOP = "stop"
    RUN = "run"


@dataclass(frozen=True)
class Host:
    name: str
    ssh: str | None = None
    key: str | None = None
    mac: bytes | None = None
    broadcast: tuple[str, int] = ("255.255.255.255", 9)

    @property
    def runs_commands(self) -> bool:
        """A host may be there only to be woken."""
        return self.ssh is not None or self == HERE


HERE = Host("this machine")


class Kind(ABC):
    """What sort of thing a unit is. Equal kinds on one host are one thing, whatever they are called."""

    timeout_seconds: float = 120.0
    """For a command that changes the unit."""
    ready_seconds = 30.0
    rest_seconds = 0.0
    """Its manager refuses a command that comes sooner than this after the last."""

    @property
    def batch(self) -> Hashable:
        """Units of one host with an equal batch are read together."""
        return self

    @property
    def verbs(self) -> frozenset[Verb]:
        return frozenset()

    @abstractmethod
    def inspect_argv(self) -> Argv:
        """For a person who wants to know more. Helen shows it and never runs it."""

    def act_argv(self, verb: Verb) -> Argv:
        raise PermissionError(f"it has no command to {verb}")

    def recover_argv(self) -> Argv | None:
        """Run before starting a failed unit, where its manager needs that."""
        return None

    def right_argvs(self, verbs: frozenset[Verb]) -> list[Argv]:
        """Ask whether these would be permitted, and change nothing."""
        return []

    def log_argv(self) -> Argv | None:
        return None

    def death_argv(self) -> Argv | None:
        """For a manager that forgets a bad exit once the unit runs again."""
        return None

    def parse_death(self, ran: Ran) -> Reading[str] | None:
        return None

    def last_run_argv(self) -> Argv | None:
        """For a manager that forgets a job that went well."""
        return None

    def parse_last_run(self, ran: Ran, idle: Condition) -> Condition:
        return idle


class Program(Kind):
    """Read by a command on its host."""

    @abstractmethod
    def read_argv(self, batch: Sequence[Self]) -> Argv: ...

    @abstractmethod
    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        """One condition for each of the batch, in order. Raises ValueError on output that makes no sense."""

    def inspect_argv(self) -> Argv:
        return self.read_argv([self])


class Check(Kind):
    """Read over the network, from Helen's own machine."""

    @abstractmethod
    async def check(self) -> Reading[Condition]: ...


@dataclass(frozen=True)
class Unit:
    name: str
    kind: Kind
    host: Host = HERE
    aliases: tuple[str, ...] = ()
    allow: frozenset[Verb] = frozenset()
    cost: str = ""
    health: Check | None = None
    settle_seconds: float = 3.0
    ready_seconds: float = 30.0
    every_seconds: float | None = None


@dataclass(frozen=True)
class Catalogue:
    units: tuple[Unit, ...] = ()
    hosts: tuple[Host, ...] = (HERE,)

    def __iter__(self) -> Iterator[Unit]:
        return iter(self.units)

    def allowing(self, verb: Verb) -> list[Unit]:
        return [unit for unit in self.units if verb in unit.allow]
