"""Waking a machine, and reading everything now. Neither changes anything durable."""

import logging
from collections.abc import AsyncIterator

from channels.phrases import Phrase
from channels.replies import PacketSent, Reply, Standing
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from helen.outages import SILENCE_SECONDS
from units.action import Tier
from units.wake import send_magic_packet

log = logging.getLogger(__name__)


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
    await call.lab.poller.sweep(SILENCE_SECONDS + 0.1)
    yield call.lab.poller.snapshot()


WAKE = Capability(
    Intent(
        "wake",
        "wake",
        (
            "(wake [up]|power (on|up)|(turn|switch) on|boot [up]) [the|my] {host}",
            "(wake [the|my] {host} up|(power|turn|switch) [the|my] {host} on)",
            "(send [a] (wake on lan|wake up|magic) [packet] to|wake on lan) [the|my] {host}",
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
            "((check|look|poll) (now|again)|(recheck|re check|refresh) [everything|the readings] {end}|check"
            " everything now)",
        ),
        tier=Tier.T1,
    ),
    check_now,
    "check everything now",
    ("Check now.",),
)
