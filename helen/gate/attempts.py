"""Two attempts at one fault, then she stops."""

from collections.abc import Sequence
from dataclasses import dataclass

from units.action import Verdict
from units.catalogue import Verb

MAX_ATTEMPTS = 2
DEFAULT_WINDOW_SECONDS = 1800.0
_UNSEEN = "unverified"


@dataclass(frozen=True)
class Attempt:
    verb: str
    age_seconds: float
    verdict: Verdict | None
    fault_before: str
    fault_after: str

    @property
    def fault_left(self) -> str:
        return "" if self.verdict is Verdict.VERIFIED else self.fault_after or _UNSEEN


def spent(verb: Verb, fault: str, attempts: Sequence[Attempt], window_seconds: float) -> int:
    """How many of a unit's attempts, oldest first, went on the fault that another would face."""
    # Stopping a unit is the way out of a fault, so attempts to bring it up never count against that.
    alike = [a for a in attempts if a.age_seconds < window_seconds and (a.verb == Verb.STOP) == (verb is Verb.STOP)]
    # A crash loop looks healthy between crashes: with no fault in sight, the last attempt's is the one to go by.
    faults = {fault or (alike[-1].fault_left if alike else "")} - {""}
    if faults == {_UNSEEN}:  # it was cut short, so the fault that it began with may still be there
        faults |= {alike[-1].fault_before} - {""}
    return sum(bool(faults & {attempt.fault_before, attempt.fault_left}) for attempt in alike)
