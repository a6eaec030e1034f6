"""An action, its tier and its outcome."""

from dataclasses import dataclass
from enum import StrEnum

from units.catalogue import Unit, Verb
from units.condition import Condition, State
from units.process import Argv
from units.reading import Basis, Reading


class Tier(StrEnum):
    T0 = "T0"
    T1 = "T1"
    T2 = "T2"
    T3 = "T3"


@dataclass(frozen=True)
class Action:
    verb: Verb
    unit: Unit

    @property
    def tier(self) -> Tier:
        return Tier.T2 if self.verb in self.unit.allow else Tier.T3

    @property
    def argv(self) -> Argv:
        if self.tier is Tier.T3:
            raise PermissionError(f"{self.unit.name} does not allow {self.verb}")
        return self.unit.kind.act_argv(self.verb)

    def is_met_by(self, state: State) -> bool:
        if self.verb is Verb.STOP:
            # A unit that exits badly on its way down is down all the same.
            return state in (State.STOPPED, State.IDLE, State.FINISHED, State.FAILED)
        return state in (State.RUNNING, State.FINISHED)


class Verdict(StrEnum):
    VERIFIED = "verified"
    FAILED = "failed"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Outcome:
    action: Action
    verdict: Verdict
    before: Reading[Condition]
    after: Reading[Condition]
    acted: float
    cause: str = ""
    """Why, in Helen's own words, where `after` does not show it."""
    output: str = ""

    def __post_init__(self) -> None:
        after = self.after.value
        seen = (
            self.after.taken >= self.acted
            and self.after.basis is Basis.MEASURED
            and self.action.is_met_by(after.state)
            and (self.action.verb is Verb.STOP or after.invocation not in ("", self.before.value.invocation))
        )
        if self.verdict is Verdict.VERIFIED and not seen:
            raise ValueError("only a reading of a new invocation, taken after the action, verifies it")
