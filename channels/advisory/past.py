"""What has happened: her own actions, changes and crashes."""

from channels import replies as r
from channels.advisory.actions import VERDICTS
from channels.advisory.brevity import fit
from channels.advisory.states import state
from channels.wording import ago, capital, count, numeral
from units.condition import State
from units.reading import Reading

_BECAME = {
    State.FAILED: "failed",
    State.CRASHING: "began crashing",
    State.UNHEALTHY: "stopped answering",
    State.DOWN: "stopped answering",
    State.ALARM: "went past its limit",
    State.DEGRADED: "lost a replica",
    State.MISSING: "went missing",
    State.STOPPED: "stopped",
    State.IDLE: "lost its result",
    State.FINISHED: "finished",
    State.OK: "came right",
    State.RUNNING: "came up",
    "restarted": "restarted",
    "started": "started",
}


def history(history: r.History, at: float) -> str:
    if history.page >= len(history.deeds):
        return "" if history.page else f"My record has no such action {history.period}".strip() + "."
    reading = history.deeds[history.page]
    deed = reading.value
    told = f"{deed.verb} of {deed.unit}, begun {ago(reading, at)}, {VERDICTS[deed.verdict]}."
    if history.page or len(history.deeds) == 1:
        return f"My {told}"
    return f"My record has {count(len(history.deeds), 'action')} {history.period}".strip() + f". The last, a {told}"


def _change(reading: Reading[r.Change], at: float, cause: bool) -> str:
    change = reading.value
    why = f", with {change.cause}," if change.cause and cause and change.crashes else ""
    return f"{change.subject} {_BECAME.get(change.state, f'became {change.state}')}{why} {ago(reading, at)}."


def _period(reply: r.Changes, at: float) -> str:
    return f"{reply.period} {ago(reply.record_begins, at)}" if reply.record_begins else reply.period


def changes(reply: r.Changes, at: float) -> str:
    if reply.page >= len(reply.changes):
        return "" if reply.page else f"I saw no change {_period(reply, at)}."
    lead = "" if reply.page else f"I saw {count(len(reply.changes), 'change')} {_period(reply, at)}."
    last = "Most recently, " if reply.changes[1:] and not reply.page else ""
    told = (capital(f"{last}{_change(reply.changes[reply.page], at, cause)}") for cause in (True, False))
    return fit(*(f"{lead} {text}" for text in told))


def crashes(reply: r.Crashes, at: float) -> str:
    seen, period = reply.among.changes, _period(reply.among, at)
    if not seen:
        return f"I saw no crash of {reply.unit.name} {period}."
    total = sum(reading.value.crashes for reading in seen)
    times = {1: "once", 2: "twice"}.get(total, f"{numeral(total)} times")
    return f"I saw {reply.unit.name} crash {times} {period}. I saw the last {ago(seen[0], at)}."


def post_mortem(reply: r.PostMortem, at: float) -> str:
    status, death = reply.status, reply.death
    if death is None:
        shown = "Its log is on screen." if reply.log else ""
        tail = "I found no record of it dying." if status.is_well(at) else shown
        return fit(*(f"{state(status.unit.name, status.reading, at, cause)}. {tail}" for cause in (True, False)))
    cause = f", with {death.value}" if death.value else ", and I found no cause"
    died = f"{status.unit.name} died {ago(death, at)}{cause}."
    now = (
        f"{state('It', status.reading, at, False)}." if status.is_well(at) or not reply.log else "Its log is on screen."
    )
    return fit(f"{died} {now}", died)
