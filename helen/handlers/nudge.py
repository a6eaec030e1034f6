"""Waking a machine, and reading everything now. Neither changes anything durable."""

import logging
from collections.abc import AsyncIterator

from channels.phrases import Phrase
from channels.replies import PacketSent, Reply, Standing
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units.action import Tier
from units.wake import send_magic_packet

log = logging.getLogger(__name__)
_EVERYTHING = (
    "(everything|the lot|[all] [the|your] [whole] (readings|checks|data|numbers|hosts|status|stats|sensors|lab))"
)


async def wake(call: Call) -> AsyncIterator[Reply]:
    if call.host.mac is None:
        yield Standing(Phrase.NO_MAC)
        return
    try:
        send_magic_packet(call.host)
    except OSError as error:
        log.error("cannot send to %s: %s", call.host.broadcast[0], error.strerror)
        yield Standing(Phrase.NOT_SENT)
    else:
        yield PacketSent(call.host)


async def check_now(call: Call) -> AsyncIterator[Reply]:
    await call.lab.poller.sweep()
    yield call.lab.poller.snapshot()


WAKE = Capability(
    Intent(
        "wake",
        "wake",
        (
            "(wake [up]|wol|power (on|up)|(turn|switch) on|(boot|start) [up]|(fire|spin|bring) up) [the|my] {host}",
            "(wake [the|my] {host} up|(power|turn|switch) [the|my] {host} [back] on|(bring|fire|start|boot) [the|my]"
            " {host} [back] (up|online))",
            "(send [a|the] (wake on lan|wake up|magic) [packet] to|wake on lan) [the|my] {host}",
            "([the|my] {host} is (asleep|off|sleeping)|i need [the|my] {host}) [so|<can_you>] (wake it [up]|(turn"
            "|power|switch) it on)",
        ),
        tier=Tier.T1,
    ),
    wake,
    "wake a machine",
    ("Wake {host}.", "Wake up {host}."),
)
CHECK_NOW = Capability(
    Intent(
        "check now",
        "refresh",
        (
            "((check|look|poll) (now|again)|(recheck|re check|repoll|rescan|refresh) ({end}|now)|(have|take)"
            " another look [at everything])",
            f"((check|poll|read|take|run) {_EVERYTHING} (again [now]|now)|(reread|re read|rescan|recheck|re check"
            "|repoll|poll|refresh)"
            f" {_EVERYTHING})",
            "((take|get [me]|grab|do|run) [a|some] (fresh|new|full) (readings|refresh|numbers|sweep|poll|look"
            "|check) [of the lab|at everything]"
            "|update [all] (your|the) (readings|stats|numbers))",
        ),
        tier=Tier.T1,
    ),
    check_now,
    "check everything now",
    ("Check now.",),
)
