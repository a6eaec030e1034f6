"""The alert renderer: up to four lines, each of which makes sense on a locked phone."""

from collections.abc import Sequence
from typing import Literal

from channels import replies as r
from channels.command import by_hand
from channels.telemetry import Aged, Part, brief, joined, parts
from channels.text import MAX_ALERT_LINES, Alert
from units.condition import State
from units.reading import Reading

Draft = list[list[Part]]
"""Lines whose ages are put into words only as they are sent."""
Severity = Literal["failure", "success"]
_MOST_ON_A_LINE = 4


def alert(reply: r.Reply, at: float) -> Alert:
    return finished(draft(reply, at), at)


def finished(lines: Draft, at: float) -> Alert:
    return Alert("\n".join(joined(line, at) for line in lines[:MAX_ALERT_LINES]))


def severity(reply: r.Reply, at: float) -> Severity:
    is_good = isinstance(reply, r.Recovery) or (isinstance(reply, r.Report) and reply.overview.is_well(at))
    return "success" if is_good else "failure"


def draft(reply: r.Reply, at: float) -> Draft:
    first = parts(reply, at)
    match reply:
        case r.GaveUp(action):
            return [first, ["Helen saw no lasting cure, so she has stopped trying. To try by hand:"], [by_hand(action)]]
        case r.Interrupted():
            return [first, ["Helen did not see how it ended. She has not tried again."]]
        case r.Overview():
            return [first, *(parts(found, at) for found in reply.findings(at)[: MAX_ALERT_LINES - 1])]
        case r.Alarm(findings):
            return [first, *(parts(found, at) for found in findings[1:MAX_ALERT_LINES])]
        case r.Report(overview, jobs, changes, ailments):
            wrong: list[Part] = [brief(found, at) for found in overview.findings(at)]
            wrong += (parts(ailment, at)[0] for ailment in ailments)
            ran = [_job(job, at) for job in r.Overview(jobs).worst_first(at)]
            changed = [Aged(c, f"{c.value.subject} {c.value.state.upper()}") for c in changes.changes]
            return [
                first,
                ["wrong", *_some(wrong, "nothing")],
                [
                    f"jobs {reply.jobs_that_ran(at)}/{len(jobs)} finished" if jobs else "jobs",
                    *_some(ran, "none watched"),
                ],
                [f"changed {changes.period}", *_some(changed, "nothing")],
            ]
        case _:
            return [first]


def _job(job: r.Status, at: float) -> Part:
    ended = job.reading.value.finished if job.state(at) in (State.FINISHED, State.OVERDUE) else None
    lead = f"{job.unit.name} OVERDUE, last" if job.state(at) is State.OVERDUE else job.unit.name
    return Aged(Reading(None, ended), lead) if ended else brief(job, at)


def _some(items: Sequence[Part], otherwise: str) -> list[Part]:
    more = len(items) - _MOST_ON_A_LINE
    return [*items[:_MOST_ON_A_LINE], f"+{more} more" if more > 0 else ""] if items else [otherwise]
