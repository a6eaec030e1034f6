"""Alerts, silences and the report."""

from channels import replies as r
from channels.advisory import states
from channels.advisory.brevity import fit
from channels.wording import ago, capital, count, duration, listed, numeral

_AILMENTS = {
    "hearing": "I can't hear",
    "alerts": "I can't deliver alerts",
    "state file": "my record is in trouble",
    "wall": "I can't serve the wall",
    "configuration": "I could not load the new configuration",
}


def ailment(reply: r.Ailment, at: float) -> str:
    return f"{capital(_AILMENTS[reply.part])}, checked {ago(reply.reading, at)}. The cause is on screen."


def alarm(reply: r.Alarm, at: float) -> str:
    first = reply.findings[0]
    if isinstance(first, r.Ailment):
        return ailment(first, at)
    if not reply.findings[1:] and not reply.flapping:
        return states.finding(first, at)
    tail = (
        f"{capital(count(len(reply.findings), 'thing'))} need a look." if reply.findings[1:] else "It comes and goes."
    )
    return f"{states.brief(first, at)}, checked {ago(first.reading, at)}. {tail}"


def recovery(reply: r.Recovery, at: float) -> str:
    rest = f"{'have' if reply.subjects[1:] else 'has'} recovered, checked {ago(reply.reading, at)}."
    return fit(f"{listed(reply.subjects)} {rest}", f"{count(len(reply.subjects), 'thing')} {rest}")


def silences(reply: r.Silences, at: float) -> str:
    if not reply.silences:
        return (
            "That was not muted on its own, and another silence still holds." if reply.others else "Nothing is muted."
        )
    names = [silence.subject or "everything" for silence in reply.silences]
    left = duration(max(silence.until for silence in reply.silences) - at + 0.4)
    if reply.news == "ended":
        more = f"{capital(count(reply.others, 'other silence'))} still {'hold' if reply.others > 1 else 'holds'}."
        wording = f"I have unmuted {{}}. {more if reply.others else ''}"
    elif reply.news:
        wording = f"I have muted {{}} for {left}{', which is my limit' if reply.news == 'capped' else ''}."
    else:
        wording = f"I have {{}} muted for {'up to ' if names[1:] else ''}{left} more."
    return fit(*(wording.replace("{}", what) for what in (listed(names), count(len(names), "thing"))))


def report(reply: r.Report, at: float) -> str:
    overview, jobs = reply.overview, len(reply.jobs)
    oldest, found = r.oldest_reading(overview), overview.findings(at)
    if oldest is None:
        return "The report is red, because I am watching no units."
    if overview.is_well(at):
        verdicts = ["green: everything is fine"]
    else:
        more = f" and {numeral(len(found) - 1)} more" if found[1:] else ""
        verdicts = [f"red: {states.brief(found[0], at)}{more}", f"red, with {count(len(found), 'finding')}"]
    finished = reply.jobs_that_ran(at)
    some = "every job" if finished == jobs else f"{numeral(finished)} of {count(jobs, 'job')}" if finished else "no job"
    ran = f"{some} finished, and " if jobs else ""
    rest = capital(f"{ran}I saw {count(len(reply.changes.changes), 'change')} {reply.changes.period}.")
    return fit(
        *(f"The report is {verdict}, checked {ago(oldest, at)}. {rest}" for verdict in verdicts),
        f"The report is {verdicts[-1].partition(':')[0]}, checked {ago(oldest, at)}.",
    )
