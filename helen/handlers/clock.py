"""The time and the date."""

from collections.abc import AsyncIterator
from datetime import datetime

from channels.replies import Clock, Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability


async def handle(call: Call) -> AsyncIterator[Reply]:
    yield Clock(datetime.now().astimezone(call.lab.zone), "time" if call.request.intent is TIME.intent else "date")


TIME = Capability(
    Intent(
        "time",
        "time",
        (
            "([<tell_me>] what time (is it|it is)|[<show>|<tell_me>|do you have|[have you] got] [the] [current]"
            " time|how late is it)",
        ),
    ),
    handle,
    "tell the time",
    ("What time is it?",),
)
DATE = Capability(
    Intent(
        "date",
        "date",
        (
            "[<tell_me>] (what|which) (day [of the (week|month)]|date|month|year) (is it|it is|is today|are we"
            " on) [today]",
            "<tell_me> what (the|todays) date is",
            "([<show>|<tell_me>|remind me of] [the|todays] (date|day) [today]|what is today)",
        ),
    ),
    handle,
    "tell the date",
    ("What's the date?", "What day is it?"),
)
