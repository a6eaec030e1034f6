"""What she can do."""

from collections.abc import AsyncIterator

from channels.replies import Abilities, Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability


async def handle(call: Call) -> AsyncIterator[Reply]:
    yield Abilities(call.lab.abilities)


ABILITIES = Capability(
    Intent(
        "capabilities",
        "capabilities",
        (
            "what [else|things|(kind|kinds|sort) of things] (can you|do you [know how to]|are you (able|allowed)"
            " to) (do|<change>"
            "|control|help [me] with)",
            "((tell|show) me what you (can do|are capable of)|what are you (capable of|good for|for)|how can you"
            " help [me]|who are you)",
            "[<show>|list] [your|the] (capabilities|abilities|commands|features|skills)",
            "(help [me]|what [(sort|kind|kinds) of things] (can|do) i (say|ask [you])|(what|which) commands (do you"
            " (know|have|support"
            "|understand)|are there))",
            "(which|what) (units|services) (can you (<change>|control)|do you (know [about]|watch|manage))",
        ),
    ),
    handle,
    "list what I can do",
    ("What can you do?",),
)
