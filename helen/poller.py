"""Keeps the current reading of every unit."""

import asyncio
from collections.abc import Iterable, Sequence

from channels.replies import Overview, Status
from units import probe
from units.catalogue import Catalogue, Unit
from units.condition import Condition, State
from units.reading import Reading, now

PATIENCE_SECONDS = 0.06
"""How long an answer waits for a new reading when there is a usable one already."""


class Poller:
    def __init__(self, catalogue: Catalogue, interval_seconds: float) -> None:
        self._catalogue, self._interval = catalogue, interval_seconds
        self._batches = probe.batches(catalogue)
        self._readings: dict[str, Reading[Condition]] = {}
        self._under_way: dict[tuple[str, ...], asyncio.Task[None]] = {}

    async def run(self) -> None:
        try:
            while True:
                self._refresh(self._batches)
                await asyncio.sleep(self._interval)
        finally:
            for task in self._under_way.values():
                task.cancel()

    async def look(self, unit: Unit) -> Reading[Condition]:
        """A reading that was begun after this call."""
        reading = await probe.read(unit)
        self._keep(unit, reading)
        return reading

    async def current(self, unit: Unit) -> Status:
        await self._freshen([[unit]])
        return self._status(unit)

    async def overview(self) -> Overview:
        await self._freshen(self._batches)
        return self.snapshot()

    def snapshot(self) -> Overview:
        return Overview(tuple(map(self._status, self._catalogue)))

    def _status(self, unit: Unit) -> Status:
        unread = Reading(Condition(State.UNKNOWN, "it has not been read yet"), now())
        return Status(unit, self._readings.get(unit.name, unread))

    async def _freshen(self, batches: Sequence[Sequence[Unit]]) -> None:
        if tasks := self._refresh(batches):
            await asyncio.wait(tasks, timeout=PATIENCE_SECONDS)
        needed = [task for task, batch in zip(tasks, batches, strict=True) if not all(map(self._is_usable, batch))]
        if needed:
            await asyncio.wait(needed)

    def _is_usable(self, unit: Unit) -> bool:
        return unit.name in self._readings and not self._readings[unit.name].is_stale(now())

    def _refresh(self, batches: Iterable[Sequence[Unit]]) -> list[asyncio.Task[None]]:
        """Each batch is a task of its own, so that a slow one delays no other and is never asked twice at once."""
        tasks = []
        for batch in batches:
            names = tuple(unit.name for unit in batch)
            if names not in self._under_way or self._under_way[names].done():
                self._under_way[names] = asyncio.create_task(self._read(batch))
            tasks.append(self._under_way[names])
        return tasks

    async def _read(self, batch: Sequence[Unit]) -> None:
        for unit, reading in zip(batch, await probe.read_batch(batch), strict=True):
            self._keep(unit, reading)

    def _keep(self, unit: Unit, reading: Reading[Condition]) -> None:
        if reading.taken >= self._readings.get(unit.name, reading).taken:
            self._readings[unit.name] = reading
