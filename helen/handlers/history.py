"""What she has done, from the record."""

from collections.abc import AsyncIterator

from channels.replies import History, Reply
from helen.gate.decision import Intent
from helen.gate.spans import TODAY
from helen.handlers.capability import Call, Capability

_LATELY = "[today|so far [today]|earlier [today]|yet|recently|lately|this morning|all day]"


async def handle(call: Call) -> AsyncIterator[Reply]:
    request, lab = call.request, call.lab
    if request.unit or request.mentions:
        yield History(
            lab.record.deeds.done(unit=request.unit.name if request.unit else None, verb=request.mentions), ""
        )
    else:
        yield History(lab.record.deeds.done(lab.start_of(TODAY)), TODAY.label)


async def last_outcome(call: Call) -> AsyncIterator[Reply]:
    yield History(call.lab.record.deeds.done()[:1], "")


HISTORY = Capability(
    Intent(
        "history",
        "history",
        (
            f"(what (did you do|have you (done|been (doing|up to)))|(tell|show) me what you (did|have done)) {_LATELY}",
            f"(did you do|have you done) anything {_LATELY}",
            f"what actions (did you take|have you taken) {_LATELY}",
            f"[when|why] did you [just|already|last|ever|really] <VERB> (<known>|anything) {_LATELY}",
            f"what did you <VERB> {_LATELY}",
            f"(have you [just|already|ever] <changed> (<known>|anything)|what have you <changed>) {_LATELY}",
            f"(did you do anything to|what did you do to) <known> {_LATELY}",
            "[<show>] [your|the|todays] (history|activity)",
        ),
        hint=r"\b(your (\w+ )?(actions?|history|activity)|(things?|actions?|what|anything) (that )?(have |did )?you"
        r" (have )?(last )?(did|done|taken|restarted|stopped|started|touched)|(did|have) you (restart|stop|start"
        r"|touch)\w* (or \w+ )?anything|you been doing)\b",
    ),
    handle,
    "say what I have done",
    ("What did you do today?", "Did you restart {unit}?"),
)
OUTCOME = Capability(
    Intent(
        "outcome",
        "outcome",
        (
            "(did|has) (that|it|the restart) (work|worked|succeed|go (through|ok|well))",
            "(was (that|it) successful|how did (that|it) go|is (that|it) done [yet]|are you done [yet]|what did you"
            " just do)",
        ),
        follows_up=True,
    ),
    last_outcome,
    "say how the last action went",
    ("Did that work?",),
)
