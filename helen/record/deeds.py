"""What Helen was asked, did and refused."""

from dataclasses import dataclass

from channels.replies import Deed
from helen.gate.attempts import Attempt
from helen.gate.decision import Decision
from helen.record.database import Database
from units.action import Action, Verdict
from units.reading import Reading

_MOST_DEEDS = 1000


@dataclass(frozen=True)
class Refusal:
    route: str
    verb: str
    target: str
    count: int
    last: float


@dataclass(frozen=True)
class Entry:
    at: float
    id: str | None
    source: str
    route: str
    """The gate's, or `action` for the running of one."""
    verb: str | None
    unit: str | None
    found: str


class Deeds:
    def __init__(self, database: Database) -> None:
        self._db = database

    def begin(self, action: Action, source: str, fault: str) -> int:
        return self._db.write(
            "INSERT INTO actions (at, source, verb, unit, fault_before) VALUES (?, ?, ?, ?, ?)",
            *(self._db.stamp(), source, action.verb, action.unit.name, fault),
        )

    def finish(self, row: int, verdict: Verdict, fault: str) -> None:
        self._db.note("UPDATE actions SET verdict = ?, fault_after = ? WHERE id = ?", verdict, fault, row)
        self._db.flush()

    def close_interrupted(self) -> list[Reading[Deed]]:
        """Marks as unknown whatever was under way when Helen last stopped."""
        rows = self._db.read("SELECT id, at, verb, unit FROM actions WHERE verdict IS NULL")
        for row, *_ in rows:
            self._db.note("UPDATE actions SET verdict = ? WHERE id = ?", Verdict.UNKNOWN, row)
        return [Reading(Deed(verb, unit, Verdict.UNKNOWN), self._db.on_boot_clock(at)) for _, at, verb, unit in rows]

    def attempts(self, unit: str, window_seconds: float) -> list[Attempt]:
        present = self._db.stamp()
        rows = self._db.read(
            "SELECT verb, at, verdict, fault_before, fault_after FROM actions WHERE unit = ? AND at > ? ORDER BY id",
            *(unit, present - window_seconds),
        )
        return [Attempt(verb, present - at, v and Verdict(v), before, after) for verb, at, v, before, after in rows]

    def done(self, since: float = 0, unit: str | None = None, verb: str | None = None) -> tuple[Reading[Deed], ...]:
        rows = self._db.read(
            "SELECT at, verb, unit, verdict FROM actions"
            " WHERE at >= ? AND unit = coalesce(?, unit) AND verb = coalesce(?, verb) ORDER BY id DESC LIMIT ?",
            *(since, unit, verb, _MOST_DEEDS),
        )
        when = self._db.on_boot_clock
        return tuple(Reading(Deed(verb, name, v and Verdict(v)), when(at)) for at, verb, name, v in rows)

    def refuse(self, decision: Decision) -> None:
        values = self._db.stamp(), decision.route, decision.verb or decision.rule, decision.target
        self._db.note("INSERT INTO refusals VALUES (?, ?, ?, ?)", *values)

    def refusals(self) -> list[Refusal]:
        query = "SELECT route, verb, target, count(*), max(at) FROM refusals GROUP BY 1, 2, 3 ORDER BY 4 DESC, 5 DESC"
        return [Refusal(*row) for row in self._db.read(query)]

    def answered(self, entry: Entry) -> None:
        self._db.note("INSERT INTO exchanges VALUES (?, ?, ?, ?, ?, ?, ?)", *vars(entry).values())

    def history(self, most: int) -> list[Entry]:
        """The latest, oldest first."""
        actions = (
            "SELECT at, NULL, source, 'action', verb, unit, upper(coalesce(verdict, 'no outcome yet')) FROM actions"
        )
        rows = self._db.read(f"SELECT * FROM exchanges UNION ALL {actions} ORDER BY 1 DESC LIMIT ?", most)
        return [Entry(*row) for row in reversed(rows)]
