"""The advisory renderer: one or two short sentences. What does not fit waits for "tell me more"."""

from dataclasses import replace
from pathlib import PurePath
from typing import assert_never

from channels import replies as r
from channels.advisory import actions, machines, news, past, states
from channels.advisory.actions import DOING
from channels.advisory.brevity import fit
from channels.phrases import UNVERIFIED, Phrase
from channels.text import MAX_SPOKEN_WORDS, Advisory, one_line
from channels.wording import ago, capital, count, listed, numeral, sayable, split_at
from units.catalogue import Verb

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
        case r.Report(overview, _, changes):
            return changes if overview.is_well(at) else overview
        case r.ModelWords(rest=rest) if rest:
            text, rest = split_at(rest, MAX_SPOKEN_WORDS - len(UNVERIFIED.split()))
            return r.ModelWords(text, rest=rest)
        case r.Overview() | r.DiskSpace() | r.Abilities() | r.History() | r.Changes() | r.Quote():
            following = replace(reply, page=reply.page + 1)
            return following if _words(following, at) else None
        case _:
            return None


def _words(reply: r.Reply, at: float) -> str:
    match reply:
        case r.Standing(phrase):
            return phrase.advisory
        case r.Status():
            return states.status(reply, at)
        case r.Overview():
            return states.overview(reply, at)
        case r.DiskSpace():
            return machines.disk_space(reply, at)
        case r.Outage():
            return states.finding(reply, at)
        case r.Gauge():
            return machines.gauge(reply, at)
        case r.MemoryUsers():
            return machines.memory_users(reply, at)
        case r.Forecast():
            return machines.forecast(reply, at)
        case r.PacketSent(host):
            return f"I sent {host.name} a wake-up packet. I have not seen it wake."
        case r.PostMortem():
            return past.post_mortem(reply, at)
        case r.Changes():
            return past.changes(reply, at)
        case r.Crashes():
            return past.crashes(reply, at)
        case r.Abilities():
            return _abilities(reply)
        case r.Proposal():
            return actions.proposal(reply)
        case r.Blocked():
            return actions.blocked(reply)
        case r.Started(action):
            return f"{DOING[action.verb]} {action.unit.name}."
        case r.Busy(action):
            return f"I am still {DOING[action.verb].lower()} {action.unit.name}, so I did nothing more."
        case r.Result(outcome):
            return actions.result(outcome, at)
        case r.GaveUp(action, attempts, _):
            return (
                f"I have stopped, because {count(attempts, 'attempt')} brought no lasting cure that I could see for "
                f"{action.unit.name}. The command is on screen."
            )
        case r.Advice():
            return actions.advice(reply, at)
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
            return past.history(reply, at)
        case r.Age(reading):
            return f"That reading was taken {ago(reading, at)}."
        case r.ModelWords(text, opens):
            return f"{UNVERIFIED} {text}" if opens and text else text
        case r.Quote():
            return _quote(reply, at)
        case r.NotesSearched():
            return _searched(reply)
        case r.Ailment():
            return news.ailment(reply, at)
        case r.Alarm():
            return news.alarm(reply, at)
        case r.Recovery():
            return news.recovery(reply, at)
        case r.Interrupted(deed):
            return past.history(r.History((deed,), ""), at)
        case r.Silences():
            return news.silences(reply, at)
        case r.Report():
            return news.report(reply, at)
        case r.OnScreen():
            return Phrase.ON_SCREEN.advisory
        case _:
            assert_never(reply)


def _abilities(reply: r.Abilities) -> str:
    if reply.refusing and not reply.page:
        first = listed([ability.summary for ability in reply.abilities[:3]])
        return f"{Phrase.UNWIRED.advisory} I can {first}; the rest is on screen."
    start = (3 + (reply.page - 1) * _ABILITIES_A_PAGE) if reply.refusing else reply.page * _ABILITIES_A_PAGE
    page = [ability.summary for ability in reply.abilities[start : start + _ABILITIES_A_PAGE]]
    if reply.page:
        return f"I can also {listed(page)}." if page else ""
    return f"I can {listed(page)}. The whole list is on screen."


def _which(which: r.Which) -> str:
    names = [unit.name for unit in which.candidates]
    changes = which.verb in tuple(Verb)
    if not names:
        return f"Which unit should I {which.verb}?" if changes else "Which unit do you mean?"
    if len(names) == 1:
        unit = which.candidates[0]
        return (
            f"Did you mean {f'{which.verb} ' if changes else ''}{states.located(unit) if unit.host.ssh else unit.name}?"
        )
    return fit(f"Do you mean {listed(names, 'or')}?", f"That could be {count(len(names), 'unit')}. Which do you mean?")


def _quote(quote: r.Quote, at: float) -> str:
    passage = quote.reading.value
    part, rest = split_at(passage.prose, _QUOTED_WORDS)
    for _ in range(quote.page):
        part, rest = split_at(rest, _QUOTED_WORDS)
    if quote.page and not part:
        return ""
    title = sayable(PurePath(passage.file).stem, 4)
    source = f"Your note {title}, changed {ago(quote.reading, at)},"
    return f"{source} says: {part}" if part else f"{source} has commands, which are on screen."


def _searched(searched: r.NotesSearched) -> str:
    skipped = f"I had to skip {count(len(searched.skipped), 'file')}, listed on screen." if searched.skipped else ""
    if searched.found:
        return skipped
    if not searched.indexed:
        return f"The notes folder has no notes that I can read. {skipped}"
    return f"I searched {count(searched.indexed, 'note')} and found nothing on that. {skipped}"
