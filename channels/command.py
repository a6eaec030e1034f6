"""The command renderer: what is shown and never spoken. Whatever is not a command is a shell comment."""

from collections.abc import Iterable

from channels import replies as r
from channels.advisory import advisory
from channels.telemetry import deed_line, telemetry
from channels.text import Command
from channels.wording import size, terse_age
from units.action import Action, Tier, Verdict
from units.catalogue import Unit
from units.runner import for_a_person

_OUTPUT_LINES = 5
_LINE_CHARACTERS = 500


def command(reply: r.Reply, at: float) -> Command | None:
    lines = _lines(reply, at)
    return Command("\n".join(lines)) if lines else None


def by_hand(action: Action) -> str:
    argvs = (action.unit.kind.recover_argv(), action.argv)
    return "; ".join(for_a_person(action.unit.host, argv) for argv in argvs if argv)


def _lines(reply: r.Reply, at: float) -> list[str]:
    match reply:
        case r.Status(unit, reading, note) if note == "detail" or not reply.is_well(at):
            return [*_output(reading.value.output), _inspect(unit)]
        case r.Overview():
            return _comments(telemetry(status, at).text for status in reply.unwell(at))
        case r.DiskSpace(_, reading) if reading.value[1:] and not reading.is_stale(at):
            age = terse_age(reading, at)
            return _comments(
                f"{d.mount} · {d.percent_full}% · {size(d.free_bytes)} free · {age}" for d in reading.value
            )
        case r.Abilities(abilities):
            return _comments(
                f'{a.tier} {a.summary}: "{a.example}"' + (f" ({', '.join(a.units)})" if a.units else "")
                for a in abilities
            )
        case r.Proposal(action) | r.Advice(action) if action.tier is not Tier.T3:
            return [*_comments([action.unit.cost]), for_a_person(action.unit.host, action.argv)]
        case r.Result(outcome) if outcome.verdict is not Verdict.VERIFIED:
            return [*_output(outcome.output or outcome.after.value.output), _inspect(outcome.action.unit)]
        case r.GaveUp(action):
            return [_inspect(action.unit), by_hand(action)]
        case r.Which(_, candidates) if candidates[1:]:
            return _comments(unit.name for unit in candidates)
        case r.History(deeds):
            return _comments(deed_line(deed, at) for deed in deeds[:50])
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
                for line in (*_comments(said.text for said in [advisory(shown, at)] if said), *_lines(shown, at))
            ]
        case _:
            return []


def _inspect(unit: Unit) -> str:
    return for_a_person(unit.host, unit.kind.inspect_argv())


def _output(text: str) -> list[str]:
    return _comments(line[:_LINE_CHARACTERS] for line in text.splitlines()[-_OUTPUT_LINES:])


def _comments(texts: Iterable[str]) -> list[str]:
    return [f"# {line}" for text in texts for line in text.splitlines() if line.strip()]
