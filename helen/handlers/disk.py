"""Disk space, and when it will run out."""

from collections.abc import AsyncIterator
from dataclasses import replace

from channels.replies import DiskSpace, Forecast, Reply, Status
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units.catalogue import Host, Unit
from units.disk import Filesystem
from units.forecast import forecast
from units.reading import Reading, now

_SPACE = "((disk|drive|storage|free [disk]) (space|usage|use)|storage|space|disk|disks)"
_DISK = "[the|my] (disk|disks|drive|drives|hard drive|storage)"
_NAMED = "[the|my] ({host}|{unit} [<on_host>])"
_THERE = f"[<on_host>|on {_DISK} [<on_host>]|on [the|my] {{unit}}]"
_WHICH = f"(it|that|{_DISK} [<on_host>]|{_NAMED} [disk|drive])"


async def handle(call: Call) -> AsyncIterator[Reply]:
    unit, poller = call.request.unit, call.lab.poller
    if unit and isinstance(unit.kind, Filesystem):
        yield await poller.current(unit)
    else:
        yield DiskSpace(call.host, await poller.vitals(call.host))


async def filling(call: Call) -> AsyncIterator[Reply]:
    host, mount = _which_disk(call)
    reading = await call.lab.poller.vitals(host)
    disk = next((disk for disk in reading.value.disks if mount in (None, disk.mount)), None)
    if disk is None or reading.is_stale(now()):
        yield DiskSpace(host, replace(reading, value=replace(reading.value, disks=())))
    else:
        history = call.lab.record.chronicle.free_bytes(host, disk.mount)
        yield Forecast(host, disk.mount, forecast(history, Reading(disk.free_bytes, reading.taken)))


def _which_disk(call: Call) -> tuple[Host, str | None]:
    """No mount point means the fullest."""
    match call.request.unit or call.request.host or next(reversed(call.last_said), None):
        case Unit(kind=Filesystem(mount), host=host) | Status(Unit(kind=Filesystem(mount), host=host)):
            return host, mount
        case DiskSpace(host, reading, page):
            return host, next((disk.mount for disk in reading.value.disks[page:]), None)
        case Forecast(host, mount):
            return host, mount
    return call.host, None


DISK = Capability(
    Intent(
        "disk",
        "disk",
        (
            f"[<show>] [the|my] {_SPACE} [status|left|like|looking|doing|situation] {_THERE}",
            f"[<tell_me>] how much ({_SPACE}|room) [is [there]|(do|have) (i|we) (have|got)|(i|we) have|does [the]"
            f" {{host}} have] [left|free|available|used|remaining] {_THERE}",
            f"how full (is|are) ({_DISK} {_THERE}|{_NAMED} [disk|disks|drive]|[the] {{hosts}} (disk|disks|drive))",
            f"(is|are) ({_DISK} {_THERE}|{_NAMED}) [nearly|almost|getting] (full|filling up) {_THERE}",
            f"(am i|are we|is [the] {{host}}) [running] (out of|low on) {_SPACE} {_THERE}",
            f"((do (i|we) have|is there) (enough|any) {_SPACE} [left]|how are we (doing|looking) (on|for) {_SPACE})"
            f" {_THERE}",
            "[<show>] [the] ({host}|{hosts}) disk [space|usage]",
        ),
        hint=r"^(?=.*\b(HOST|disks?|drives?|storage)\b).*\b(full|space|room|capacity|usage|used|free|left|looking|disks?)\b",
    ),
    handle,
    "read disk space",
    ("How much disk space is left?", "Disk space.", "How full is the disk?", "How full is {host}?"),
)
FILLING = Capability(
    Intent(
        "forecast",
        "forecast",
        (
            f"[at this rate] (when|how soon) (will|does|is) {_WHICH} [going to] (fill [up]|[be|get] full"
            "|run out [of (space|room)])",
            f"how (long|many days) [do (i|we) have] (until|till|before) {_WHICH} (fills [up]|is full|runs out"
            " [of space])",
            f"when (will|do) (i|we) run out of {_SPACE} {_THERE}",
            f"(how (fast|quickly) is {_WHICH} filling [up]|how long will the {_SPACE} {_THERE} last)",
        ),
        hint=r"^(?=.*\b(HOST|disks?|drives?|storage|space)\b)(?!.*\b(memory|ram)\b).*\b(forecast\w*|projection"
        r"|(when|will|going to|until|how (long|soon|fast|many))\b.*\b(full|fill\w*|runs? out|out of|last|(space"
        r"|room|storage) .*left|hit|reach))\b",
    ),
    filling,
    "work out when a disk fills",
    ("When will it fill up?", "When will {host} fill up?"),
)
