"""Quotes the owner's runbooks."""

import asyncio
from collections.abc import AsyncIterator

from channels.phrases import Phrase
from channels.replies import Reply, Standing
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability

_NOTES = "(my|the|our) (notes|note|runbook|runbooks|run book|run books)"


async def handle(call: Call) -> AsyncIterator[Reply]:
    if call.lab.notes is None:
        yield Standing(Phrase.NO_NOTES)
        return
    quote, searched = await asyncio.to_thread(call.lab.notes.search, call.request.topic)
    if quote:
        yield quote
    if searched.skipped or not quote:
        yield searched


NOTES = Capability(
    Intent(
        "notes",
        "notes",
        (
            f"(what (do|does) {_NOTES} (say|have)|(what is|[is there] anything) in {_NOTES}) (about|on|for) {{topic}}",
            f"(search|check|read [me]|look (in|through)|show me) {_NOTES} (for|about|on) {{topic}}",
            "(do i have [any] notes|any notes|what did i (write|note) [down] [in my notes]) (about|on) {topic}",
        ),
    ),
    handle,
    "quote your notes",
    ("What do my notes say about the UPS?",),
)
