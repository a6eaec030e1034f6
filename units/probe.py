"""Takes readings of units: one command for each host and batch, then each unit's health check."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from units import runner
from units.catalogue import Check, Program, Unit
from units.condition import Condition, State
from units.process import Argv
from units.reading import Reading, now

NONSENSE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
"""What a parser raises on an answer that is not of the shape that it knows."""


def batches(units: Iterable[Unit]) -> list[list[Unit]]:
    grouped = defaultdict(list)
    for unit in units:
        grouped[unit.host, unit.kind.batch].append(unit)
    return list(grouped.values())


def read_argv(batch: Sequence[Unit]) -> Argv | None:
    programs = _programs(batch)
    return programs[0].read_argv(programs) if programs else None


async def read(unit: Unit) -> Reading[Condition]:
    return (await read_batch([unit]))[0]


async def read_batch(batch: Sequence[Unit]) -> list[Reading[Condition]]:
    # Timed from the asking, so that no reading looks fresher than it is.
    taken, kind = now(), batch[0].kind
    try:
        if isinstance(kind, Check):
            return [await kind.check()] * len(batch)
        conditions = await _run(batch)
        checked = {n: _with_health(u.health, conditions[n]) for n, u in enumerate(batch) if u.health is not None}
        for index, condition in zip(checked, await asyncio.gather(*checked.values()), strict=True):
            conditions[index] = condition
    except NONSENSE as error:
        conditions = [Condition(State.UNKNOWN, "the answer made no sense", output=repr(error))] * len(batch)
    return [Reading(condition, taken) for condition in conditions]


async def last_lines(unit: Unit) -> str:
    argv = unit.kind.log_argv()
    ran = argv and await runner.run(unit.host, argv)
    return ran.stdout + ran.stderr if ran else ""


async def last_death(unit: Unit) -> Reading[str] | None:
    argv = unit.kind.death_argv()
    try:
        return unit.kind.parse_death(await runner.run(unit.host, argv)) if argv else None
    except NONSENSE:
        return None


def _programs(batch: Sequence[Unit]) -> list[Program]:
    return [unit.kind for unit in batch if isinstance(unit.kind, Program)]


async def _run(batch: Sequence[Unit]) -> list[Condition]:
    programs = _programs(batch)
    ran = await runner.run(batch[0].host, programs[0].read_argv(programs))
    if ran.status is None:
        return [Condition(State.UNKNOWN, ran.trouble, output=ran.stderr)] * len(batch)
    conditions = programs[0].parse(programs, ran)
    if [condition.state for condition in conditions] == [State.IDLE] and (argv := programs[0].last_run_argv()):
        return [programs[0].parse_last_run(await runner.run(batch[0].host, argv), conditions[0])]
    return conditions


async def _with_health(health: Check, condition: Condition) -> Condition:
    if condition.state is not State.RUNNING or (answer := (await health.check()).value).state.is_well:
        return condition
    cause = "a certificate near its end" if answer.state is State.ALARM else answer.cause
    return replace(condition, state=State.UNHEALTHY, cause=cause)
