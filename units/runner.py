"""Runs a fixed command on a host: here, or over that host's one SSH connection."""

import asyncio
import contextlib
import shlex
from collections.abc import AsyncIterator

from units import child
from units.catalogue import HERE, Host
from units.process import Argv, Ran
from units.ssh import Connection

READ_SECONDS = 10.0
_connections: dict[Host, Connection] = {}


def for_a_person(host: Host, argv: Argv) -> str:
    return shlex.join(("ssh", host.ssh, shlex.join(argv)) if host.ssh else argv)


def connection(host: Host) -> Connection:
    if host not in _connections:
        _connections[host] = Connection(host)
    return _connections[host]


async def run(host: Host, argv: Argv, timeout_seconds: float = READ_SECONDS) -> Ran:
    return await (child.run(argv, timeout_seconds) if host == HERE else connection(host).run(argv, timeout_seconds))


@contextlib.asynccontextmanager
async def connections() -> AsyncIterator[None]:
    """Closes every connection at the end of the block."""
    try:
        yield
    finally:
        await asyncio.gather(*(_connections.pop(host).close() for host in list(_connections)))
