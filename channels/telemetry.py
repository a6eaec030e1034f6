"""The telemetry renderer: a glance, with no articles and no verbs."""

from typing import assert_never

from channels import replies as r
from channels.phrases import Phrase
from channels.text import Telemetry, one_line
from channels.wording import terse_age
from units.action import Action
from units.catalogue import Unit
from units.reading import Reading


def telemetry(reply: r.Reply, at: float) -> Telemetry:
    return Telemetry(one_line(" · ".join(filter(None, _parts(reply, at)))))


def _parts(reply: r.Reply, at: float) -> list[str]:
    match reply:
        case r.Standing(phrase):
            return [phrase.telemetry]
        case r.Status(unit, reading):
            cause = "stale" if reading.is_stale(at) else reading.value.cause
            return [_unit(unit), reply.state(at).upper(), cause, terse_age(reading, at)]
        case r.Overview(statuses):
            oldest, unwell = r.oldest_reading(reply), reply.unwell(at)
            if oldest is None:
                return ["UNKNOWN", "no units"]
            worst = [f"{_unit(status.unit)} {status.state(at).upper()}" for status in unwell[:3]]
            verdict = "ATTENTION" if unwell else "OK"
            return [verdict, f"{len(statuses) - len(unwell)}/{len(statuses)} well", *worst, terse_age(oldest, at)]
        case r.DiskSpace(host, reading):
            disks = [f"{disk.mount} {disk.percent_full}%" for disk in reading.value[:4] if not reading.is_stale(at)]
            return [f"disk {host.name}", *(disks or ["UNKNOWN"]), terse_age(reading, at)]
        case r.Abilities(abilities, refusing):
            return [Phrase.UNWIRED.telemetry if refusing else f"{len(abilities)} capabilities"]
        case r.Proposal(action):
            return [_action(action), "CONFIRM?"]
        case r.Started(action):
            return [_action(action), "UNDER WAY"]
        case r.Busy(action):
            return ["REFUSED", _action(action), "under way"]
        case r.Result(outcome):
            cause = outcome.cause or outcome.after.value.cause
            return [_action(outcome.action), outcome.verdict.upper(), cause, terse_age(outcome.after, at)]
        case r.GaveUp(action, attempts, window_seconds):
            return [_action(action), "STOPPED", f"{attempts} attempts within {window_seconds / 60:.3g}m"]
        case r.Advice(action, about):
            return [_action(action), action.tier, about]
        case r.Which(verb, candidates):
            return [verb, "WHICH?", *(_unit(unit) for unit in candidates[:5])]
        case r.Left(orders):
            return ["LEFT OUT", *orders]
        case r.Clock(moment):
            return [f"{moment:%Y-%m-%d %H:%M %Z}"]
        case r.History(deeds, period):
            return [f"actions {period}", str(len(deeds)), *(deed_line(deed, at) for deed in deeds[:1])]
        case r.Age(reading):
            return ["reading", terse_age(reading, at)]
        case r.ModelWords():
            return ["UNVERIFIED", "model"]
        case r.Quote(reading):
            return ["note", reading.value.file, terse_age(reading, at)]
        case r.NotesSearched(found, indexed, skipped):
            return ["" if found else "NO MATCH", f"{indexed} notes", f"{len(skipped)} skipped"]
        case r.OnScreen():
            return [Phrase.ON_SCREEN.telemetry]
        case _:
            assert_never(reply)


def deed_line(reading: Reading[r.Deed], at: float) -> str:
    deed = reading.value
    return f"{deed.verb} {deed.unit} · {(deed.verdict or 'under way').upper()} · {terse_age(reading, at)}"


def _unit(unit: Unit) -> str:
    return f"{unit.name}@{unit.host.name}" if unit.host.ssh else unit.name


def _action(action: Action) -> str:
    return f"{action.verb} {_unit(action.unit)}"
