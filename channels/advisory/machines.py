"""A host's disks, memory, load, temperature and uptime."""

from pathlib import PurePath

from channels import replies as r
from channels.advisory.brevity import fit
from channels.wording import ago, capital, count, duration, listed, sayable, size
from units.vitals import Vitals


def _disk_name(mount: str) -> str:
    return sayable(PurePath(mount).name) or "root"


def disk_space(space: r.DiskSpace, at: float) -> str:
    disks, checked = space.reading.value.disks, f"checked {ago(space.reading, at)}"
    if not disks or space.reading.is_stale(at):
        return "" if space.page else f"Disk space on {space.host.name} is unknown, last {checked}."
    if space.page >= len(disks):
        return ""
    disk = disks[space.page]
    name = _disk_name(disk.mount)
    subject = f"The fullest disk on {space.host.name}, {name}," if disks[1:] and not space.page else ""
    subject = subject or f"The {name} disk on {space.host.name}"
    return f"{subject} is {disk.percent_full} percent full, with {size(disk.free_bytes)} free, {checked}."


def gauge(reply: r.Gauge, at: float) -> str:
    told = None if reply.reading.is_stale(at) else _gauge(reply.which, reply.host.name, reply.reading.value)
    return f"{told or f'I have no {reply.which} reading from {reply.host.name}'}, checked {ago(reply.reading, at)}."


def _gauge(which: str, host: str, vitals: Vitals) -> str | None:
    match which:
        case "memory" if vitals.memory_percent is not None:
            available = size(vitals.available_bytes or 0)
            return f"Memory on {host} is {vitals.memory_percent} percent used, with {available} available"
        case "load" if vitals.load is not None:
            return f"The load on {host} is {vitals.load:g}, on {count(vitals.cores, 'core')}"
        case "temperature" if vitals.celsius is not None:
            return f"The processor of {host} is at {vitals.celsius:.0f} degrees Celsius"
        case "uptime" if vitals.uptime_seconds is not None:
            return f"{capital(host)} has been up for {duration(vitals.uptime_seconds)}"
    return None


def memory_users(reply: r.MemoryUsers, at: float) -> str:
    host, checked = reply.host.name, f"checked {ago(reply.reading, at)}"
    users = [f"{sayable(name, 2) or 'one program'} with {size(used)}" for name, used in reply.reading.value]
    if not users or reply.reading.is_stale(at):
        return f"I have no list of the processes on {host}, {checked}."
    return fit(*(f"The most memory on {host} goes to {listed(users[:most])}, {checked}." for most in (2, 1)))


def forecast(reply: r.Forecast, at: float) -> str:
    trend, checked = reply.reading.value, f"checked {ago(reply.reading, at)}"
    if not trend.enough:
        return f"My history of that disk is too short to say, at {duration(trend.span_seconds)}, {checked}."
    fate = "is not filling up" if trend.seconds_left is None else f"is full in about {duration(trend.seconds_left)}"
    disk, rate = f"{_disk_name(reply.mount)} disk", f"At the rate of the last {duration(trend.span_seconds)}"
    subjects = (f"the {disk} on {reply.host.name}", f"the {disk}", "it")
    return fit(*(f"{rate}, {subject} {fate}, {checked}." for subject in subjects))
