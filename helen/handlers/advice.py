"""Questions about an action. They are answered, and propose nothing."""

from collections.abc import AsyncIterator

from channels.replies import Advice, Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units.action import Action


async def handle(call: Call) -> AsyncIterator[Reply]:
    request = call.request
    assert request.unit and request.mentions
    yield Advice(Action(request.mentions, request.unit), "cost" if request.intent is COST.intent else "command")


COST = Capability(
    Intent(
        "cost",
        "cost",
        (
            "what (happens|(will|would) (happen|break)|breaks) (if|when) (i|you|we) <VERB> <known>",
            "(what if (i|you|we)|(is it|would it be) (safe|ok|a good idea|wise) to) <VERB> <known>",
        ),
        needs_unit=True,
    ),
    handle,
    "say what an action costs",
    ("What happens if I restart {unit}?",),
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
