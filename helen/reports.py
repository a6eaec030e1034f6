"""The report, and when it is due."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta, tzinfo
from datetime import time as time_of_day

from channels.replies import Ailment, Overview, Report, Status
from helen.gate.spans import DAY
from helen.record import Record
from units.catalogue import Verb
from units.reading import Reading, on_boot_clock
from units.systemd import Systemd

_LATE_SECONDS = 120.0


def latest_due(times: Sequence[time_of_day], zone: tzinfo | None, present: float) -> float | None:
    """A time that the clocks skip falls as much later as they jump, and one that they repeat counts once."""
    today = datetime.fromtimestamp(present, zone).date()
    moments = (datetime.combine(today - timedelta(back), at, zone).timestamp() for back in range(3) for at in times)
    return max((moment for moment in moments if moment <= present), default=None)


class Reporter:
    def __init__(self, record: Record, ailments: Callable[[], Sequence[Ailment]]) -> None:
        self._db, self._chronicle, self._ailments = record.database, record.chronicle, ailments
        self._times: Sequence[time_of_day] = ()
        self._zone: tzinfo | None = None
        self._settled = self._db.mark("report due")
        """Nothing that was due up to this Unix time is owed."""
        self._started = time.time()

    def configure(self, times: Sequence[time_of_day], zone: tzinfo | None) -> None:
        is_new = self._times and (times, zone) != (self._times, self._zone)
        self._times, self._zone = times, zone
        if is_new or not times or self._settled is None:
            self._settle(time.time() if times else 0)

    def owed(self) -> float | None:
        """When the report that is owed was due. However many were missed, one is owed."""
        present = time.time()
        if not self._settled or self._settled > present + 86_400:  # the latter, by a clock that was wrong
            if self._times:
                self._settle(present)
            return None
        due = latest_due(self._times, self._zone, present)
        return due if due and due > self._settled else None

    def scheduled(self, overview: Overview, due: float) -> Report:
        self._settle(due)
        is_late = due < self._started or time.time() - due > _LATE_SECONDS
        # One that somebody asked for does not take changes away from the one that is sent.
        return self._report(
            overview, ("report sent", "report given"), Reading(None, on_boot_clock(due)) if is_late else None
        )

    def on_request(self, overview: Overview) -> Report:
        return self._report(overview, ("report given",))

    def _report(self, overview: Overview, marks: Sequence[str], missed: Reading[None] | None = None) -> Report:
        self._db.flush()
        since, present = self._db.mark(marks[0]), self._db.stamp()
        changes = self._chronicle.changes(
            since or present - DAY.seconds, "since the last report" if since else DAY.label
        )
        for mark in marks:
            self._db.set_mark(mark, present)
        jobs = tuple(status for status in overview.statuses if self._is_job(status))
        return Report(overview, jobs, changes, tuple(self._ailments()), missed)

    def _is_job(self, status: Status) -> bool:
        unit = status.unit
        timed = isinstance(unit.kind, Systemd) and unit.kind.timer
        return bool(timed or unit.every_seconds or Verb.RUN in unit.allow or unit.name in self._chronicle.last_runs)

    def _settle(self, moment: float) -> None:
        self._settled = moment
        self._db.set_mark("report due", moment)
