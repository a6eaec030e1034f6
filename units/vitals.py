"""A host's disks, memory, load, temperature and uptime in one command, and what is using them."""

import re
import shlex
from collections import defaultdict
from dataclasses import dataclass

from units import disk, runner
from units.catalogue import Host
from units.reading import Reading, now

# Only the processor's sensors: reading a drive's can keep it from spinning down.
_SENSORS = (
    "for d in /sys/class/hwmon/*; do read -r n <$d/name && case $n in coretemp|k10temp|zenpower|cpu_thermal"
    "|soc_thermal)"
    " read -r t <$d/temp1_input && echo temperature $t;; esac; done 2>/dev/null"
)
_FILES = "grep -HE '^(Mem|cpu[0-9]|[0-9])' /proc/meminfo /proc/loadavg /proc/uptime /proc/stat"
ARGV = ("sh", "-c", f"{_FILES}; {_SENSORS}; exec {shlex.join(disk.ARGV)}")
# Names and not command lines, which can hold passwords. Private memory, since a sum would count shared pages often.
PROCESSES_ARGV = ("sh", "-c", "cat /proc/[0-9]*/status 2>/dev/null | grep -aE '^(Name|RssAnon):'")
_MOST_PROGRAMS = 10
LIFETIME_SECONDS = 150.0


@dataclass(frozen=True)
class Vitals:
    """Whatever could not be read is empty."""

    disks: tuple[disk.Disk, ...] = ()
    memory_bytes: int | None = None
    available_bytes: int | None = None
    load: float | None = None
    cores: int = 0
    celsius: float | None = None
    uptime_seconds: float | None = None

    @property
    def memory_percent(self) -> int | None:
        if not self.memory_bytes or self.available_bytes is None:
            return None
        return round(100 - 100 * self.available_bytes / self.memory_bytes)


def parse(output: str) -> Vitals:
    def numbers(lead: str) -> list[float]:
        return [float(number) for number in re.findall(rf"^{lead} *([0-9]{{1,18}}(?:\.[0-9]+)?)", output, re.MULTILINE)]

    total, available = (numbers(f"/proc/meminfo:{name}:") for name in ("MemTotal", "MemAvailable"))
    return Vitals(
        disk.parse(output),
        next((int(kilobytes) * 1024 for kilobytes in total), None),
        next((int(kilobytes) * 1024 for kilobytes in available), None),
        next(iter(numbers("/proc/loadavg:")), None),
        len(numbers("/proc/stat:cpu")),
        max((thousandths / 1000 for thousandths in numbers("temperature")), default=None),
        next(iter(numbers("/proc/uptime:")), None),
    )


async def read(host: Host) -> Reading[Vitals]:
    taken = now()
    return Reading(
        parse((await runner.run(host, ARGV)).stdout) if host.runs_commands else Vitals(),
        taken,
        lifetime=LIFETIME_SECONDS,
    )


async def memory_users(host: Host) -> Reading[tuple[tuple[str, int], ...]]:
    """Programs by the private bytes of all their processes, largest first."""
    taken, used = now(), defaultdict[str, int](int)
    listing = (await runner.run(host, PROCESSES_ARGV)).stdout if host.runs_commands else ""
    for name, kilobytes in re.findall(r"^Name:\t(.+)\nRssAnon:\s+([0-9]+)", listing, re.MULTILINE):
        used[name] += int(kilobytes) * 1024
    return Reading(tuple(sorted(used.items(), key=lambda row: -row[1])[:_MOST_PROGRAMS]), taken)
