"""Searches the owner's Markdown runbooks."""

import os
import re
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path

from channels.replies import NotesSearched, Passage, Quote
from channels.shell import separate
from helen.gate.cues import NOT_IN_NAMES
from helen.gate.words import words
from units.reading import Reading, on_boot_clock

MAX_NOTE_BYTES = 1 << 20
_SUFFIXES = (".md", ".markdown")


class Notes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(title, body, file UNINDEXED, text UNINDEXED, tokenize=porter)"
        )
        self._indexed: dict[str, float] = {}

    def search(self, topic: str) -> tuple[Quote | None, NotesSearched]:
        with self._lock:
            skipped = self._update()
            row = self._best([word for word in words(topic) if word not in NOT_IN_NAMES])
            searched = NotesSearched(row is not None, len(self._indexed), tuple(skipped))
            if row is None:
                return None, searched
            file, text = row
            prose, commands = separate(text)
            return Quote(Reading(Passage(file, prose, tuple(commands)), on_boot_clock(self._indexed[file]))), searched

    def _best(self, terms: list[str]) -> tuple[str, str] | None:
        """A passage with all of the words, or else with any. They are bound as quoted strings, never as syntax."""
        for joiner in (" AND ", " OR ") if terms else ():
            row: tuple[str, str] | None = self._db.execute(
                "SELECT file, text FROM passages WHERE passages MATCH ? ORDER BY bm25(passages, 4, 1) LIMIT 1",
                (joiner.join(f'"{term}"' for term in terms),),
            ).fetchone()
            if row:
                return row
        return None

    def _update(self) -> list[str]:
        """Brings the index up to date with the folder, and gives each file that it had to skip, with the reason."""
        skipped: list[str] = []
        present: dict[str, float] = {}
        changed: dict[str, str] = {}
        for parent, folders, files in os.walk(
            self._folder, onerror=lambda e: skipped.append(f"{e.filename}: {e.strerror}")
        ):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for path in (Path(parent, name) for name in files if not name.startswith(".")):
                name = str(path.relative_to(self._folder))
                try:
                    found = path.stat()
                    if path.suffix.lower() not in _SUFFIXES or not path.is_file():
                        raise ValueError("not a Markdown file")
                    if found.st_size > MAX_NOTE_BYTES:
                        raise ValueError(f"larger than {MAX_NOTE_BYTES >> 20} MiB")
                    if self._indexed.get(name) != found.st_mtime:
                        changed[name] = path.read_text("utf-8-sig")
                    present[name] = found.st_mtime
                except (OSError, ValueError) as error:
                    skipped.append(f"{name}: {'not UTF-8 text' if isinstance(error, UnicodeError) else error}")

        outdated = {name for name in self._indexed if name in changed or name not in present}
        if outdated:
            rows = [(row,) for row, file in self._db.execute("SELECT rowid, file FROM passages") if file in outdated]
            self._db.executemany("DELETE FROM passages WHERE rowid = ?", rows)
        self._db.executemany(
            "INSERT INTO passages VALUES (?, ?, ?, ?)",
            (
                (" ".join(words(f"{Path(name).stem} {heading}")), " ".join(words(text)), name, text)
                for name, note in changed.items()
                for heading, text in _passages(note)
            ),
        )
        self._indexed = present
        return sorted(skipped)


def _passages(note: str) -> Iterator[tuple[str, str]]:
    """Each paragraph under its heading, together with the code or the list that follows it."""
    heading, lines, fenced, gap = "", list[str](), False, False
    for line in re.sub(r"\A---\n.*?\n---\n", "", note, flags=re.DOTALL).splitlines():
        fence = line.lstrip().startswith(("```", "~~~"))
        is_heading = not fenced and re.match(r"#{1,6} ", line)
        begins_paragraph = gap and not fenced and not fence and re.match(r"(?!\d+[.)] |[-*+$] )\S", line)
        if is_heading or begins_paragraph:
            if "".join(lines).strip():
                yield heading, "\n".join(lines)
            lines = []
        if is_heading:
            heading = line
        else:
            lines.append(line)
        fenced, gap = fenced != fence, not line.strip()
    if "".join(lines).strip():
        yield heading, "\n".join(lines)
