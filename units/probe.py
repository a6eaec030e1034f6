"""Takes readings of units: one command for each host and batch, then each unit's health check."""

import asyncio
import ssl
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from units import runner
from units.catalogue import Unit
from units.condition import Condition, State
from units.reading import Reading, now

READ_SECONDS = 10.0
HEALTH_SECONDS = 3.0


def batches(units: Iterable[Unit]) -> list[list[Unit]]:
    grouped = defaultdict(list)
    for unit in units:
        grouped[unit.host, unit.kind.batch].append(unit)
    return list(grouped.values())


async def read(unit: Unit) -> Reading[Condition]:
    return (await read_batch([unit]))[0]


async def read_batch(batch: Sequence[Unit]) -> list[Reading[Condition]]:
    # Timed from the asking, so that no reading looks fresher than it is.
    taken = now()
    kinds = [unit.kind for unit in batch]
    ran = await runner.run(batch[0].host, kinds[0].read_argv(kinds), READ_SECONDS)
    try:
        if ran.status is None:
            conditions = [Condition(State.UNKNOWN, ran.trouble, output=ran.stderr)] * len(batch)
        else:
            conditions = kinds[0].parse(kinds, ran)
    except ValueError as error:
        conditions = [Condition(State.UNKNOWN, "the answer made no sense", output=str(error))] * len(batch)
    checked = await asyncio.gather(*map(_with_health, batch, conditions))
    return [Reading(condition, taken) for condition in checked]


_certificates = cache(ssl.create_default_context)


async def _with_health(unit: Unit, condition: Condition) -> Condition:
    if unit.health is None or condition.state is not State.RUNNING:
        return condition
    import httpx

    try:
        # A proxy's answer would say nothing about the unit, hence trust_env.
        async with (
            asyncio.timeout(HEALTH_SECONDS),
            httpx.AsyncClient(verify=_certificates(), trust_env=False) as client,
            client.stream("GET", unit.health) as response,
        ):
            if response.status_code < 400:
                return condition
            cause = f"HTTP status {response.status_code}"
    except (httpx.HTTPError, TimeoutError):
        cause = "no reply"
    return replace(condition, state=State.UNHEALTHY, cause=cause)
