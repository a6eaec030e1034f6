"""Why a unit died, how often, and what has changed."""

import asyncio
from collections.abc import AsyncIterator

from channels.replies import Crashes, PostMortem, Reply
from helen.gate.decision import Intent
from helen.gate.spans import DAY, WEEK
from helen.handlers.capability import Call, Capability
from units import probe
from units.condition import State
from units.reading import Reading

_DIE = "(die|crash|fail|stop|go down|fall over|restart)"


async def why(call: Call) -> AsyncIterator[Reply]:
    unit, lab = call.request.unit, call.lab
    assert unit
    status = await lab.poller.current(unit)
    found = status.reading.value
    if found.state in (State.UNKNOWN, State.MISSING):
        yield status
        return
    log, logged = await asyncio.gather(probe.last_lines(unit), probe.last_death(unit))
    seen = lab.record.chronicle.changes(0, "", {unit.name}, crashes=True).changes
    death = found.death or logged or (Reading(seen[0].value.cause, seen[0].taken) if seen else None)
    # A death before this run began is not why it is unwell or stopped now.
    is_the_cause = status.is_well(status.reading.taken) or found.state in (State.FAILED, State.CRASHING)
    yield PostMortem(status, death if is_the_cause else None, log)


async def changed(call: Call) -> AsyncIterator[Reply]:
    request, period = call.request, call.request.period or DAY
    subjects = None
    if request.unit:
        subjects = {request.unit.name}
    elif request.host:
        subjects = {request.host.name, *(unit.name for unit in call.lab.catalogue if unit.host == request.host)}
    yield call.lab.record.chronicle.changes(call.lab.start_of(period), period.label, subjects)


async def crashes(call: Call) -> AsyncIterator[Reply]:
    unit, period = call.request.unit, call.request.period or WEEK
    assert unit
    await call.lab.poller.current(unit)
    yield Crashes(unit, call.lab.record.chronicle.changes(call.lab.start_of(period), period.label, {unit.name}, True))


WHY = Capability(
    Intent(
        "why",
        "why",
        (
            f"(why|when) (did|has) (<unit>|<last_run> {{unit}}) [last|just] (<went_wrong>|{_DIE}) [{{period}}]",
            f"(why (is <known> <bad>|does <known> keep (crashing|dying|failing|restarting))|what made <known> {_DIE})",
            "(how come <known> (<went_wrong>|is <bad>)|why is (not <known>|<known> not) <good>)",
            "(what (happened to|killed|went wrong with) <known>|<tell_me> why <known> (<went_wrong>|is <bad>))",
            "<show> ([the] [last|latest|recent] (log|logs|log lines) (of|for|from) <known>|(<known>|[the] {units})"
            " (log|logs))",
        ),
        hint=r"\b(logs?|(why|reason|cause[ds]?|when)\b.*\b(die[ds]?|crash\w*|fail\w*|down|f[ae]ll over|broke|error\w*)"
        r"|(died|crashed|failed|down)\b.*\b(why|reason|cause))\b",
        needs_unit=True,
    ),
    why,
    "say why a unit died",
    ("Why did {unit} die?", "Why did {unit} crash?", "Why did {unit} fail?"),
)
CHANGED = Capability(
    Intent(
        "changes",
        "changes",
        (
            "(what [has|have|is]|[has] anything) changed [<on_host>|(with|on) <known>] [{period}] [<on_host>]",
            "(did anything change|[were there|are there] any changes|what did i miss) [<on_host>] [{period}]",
            "[<show>|list] [the|any] (latest|recent) changes [<on_host>]",
            "(what [has] (happened|<went_wrong>|went wrong)|did anything (happen|break|fail|crash|die|go (down|wrong))"
            "|[has] anything (happened|happen)|has anything (<went_wrong>|broken|gone (down|wrong))) [<on_host>]"
            " {period}",
        ),
        hint=r"^(?=.*\b(HOST|lab|overnight|night|yesterday|today|week|weekend|morning|away|asleep|out)\b)"
        r"(?!.*\b(news|world)\b).*\b(changed?|changes|happen(ed|ing)?|been going on|went on|(anything|is) (new"
        r"|different)|miss)\b",
    ),
    changed,
    "say what changed",
    ("What changed overnight?",),
)
CRASHES = Capability(
    Intent(
        "crashes",
        "crashes",
        (
            "[<tell_me>] how (often|frequently|many times|much) (has|did|does|is) <unit> [been] "
            "(<went_wrong>|crash|die|fail|gone down|go down|crashing|dying|failing) [{period}]",
            "[the] number of {unit} crashes [{period}]",
            "(how many crashes (has <known> had|did <known> have) [{period}]|(has|did) <known> (crashed|crash)"
            " {period})",
        ),
        hint=r"^(?=.*\b(often|many|much|a lot|count|number|times|history|keep|been)\b)"
        r".*\b(crash\w*|die[ds]?|dying|f[ae]ll\w* over|fail\w*|go\w* down)\b|\b(stable|flaky|reliable)\b",
        needs_unit=True,
    ),
    crashes,
    "count a unit's crashes",
    ("How often has {unit} crashed this week?", "How often has it crashed this week?"),
)
