"""The telemetry renderer: a glance, with no articles and no verbs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from channels import replies as r
from channels.phrases import Phrase
from channels.text import Telemetry, one_line
from channels.wording import quantity, terse_age, terse_size, terse_span
from units.action import Action
from units.catalogue import Unit
from units.condition import State
from units.reading import Reading
from units.vitals import Vitals

_OUTAGES = {"unreachable": "UNREACHABLE", "fence": "FENCE OUT OF DATE", "unread": "UNKNOWN"}
_AILMENTS = {
    "hearing": "DEAF",
    "alerts": "ALERTS FAILING",
    "state file": "STATE FILE",
    "wall": "NO WALL",
    "configuration": "RELOAD REFUSED",
}


@dataclass(frozen=True)
class Aged:
    """An age that is not yet put into words, so that a wall can count it up and a late alert can tell it truly."""

    reading: Reading[object]
    lead: str = ""


Part = str | Aged


def telemetry(reply: r.Reply, at: float) -> Telemetry:
    return Telemetry(joined(parts(reply, at), at))


def joined(line: Sequence[Part], at: float) -> str:
    texts = (part if isinstance(part, str) else f"{part.lead} {terse_age(part.reading, at)}" for part in line)
    return one_line(" · ".join(filter(None, texts)))


def parts(reply: r.Reply, at: float) -> list[Part]:
    match reply:
        case r.Standing(phrase):
            return [phrase.telemetry]
        case r.Status():
            return _status(reply, at)
        case r.Outage(host, sort, reading, hides, last_seen):
            seen = Aged(last_seen, "last seen") if last_seen else "never seen" if sort == "unreachable" else ""
            return [host.name, _OUTAGES[sort], reading.value.cause, _units(len(hides)), seen, Aged(reading)]
        case r.Overview():
            oldest, found = r.oldest_reading(reply), reply.findings(at)
            if oldest is None:
                return ["UNKNOWN", "no units"]
            well = _well(reply, at)
            return ["ATTENTION" if found else "OK", well, *(brief(item, at) for item in found[:3]), Aged(oldest)]
        case r.DiskSpace(host, reading):
            disks = [f"{d.mount} {d.percent_full}%" for d in reading.value.disks[:4] if not reading.is_stale(at)]
            return [f"disk {host.name}", *(disks or ["UNKNOWN"]), Aged(reading)]
        case r.Gauge(host, reading, which):
            value = None if reading.is_stale(at) else gauges(reading.value).get(which)
            return [f"{which} {host.name}", value or "UNKNOWN", Aged(reading)]
        case r.MemoryUsers(host, reading):
            users = [f"{name} {terse_size(used)}" for name, used in reading.value[:3] if not reading.is_stale(at)]
            return [f"memory {host.name}", *(users or ["UNKNOWN"]), Aged(reading)]
        case r.Forecast(host, mount, reading):
            trend = reading.value
            fate = "not filling" if trend.seconds_left is None else f"full in {terse_span(trend.seconds_left)}"
            history = f"history {terse_span(trend.span_seconds)}"
            return [f"disk {host.name} {mount}", fate if trend.enough else "UNKNOWN", history, Aged(reading)]
        case r.PacketSent(host):
            return [f"wake {host.name}", "SENT", "unverified"]
        case r.PostMortem(status, death):
            name, *rest = _status(status, at)
            return [name, *([Aged(death, "died"), death.value, rest[0], rest[-1]] if death else rest)]
        case r.Changes(changes, period):
            return [f"changes {period}", str(len(changes)), *(change_parts(changes[0]) if changes else ())]
        case r.Crashes(unit, among):
            total = sum(reading.value.crashes for reading in among.changes)
            return [_unit(unit), f"crashes {among.period}", str(total), *(Aged(c, "last") for c in among.changes[:1])]
        case r.Blocked(action, forbidden):
            return [Phrase.WOULD_SPREAD.telemetry, _action(action), *(f"{t.verb} {t.name}" for t in forbidden[:3])]
        case r.Abilities(abilities, refusing):
            return [Phrase.UNWIRED.telemetry if refusing else f"{len(abilities)} capabilities"]
        case r.Proposal(action, touches):
            return [_action(action), f"+{_units(len(touches))}" if touches else "", "CONFIRM?"]
        case r.Started(action):
            return [_action(action), "UNDER WAY"]
        case r.Busy(action):
            return ["REFUSED", _action(action), "under way"]
        case r.Result(outcome):
            cause = outcome.cause or outcome.after.value.cause
            return [_action(outcome.action), outcome.verdict.upper(), cause, Aged(outcome.after)]
        case r.GaveUp(action, attempts, window_seconds):
            return [_action(action), "STOPPED", f"{attempts} attempts within {window_seconds / 60:.3g}m"]
        case r.Advice(action, about, spread):
            reached = spread and [f"+{len(spread.value.touches)}" if spread.value else "UNKNOWN", Aged(spread)]
            return [_action(action), action.tier, about, *(reached or ())]
        case r.Which(verb, candidates):
            return [verb, "WHICH?", *(_unit(unit) for unit in candidates[:5])]
        case r.Left(orders):
            return ["LEFT OUT", *orders]
        case r.Clock(moment):
            return [f"{moment:%Y-%m-%d %H:%M %Z}"]
        case r.History(deeds, period):
            return [f"actions {period}", str(len(deeds)), *(deed_parts(deeds[0]) if deeds else ())]
        case r.Age(reading):
            return ["reading", Aged(reading)]
        case r.ModelWords():
            return ["UNVERIFIED", "model"]
        case r.Quote(reading):
            return ["note", reading.value.file, Aged(reading)]
        case r.NotesSearched(found, indexed, skipped):
            return ["" if found else "NO MATCH", f"{indexed} notes", f"{len(skipped)} skipped"]
        case r.Ailment(part, reading):
            return [_AILMENTS[part], reading.value, Aged(reading)]
        case r.Alarm(findings, flapping):
            more = f"+{len(findings) - 1} more" if findings[1:] else ""
            return ["FLAPPING" if flapping else "", *parts(findings[0], at), more]
        case r.Recovery(subjects, reading, began):
            more = f" +{len(subjects) - 5}" if subjects[5:] else ""
            return [", ".join(subjects[:5]) + more, "RECOVERED", Aged(began, "fault from"), Aged(reading)]
        case r.Interrupted(deed):
            return ["INTERRUPTED", *deed_parts(deed)]
        case r.Silences(silences, news):
            left = (f" {terse_span(max(s.until - at, 0) + 0.4)} left" * (news != "ended") for s in silences)
            each = [f"{silence.subject or 'all'}{text}" for silence, text in zip(silences, left, strict=True)]
            return ["UNMUTED" if news == "ended" else "MUTED", *(each or ["nothing"])]
        case r.Report(overview, missed=missed):
            late: list[Part] = ["LATE", Aged(missed, "due")] if missed else []
            oldest = r.oldest_reading(overview)
            verdict = "GREEN" if overview.is_well(at) else "RED"
            return ["REPORT", *late, verdict, _well(overview, at), Aged(oldest) if oldest else ""]
        case r.OnScreen():
            return [Phrase.ON_SCREEN.telemetry]
        case _:
            assert_never(reply)


def _status(status: r.Status, at: float) -> list[Part]:
    reading, found = status.reading, status.reading.value
    if reading.is_stale(at):
        return [_unit(status.unit), State.UNKNOWN.upper(), "stale", Aged(reading)]
    number = quantity(found.measure) if found.measure else ""
    ended = Aged(Reading(None, found.finished), "last run") if found.finished else ""
    due = f"next in {terse_span(max(found.due - at, 0))}" if found.due and status.note == "next run" else ""
    return [_unit(status.unit), found.state.upper(), number, found.cause, ended, due, Aged(reading)]


def brief(found: r.Finding, at: float) -> str:
    if isinstance(found, r.Status):
        return f"{_unit(found.unit)} {found.state(at).upper()}"
    return f"{found.host.name} {f'{_units(len(found.hides))} ' if found.sort == 'unread' else ''}{_OUTAGES[found.sort]}"


def gauges(vitals: Vitals) -> dict[str, str]:
    shown = {
        "disk": vitals.disks and f"{vitals.disks[0].percent_full}%",
        "memory": vitals.memory_percent is not None and f"{vitals.memory_percent}%",
        "load": vitals.load is not None and f"{vitals.load:.2f}",
        "temperature": vitals.celsius is not None and f"{vitals.celsius:.0f}°C",
        "uptime": vitals.uptime_seconds is not None and terse_span(vitals.uptime_seconds),
    }
    return {name: text for name, text in shown.items() if text}


def deed_parts(reading: Reading[r.Deed]) -> list[Part]:
    deed = reading.value
    return [f"{deed.verb} {deed.unit}", (deed.verdict or "under way").upper(), Aged(reading)]


def change_parts(reading: Reading[r.Change]) -> list[Part]:
    change = reading.value
    crashes = f"{change.crashes} crashes" if change.crashes > 1 else ""
    return [change.subject, change.state.upper(), change.cause, crashes, Aged(reading)]


def _well(overview: r.Overview, at: float) -> str:
    return f"{sum(status.is_well(at) for status in overview.statuses)}/{len(overview.statuses)} well"


def _units(number: int) -> str:
    return f"{number} unit{'s' * (number != 1)}" if number else ""


def _unit(unit: Unit) -> str:
    return f"{unit.name}@{unit.host.name}" if unit.host.ssh else unit.name


def _action(action: Action) -> str:
    return f"{action.verb} {_unit(action.unit)}"
