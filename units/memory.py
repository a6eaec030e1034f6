"""What one reading cannot show: a crash loop between its crashes, a job's forgotten result, and a job that is late."""

from dataclasses import dataclass, replace

from units.catalogue import Unit
from units.condition import Condition, State
from units.reading import Reading

_LOOP_RESTARTS = 2
_LOOP_SECONDS = 60.0
_STAMP_SECONDS = 2.0
"""systemd prints whole seconds."""


@dataclass(frozen=True)
class LastRun:
    """What is kept of a job through a reboot."""

    invocation: str
    state: State
    at: float
    exact: bool
    """Otherwise `at` is only when Helen first saw it so."""


@dataclass
class Memory:
    """Of one unit."""

    last_run: LastRun | None = None
    crashes: int = 0
    """That the latest reading brought to light."""
    _last: Condition | None = None
    _by_itself: bool = True

    def judge(self, unit: Unit, reading: Reading[Condition]) -> Reading[Condition]:
        found, self.crashes = reading.value, 0
        if found.state is State.UNKNOWN:
            return reading
        found = self._job(unit, self._loop(found, reading.taken), reading.taken)
        self._last = reading.value
        return reading if found is reading.value else replace(reading, value=found)

    def _loop(self, found: Condition, at: float) -> Condition:
        if last := self._last:
            is_new, died = found.invocation != last.invocation, (State.FAILED, State.CRASHING)
            self._by_itself = found.restarts > last.restarts if is_new else self._by_itself
            # A restart follows a death, which was counted already if she saw the unit lying dead.
            restarts = max(found.restarts - last.restarts - (last.state in died), 0)
            self.crashes = restarts + (found.state in died and (is_new or last.state not in died))
        young = found.started is not None and at - found.started < _LOOP_SECONDS
        if found.state is State.RUNNING and young and self._by_itself and found.restarts >= _LOOP_RESTARTS:
            return replace(found, state=State.CRASHING, cause=found.death.value if found.death else "")
        return found

    def _job(self, unit: Unit, found: Condition, at: float) -> Condition:
        last = self.last_run
        if found.state is State.IDLE and last:
            # A run that began since then has a result that nobody knows.
            if last.state is State.FINISHED and (found.started or last.at) <= last.at + _STAMP_SECONDS:
                found = replace(found, state=State.FINISHED, finished=last.at if last.exact else None)
        elif found.state in (State.IDLE, State.WORKING, State.FINISHED) or (last and found.state is State.FAILED):
            if last is None or (last.invocation, last.state) != (found.invocation, found.state):
                when = found.finished if found.state is State.FINISHED else found.started
                last = self.last_run = LastRun(found.invocation, found.state, when or at, when is not None)
        elif unit.every_seconds and found.state is State.RUNNING and found.started:
            last = LastRun(found.invocation, State.WORKING, found.started, True)  # a job that is not a oneshot
        if last and unit.every_seconds and not found.state.is_fault and at - last.at > unit.every_seconds:
            if found.state in (State.WORKING, State.RUNNING):
                return replace(found, state=State.OVERDUE, cause="a run that has not ended")
            if found.state in (State.IDLE, State.FINISHED):
                return replace(found, state=State.OVERDUE)
        if found.timer_off and found.state in (State.IDLE, State.FINISHED):
            return replace(found, state=State.STOPPED, cause="its timer off")
        return found
