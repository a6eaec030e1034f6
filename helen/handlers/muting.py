"""Silencing alerts for a while, and undoing that."""

from collections.abc import AsyncIterator
from datetime import datetime, time, timedelta

from channels.phrases import Phrase
from channels.replies import Outage, Reply, Silences, Standing
from helen.alerts.silences import LONGEST_SECONDS, USUAL_SECONDS
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units.action import Tier
from units.reading import now

_ALERTS = "(alerts|alert|alarms|notifications|warnings|alerting)"
_ALL = f"([all [of]] [the|my|your] {_ALERTS}|everything)"
_ONE = "(<known>|[the|my] {host})"
_ITS = f"({_ONE} [{_ALERTS}]|[the] ({{units}}|{{hosts}}) {_ALERTS}|[all] [the] {_ALERTS} (for|on|from|about) {_ONE})"
_FOR = "[[for] [the next|about] {duration}|for a (bit|while)|for now]"
_OVERNIGHT = "((until|till) ([the] morning|tomorrow [morning])|[for] tonight|overnight|for the night)"
_MORNING = time(8)
_THAT_ONE = f"it [is {_ALERTS}]"  # "its" has become "it is"
_MUTE = "(mute|silence|snooze|hush)"
_NAGGING = "(stop|quit) ((nagging|bugging|pestering|telling|reminding|warning|bothering|going on) [me]|alerting me)"


def _muted(call: Call, subjects: list[str | None]) -> Silences:
    seconds = call.request.seconds or USUAL_SECONDS
    if call.request.intent is MUTE_OVERNIGHT.intent:
        present = datetime.now(call.lab.zone)
        morning = datetime.combine(present.date() + timedelta(present.time() >= _MORNING), _MORNING, call.lab.zone)
        seconds = morning.timestamp() - present.timestamp()
    return Silences(call.lab.muting.begin(subjects, seconds), "capped" if seconds > LONGEST_SECONDS else "begun")


async def mute(call: Call) -> AsyncIterator[Reply]:
    named = call.request.unit or call.request.host
    yield _muted(call, [named.name if named else None])


async def acknowledge(call: Call) -> AsyncIterator[Reply]:
    """Only what is wrong now, so that a new fault still alerts."""
    found = (await call.lab.poller.overview()).findings(now())
    names: list[str | None] = [item.host.name if isinstance(item, Outage) else item.unit.name for item in found]
    yield _muted(call, list(dict.fromkeys(names))) if names else Standing(Phrase.NOTHING_TO_MUTE)


async def unmute(call: Call) -> AsyncIterator[Reply]:
    unit, host, muting = call.request.unit, call.request.host, call.lab.muting
    subjects = None
    if unit:
        subjects = {unit.name}
    elif host:
        subjects = {host.name, *(unit.name for unit in call.lab.catalogue if unit.host == host)}
    yield Silences(muting.end(subjects), "ended", len(muting.current()))


async def listing(call: Call) -> AsyncIterator[Reply]:
    yield Silences(call.lab.muting.current())


def _mutes(how_long: str) -> tuple[str, ...]:
    return (
        f"({_MUTE} ({_ALL}|{_ITS})|put ({_ALL}|{_ONE}) on mute) {how_long}",
        f"(pause|suppress|turn off|switch off|stop|no [more]) [all] [the] ({_ALERTS} [(for|on|from|about) {_ONE}]"
        f"|({{unit}}|{{host}}) {_ALERTS}) {how_long}",
        f"({_NAGGING}|shut up|(be|keep|stay) quiet|do not (alert|tell|bother|nag|wake) me) about [the|my]"
        f" ({{unit}}|{{host}}) {how_long}",
        f"(turn|switch) [all] [the|my] {_ALERTS} off {how_long}",
        f"i do not want to hear about [the|my] ({{unit}}|{{host}}) {how_long}",
        f"i know [the] ({{unit}} is|{{units}}|{{host}} is|{{hosts}}) <bad> [so] ({_NAGGING} [about it]"
        f"|{_MUTE} {_THAT_ONE}) {how_long}",
        f"i am (working on|fixing|updating) [the|my] ({{unit}}|{{host}}) [so] {_MUTE} {_THAT_ONE} {how_long}",
        f"i know about [the|my] ({{unit}}|{{host}}) [so] {_NAGGING} [about it] {how_long}",
    )


MUTE = Capability(
    Intent(
        "mute",
        "mute",
        (*_mutes(_FOR), f"({_MUTE} [for]|(be quiet|[do] shut up|do not disturb [me]) for) {{duration}}"),
        tier=Tier.T1,
    ),
    mute,
    "mute alerts for a while",
    ("Mute alerts for an hour.", "Mute {unit} for an hour.", "Mute {host} for an hour."),
)
MUTE_OVERNIGHT = Capability(
    Intent("mute overnight", "mute", _mutes(_OVERNIGHT), tier=Tier.T1), mute, "", ("Mute alerts until the morning.",)
)
ACKNOWLEDGE = Capability(
    Intent(
        "acknowledge",
        "mute",
        (
            f"[i know] [i know] ({_NAGGING} [about (it|that)]|enough [with the] (nagging|{_ALERTS})) {_FOR}",
            f"(acknowledge|ack) [the|that|all] {_ALERTS}",
        ),
        tier=Tier.T1,
    ),
    acknowledge,
    "mute what is wrong now",
    ("I know, stop nagging.",),
)
UNMUTE = Capability(
    Intent(
        "unmute",
        "unmute",
        (
            f"(unmute|un mute|unsilence|unsnooze|stop (muting|silencing)) [{_ALL}|{_ITS}]",
            f"((resume|restore|reenable|re enable) [all] [the|my] {_ALERTS} [(for|on) {_ONE}]"
            f"|(turn|switch|put) ({_ALL}|{_ONE} {_ALERTS}) back on [for {_ONE}])",
            f"(take ({_ALL}|{_ONE}) off mute|[<i_want>] [the] [{{unit}}|{{host}}] {_ALERTS} (back [on]|on) [for"
            f" {_ONE}])",
            f"i [have] fixed [the|my] ({{unit}}|{{host}}) [so] [you can] unmute {_THAT_ONE}",
            f"(resume|restore|reenable|re enable|enable) {_ONE} {_ALERTS}",
            f"(turn|switch|put) [the] {_ALERTS} (for|on|from) {_ONE} back on",
            f"(start (alerting|telling|nagging|warning)|alert|nag) [me] [about {_ONE}] again",
            "(cancel|undo|end|lift|clear|remove) [all] [the|that] (mute|mutes|silence|silences|snooze) [(on"
            f"|for) {_ONE}]",
        ),
        tier=Tier.T1,
    ),
    unmute,
    "unmute",
    ("Unmute everything.", "Unmute {unit}."),
)
MUTED = Capability(
    Intent(
        "muted",
        "muted",
        (
            f"(what [{_ALERTS}]|which ({_ALERTS}|units|services|hosts)) (is|are|have (i|you|we)) [still]"
            " (muted|silenced|snoozed) [at the moment]",
            f"((is|are) (anything|[the|any] {_ALERTS}|{_ONE})|have (i|you|we) got anything) [still] (muted|silenced"
            "|snoozed) [at the moment]",
            "([<show>|list|are there] [the|any] [active|current] (mutes|silences)|(show me|list|tell me) what"
            " is muted)",
        ),
        hint=r"\b(muted|silenced|snoozed|on mute|mutes|silences|quiet about)\b"
        rf"|\b{_ALERTS} .*\b(off|paused|suppressed)\b",
    ),
    listing,
    "say what is muted",
    ("What's muted?",),
)
