"""Finds this machine's services, for a Helen who has no configuration."""

import asyncio
import re

from units import runner
from units.catalogue import HERE, Catalogue, Unit
from units.probe import READ_SECONDS
from units.systemd import Scope, Systemd, systemctl, unit_name

_LIST = ("list-units", "--type=service", "--state=running,failed,auto-restart", "--plain", "--no-legend", "--full")
_SCOPES: tuple[Scope, ...] = ("system", "user")


async def discover() -> Catalogue:
    """Each service that is running or has failed. None of them allows anything."""
    listings = await asyncio.gather(*(runner.run(HERE, systemctl(scope, *_LIST), READ_SECONDS) for scope in _SCOPES))
    units: dict[str, Unit] = {}
    for scope, listing in zip(_SCOPES, listings, strict=True):
        for line in listing.stdout.splitlines() if listing.status == 0 else ():
            try:
                service = unit_name(line.partition(" ")[0])
            except ValueError:
                continue
            base = " ".join(re.findall(r"[A-Za-z0-9]+", re.sub(r"\\x..", " ", service.removesuffix(".service")))[:5])
            name = f"user {base}" if scope == "user" and base in units else base
            while name in units:
                name = f"{base} {len(units)}"
            units[name] = Unit(name, Systemd(service, scope))
    return Catalogue(tuple(units.values()))
