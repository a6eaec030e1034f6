"""The record: one SQLite file. It never holds audio, or any sentence whole."""

import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from channels.replies import Deed
from helen.errors import HelenError
from helen.gate.attempts import Attempt
from units.action import Action, Verdict
from units.reading import Reading, now

VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    source TEXT NOT NULL,
    verb TEXT NOT NULL,
    unit TEXT NOT NULL,
    fault_before TEXT NOT NULL,
    verdict TEXT,
    fault_after TEXT NOT NULL DEFAULT ''
);
CREATE INDEX actions_by_unit ON actions (unit, at);
CREATE TABLE refusals (at REAL NOT NULL, route TEXT NOT NULL, verb TEXT NOT NULL, target TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_MOST_DEEDS = 1000


@dataclass(frozen=True)
class Refusal:
    route: str
    verb: str
    target: str
    count: int
    last: float


class State:
    def __init__(self, file: Path) -> None:
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not file.exists():
                file.touch(mode=0o600)
            self._db = sqlite3.connect(file, isolation_level=None, timeout=1)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise HelenError(f"{file} was written by a newer Helen, and has been left untouched. Upgrade Helen.")
            if version == 0:
                self._db.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            raise HelenError(f"Cannot open the state file {file}: {error}. Mend it, or move it aside.") from error

    def close(self) -> None:
        self._db.close()

    def begin(self, action: Action, source: str, fault: str) -> int | None:
        return self._db.execute(
            "INSERT INTO actions (at, source, verb, unit, fault_before) VALUES (?, ?, ?, ?, ?)",
            (time.time(), source, action.verb, action.unit.name, fault),
        ).lastrowid

    def finish(self, row: int | None, verdict: Verdict, fault: str) -> None:
        self._db.execute("UPDATE actions SET verdict = ?, fault_after = ? WHERE id = ?", (verdict, fault, row))

    def close_interrupted(self) -> list[tuple[str, str]]:
        """Marks as unknown whatever was under way when Helen last stopped, and gives each verb and unit."""
        interrupted = self._db.execute("SELECT verb, unit FROM actions WHERE verdict IS NULL").fetchall()
        if interrupted:
            self._db.execute("UPDATE actions SET verdict = ? WHERE verdict IS NULL", (Verdict.UNKNOWN,))
        return interrupted

    def attempts(self, unit: str, window_seconds: float) -> list[Attempt]:
        rows = self._db.execute(
            "SELECT verb, at, verdict, fault_before, fault_after FROM actions WHERE unit = ? AND at > ? ORDER BY id",
            (unit, time.time() - window_seconds),
        )
        return [Attempt(verb, time.time() - at, v and Verdict(v), before, after) for verb, at, v, before, after in rows]

    def deeds(self, since: float = 0, unit: str | None = None, verb: str | None = None) -> tuple[Reading[Deed], ...]:
        rows = self._db.execute(
            "SELECT at, verb, unit, verdict FROM actions"
            " WHERE at >= ? AND unit = coalesce(?, unit) AND verb = coalesce(?, verb) ORDER BY id DESC LIMIT ?",
            (since, unit, verb, _MOST_DEEDS),
        )
        return tuple(Reading(Deed(verb, name, v and Verdict(v)), on_boot_clock(at)) for at, verb, name, v in rows)

    def refuse(self, route: str, verb: str, target: str) -> None:
        self._db.execute("INSERT INTO refusals VALUES (?, ?, ?, ?)", (time.time(), route, verb, target))

    def refusals(self) -> list[Refusal]:
        query = "SELECT route, verb, target, count(*), max(at) FROM refusals GROUP BY 1, 2, 3 ORDER BY 4 DESC, 5 DESC"
        with closing(self._db.execute(query)) as rows:
            return [Refusal(*row) for row in rows]


def on_boot_clock(wall_time: float) -> float:
    return now() - (time.time() - wall_time)
