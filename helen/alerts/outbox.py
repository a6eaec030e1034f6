"""Keeps each alert until each service has taken it. A full disk must not stop the alert about it, so memory leads."""

import asyncio
import hashlib
import json
import logging
import secrets
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from channels import sender
from channels.alert import Draft, Severity, draft, finished, severity
from channels.replies import Ailment, Reply
from channels.telemetry import Aged, Part
from channels.text import one_line
from channels.wording import count
from helen.record.database import Database
from helen.threads import abandonable
from units.reading import Basis, Reading, now

log = logging.getLogger(__name__)
MOST_WAITING = 1000
"""For each service. Past it the oldest goes."""
_LATE_SECONDS = 60.0
_LONGEST_PAUSE_SECONDS = 30.0
_SEND_SECONDS = 60.0


@dataclass(frozen=True)
class _Letter:
    id: str
    raised: float
    lines: Draft
    severity: Severity


class Outbox:
    def __init__(self, database: Database, on_try: Callable[[bool], None]) -> None:
        self._db, self._on_try = database, on_try
        self._urls: dict[str, str] = {}
        self._waiting = defaultdict[str, deque[_Letter]](deque)
        self._couriers: dict[str, asyncio.Task[None]] = {}
        self._failed: dict[str, float] = {}
        for identifier, recipient, at, alert in database.read("SELECT * FROM outbox ORDER BY rowid"):
            self._waiting[recipient].append(_read(identifier, database.on_boot_clock(at), alert))

    @property
    def waiting(self) -> int:
        return sum(len(self._waiting[recipient]) for recipient in self._urls)

    def ailment(self) -> Ailment | None:
        """It names a service by its place in the list, since any part of a URL may be a token."""
        failing = [str(number) for number, recipient in enumerate(self._urls, 1) if recipient in self._failed]
        cause = f"alerts.urls no. {', '.join(failing)}, with {count(self.waiting, 'alert')} waiting"
        return Ailment("alerts", Reading(cause, max(self._failed.values()))) if failing else None

    def configure(self, urls: Sequence[str]) -> None:
        self._urls = {hashlib.sha256(url.encode()).hexdigest()[:8]: url for url in urls}
        # An address that was mended is a new recipient, and must get what the broken one was owed.
        for old in [recipient for recipient in self._waiting if urls and recipient not in self._urls]:
            if courier := self._couriers.pop(old, None):
                courier.cancel()
            for letter in self._waiting.pop(old):
                for recipient in self._urls:
                    if all(other.id != letter.id for other in self._waiting[recipient]):
                        self._add(recipient, letter)
            self._db.note("DELETE FROM outbox WHERE recipient = ?", old)
        self._dispatch()

    def send(self, reply: Reply) -> None:
        at = now()
        letter = _Letter(secrets.token_hex(8), at, draft(reply, at), severity(reply, at))
        level = logging.WARNING if letter.severity == "failure" else logging.INFO
        log.log(level, "alert: %s", one_line(finished(letter.lines, at).text.replace("\n", " | ")))
        for recipient in self._urls:
            self._add(recipient, letter)
        self._dispatch()

    def close(self) -> None:
        for courier in self._couriers.values():
            courier.cancel()

    def _add(self, recipient: str, letter: _Letter) -> None:
        waiting = self._waiting[recipient]
        if len(waiting) >= MOST_WAITING:
            log.error("%d alerts are waiting for one service, so the oldest is dropped", len(waiting))
            self._remove(recipient, waiting[0])
        waiting.append(letter)
        values = letter.id, recipient, self._db.stamp(letter.raised), _written(letter)
        self._db.note("INSERT INTO outbox VALUES (?, ?, ?, ?)", *values)

    def _remove(self, recipient: str, letter: _Letter) -> None:
        if letter in self._waiting[recipient]:
            self._waiting[recipient].remove(letter)
            self._db.note("DELETE FROM outbox WHERE id = ? AND recipient = ?", letter.id, recipient)

    def _dispatch(self) -> None:
        self._db.flush()
        for recipient in self._urls:
            if self._waiting[recipient] and (recipient not in self._couriers or self._couriers[recipient].done()):
                self._couriers[recipient] = asyncio.create_task(self._carry(recipient))

    async def _carry(self, recipient: str) -> None:
        pause = 1.0
        while self._waiting[recipient] and (url := self._urls.get(recipient)):
            letter = self._waiting[recipient][0]
            delivered = await _try(letter, url)
            if delivered:
                self._remove(recipient, letter)
                self._failed.pop(recipient, None)
                self._db.flush()
            else:
                if recipient not in self._failed:
                    log.error("a service of alerts.urls did not take an alert. It will be tried until it does")
                self._failed[recipient] = now()
            self._on_try(delivered)
            await asyncio.sleep(0 if delivered else pause)
            pause = 1.0 if delivered else min(pause * 2, _LONGEST_PAUSE_SECONDS)


async def _try(letter: _Letter, url: str) -> bool:
    first, *rest = letter.lines
    is_late = now() - letter.raised > _LATE_SECONDS
    late: list[Part] = ["DELAYED", Aged(Reading(None, letter.raised), "raised")] if is_late else []
    work = partial(sender.deliver, finished([[*late, *first], *rest], now()), letter.severity, url)
    try:
        return await asyncio.wait_for(abandonable(work), _SEND_SECONDS)
    except Exception:  # whatever a plug-in raises may quote the URL, so it is not logged
        return False


def _written(letter: _Letter) -> str:
    def plain(part: Part) -> object:
        return part if isinstance(part, str) else [part.lead, part.reading.taken - letter.raised, part.reading.basis]

    return json.dumps([letter.severity, [list(map(plain, line)) for line in letter.lines]])


def _read(identifier: str, raised: float, text: str) -> _Letter:
    how_bad, lines = json.loads(text)
    parts: Draft = [
        [p if isinstance(p, str) else Aged(Reading(None, raised + p[1], Basis(p[2])), p[0]) for p in line]
        for line in lines
    ]
    return _Letter(identifier, raised, parts, how_bad)
