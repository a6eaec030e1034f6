"""When a job runs next, and word of when it ends."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace

from channels.replies import Reply, Status
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units.condition import State
from units.reading import now

_UNDER_WAY = (State.WORKING, State.STARTING, State.STOPPING)
_LONGEST_PAUSE_SECONDS = 5.0
_MOST_BLIND_SECONDS = 120.0


async def next_run(call: Call) -> AsyncIterator[Reply]:
    assert call.request.unit
    # Only a unit's own reading is sure to take in its timer.
    yield Status(call.request.unit, await call.lab.poller.look(call.request.unit), "next run")


async def watch(call: Call) -> AsyncIterator[Reply]:
    unit, poller = call.request.unit, call.lab.poller
    assert unit
    reading = await poller.look(unit)
    askers = [doing.source for doing in call.lab.actor.under_way if doing.action.unit == unit]
    if reading.value.state not in _UNDER_WAY and not askers:
        yield poller.status(unit)
        return
    yield Status(unit, reading, "watching")
    if call.source in askers:
        return  # the outcome is owed to them already
    began = seen = now()
    while now() - seen < _MOST_BLIND_SECONDS:
        await asyncio.sleep(min(0.2 + (now() - began) / 20, _LONGEST_PAUSE_SECONDS))
        state = (await poller.look(unit)).value.state
        if state in _UNDER_WAY or any(doing.action.unit == unit for doing in call.lab.actor.under_way):
            seen = now()
        elif state is not State.UNKNOWN:
            break
    yield replace(poller.status(unit), note="watched")


NEXT_RUN = Capability(
    Intent(
        "next run",
        "schedule",
        (
            "[<tell_me>] (when|what time) is [the|my] next ({unit}|{name}) [run|job] [due|scheduled] [<on_host>]",
            "(when|what time) (does|will|is) <unit> [next] ([going to] run|due|scheduled [to run|for]) [next|again]",
            "when (will|does) the next {unit} (run|start|happen|be)",
            "(how long (until|till|before) the next {unit}|when is the next run of <unit>)",
        ),
        hint=r"\b(next|schedule|scheduled|due|(going to|will( .*)?) run"
        r"|(when|time|long)\b(?! (did|was|has|ago)).*\b((?<!last )runs?(?! last)|starts?|kicks? off|go off))\b",
        needs_unit=True,
    ),
    next_run,
    "say when a job runs next",
    ("When is the next {unit}?",),
)
WATCH = Capability(
    Intent(
        "watch",
        "watch",
        (
            "(tell me|let me know|notify me|ping me|say|shout) (when|once|as soon as) (<unit> (is (done|finished|over"
            "|complete|through)|has (finished|ended|completed)|finishes|ends|completes)|[the] {units} (done"
            "|finished|complete))",
            "(watch|keep an eye on) <known> [and (tell me|let me know) when it is (done|finished)]",
        ),
        hint=r"^(?=.*\b((tell|give|ping|notify|alert|message) me|let me know|to know)\b)"
        r".*\b(when|once|moment|soon as)\b(?! did)"
        r".*\b(done|finish(es|ed)|complete[sd]?|over|ends|wraps)\b",
        needs_unit=True,
    ),
    watch,
    "say when a job ends",
    ("Tell me when {unit} is done.", "Tell me when it's done."),
)
