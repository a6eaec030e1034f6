"""Each host, its fence and its units."""

import asyncio
from collections.abc import AsyncIterator

from channels.wording import count, listed
from helen.owner.doctor import Result, rights
from units import fence, probe, runner, vitals
from units.catalogue import Catalogue, Host, Unit
from units.condition import Condition, State
from units.ssh import FENCED_OUT

_SSH_FIXES = {
    "its host key is new or changed": "Run `ssh {} true` yourself, and check the key before you accept it.",
    "it refused my key": "Put her public key in ~/.ssh/authorized_keys of {}. It must need no passphrase.",
}


async def check(catalogue: Catalogue) -> AsyncIterator[Result]:
    async with runner.connections():
        for done in [asyncio.create_task(_host(catalogue, host)) for host in catalogue.hosts]:
            for result in await done:
                yield result


async def _host(catalogue: Catalogue, host: Host) -> list[Result]:
    results, units, again = [], [unit for unit in catalogue if unit.host == host], f"Run `helen fence {host.name}`."
    if host.ssh:
        ran, part = await runner.run(host, vitals.ARGV), f"host {host.name}"
        if ran.status is None and ran.trouble != FENCED_OUT:
            fix = _SSH_FIXES.get(ran.trouble, "`ssh {} true` must work, with no prompt.").format(host.ssh)
            return [Result(part, "FAIL", " ".join([f"{ran.trouble}.", *ran.stderr.splitlines()[-1:]]), fix)]
        results.append(Result(part, "ok", "answers"))
        found, part = runner.connection(host).fence, f"fence on {host.name}"
        if found is None:
            results.append(Result(part, "unsure", "none, so her key can run anything there", again))
        elif found != fence.digest(fence.allowed(catalogue)[host]):
            return [*results, Result(part, "FAIL", "out of date", again)]
        else:
            results.append(Result(part, "ok", "matches the configuration"))

    batches = probe.batches(units)
    readings = await asyncio.gather(*map(probe.read_batch, batches))
    read = {
        unit: reading.value
        for batch, some in zip(batches, readings, strict=True)
        for unit, reading in zip(batch, some, strict=True)
    }
    unread = {unit: found for unit, found in read.items() if found.state in (State.UNKNOWN, State.MISSING)}
    results += _unread(host, unread)
    if len(read) > len(unread):
        results.append(Result(f"units on {host.name}", "ok", f"{count(len(read) - len(unread), 'unit')} can be read"))
    for unit in (unit for unit in units if unit.allow and unit not in unread):
        results.append(await rights.check(catalogue, unit))
    return results


def _unread(host: Host, unread: dict[Unit, Condition]) -> list[Result]:
    alike: dict[tuple[State, str], list[Unit]] = {}
    for unit, found in unread.items():
        alike.setdefault((found.state, found.cause), []).append(unit)
    results = []
    for (state, cause), units in alike.items():
        names, said = listed([unit.name for unit in units]), unread[units[0]].output.strip().splitlines()[-1:]
        by_hand = runner.for_a_person(host, probe.read_argv(units[:1]) or units[0].kind.inspect_argv())
        fix = (
            "Mend the name, `scope:` or `host:` in the configuration."
            if state is State.MISSING
            else f"Make this work: {by_hand}"
        )
        results.append(Result(f"units on {host.name}", "FAIL", " ".join([f"{names}: {cause or state}.", *said]), fix))
    return results
