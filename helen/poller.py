"""Keeps the current reading of every unit and host."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from time import monotonic

from channels.replies import Overview, Status
from helen.outages import SILENCE_SECONDS, Outages
from helen.record.chronicle import Chronicle
from units import probe, vitals
from units.catalogue import Catalogue, Host, Program, Unit
from units.condition import Condition, State
from units.memory import Memory
from units.reading import Reading, now
from units.vitals import Vitals

log = logging.getLogger(__name__)
PATIENCE_SECONDS = 0.06
"""How long an answer waits for a new reading when there is a usable one already."""
_MOST_BATCHES_ON_REQUEST = 6
"""A larger lab could not be read within that patience, so its overview comes from the last poll."""
_HOPELESS_SECONDS, _WORTH_IT_SECONDS = PATIENCE_SECONDS, 0.25
_FORGOTTEN_JOB_SECONDS = 300.0
"""Between looks in the journal for a job that systemd has forgotten, since each is a command of its own."""
_POLLS_TO_A_HOST_READING = 4
_PROMPT_SECONDS = 0.7
SWEEP_SECONDS = _PROMPT_SECONDS + SILENCE_SECONDS + 0.1
_HOST_PATIENCE_SECONDS = 0.3
_STUCK_SECONDS = 75.0
"""Longer than any read's own limits add up to."""


@dataclass
class _Watch:
    unit: Unit
    memory: Memory
    reading: Reading[Condition] | None = None
    asked: float = 0.0
    look_further_at: float = 0.0


@dataclass
class _Read:
    task: asyncio.Task[None]
    began: float
    took: float


class Poller:
    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle = chronicle
        self._watches: dict[str, _Watch] = {}
        self._vitals: dict[Host, Reading[Vitals]] = {}
        self._reads: dict[Hashable, _Read] = {}
        self._woken, self._swept = asyncio.Event(), monotonic()
        self.on_reading: Callable[[], None] = lambda: None
        self.configure(Catalogue(), 1)

    def configure(self, catalogue: Catalogue, interval_seconds: float) -> None:
        self._catalogue, self._interval, self._outages = catalogue, interval_seconds, Outages(catalogue)
        self._batches = probe.batches(catalogue)
        self._hosts = [host for host in catalogue.hosts if host.runs_commands]
        self._watches = {unit.name: self._watch(unit) for unit in catalogue}
        self._vitals = {host: reading for host, reading in self._vitals.items() if host in self._hosts}
        self._reads = {key: read for key, read in self._reads.items() if not read.task.done()}
        self._woken.set()

    def _watch(self, unit: Unit) -> _Watch:
        old = self._watches.get(unit.name)
        if old and (old.unit.host, old.unit.kind) == (unit.host, unit.kind):
            return replace(old, unit=unit)
        return _Watch(unit, Memory(None if old else self._chronicle.last_runs.get(unit.name)))

    async def run(self, after_each: Callable[[], None]) -> None:
        try:
            for number in count():
                self._woken.clear()
                self._swept = monotonic()
                await self.sweep(min(self._interval, SWEEP_SECONDS), all_hosts=number % _POLLS_TO_A_HOST_READING == 0)
                self._saw(*self._hosts)
                after_each()
                timer = asyncio.get_running_loop().call_later(
                    self._swept + self._interval - monotonic(), self._woken.set
                )
                await self._woken.wait()
                timer.cancel()
        finally:
            for read in self._reads.values():
                read.task.cancel()
            await asyncio.gather(*(read.task for read in self._reads.values()), return_exceptions=True)

    def is_stuck(self) -> bool:
        waiting = (read.began for read in self._reads.values() if not read.task.done())
        # Not on the boot clock, by which a suspend would look like a hang.
        return monotonic() - min((self._swept, *waiting)) > _STUCK_SECONDS

    async def sweep(self, seconds: float = SWEEP_SECONDS, all_hosts: bool = True) -> None:
        """Reads every unit now. Whatever takes longer than this goes on by itself."""
        began, tasks = now(), [self._ask(batch) for batch in self._batches]
        tasks += (self._ask_host(host) for host in self._hosts if all_hosts or host not in self._vitals)
        if tasks:
            await asyncio.wait(tasks, timeout=min(seconds, _PROMPT_SECONDS))
        # A host's own reading tells whether it is the host that is silent, or only what its units ask of it.
        tasks += (self._ask_host(host) for host in self._hosts if self._outages.is_silent_since(host, began))
        if tasks:
            await asyncio.wait(tasks, timeout=max(began + seconds - now(), 0))

    async def look(self, unit: Unit) -> Reading[Condition]:
        """A reading that was begun after this call, as the unit's manager gave it."""
        asked, reading = now(), await probe.read(unit)
        self._keep(unit, reading, asked)
        self._saw(unit.host)
        self.on_reading()
        return reading

    async def current(self, unit: Unit, seconds: float = PATIENCE_SECONDS) -> Status:
        await self._freshen([[unit]], [[unit]], seconds)
        return self.status(unit)

    async def overview(self) -> Overview:
        eager = self._batches if len(self._batches) <= _MOST_BATCHES_ON_REQUEST else []
        quick = [batch for batch in eager if self._took(batch) < _HOPELESS_SECONDS]
        await self._freshen(self._batches, quick)
        for batch in (batch for batch in eager if batch not in quick and self._took(batch) < _WORTH_IT_SECONDS):
            self._ask(batch)  # too slow for this answer, and in time for the next
        return self.snapshot()

    async def vitals(self, host: Host) -> Reading[Vitals]:
        task = self._ask_host(host)
        await asyncio.wait([task], timeout=0 if self._outages.unreachable(host) else _HOST_PATIENCE_SECONDS)
        while not (task.done() or self._outages.unreachable(host) or _is_usable(self._vitals.get(host))):
            await asyncio.wait([task], timeout=PATIENCE_SECONDS)
        return self.last_vitals(host)

    def last_vitals(self, host: Host) -> Reading[Vitals]:
        reading = None if self._outages.unreachable(host) else self._vitals.get(host)
        return reading or Reading(Vitals(), now())

    def snapshot(self) -> Overview:
        troubles = {host.name: self._outages.unreachable(host) for host in self._catalogue.hosts}
        statuses = tuple(self._status(unit, troubles[unit.host.name]) for unit in self._catalogue)
        return Overview(statuses, tuple(self._outages.among(statuses)))

    def status(self, unit: Unit) -> Status:
        return self._status(unit, self._outages.unreachable(unit.host))

    def _status(self, unit: Unit, trouble: Reading[Condition] | None) -> Status:
        if trouble and isinstance(unit.kind, Program):
            unknown = replace(trouble.value, cause=f"{unit.host.name} is unreachable")
            return Status(unit, Reading(unknown, trouble.taken))
        return Status(unit, self._reading(unit) or Reading(Condition(State.UNKNOWN, "it has not been read yet"), now()))

    def _reading(self, unit: Unit) -> Reading[Condition] | None:
        return watch.reading if (watch := self._watches.get(unit.name)) else None

    def _cut_off(self, unit: Unit) -> Reading[Condition] | None:
        return self._outages.unreachable(unit.host) if isinstance(unit.kind, Program) else None

    async def _freshen(
        self, batches: Sequence[Sequence[Unit]], eager: Sequence[Sequence[Unit]], seconds: float = PATIENCE_SECONDS
    ) -> None:
        def lacking(batch: Sequence[Unit]) -> bool:
            return not self._cut_off(batch[0]) and not all(_is_usable(self._reading(unit)) for unit in batch)

        if tasks := [self._ask(batch) for batch in eager]:
            await asyncio.wait(tasks, timeout=seconds)
        needed = {self._ask(batch): batch for batch in batches if lacking(batch)}
        while waiting := [task for task, batch in needed.items() if not task.done() and lacking(batch)]:
            await asyncio.wait(waiting, timeout=PATIENCE_SECONDS)

    def _took(self, batch: Sequence[Unit]) -> float:
        read = self._reads.get(tuple(unit.name for unit in batch))
        return 0 if read is None else read.took if read.task.done() else max(read.took, monotonic() - read.began)

    def _ask(self, batch: Sequence[Unit]) -> asyncio.Task[None]:
        return self._start(tuple(unit.name for unit in batch), partial(self._read_batch, batch))

    def _ask_host(self, host: Host) -> asyncio.Task[None]:
        return self._start(host, partial(self._read_host, host))

    def _start(self, key: Hashable, work: Callable[[], Coroutine[None, None, None]]) -> asyncio.Task[None]:
        """Each read is a task of its own, so that a slow one delays no other and is never asked twice at once."""

        async def timed() -> None:
            try:
                await work()
            except Exception:  # its readings go stale, which says so
                log.exception("a read failed")
            read.took = monotonic() - read.began
            self.on_reading()

        last = self._reads.get(key)
        if last and not last.task.done():
            return last.task
        read = self._reads[key] = _Read(asyncio.create_task(timed()), monotonic(), last.took if last else 0)
        return read.task

    async def _read_host(self, host: Host) -> None:
        self._outages.asking(host)
        reading = self._vitals[host] = await vitals.read(host)
        self._saw(host)
        if reading.value == Vitals():  # so that the next poll asks again
            del self._vitals[host]
        self._chronicle.saw_vitals(host, reading)

    async def _read_batch(self, batch: Sequence[Unit]) -> None:
        asked, forgotten = now(), []
        for unit, reading in zip(batch, await probe.read_batch(batch), strict=True):
            watch = self._watches.get(unit.name)
            if watch and batch[1:] and reading.value.state is State.IDLE and asked >= watch.look_further_at:
                watch.look_further_at = asked + _FORGOTTEN_JOB_SECONDS
                forgotten.append(unit)
            else:
                self._keep(unit, reading, asked)
        self._saw(batch[0].host)
        await asyncio.gather(*map(self.look, forgotten))

    def _saw(self, *hosts: Host) -> None:
        """After every read, so that an outage between two polls is on record if she could have spoken of it."""
        for host in (host for host in hosts if host.ssh):
            self._chronicle.saw_host(host, self._outages.unreachable(host) is None)

    def _keep(self, unit: Unit, reading: Reading[Condition], asked: float) -> None:
        watch = self._watches.get(unit.name)
        if watch and asked >= watch.asked and (watch.unit.host, watch.unit.kind) == (unit.host, unit.kind):
            watch.asked, watch.reading = asked, watch.memory.judge(watch.unit, reading)
            if reading.value.state is State.WORKING:
                watch.look_further_at = 0
            self._chronicle.saw_unit(unit.name, watch.reading, watch.memory.crashes, watch.memory.last_run)


def _is_usable(reading: Reading[object] | None) -> bool:
    return reading is not None and not reading.is_stale(now())
