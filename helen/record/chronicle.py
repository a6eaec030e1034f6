"""What has happened to the lab: changes, crashes, jobs' last runs and the filling of disks."""

from channels.replies import Change, Changes
from helen.record.database import Database
from helen.record.schema import HISTORY_TABLES
from units import forecast
from units.catalogue import Host
from units.condition import Condition, State
from units.memory import LastRun
from units.reading import Reading
from units.vitals import Vitals

_PASSING = (State.UNKNOWN, State.STARTING, State.STOPPING, State.WORKING)
_DISK_SAMPLE_SECONDS = 1800.0


class Chronicle:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._sightings = {subject: (state, run) for subject, state, run in database.read("SELECT * FROM sightings")}
        self._sampled: dict[str, float] = {}
        self.last_runs = {
            unit: LastRun(run, State(state), database.on_boot_clock(at), bool(exact))
            for unit, run, state, at, exact in database.read("SELECT * FROM jobs")
        }

    def started(self) -> None:
        """She saw nothing while she was down, so her start is itself a change."""
        if self._db.mark("began") is None:
            self._db.set_mark("began", self._db.stamp())
        else:
            self._add(Change("Helen", "started"), self._db.stamp())

    def saw_unit(self, name: str, reading: Reading[Condition], crashes: int, last_run: LastRun | None) -> None:
        found = reading.value
        if last_run and last_run != self.last_runs.get(name):
            self.last_runs[name] = last_run
            values = last_run.invocation, last_run.state, self._db.stamp(last_run.at), last_run.exact
            self._db.note("REPLACE INTO jobs VALUES (?, ?, ?, ?, ?)", name, *values)
        stamp = self._db.stamp(reading.taken)
        if found.state in _PASSING:
            if crashes:
                self._add(Change(name, "restarted", "", crashes), stamp)
            return
        before, run = self._sight(name, found.state, found.invocation)
        is_new_run = run != found.invocation
        if found.state in (State.FAILED, State.CRASHING) and before not in (State.FAILED, State.CRASHING):
            crashes, stamp = max(crashes, 1), self._db.stamp(found.death.taken) if found.death else stamp
        if before is None and not crashes:
            return
        if before != found.state or crashes:
            state = "restarted" if before == found.state is State.RUNNING else found.state
            self._add(Change(name, state, found.cause, crashes), stamp, not before == found.state is State.CRASHING)
        elif is_new_run and found.state is State.RUNNING:
            self._add(Change(name, "restarted"), stamp)

    def saw_host(self, host: Host, reachable: bool) -> None:
        state = "reachable" if reachable else "unreachable"
        before, _ = self._sight(f"@{host.name}", state, "")
        if (before or "reachable") != state:
            self._add(Change(host.name, state), self._db.stamp())

    def saw_vitals(self, host: Host, reading: Reading[Vitals]) -> None:
        if reading.value.disks and reading.taken >= self._sampled.get(host.name, 0):
            self._sampled[host.name] = reading.taken + _DISK_SAMPLE_SECONDS
            for disk in reading.value.disks:  # as a float, since a cloud mount may claim more than 63 bits' worth
                values = self._db.stamp(reading.taken), host.name, disk.mount, float(disk.free_bytes)
                self._db.note("INSERT INTO disk_samples VALUES (?, ?, ?, ?)", *values)

    def free_bytes(self, host: Host, mount: str) -> list[Reading[float]]:
        query = "SELECT free_bytes, at FROM disk_samples WHERE host = ? AND mount = ? AND at > ?"
        rows = self._db.read(query, host.name, mount, self._db.stamp() - forecast.HISTORY_SECONDS)
        return [Reading(free, self._db.on_boot_clock(at)) for free, at in rows]

    def changes(self, since: float, period: str, subjects: set[str] | None = None, crashes: bool = False) -> Changes:
        """A crash loop is one change, and many crashes."""
        self._db.flush()
        which = "crashes" if crashes else "is_new"
        query = f"SELECT at, subject, state, cause, crashes FROM changes WHERE at > ? AND {which} ORDER BY at DESC"
        rows = (row for row in self._db.read(query, since) if subjects is None or row[1] in subjects)
        found = tuple(Reading(Change(*row), self._db.on_boot_clock(at)) for at, *row in rows)
        began = max(self._db.mark("began") or self._db.stamp(), self._db.mark("pruned") or 0)
        if began > since:  # no channel may speak for a time that she has no record of
            return Changes(found, "since my record began", Reading(None, self._db.on_boot_clock(began)))
        return Changes(found, period)

    def prune(self, keep_seconds: float) -> None:
        present = self._db.stamp()
        for table in HISTORY_TABLES:
            self._db.note(f"DELETE FROM {table} WHERE at < ?", present - keep_seconds)
        self._db.note("DELETE FROM disk_samples WHERE at < ?", present - forecast.HISTORY_SECONDS)
        self._db.set_mark("pruned", max(present - keep_seconds, self._db.mark("pruned") or 0))

    def _sight(self, subject: str, state: str, run: str) -> tuple[str | None, str]:
        before = self._sightings.get(subject, (None, ""))
        if before != (state, run):
            self._sightings[subject] = state, run
            self._db.note("REPLACE INTO sightings VALUES (?, ?, ?)", subject, state, run)
        return before

    def _add(self, change: Change, stamp: float, is_new: bool = True) -> None:
        self._db.note("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", stamp, *vars(change).values(), is_new)
