"""Whether anything is broken."""

from collections.abc import AsyncIterator

from channels.replies import Gauge, Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability

_ALL = (
    "(everything|things|it all|all|[the|my] (lab|homelab|home lab|services|units|system|systems|server|servers|rack))"
)
_TROUBLE = "(problem|problems|issues|failures|errors|faults|trouble|(failed|failing|broken) (units|services))"
_HERE = "[<on_host>|in the (lab|homelab)|today|at the moment|tonight]"


async def handle(call: Call) -> AsyncIterator[Reply]:
    overview, host = await call.lab.poller.overview(), call.request.host
    if host is None:
        yield overview
    else:
        there = overview.on(host)
        yield there if there.statuses or there.outages else Gauge(host, await call.lab.poller.vitals(host), "uptime")


OVERVIEW = Capability(
    Intent(
        "overview",
        "status",
        (
            f"[is|is there|<tell_me> if] (anything|something) [is] [else] (<bad>|wrong|on fire|amiss) {_HERE}",
            "(has|did) anything (<went_wrong>|broken|break|fail|crash|die|go down|gone (down|wrong)) [<on_host>|in the"
            " (lab|homelab)]",
            "[<tell_me>] what [else] has <went_wrong> [<on_host>|in the (lab|homelab)]",
            f"[<tell_me>] what [else] (is [still|currently] (<bad>|wrong|running)|needs [my] attention) {_HERE}",
            f"(which|what) (services|units) (are (<bad>|running|up)|[have] <went_wrong>) {_HERE}",
            f"([are there|is there|do (we|i) have] any {_TROUBLE}|(are|is) any (services|units|service) <bad>) {_HERE}",
            f"(is|are) [all] {_ALL} [still] <good> {_HERE}",
            "((everything|all [systems|services]) [is|are] <good>|are we (ok|good|all right)|check [on]"
            f" (everything|the lab|the homelab)) {_HERE}",
            f"how (is|are) {_ALL} [doing|looking|going|holding up] {_HERE}",
            "[<show>] [the|a] [overall|lab|system|full|quick] (status [report|check|update]|sitrep|health"
            f" check) {_HERE}",
            f"[<show>] [the] status of {_ALL}",
            "((how is|check [on]|[<show>] [the] status of) [the] {host} [doing]|(is) [the] {host} (ok|healthy"
            "|all right))",
            f"[is there] anything i (should|need to) (know|worry) about {_HERE}",
            "(are we all (green|good|ok)|[tell me] nothing is (<bad>|wrong|on fire))",
        ),
        hint=r"\b(everything|all|the (lab|homelab|servers|services))\b.* (running|working|good|green|healthy|ok|fine"
        r"|behaving|in order)\b(?!.* you$)|\bany(thing)? (\w+ )?(broken|failing|down|wrong|outages?|red|needs"
        r" (fixing|attention))( with the \w+)?$",
    ),
    handle,
    "say what is broken",
    ("Is anything broken?", "Anything broken?", "What's broken?", "Is everything okay?"),
)
