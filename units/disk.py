"""Disk space, from POSIX `df`."""

import re
from dataclasses import dataclass

from units import runner
from units.catalogue import Host
from units.probe import READ_SECONDS
from units.reading import Reading, now

ARGV = ("df", "-P", "-k", "-l", *(f"-x{kind}" for kind in ("tmpfs", "devtmpfs", "squashfs", "efivarfs", "iso9660")))
_ROW = re.compile(r"(?P<device>.+?)\s+\d+\s+\d+\s+(?P<free>-?\d+)\s+(?P<percent>\d+)%\s+(?P<mount>/.*)")


@dataclass(frozen=True)
class Disk:
    mount: str
    percent_full: int
    free_bytes: int


def parse(table: str) -> tuple[Disk, ...]:
    """Fullest first. A device that is mounted in several places counts once."""
    disks: dict[str, Disk] = {}
    for row in sorted(filter(None, map(_ROW.fullmatch, table.splitlines())), key=lambda row: len(row["mount"])):
        disks.setdefault(row["device"], Disk(row["mount"], int(row["percent"]), max(int(row["free"]), 0) * 1024))
    return tuple(sorted(disks.values(), key=lambda disk: -disk.percent_full))


async def read(host: Host) -> Reading[tuple[Disk, ...]]:
    """No disks means that they could not be read."""
    taken = now()
    return Reading(parse((await runner.run(host, ARGV, READ_SECONDS)).stdout), taken)
