"""Opens, upgrades and writes the state file, and keeps Helen answering when that cannot be done."""

import logging
import sqlite3
import time
from collections import deque
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from channels.wording import duration
from helen.errors import HelenError
from helen.record.schema import STEPS, TIMED_TABLES, VERSION
from units.reading import now

log = logging.getLogger(__name__)
_MOST_WAITING_NOTES = 10_000
_JUMP_SECONDS = 10.0
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class UnwritableError(Exception):
    pass


class _DamagedError(Exception):
    pass


class Database:
    """Times in the file are Unix times. If the wall clock jumps they are moved with it, so that every age holds."""

    def __init__(self, file: Path, only_reading: bool = False) -> None:
        self._file = file
        self._notes: deque[tuple[str, tuple[object, ...]]] = deque(maxlen=_MOST_WAITING_NOTES)
        self._boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        self._offset = time.time() - now()
        self.trouble: str | None = None
        """Why the last write failed."""
        self.set_aside: Path | None = None
        try:
            self._db = self._copy() if only_reading else self._open_or_copy()
        except _DamagedError as error:
            raise HelenError(
                f"The state file {file} is damaged: {error}. Helen sets it aside at her next start."
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise HelenError(f"Cannot read the state file {file}: {error}.") from error
        if not only_reading:
            for (offset,) in self.read("SELECT at FROM marks WHERE name = 'boot' AND boot = ?", self._boot):
                self._offset = offset
            self._note_the_boot()
            self.flush()

    def close(self) -> None:
        if self._notes:
            self.flush()
        self._db.close()

    def stamp(self, boot_time: float | None = None) -> float:
        return self._offset + (now() if boot_time is None else boot_time)

    def on_boot_clock(self, stamp: float) -> float:
        return stamp - self._offset

    def read(self, query: str, *values: object) -> list[Any]:
        return self._db.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> int:
        """On the disk when it returns, after every note so far."""
        try:
            if self.trouble:
                reopened = self._open()
                self._db.close()
                self._db = reopened
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                for note in self._notes:
                    self._db.execute(*note)
                row = self._db.execute(statement, values).lastrowid
        except (OSError, sqlite3.Error, _DamagedError, HelenError) as error:
            self._fail(error)
            raise UnwritableError(str(error)) from error
        if self.trouble:
            log.info("the state file can be written again")
        self._notes.clear()
        self.trouble = None
        return row or 0

    def note(self, statement: str, *values: object) -> None:
        """Written at the next flush that succeeds."""
        self._notes.append((statement, values))

    def flush(self) -> None:
        self._follow_the_clock()
        if self._notes:
            with suppress(UnwritableError):
                self.write("SELECT 1")

    def mark(self, name: str) -> float | None:
        return next((at for (at,) in self.read("SELECT at FROM marks WHERE name = ?", name)), None)

    def set_mark(self, name: str, stamp: float) -> None:
        self.note("REPLACE INTO marks (name, at) VALUES (?, ?)", name, stamp)

    def _note_the_boot(self) -> None:
        self.note("REPLACE INTO marks VALUES ('boot', ?, ?)", self._offset, self._boot)

    def _follow_the_clock(self) -> None:
        jump = time.time() - now() - self._offset
        if abs(jump) < _JUMP_SECONDS or self.trouble:
            return
        way = "forward" if jump > 0 else "back"
        log.warning("the wall clock jumped %s by %s; ages and attempts are not affected", way, duration(abs(jump)))
        for table in TIMED_TABLES:
            self.note(f"UPDATE {table} SET at = at + ? WHERE at >= ?", jump, self._offset)
        self.note("UPDATE marks SET at = at + ? WHERE at >= ? AND name != 'report due'", jump, self._offset)
        self._offset += jump
        self._note_the_boot()

    def _fail(self, error: Exception) -> None:
        if self.trouble is None:
            log.error("cannot write the state file %s: %s. Reads still work, and no action will run", self._file, error)
        self.trouble = error.strerror if isinstance(error, OSError) else str(error)

    def _open_or_copy(self) -> sqlite3.Connection:
        try:
            try:
                return self._open(check=True)
            except _DamagedError as error:
                self._set_aside(error)
                return self._open()
        except (OSError, sqlite3.Error) as error:
            self._fail(error)
            with suppress(OSError, sqlite3.Error, _DamagedError):
                return self._copy()
            return self._upgraded(sqlite3.connect(":memory:", isolation_level=None))

    def _set_aside(self, error: Exception) -> None:
        kept = self._file.with_name(f"{self._file.name}.damaged-{time.time_ns()}")
        for suffix in ("-journal", ""):
            with suppress(FileNotFoundError):
                Path(f"{self._file}{suffix}").rename(f"{kept}{suffix}")
        self.set_aside = kept
        log.error("the state file is damaged (%s). It is kept as %s, and a new one is begun", error, kept)

    def _open(self, check: bool = False) -> sqlite3.Connection:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._file.exists():
            self._file.touch(mode=0o600)
        return self._upgraded(sqlite3.connect(self._file, isolation_level=None, timeout=1), check)

    def _copy(self) -> sqlite3.Connection:
        """In memory, so that reading an old file does not upgrade it."""
        copy = sqlite3.connect(":memory:", isolation_level=None)
        if self._file.exists():
            with closing(sqlite3.connect(self._file, isolation_level=None)) as db:
                db.execute("BEGIN")
                self._version(db, check=True)
                db.backup(copy)
        return self._upgraded(copy)

    def _upgraded(self, db: sqlite3.Connection, check: bool = False) -> sqlite3.Connection:
        try:
            version = self._version(db, check)
            db.execute("PRAGMA secure_delete = ON")
            if version < VERSION:
                db.executescript(f"BEGIN; {''.join(STEPS[version:])} PRAGMA user_version = {VERSION}; COMMIT;")
        except BaseException:
            db.close()
            raise
        return db

    def _version(self, db: sqlite3.Connection, check: bool) -> int:
        try:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise HelenError(f"{self._file} was written by a newer Helen, and is left untouched. Upgrade Helen.")
            if check and (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise _DamagedError(" ".join(verdict.split()))
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in _DAMAGED:
                raise _DamagedError(str(error)) from error
            raise
        return int(version)
