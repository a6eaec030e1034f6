"""The advisory renderer: one or two short sentences. What does not fit waits for "tell me more"."""

import re
from dataclasses import replace
from pathlib import PurePath
from typing import assert_never

from channels import replies as r
from channels.phrases import UNVERIFIED, Phrase
from channels.text import MAX_SPOKEN_WORDS, Advisory, one_line
from channels.wording import ago, capital, count, listed, numeral, size, split_at
from units.action import Action, Outcome, Tier, Verdict
from units.catalogue import Unit, Verb
from units.condition import Condition, State
from units.reading import Reading

_STATES = {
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
    State.MISSING: "is missing",
    State.UNKNOWN: "is in an unknown state",
}
_DOING = {Verb.RESTART: "Restarting", Verb.START: "Starting", Verb.STOP: "Stopping", Verb.RUN: "Running"}
_DONE = {Verb.RESTART: "is back up", Verb.START: "is up", Verb.STOP: "is down", Verb.RUN: "is up"}
_VERDICTS = {
    Verdict.VERIFIED: "was verified",
    Verdict.FAILED: "failed",
    Verdict.UNKNOWN: "has an unknown outcome",
    None: "is still under way",
}
_ABILITIES_A_PAGE = 4
_QUOTED_WORDS = 19


def advisory(reply: r.Reply, at: float) -> Advisory | None:
    text = one_line(_words(reply, at))
    return Advisory(capital(text)) if text else None


def more(reply: r.Reply, at: float) -> r.Reply | None:
    """What the advisory left out, if anything."""
    match reply:
        case r.Status(note=note) if note != "detail":
            return replace(reply, note="detail")
        case r.Result(outcome):
            return r.Status(outcome.action.unit, outcome.after, "detail")
        case r.Proposal(action):
            return r.Advice(action, "cost")
        case r.ModelWords(rest=rest) if rest:
            text, rest = split_at(rest, MAX_SPOKEN_WORDS - len(UNVERIFIED.split()))
            return r.ModelWords(text, rest=rest)
        case r.Overview() | r.DiskSpace() | r.Abilities() | r.History() | r.Quote():
            following = replace(reply, page=reply.page + 1)
            return following if _words(following, at) else None
        case _:
            return None


def _words(reply: r.Reply, at: float) -> str:
    match reply:
        case r.Standing(phrase):
            return phrase.advisory
        case r.Status():
            return _status(reply, at)
        case r.Overview():
            return _overview(reply, at)
        case r.DiskSpace():
            return _disk(reply, at)
        case r.Abilities():
            return _abilities(reply)
        case r.Proposal(action):
            return _proposal(action)
        case r.Started(action):
            return f"{_DOING[action.verb]} {action.unit.name}."
        case r.Busy(action):
            return f"I am still {_DOING[action.verb].lower()} {action.unit.name}, so I did nothing more."
        case r.Result(outcome):
            return _result(outcome, at)
        case r.GaveUp(action, attempts, _):
            return (
                f"I have stopped, because {count(attempts, 'attempt')} brought no lasting cure that I could see for "
                f"{action.unit.name}. The command is on screen."
            )
        case r.Advice():
            return _advice(reply)
        case r.Which():
            return _which(reply)
        case r.Left(orders):
            others = f" and {numeral(len(orders) - 1)} more" if orders[1:] else ""
            return f"I left out {orders[0]}{others}."
        case r.Clock(moment, "time"):
            return f"It is {moment.hour % 12 or 12}:{moment:%M} {'AM' if moment.hour < 12 else 'PM'}."
        case r.Clock(moment):
            return f"It is {moment:%A}, {moment:%B} {moment.day}, {moment.year}."
        case r.History():
            return _history(reply, at)
        case r.Age(reading):
            return f"That reading was taken {ago(reading, at)}."
        case r.ModelWords(text, opens):
            return f"{UNVERIFIED} {text}" if opens and text else text
        case r.Quote():
            return _quote(reply, at)
        case r.NotesSearched():
            return _searched(reply)
        case r.OnScreen():
            return Phrase.ON_SCREEN.advisory
        case _:
            assert_never(reply)


def _fit(*wordings: str) -> str:
    """The first that is short enough. The last always is."""
    return next((text for text in wordings if len(text.split()) <= MAX_SPOKEN_WORDS), wordings[-1])


def _located(unit: Unit) -> str:
    return f"{unit.name} on {unit.host.name}"


def _state(subject: str, reading: Reading[Condition], at: float, cause: bool = True) -> str:
    if reading.is_stale(at):
        return f"{subject} {_STATES[State.UNKNOWN]}, last checked {ago(reading, at)}"
    state, why = reading.value.state, reading.value.cause if cause else ""
    because = "" if not why else f", because {why}" if state is State.UNKNOWN else f", with {why}"
    return f"{subject} {_STATES[state]}{because}, checked {ago(reading, at)}"


def _status(status: r.Status, at: float) -> str:
    subject = _located(status.unit) if status.note == "detail" else status.unit.name
    note = {
        "": "",
        "already": "There is nothing to do.",
        "not run": "I did nothing.",
        "detail": "The command for more is on screen.",
    }[status.note]
    return _fit(*(f"{_state(subject, status.reading, at, cause)}. {note}" for cause in (True, False)))


def _overview(overview: r.Overview, at: float) -> str:
    total, unwell, oldest = len(overview.statuses), overview.unwell(at), r.oldest_reading(overview)
    if oldest is None:
        return "" if overview.page else "I am watching no units, so I can't say."
    if not unwell:
        subject = f"All {numeral(total)} units are" if total > 1 else "The one unit that I watch is"
        return "" if overview.page else f"{subject} fine, checked {ago(oldest, at)}."
    if overview.page:
        later = unwell[overview.page + 1 :][:1]
        return "".join(_status(status, at) for status in later)
    lead = (
        f"{capital(numeral(len(unwell)))} of {count(total, 'unit')} {'needs' if len(unwell) == 1 else 'need'} a look."
    )
    named = replace(overview, statuses=tuple(unwell[:2]))
    findings = listed([f"{status.unit.name} {_STATES[status.state(at)]}" for status in named.statuses])
    checked = f"{capital(findings)}, checked {ago(r.oldest_reading(named) or oldest, at)}."
    return _fit(f"{lead} {checked}", checked)


def _disk(space: r.DiskSpace, at: float) -> str:
    disks, checked = space.reading.value, f"checked {ago(space.reading, at)}"
    if not disks or space.reading.is_stale(at):
        return "" if space.page else f"Disk space on {space.host.name} is unknown, last {checked}."
    if space.page >= len(disks):
        return ""
    disk = disks[space.page]
    name = " ".join(re.findall(r"[^\W_]+", PurePath(disk.mount).name)[:3]) or "root"
    subject = f"The fullest disk on {space.host.name}, {name}," if disks[1:] and not space.page else ""
    subject = subject or f"The {name} disk on {space.host.name}"
    return f"{subject} is {disk.percent_full} percent full, with {size(disk.free_bytes)} free, {checked}."


def _abilities(reply: r.Abilities) -> str:
    if reply.refusing and not reply.page:
        first = listed([ability.summary for ability in reply.abilities[:3]])
        return f"{Phrase.UNWIRED.advisory} I can {first}; the rest is on screen."
    start = (3 + (reply.page - 1) * _ABILITIES_A_PAGE) if reply.refusing else reply.page * _ABILITIES_A_PAGE
    page = [ability.summary for ability in reply.abilities[start : start + _ABILITIES_A_PAGE]]
    if reply.page:
        return f"I can also {listed(page)}." if page else ""
    return f"I can {listed(page)}. The whole list is on screen."


def _cost(unit: Unit, room: int) -> str:
    cost = unit.cost if not unit.cost or unit.cost[-1] in ".!?" else f"{unit.cost}."
    if len(cost.split()) <= room:
        return cost
    return f"{split_at(cost, room - 4)[0].rstrip('.!?,;:')}, and more on screen."


def _proposal(action: Action) -> str:
    question = f"{action.verb.capitalize()} {_located(action.unit)}?"
    return f"{_cost(action.unit, MAX_SPOKEN_WORDS - len(question.split()))} {question}"


def _advice(advice: r.Advice) -> str:
    action = advice.action
    if action.tier is Tier.T3:
        return f"I am not allowed to {action.verb} {action.unit.name}, so that is for you to judge and to do."
    if advice.about == "command":
        return f"Ask me to {action.verb} {action.unit.name}, or use the command on screen."
    if not action.unit.cost:
        return f"No cost is written down for {action.unit.name}, so I can't say."
    return f"Your configuration says: {_cost(action.unit, MAX_SPOKEN_WORDS - 3)}"


def _result(outcome: Outcome, at: float) -> str:
    action, after = outcome.action, outcome.after
    checked = f"checked {ago(after, at)}"
    deed = f"The {action.verb} of {action.unit.name}"
    if outcome.verdict is Verdict.VERIFIED:
        if after.is_stale(at):
            return f"{deed} was verified {ago(after, at)}."
        done = "has finished" if after.value.state is State.FINISHED and action.verb is not Verb.STOP else ""
        return f"{action.unit.name} {done or _DONE[action.verb]}, {checked}."
    verdict = f"{deed} {_VERDICTS[outcome.verdict]}"
    if outcome.cause:
        return f"{verdict}, because {outcome.cause}, {checked}."
    return _fit(*(f"{verdict}. {_state('It', after, at, cause)}." for cause in (True, False)))


def _which(which: r.Which) -> str:
    names = [unit.name for unit in which.candidates]
    changes = which.verb in tuple(Verb)
    if not names:
        return f"Which unit should I {which.verb}?" if changes else "Which unit do you mean?"
    if len(names) == 1:
        unit = which.candidates[0]
        return f"Did you mean {f'{which.verb} ' if changes else ''}{_located(unit) if unit.host.ssh else unit.name}?"
    return _fit(f"Do you mean {listed(names, 'or')}?", f"That could be {count(len(names), 'unit')}. Which do you mean?")


def _history(history: r.History, at: float) -> str:
    if history.page >= len(history.deeds):
        return "" if history.page else f"My record has no such action {history.period}".strip() + "."
    reading = history.deeds[history.page]
    deed = reading.value
    told = f"{deed.verb} of {deed.unit}, begun {ago(reading, at)}, {_VERDICTS[deed.verdict]}."
    if history.page or len(history.deeds) == 1:
        return f"My {told}"
    return f"My record has {count(len(history.deeds), 'action')} {history.period}".strip() + f". The last, a {told}"


def _quote(quote: r.Quote, at: float) -> str:
    passage = quote.reading.value
    part, rest = split_at(passage.prose, _QUOTED_WORDS)
    for _ in range(quote.page):
        part, rest = split_at(rest, _QUOTED_WORDS)
    if quote.page and not part:
        return ""
    title = " ".join(re.findall(r"[^\W_]+", PurePath(passage.file).stem)[:4])
    source = f"Your note {title}, changed {ago(quote.reading, at)},"
    return f"{source} says: {part}" if part else f"{source} has commands, which are on screen."


def _searched(searched: r.NotesSearched) -> str:
    skipped = f"I had to skip {count(len(searched.skipped), 'file')}, listed on screen." if searched.skipped else ""
    if searched.found:
        return skipped
    if not searched.indexed:
        return f"The notes folder has no notes that I can read. {skipped}"
    return f"I searched {count(searched.indexed, 'note')} and found nothing on that. {skipped}"
