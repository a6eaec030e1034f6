"""Writes what was found as a short, commented configuration that allows nothing."""

import asyncio
import ipaddress
from collections.abc import Iterator, Sequence
from contextlib import suppress

import yaml

from channels.text import one_line
from helen.config import Settings
from helen.errors import ConfigError, HelenError
from helen.gate.words import spoken_key
from units import discovery, runner, vitals
from units.catalogue import HERE, Host, Unit
from units.container import Container
from units.disk import Filesystem
from units.kubernetes import Workload
from units.systemd import Systemd, sibling

_HEAD = """\
# Made by `helen init`. Each key under `units:` is the name that you say: rename freely, and delete what you don't want.
# Everything is read-only until you add `allow`, like this:
#
#   jellyfin: {systemd: jellyfin.service, allow: [restart], cost: Anyone watching will be cut off.}
#
# A job takes `allow: [run]`, and `every: 26h` to make a late one a fault. Run `helen check` after any change.
"""
_FOOT = """
# alerts: {urls: ["ntfy://ntfy.lan/lab"]}
# reports: {at: ["07:00", "19:00"]}
"""


def hosts_from(arguments: Sequence[str]) -> list[Host]:
    given: dict[str, str] = {}
    for argument in arguments:
        name, _, destination = argument.rpartition("=")
        if given.setdefault(name or _name_for(destination, len(given)), destination) != destination:
            raise ConfigError(f"Two hosts would have one name. Name this one: --host NAME={one_line(destination)}")
    try:
        settings = Settings.model_validate({"hosts": {name: {"ssh": to} for name, to in given.items()}})
    except ValueError:
        raise ConfigError("--host takes an ssh destination, such as helen@atlas.lan, or NAME=DESTINATION.") from None
    return list(settings.catalogue().hosts)


def _name_for(destination: str, earlier: int) -> str:
    machine = destination.removeprefix("ssh://").rpartition("@")[2].partition(":")[0]
    with suppress(ValueError):
        ipaddress.ip_address(machine)
        return f"host {earlier + 1}"
    return machine.partition(".")[0]


async def survey(hosts: Sequence[Host]) -> list[Unit]:
    async def look_at(host: Host) -> list[discovery.Found]:
        ran = await runner.run(host, vitals.ARGV)
        if host.ssh and (ran.status is None or runner.connection(host).fence):
            cause = "it is fenced, which hides what it runs" if ran.status is not None else ran.trouble
            raise HelenError(f"Cannot look at {host.name}: {cause}. `ssh {host.ssh} true` must work with no prompt.")
        return [found for found in await discovery.everything(host) if not found.plumbing]

    async with runner.connections():
        groups = await asyncio.gather(*map(look_at, hosts))
    return discovery.named((found for group in groups for found in group), spoken_key)


def text(hosts: Sequence[Host], units: Sequence[Unit]) -> str:
    remote = [_line(host.name, {"ssh": str(host.ssh)}) for host in hosts if host.ssh]
    return "".join((_HEAD, *(["\nhosts:\n", *remote] if remote else ()), "\nunits:\n", *_units(hosts, units), _FOOT))


def _units(hosts: Sequence[Host], units: Sequence[Unit]) -> Iterator[str]:
    for host in hosts:
        yield f"  # {host.name}\n"
        where = {} if host == HERE else {"host": host.name}
        yield from (_line(unit.name, _keys(unit) | where) for unit in units if unit.host == host)


def _keys(unit: Unit) -> dict[str, str]:
    match unit.kind:
        case Systemd(name, scope, timer):
            plain = timer == sibling(name, "timer")
            keys = {"systemd": timer} if timer and plain else {"systemd": name} | ({"timer": timer} if timer else {})
            return keys | ({"scope": scope} if scope == "user" else {})
        case Container(name, engine):
            return {engine: name}
        case Workload(namespace, sort, name):
            return {"kubernetes": f"{namespace}/{sort}/{name}"}
        case Filesystem(mount):
            return {"disk": mount}
    raise TypeError(f"{unit.kind} is never discovered")


def _line(name: str, keys: dict[str, str]) -> str:
    return "  " + yaml.safe_dump({name: keys}, default_flow_style=None, sort_keys=False, width=1e9, allow_unicode=True)
