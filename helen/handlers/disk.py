"""Disk space."""

from collections.abc import AsyncIterator

from channels.replies import DiskSpace, Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units import disk
from units.catalogue import HERE

_SPACE = "((disk|drive|storage|free [disk]) (space|usage|use)|storage|space|disk|disks)"
_DISK = "[the|my] (disk|disks|drive|drives|hard drive|storage)"
_THERE = f"[<on_host>|on {_DISK} [<on_host>]]"


async def handle(call: Call) -> AsyncIterator[Reply]:
    host = call.request.host or HERE
    yield DiskSpace(host, await disk.read(host))


DISK = Capability(
    Intent(
        "disk",
        "disk",
        (
            f"[<show>] [the|my] {_SPACE} [status|left|like|looking|doing|situation] {_THERE}",
            f"[<tell_me>] how much ({_SPACE}|room) [is [there]|(do|have) (i|we) (have|got)|(i|we) have|does [the]"
            " {host} have]"
            f" [left|free|available|used|remaining] {_THERE}",
            f"how full (is|are) ({_DISK} {_THERE}|[the|my] {{host}})",
            f"(is|are) {_DISK} {_THERE} [nearly|almost|getting] (full|filling up) {_THERE}",
            f"(am i|are we|is [the] {{host}}) [running] (out of|low on) {_SPACE} {_THERE}",
            f"((do (i|we) have|is there) (enough|any) {_SPACE} [left]|how are we (doing|looking) (on|for) {_SPACE})"
            f" {_THERE}",
        ),
    ),
    handle,
    "read disk space",
    ("How much disk space is left?", "Disk space.", "How full is the disk?"),
)
