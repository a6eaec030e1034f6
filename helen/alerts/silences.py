"""What is muted. Every silence ends by itself."""

from collections.abc import Iterable

from channels.replies import Silence
from helen.record.database import Database
from units.reading import now

USUAL_SECONDS = 3600.0
LONGEST_SECONDS = 7 * 86_400.0


class Muting:
    """A subject is a unit's or a host's name, or None for everything."""

    def __init__(self, database: Database) -> None:
        self._db = database
        rows = database.read("SELECT subject, at FROM silences")
        self._until = {name or None: min(database.on_boot_clock(at), now() + LONGEST_SECONDS) for name, at in rows}

    def current(self) -> tuple[Silence, ...]:
        return tuple(Silence(subject, until) for subject, until in self._until.items() if until > now())

    def covers(self, *subjects: str) -> bool:
        return any(self._until.get(subject, 0) > now() for subject in (None, *subjects) if self._until)

    def begin(self, subjects: Iterable[str | None], seconds: float) -> tuple[Silence, ...]:
        begun = tuple(Silence(subject, now() + min(seconds, LONGEST_SECONDS)) for subject in subjects)
        for silence in begun:
            self._until[silence.subject] = silence.until
            self._db.note("REPLACE INTO silences VALUES (?, ?)", silence.subject or "", self._db.stamp(silence.until))
        self._db.flush()
        return begun

    def end(self, subjects: set[str] | None) -> tuple[Silence, ...]:
        """None ends them all."""
        ended = tuple(silence for silence in self.current() if subjects is None or silence.subject in subjects)
        for silence in ended:
            del self._until[silence.subject]
            self._db.note("DELETE FROM silences WHERE subject = ?", silence.subject or "")
        self._db.flush()
        return ended
