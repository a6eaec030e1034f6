"""Follow-ups to her last reply."""

from collections.abc import AsyncIterator

from channels.advisory import more
from channels.phrases import Phrase
from channels.replies import Age, OnScreen, Proposal, Reply, Standing, oldest_reading
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability
from units.reading import now


async def repeat(call: Call) -> AsyncIterator[Reply]:
    for reply in call.last_said or [Standing(Phrase.NOTHING_SAID)]:
        # Asking to hear it again withdrew the proposal, so it cannot be asked again as if it stood.
        yield Standing(Phrase.ASK_AGAIN) if isinstance(reply, Proposal) else reply


async def tell_more(call: Call) -> AsyncIterator[Reply]:
    rest = next(filter(None, (more(reply, now()) for reply in reversed(call.last_said))), None)
    yield rest or Standing(Phrase.NOTHING_MORE if call.last_said else Phrase.NOTHING_SAID)


async def age(call: Call) -> AsyncIterator[Reply]:
    reading = min(filter(None, map(oldest_reading, call.last_said)), key=lambda reading: reading.taken, default=None)
    yield Age(reading) if reading else Standing(Phrase.NO_READING_GIVEN)


async def show(call: Call) -> AsyncIterator[Reply]:
    yield OnScreen(call.last_said) if call.last_said else Standing(Phrase.NOTHING_SAID)


def _follow_up(name: str, *sentences: str) -> Intent:
    return Intent(name, name, sentences, follows_up=True)


REPEAT = Capability(
    _follow_up(
        "repeat",
        "(say [that|it] again|repeat [that|it|yourself]|come again|pardon [me]|what (did you [just] say|was that))",
        "(i (did not (catch|hear|get)|missed) (that|you)|{beginning} [sorry] (what|huh) {end})",
    ),
    repeat,
    "repeat myself",
    ("Say that again.",),
)
MORE = Capability(
    _follow_up(
        "more",
        "([tell me|say] [a (bit|little)] more [about (that|it)]|[give me] [more|the] (details|detail)|what else"
        "|{beginning} go"
        " on {end})",
        "(elaborate|continue|keep going|(tell me|and|what is) the rest)",
    ),
    tell_more,
    "say more",
    ("Tell me more.",),
)
AGE = Capability(
    _follow_up(
        "age",
        "how ((old|fresh|recent|stale) (is|was)|olds) (it|(that|this|the) [reading|information|info|data|number"
        "|status])",
        "(when did you [last] check [that|it]|when was (that|it) [last] (checked|taken|measured)|how long ago"
        " was that [reading] [taken])",
    ),
    age,
    "give a reading's age",
    ("How old is that reading?",),
)
SHOW = Capability(
    _follow_up(
        "show",
        "((put|show [me]|display|send|throw|stick) (that|it|this) [up] (on|to) [the] (screen|wall)"
        "|(show|display) (me|that|me that))",
    ),
    show,
    "put a reply on screen",
    ("Put that on screen.",),
)
