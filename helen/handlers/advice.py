"""Questions about an action. They are answered, and propose nothing."""

from collections.abc import AsyncIterator

from channels.replies import Advice, Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units.action import Action
from units.catalogue import Verb
from units.reading import Reading


async def handle(call: Call) -> AsyncIterator[Reply]:
    request = call.request
    assert request.unit
    action = Action(request.mentions or Verb.STOP, request.unit)
    if request.intent is HOW.intent:
        yield Advice(action, "command")
        return
    reading = (await call.lab.poller.current(action.unit)).reading
    yield Advice(action, "cost", Reading(await call.lab.actor.spread(action, reading.value), reading.taken))


COST = Capability(
    Intent(
        "cost",
        "cost",
        (
            "what (happens|(will|would) (happen|break)|breaks) (if|when) (i|you|we) <VERB> <known>",
            "(what [else] (is affected|goes down|stops|restarts) (if|when) (i|you|we) <VERB> <known>)",
            "what (depends on|needs|relies on) <known>",
            "(what if (i|you|we)|(is it|would it be) (safe|ok|a good idea|wise) to) <VERB> <known>",
        ),
        hint=r"^(?=.*\b(restart|reboot|bounc|stop|kill|shut|t(oo|a)ke? .*down|turn.* off))"
        r".*\b(break\w*|affect\w*|impact|effects?|consequences?|knock on|blast radius|what else|happen|safe\w*|lose"
        r"|stops? working|go(es)? down|matter|needs? it|rel(y|ies))\b",
        needs_unit=True,
    ),
    handle,
    "say what an action reaches",
    ("What breaks if I restart {unit}?", "What happens if I restart {unit}?"),
)
HOW = Capability(
    Intent(
        "how",
        "how",
        (
            "(how (do|would|can|should) (i|you|we)|[(tell|show) me] how to) <VERB> <known> [myself|by hand|manually]",
            "(<show> the command to|are you (able|allowed) to) <VERB> <known>",
        ),
        needs_unit=True,
    ),
    handle,
    "show an action's command",
    ("How do I restart {unit}?",),
)
