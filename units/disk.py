"""Disk space, from POSIX `df`."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from units.catalogue import Program
from units.condition import Condition, Measure, State, limited
from units.process import Argv, Ran

ARGV = ("df", "-P", "-k", "-l", *(f"-x{kind}" for kind in ("tmpfs", "devtmpfs", "squashfs", "efivarfs", "iso9660")))
FULL_PERCENT = 90.0
_ROW = re.compile(r"(?P<device>\S.*?) +\d+ +\d+ +(?P<free>-?\d+) +(?P<percent>\d+)% +(?P<mount>/.*)")


@dataclass(frozen=True)
class Disk:
    mount: str
    percent_full: int
    free_bytes: int


def _rows(table: str) -> Iterator[tuple[str, Disk]]:
    for row in filter(None, map(_ROW.fullmatch, table.splitlines())):
        yield row["device"], Disk(row["mount"], int(row["percent"]), max(int(row["free"]), 0) * 1024)


def parse(table: str) -> tuple[Disk, ...]:
    """Fullest first. A device that is mounted in several places counts once."""
    disks: dict[str, Disk] = {}
    for device, disk in sorted(_rows(table), key=lambda row: len(row[1].mount)):
        disks.setdefault(device, disk)
    return tuple(sorted(disks.values(), key=lambda disk: -disk.percent_full))


def mount_point(text: str) -> str:
    if not text.startswith("/") or not text.isprintable():
        raise ValueError("must be a mount point, such as /mnt/tank")
    return text.rstrip("/") or "/"


@dataclass(frozen=True)
class Filesystem(Program):
    mount: str
    above: float = FULL_PERCENT

    @property
    def batch(self) -> Hashable:
        return Filesystem

    def read_argv(self, batch: Sequence[Self]) -> Argv:
        return ("df", "-P", "-k", *(unit.mount for unit in batch))

    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        if ran.status not in (0, 1):
            return [Condition(State.UNKNOWN, "its disks could not be read", output=ran.stderr)] * len(batch)
        # For an empty mount point, df describes the disk beneath it.
        disks = {disk.mount: disk for _, disk in _rows(ran.stdout)}
        return [
            limited(Measure(disks[unit.mount].percent_full, "% full"), unit.above, None)
            if unit.mount in disks
            else Condition(State.MISSING, "nothing mounted there", output=ran.stderr)
            for unit in batch
        ]

    def inspect_argv(self) -> Argv:
        return ("df", "-h", self.mount)
