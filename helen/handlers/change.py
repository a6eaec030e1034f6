"""Restart, start, stop and run. A handler only ever proposes: the actor runs what a yes confirms."""

from collections.abc import AsyncIterator

from channels.replies import Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units.catalogue import Verb


async def handle(call: Call) -> AsyncIterator[Reply]:
    assert call.request.action
    yield await call.lab.actor.consider(call.request.action, call.source)


def _capability(
    verb: Verb, doing: str, done: str, sentences: tuple[str, ...], summary: str, *examples: str
) -> Capability:
    shared = (
        f"{{beginning}} [the] {{unit}} [<sort>] [<on_host>] [please] <{verb}> [it]",
        f"(try|have (a|another) go at) {doing} <unit>",
        f"[[over] on [the] {{host}}] <{verb}> [<unit>|<the> {{end}}]",
        f"((would|do) you|{{beginning}}) mind {doing} <unit>",
        f"(<i_want>|get|can (i|we) (have|get)) <known> {done}",
    )
    usual = (f"{verb.capitalize()} {{unit}}.", f"Please {verb} {{unit}}.", f"Can you {verb} {{unit}}?")
    return Capability(
        Intent(verb.value, verb.value, shared + sentences, needs_unit=True), handle, summary, usual + examples
    )


RESTART = _capability(
    Verb.RESTART,
    "(restarting|rebooting|bouncing)",
    "(restarted|rebooted|bounced)",
    (
        "give <unit> a [quick|little] (restart|reboot|kick|bounce)",
        "(do|try|<i_want>|can (i|we) (get|have)) a [quick] restart (of|on|for) <unit>",
        "<known> (needs|could use|could do with) (a [quick] (restart|reboot|kick|bounce)|restarting|to be restarted)",
        "{beginning} [a] quick restart (of|on|for) <known>",
        "(turn|switch) <unit> off and [then] [back] on [again]",
        "stop and [then] (start|restart) <unit>",
    ),
    "restart a unit",
    "Bounce {unit}.",
    "Reboot {unit}.",
    "Kick {unit}.",
)
START = _capability(
    Verb.START,
    "(starting|launching)",
    "(started|[back] [up and] running|back up|going)",
    (
        "(bring|start|fire|spin|boot) <unit> [back] (up|online)",
        "bring <unit> back",
        "(turn|switch) <unit> [back] on",
        "(put|pop|get) <known> [back] on",
    ),
    "start a unit",
    "Bring up {unit}.",
)
STOP = _capability(
    Verb.STOP,
    "(stopping|shutting down)",
    "(stopped|shut down)",
    ("(shut|take|bring|spin) <unit> (down|offline)", "(turn|switch|shut) <unit> off"),
    "stop a unit",
    "Shut down {unit}.",
)
RUN = _capability(
    Verb.RUN,
    "(running|rerunning)",
    "(run|rerun)",
    (
        "kick <unit> off",
        "(<run> <known> (manually|by hand|early)|fire off <known>)",
        "(<run>|do|take|make) (a|another) [new|quick] {unit}",
        "(retry <known>|try <known> again|give <known> another (go|try|run))",
    ),
    "run a job",
    "Re-run {unit}.",
)
