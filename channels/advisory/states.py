"""Units and hosts, as they are now."""

from channels import replies as r
from channels.advisory.brevity import fit
from channels.wording import ago, capital, count, duration, listed, numeral, quantity
from units.catalogue import Unit
from units.condition import Condition, State
from units.reading import Reading

STATES = {
    State.RUNNING: "is running",
    State.WORKING: "is running now",
    State.FINISHED: "finished its last run",
    State.IDLE: "has no run on record",
    State.STARTING: "is starting",
    State.STOPPING: "is stopping",
    State.STOPPED: "is stopped",
    State.FAILED: "has failed",
    State.CRASHING: "keeps crashing",
    State.UNHEALTHY: "is running but not answering",
    State.DOWN: "is not answering",
    State.ALARM: "is past its limit",
    State.OVERDUE: "is overdue",
    State.DEGRADED: "is not fully up",
    State.OK: "is answering",
    State.MISSING: "is missing",
    State.UNKNOWN: "is in an unknown state",
}
_NOTES = {
    "already": "There is nothing to do.",
    "not run": "I did nothing.",
    "detail": "The command for more is on screen.",
    "watching": "I will say when it ends.",
}


def located(unit: Unit) -> str:
    return f"{unit.name} on {unit.host.name}"


def state(subject: str, reading: Reading[Condition], at: float, cause: bool = True) -> str:
    if reading.is_stale(at):
        return f"{subject} {STATES[State.UNKNOWN]}, last checked {ago(reading, at)}"
    return f"{subject} {_predicate(reading.value, at, cause)}, checked {ago(reading, at)}"


def _predicate(found: Condition, at: float, cause: bool) -> str:
    if found.measure:
        number = quantity(found.measure).replace("%", " percent")
        return f"{'has' if number.endswith(' left') else 'is'} {number}{f', {found.cause}' if found.cause else ''}"
    if found.finished and found.state in (State.FINISHED, State.OVERDUE) and cause:
        ended = ago(Reading(None, found.finished), at)
        return f"{STATES[found.state]}{', and last finished' if found.state is State.OVERDUE else ''} {ended}"
    why = found.cause if cause else ""
    because = "" if not why else f", because {why}" if found.state is State.UNKNOWN else f", with {why}"
    return STATES[found.state] + because


def status(reply: r.Status, at: float) -> str:
    subject, reading = located(reply.unit) if reply.note == "detail" else reply.unit.name, reply.reading
    if reply.note == "next run" and reply.state(at) not in (State.UNKNOWN, State.MISSING):
        if reading.value.due is None:
            return f"I can see no next run of {subject}, checked {ago(reading, at)}."
        left = reading.value.due - at
        return f"{subject} next runs {f'in {duration(left)}' if left >= 1 else 'now'}, checked {ago(reading, at)}."
    return fit(*(f"{state(subject, reading, at, cause)}. {_NOTES.get(reply.note, '')}" for cause in (True, False)))


def _last_seen(outage: r.Outage, at: float) -> str:
    return f"last seen {ago(outage.last_seen, at)}" if outage.last_seen else "not seen since I started"


def brief(found: r.Finding, at: float) -> str:
    if isinstance(found, r.Status):
        return f"{found.unit.name} {STATES[found.state(at)]}"
    if found.sort == "unread":
        return f"{count(len(found.hides), 'unit')} on {found.host.name} can't be read"
    return (
        f"{found.host.name} is unreachable"
        if found.sort == "unreachable"
        else f"{found.host.name}'s fence is out of date"
    )


def finding(found: r.Finding, at: float) -> str:
    if isinstance(found, r.Status):
        return status(found, at)
    lead, checked = brief(found, at), f"checked {ago(found.reading, at)}"
    if found.sort == "fence":
        return f"{lead}, {checked}. The command for a new one is on screen."
    seen = f", {_last_seen(found, at)}" if found.sort == "unreachable" else ""
    return fit(f"{lead}{seen}. {capital(found.reading.value.cause)}, {checked}.", f"{lead}{seen}, {checked}.")


def overview(reply: r.Overview, at: float) -> str:
    total, found, oldest = len(reply.statuses), reply.findings(at), r.oldest_reading(reply)
    if reply.page:
        later = found[reply.page - 1 if reply.outages else reply.page + 1 :]
        return finding(later[0], at) if later and found[1:] else ""
    if oldest is None:
        return "I am watching no units, so I can't say."
    if not found:
        subject = f"All {numeral(total)} units are" if total > 1 else "The one unit that I watch is"
        return f"{subject} fine, checked {ago(oldest, at)}."
    if reply.outages and not found[1:]:
        return finding(found[0], at)
    subject = count(len(found), "thing") if reply.outages else f"{numeral(len(found))} of {count(total, 'unit')}"
    lead = f"{capital(subject)} {'needs' if len(found) == 1 else 'need'} a look."
    wordings = []
    for named in (found[: 3 if reply.outages else 2], found[:2], found[:1]):
        checked = ago(r.oldest(item.reading for item in named) or oldest, at)
        wordings.append(f"{lead} {capital(listed([brief(item, at) for item in named]))}, checked {checked}.")
    return fit(*wordings)
