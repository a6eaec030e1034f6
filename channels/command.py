"""The command renderer: what is shown and never spoken. Whatever is not a command is a shell comment."""

import shlex
import textwrap
from collections.abc import Iterable, Sequence

from channels import replies as r
from channels.advisory import advisory
from channels.telemetry import change_parts, deed_parts, joined, telemetry
from channels.text import Command
from channels.wording import listed, size, terse_age
from units.action import Action, Tier, Verdict
from units.catalogue import HERE, Check, Unit
from units.process import LOG_LINES
from units.runner import for_a_person
from units.spread import Touch

_OUTPUT_LINES = 5
_LINE_CHARACTERS = 500
_MOST_ROWS = 50


def command(reply: r.Reply, at: float, logs: bool = True) -> Command | None:
    """Without `logs`, nothing that another program printed is shown, since that may hold a secret."""
    lines = _lines(reply, at, logs)
    return Command("\n".join(lines)) if lines else None


def by_hand(action: Action) -> str:
    argvs = (action.unit.kind.recover_argv(), action.argv)
    return "; ".join(for_a_person(action.unit.host, argv) for argv in argvs if argv)


def _lines(reply: r.Reply, at: float, logs: bool) -> list[str]:
    def output(text: str, most: int = _OUTPUT_LINES) -> list[str]:
        return _comments(line[:_LINE_CHARACTERS] for line in text.splitlines()[-most:] if logs)

    match reply:
        case r.Status(unit, reading, note) if note == "detail" or not reply.is_well(at):
            return [*output(reading.value.output), _inspect(unit)]
        case r.PostMortem(status, _, log):
            return [*output(log or status.reading.value.output, LOG_LINES), _inspect(status.unit)]
        case r.Outage(host, sort, reading):
            mend = ("helen", "fence", host.name) if sort == "fence" else ("helen", "doctor")
            return [*output(reading.value.output), shlex.join(mend)]
        case r.Overview():
            found = reply.findings(at)
            mends = dict.fromkeys(line for outage in reply.outages for line in _lines(outage, at, logs))
            return [*_comments(telemetry(item, at).text for item in found), *mends]
        case r.DiskSpace(_, reading) if reading.value.disks[1:] and not reading.is_stale(at):
            age = terse_age(reading, at)
            return _comments(
                f"{d.mount} · {d.percent_full}% · {size(d.free_bytes)} free · {age}" for d in reading.value.disks
            )
        case r.MemoryUsers(_, reading) if not reading.is_stale(at):
            return _comments(f"{name} · {size(used)} · {terse_age(reading, at)}" for name, used in reading.value)
        case r.Changes(changes):
            return _comments(joined(change_parts(change), at) for change in changes[:_MOST_ROWS])
        case r.Crashes(_, among):
            return _lines(among, at, logs)
        case r.Ailment():
            return _comments([telemetry(reply, at).text])
        case r.Alarm(findings):
            return _comments(telemetry(finding, at).text for finding in findings)
        case r.Report(overview, jobs, changes, ailments):
            sections = {
                "wrong": [telemetry(item, at).text for item in overview.findings(at)],
                "jobs": [telemetry(job, at).text for job in jobs],
                f"changes {changes.period}": [joined(change_parts(c), at) for c in changes.changes[:_MOST_ROWS]],
            } | ({"Helen": [telemetry(ailment, at).text for ailment in ailments]} if ailments else {})
            indented = (
                [f"{title}:{'' if rows else ' none'}", *(f"  {row}" for row in rows)]
                for title, rows in sections.items()
            )
            return _comments([telemetry(reply, at).text, *(line for section in indented for line in section)])
        case r.Blocked(_, forbidden):
            return _touches(forbidden)
        case r.Abilities(abilities, refusing=True):
            return _comments(textwrap.wrap(f"I can {listed([ability.summary for ability in abilities])}.", 98))
        case r.Abilities(abilities):
            return _comments(
                f'{a.tier} {a.summary}: "{a.example}"' + (f" ({', '.join(a.units)})" if a.units else "")
                for a in abilities
            )
        case r.Proposal(action, touches):
            return [*_touches(touches), *_order(action)]
        case r.Advice(action, _, spread):
            return [*_touches(spread.value.touches if spread and spread.value else ()), *_order(action)]
        case r.Result(outcome) if outcome.verdict is not Verdict.VERIFIED:
            return [*output(outcome.output or outcome.after.value.output), _inspect(outcome.action.unit)]
        case r.GaveUp(action):
            return [_inspect(action.unit), by_hand(action)]
        case r.Which(_, candidates) if candidates[1:]:
            return _comments(unit.name for unit in candidates)
        case r.History(deeds):
            return _comments(joined(deed_parts(deed), at) for deed in deeds[:_MOST_ROWS])
        case r.ModelWords(commands=commands) if commands:
            # As comments, since a paste must not run what a model made up.
            return _comments(["UNVERIFIED, from the language model:", *commands])
        case r.Quote(reading):
            return [*_comments([telemetry(reply, at).text, reading.value.prose]), *reading.value.commands]
        case r.NotesSearched(skipped=skipped):
            return _comments(f"skipped {file}" for file in skipped)
        case r.OnScreen(replies):
            return [
                line
                for shown in replies
                for line in (*_comments(said.text for said in [advisory(shown, at)] if said), *_lines(shown, at, logs))
            ]
        case _:
            return []


def _inspect(unit: Unit) -> str:
    return for_a_person(HERE if isinstance(unit.kind, Check) else unit.host, unit.kind.inspect_argv())


def _order(action: Action) -> list[str]:
    argvs = [] if action.tier is Tier.T3 else [for_a_person(action.unit.host, action.argv)]
    return [*_comments([action.unit.cost]), *argvs]


def _touches(touches: Sequence[Touch]) -> list[str]:
    return _comments(f"also {touch.effect} {touch.name}" for touch in touches)


def _comments(texts: Iterable[str]) -> list[str]:
    return [f"# {line}" for text in texts for line in text.splitlines() if line.strip()]
