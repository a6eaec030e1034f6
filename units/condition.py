"""What a unit is doing, in terms that every kind shares."""

from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    """Worst first."""

    FAILED = "failed"
    CRASHING = "crashing"
    UNHEALTHY = "unhealthy"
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
    RUNNING = "running"

    @property
    def is_well(self) -> bool:
        return self in (State.RUNNING, State.FINISHED, State.WORKING)

    @property
    def is_fault(self) -> bool:
        return self in (State.FAILED, State.CRASHING, State.UNHEALTHY)


@dataclass(frozen=True)
class Condition:
    state: State
    cause: str = ""
    """Helen's own words, such as "exit status 1". Safe to speak."""
    invocation: str = ""
    """Differs for each run of the unit."""
    output: str = ""
    """Another program's words. For screens only."""

    @property
    def signature(self) -> str:
        """Equal for two sightings of one fault, whatever phase of a crash loop each caught. Empty with no fault."""
        return (self.cause or self.state.value) if self.state.is_fault else ""
