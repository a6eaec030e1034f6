"""What a unit is doing, in terms that every kind shares. Its times are on the boot clock."""

from dataclasses import dataclass
from enum import StrEnum

from units.reading import Reading


class State(StrEnum):
    """Worst first."""

    FAILED = "failed"
    CRASHING = "crashing"
    UNHEALTHY = "unhealthy"
    DOWN = "down"
    """A check that does not pass."""
    ALARM = "alarm"
    """A number past its limit."""
    OVERDUE = "overdue"
    DEGRADED = "degraded"
    """Some replicas are not ready."""
    MISSING = "missing"
    UNKNOWN = "unknown"
    STOPPED = "stopped"
    IDLE = "idle"
    """A job with no run on record."""
    STOPPING = "stopping"
    STARTING = "starting"
    WORKING = "working"
    """A job in mid-run."""
    FINISHED = "finished"
    OK = "ok"
    """A check that passes, or a number within its limits."""
    RUNNING = "running"

    @property
    def is_well(self) -> bool:
        return self in _WELL

    @property
    def is_fault(self) -> bool:
        return self in _FAULTS


_WELL = {State.RUNNING, State.FINISHED, State.WORKING, State.OK}
_FAULTS = set(list(State)[: list(State).index(State.MISSING)])


@dataclass(frozen=True)
class Measure:
    value: float
    unit: str = ""


@dataclass(frozen=True)
class Links:
    """A systemd unit's place among the others."""

    names: tuple[str, ...]
    """Its own first, and then its aliases."""
    followers: tuple[str, ...] = ()
    """Restarted and stopped with it."""
    stops: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    sequels: tuple[str, ...] = ()
    """Started when it ends well."""
    perils: tuple[str, ...] = ()
    """Power units that its end or its failure sets off."""
    cgroup: str = ""


@dataclass(frozen=True)
class Condition:
    state: State
    cause: str = ""
    """Helen's own words, such as "exit status 1". Safe to speak."""
    invocation: str = ""
    """Differs for each run of the unit."""
    output: str = ""
    """Another program's words. For screens only."""
    measure: Measure | None = None
    started: float | None = None
    finished: float | None = None
    """When a job's last good run ended."""
    due: float | None = None
    timer_off: bool = False
    restarts: int = 0
    """By its manager, unasked."""
    death: Reading[str] | None = None
    """The cause of its last bad exit, taken when that happened."""
    links: Links | None = None
    borrows_network: str = ""
    """The name or id of the container whose network this one uses."""

    @property
    def signature(self) -> str:
        """Equal for two sightings of one fault, whatever phase of a crash loop each caught. Empty with no fault."""
        if self.state is State.CRASHING:
            return self.cause
        return (self.cause or self.state.value) if self.state.is_fault else ""


def limited(measure: Measure, above: float | None, below: float | None) -> Condition:
    if above is not None and measure.value > above:
        return Condition(State.ALARM, "over its limit", measure=measure)
    if below is not None and measure.value < below:
        return Condition(State.ALARM, "under its limit", measure=measure)
    return Condition(State.OK, measure=measure)
