"""A host's memory, load, temperature and uptime."""

from collections.abc import AsyncIterator
from typing import Literal

from channels.replies import Gauge, MemoryUsers, Outage, Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units import vitals

_HOST = "[the|my] ({host}|server|machine|box)"
_THERE = "[<on_host>]"
_MEMORY = "(memory|ram)"
_OF_A_HOST = r"^(?=.*\b(HOST|you|your|the (cpu|processor|server|machine|box))\b).*"


def _unreachable(call: Call) -> Outage | None:
    outages = call.lab.poller.snapshot().on(call.host).outages
    return next((outage for outage in outages if outage.sort == "unreachable"), None)


async def users(call: Call) -> AsyncIterator[Reply]:
    yield _unreachable(call) or MemoryUsers(call.host, await vitals.memory_users(call.host))


def _gauge(
    which: Literal["memory", "load", "temperature", "uptime"],
    noun: str,
    hint: str,
    sentences: tuple[str, ...],
    *examples: str,
) -> Capability:
    async def handle(call: Call) -> AsyncIterator[Reply]:
        reading = await call.lab.poller.vitals(call.host)
        yield _unreachable(call) or Gauge(call.host, reading, which)

    plain = f"[<show>] ([the|my] {noun} [like|looking|doing] {_THERE}|[the] ({{host}}|{{hosts}}) {noun})"
    return Capability(Intent(which, which, (plain, *sentences), hint=hint), handle, f"read {which}", examples)


MEMORY = _gauge(
    "memory",
    f"([free] {_MEMORY} [usage|use])",
    rf"{_OF_A_HOST}\b(memory|ram)\b|\b(my|free|enough) (memory|ram)$|\bmemory pressure",
    (
        f"[<tell_me>] how much [free] {_MEMORY} [is [there]|do (i|we) have|(does|has|is) {_HOST} [have|got|using]]"
        f" [left|free|available|[being] used|in use] {_THERE}",
        f"(am i|are we|is {_HOST}) ([running] (out of|low on|short of) {_MEMORY}|swapping) {_THERE}",
    ),
    "How much memory is free on {host}?",
)
LOAD = _gauge(
    "load",
    "([cpu|system|processor] load [average]|(cpu|processor) (usage|use))",
    rf"{_OF_A_HOST}\b(load(ed)?|busy|maxed|pegged|how hard|strain|working hard|cpu|processor)\b",
    (
        "<show> [the] (cpu|processor) [<on_host>]",
        f"how (busy|loaded) is ({_HOST}|the cpu {_THERE})",
        f"is {_HOST} (busy|overloaded|under [heavy] load)",
    ),
    "What's the load on {host}?",
)
TEMPERATURE = _gauge(
    "temperature",
    "((cpu|processor|server) (temperature|temp|temps))",
    rf"^(?!.*\b(disks?|drives?|gpu)\b)({_OF_A_HOST}\b(temp|temperatures?|hot|warm|cool|toasty|overheat\w*"
    r"|degrees)\b|.*\btemps\b)",
    (
        "[<show>] ([the] (temperature|temp|temps) <on_host>|[the] ({host}|{hosts}) (temperature|temp))",
        f"(how (hot|warm)|what temperature) is ({_HOST}|the (cpu|processor) {_THERE}) [running]",
        f"is ({_HOST}|the cpu {_THERE}) ([running|getting] [too] (hot|warm)|overheating)",
    ),
    "How hot is {host}?",
)
UPTIME = _gauge(
    "uptime",
    "(uptime|up time)",
    r"^(?=.*\b(HOST|your))(?!.*\b(fill|memory|ram|disks?|space)).*\b(uptime|(when|since|without)\b.*\b(re)?(boot|start)"
    r"|(HOST|your machine) (is )?(\w+ )?(up|on|online|awake|alive)\b(?! [tm]))",
    (
        f"(how (long|many days) has {_HOST} been (up|running|on|online) [for]|time since [the] {{host}} [last]"
        " (booted|rebooted))",
        f"when (did|was) {_HOST} [last] (boot|booted|rebooted|restarted) [last]",
        "(is [the] {host}|<tell_me> (if|whether) [the] {host} is) [still|back] (up|down|online|offline|on|off|alive"
        "|awake|asleep|reachable|unreachable|running|there) [yet]",
        "(has|did) [the] {host} (gone down|go down|come back [up]|come up) [yet]",
        "(can you (reach|see) [the] {host}|(did|has) [the] {host} (wake|woken) [up] [yet])",
    ),
    "How long has {host} been up?",
    "Is {host} up?",
)
MEMORY_USERS = Capability(
    Intent(
        "memory users",
        "memory",
        (
            "[<tell_me>] (what|who|(what|which) (process|program|service|app)) (is (eating|using|hogging|taking"
            f"|consuming)|uses|eats) [up] [all [of]|so much] [the|my] [most] {_MEMORY} {_THERE}",
            f"(where is [all] (the|my) {_MEMORY} going|[<show>] [the] (top {_MEMORY} users|{_MEMORY} hogs)) {_THERE}",
        ),
        hint=r"\b(eat|hog|chew|gobbl|consum|(what|who) is (us|tak))\w* .*\b(memory|ram)\b|\b(memory|ram) (hog|user)",
    ),
    users,
    "say what uses the memory",
    ("What's eating memory on {host}?",),
)
