import asyncio
import dataclasses
import re
import subprocess
import sys
import typing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from channels import replies as r
from channels.advisory import advisory, more
from channels.alert import alert
from channels.command import command
from channels.phrases import COMPUTED, UNVERIFIED, Phrase
from channels.speaker import Speaker
from channels.telemetry import telemetry
from channels.text import Alert, Command, Telemetry
from helen.handlers import offered
from units.action import Action, Outcome, Verdict
from units.catalogue import Catalogue, Host, Unit, Verb
from units.condition import Condition, Measure, State
from units.disk import Disk
from units.forecast import Trend
from units.reading import Basis, Reading
from units.spread import Spread, Touch
from units.systemd import Systemd
from units.vitals import Vitals

HOSTILE = "boom\x1b[2J\x07\r\u202e\nrm -rf ~"
LONGEST = Unit(
    "one two three four five six",
    Systemd("x.service"),
    Host("the big box", "box"),
    allow=frozenset(Verb),
    cost="word " * 60,
)
WEB = Unit("web", Systemd("web.service"), allow=frozenset(Verb))
CAUSES = ("the command exited with status 1", "its status command exited with 9", "")


def every_reply(unit, basis=Basis.MEASURED):
    def read(value):
        return Reading(value, 100.0, basis)

    conditions = [read(Condition(state, cause, "new", HOSTILE)) for state in State for cause in CAUSES]
    measure = Measure(1234.5678, "watts per hour")
    conditions += [read(Condition(state, "over its limit", measure=measure)) for state in (State.OK, State.ALARM)]
    conditions += [read(Condition(state, finished=1.0, due=9e4)) for state in (State.FINISHED, State.OVERDUE)]
    notes = typing.get_args(typing.get_type_hints(r.Status)["note"])
    statuses = tuple(r.Status(unit, reading, note) for reading in conditions for note in notes)
    touches = (Touch(Verb.RESTART, unit.name, unit), Touch(Verb.STOP, f"{HOSTILE}.service"))
    running = Reading(Condition(State.RUNNING, invocation="new"), 100.0)
    before = Reading(Condition(State.RUNNING, invocation="old"), 90.0)
    abilities = offered(Catalogue((unit,)), has_notes=True)
    yield from map(r.Standing, Phrase)
    yield from statuses
    yield from (
        r.Overview(statuses[start : start + size]) for start in range(0, len(statuses), 7) for size in (0, 1, 2, 20)
    )
    lost = read(Condition(State.UNKNOWN, "its host key is new or changed", output=HOSTILE))
    outages = tuple(
        r.Outage(unit.host, sort, lost, frozenset("abc"), seen)
        for sort in ("unreachable", "fence", "unread")
        for seen in (None, Reading(None, 1.0))
    )
    yield from outages
    yield from (r.Overview(statuses[:size], outages[:count]) for size in (0, 9) for count in (1, 2, 6))
    disk = Disk(f"/mnt/{HOSTILE}", 91, 5 << 30)
    yield from (r.DiskSpace(unit.host, read(Vitals((disk,) * count))) for count in range(3))
    for vitals in (Vitals(), Vitals((), 8 << 30, 1 << 30, 1.25, 4, 61.5, 9e5)):
        yield from (r.Gauge(unit.host, read(vitals), which) for which in ("memory", "load", "temperature", "uptime"))
    yield from (r.MemoryUsers(unit.host, read(((HOSTILE, 3 << 30),) * count)) for count in (0, 1, 5))
    yield from (r.Forecast(unit.host, disk.mount, read(Trend(9e5, *rest))) for rest in ((False,), (True,), (True, 9e5)))
    yield r.PacketSent(unit.host)
    for death in (None, read(""), read("exit status 1, and then its start limit")):
        yield from (r.PostMortem(status, death, log) for status in statuses[::5] for log in ("", HOSTILE))
    for count in range(3):
        for state in (*State, "unreachable"):
            changes = r.Changes((read(r.Change(unit.name, state, CAUSES[0], 2)),) * count, "today", Reading(None, 1.0))
            yield from (changes, r.Crashes(unit, changes))
    yield from (r.Abilities(abilities, refusing) for refusing in (False, True))
    for action in (Action(verb, unit) for verb in Verb):
        yield from (r.Proposal(action), r.Started(action), r.Busy(action), r.GaveUp(action, 2, 1800))
        yield from (r.Advice(action, "cost"), r.Advice(action, "command"))
        for some in (touches[:1], touches, touches * 9):
            yield from (r.Proposal(action, some), r.Blocked(action, some))
        for spread in (None, Spread(), Spread(touches[:1], touches[:1]), Spread(reaches_helen=True)):
            yield r.Advice(action, "cost", read(spread))
    for verdict in (Verdict.FAILED, Verdict.UNKNOWN):
        yield from (
            r.Result(Outcome(Action(Verb.RESTART, unit), verdict, before, c, 95, c.value.cause, HOSTILE))
            for c in conditions
        )
    if basis is Basis.MEASURED:
        yield r.Result(Outcome(Action(Verb.RESTART, unit), Verdict.VERIFIED, before, running, 95))
    yield from (r.Which("restart", (unit,) * count) for count in (0, 1, 2, 40))
    yield r.Left((f"restart {unit.name}",) * 9)
    yield from (r.Clock(datetime(2030, 1, 2, 19, 5, tzinfo=UTC), part) for part in ("time", "date"))
    yield from (
        r.History((read(r.Deed("restart", unit.name, v)),) * n, "today") for v in (*Verdict, None) for n in range(3)
    )
    yield r.Age(conditions[0])
    yield r.ModelWords("Hello there.", commands=(HOSTILE,), rest="word " * 70)
    yield r.Quote(read(r.Passage("a b c d e.md", "word " * 70, ("upsc ups",))))
    yield from (r.NotesSearched(found, indexed, (HOSTILE,)) for found in (False, True) for indexed in (0, 3))
    yield r.OnScreen(statuses[:2])
    ailments = tuple(
        r.Ailment(part, read(HOSTILE)) for part in typing.get_args(typing.get_type_hints(r.Ailment)["part"])
    )
    yield from ailments
    for findings in (statuses[:1], statuses[:9], outages[:1], outages, ailments[:1]):
        yield from (r.Alarm(findings, flapping) for flapping in (False, True))
    yield from (r.Recovery((unit.name,) * count, conditions[0], Reading(None, 1.0)) for count in (1, 2, 9))
    yield r.Interrupted(read(r.Deed("restart", unit.name, Verdict.UNKNOWN)))
    for some in ((), (r.Silence(None, 9e3),), (r.Silence(unit.name, 9e3),) * 9):
        yield from (r.Silences(some, news, others) for news in ("", "begun", "capped", "ended") for others in (0, 2))
    for overview in (r.Overview(()), r.Overview(statuses), r.Overview(statuses[:1], outages[:1])):
        yield from (r.Report(overview, jobs, changes, ailments, Reading(None, 1.0)) for jobs in ((), statuses))


def with_the_rest(replies, at):
    for reply in replies:
        while reply:
            yield reply
            reply = more(reply, at)


def test_every_reply_type_has_a_sample():
    declared = {kind for kind in vars(r).values() if dataclasses.is_dataclass(kind) and kind.__module__ == r.__name__}
    assert (
        declared - {r.Ability, r.Deed, r.Passage, r.Change, r.Silence}
        == set(typing.get_args(r.Reply))
        == set(map(type, every_reply(WEB)))
    )


@pytest.mark.parametrize("unit", [WEB, LONGEST], ids=["short", "longest"])
@pytest.mark.parametrize("at", [100.2, 107, 5000])
def test_every_reply_renders_on_every_channel_in_that_channels_shape(unit, at):
    for reply in with_the_rest(every_reply(unit), at):
        spoken, glance, sent, shown = (render(reply, at) for render in (advisory, telemetry, alert, command))
        assert len(spoken.text.split()) <= 30, spoken
        assert len(re.findall(r"[.?!]( |$)", spoken.text)) <= 2, spoken
        assert not re.search("systemctl|journalctl|upsc|rm -rf", spoken.text), spoken
        assert glance.text
        assert "\n" not in glance.text
        assert 1 <= len(sent.text.splitlines()) <= 4
        for text in filter(None, (spoken, glance, sent, shown)):
            assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", text.text)
        assert not any(line.startswith("rm") for line in (shown.text.splitlines() if shown else ()))


@pytest.mark.parametrize(("basis", "marked"), [(Basis.MEASURED, False), (Basis.COMPUTED, True)])
def test_every_reading_is_rendered_with_its_age_and_its_basis(basis, marked):
    with_readings = [reply for reply in every_reply(WEB, basis) if r.oldest_reading(reply)]
    assert len(with_readings) > 100
    for reply in with_readings:
        assert "seven seconds ago" in advisory(reply, 107).text
        for render in (advisory, telemetry, alert):
            assert (COMPUTED in render(reply, 107).text) == marked
        assert "7s ago" in telemetry(reply, 107).text
        assert "7s ago" in alert(reply, 107).text


def test_a_stale_reading_is_unknown_and_never_green():
    status = r.Status(WEB, Reading(Condition(State.RUNNING), 0))
    assert advisory(status, 300).text == "Web is in an unknown state, last checked five minutes ago."
    assert telemetry(r.Overview((status,)), 300).text == "ATTENTION · 0/1 well · web UNKNOWN · 5m ago"
    assert telemetry(r.Overview(()), 0).text == "UNKNOWN · no units"


@given(st.floats(1, 1e8))
def test_the_age_is_never_much_younger_than_the_truth(age):
    number, unit = re.search(r"(\d+)([smhd]) ago", telemetry(r.Age(Reading(None, 0)), age).text).groups()
    assert abs(int(number) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[unit] - age) <= max(age / 5, 0.5)


def test_the_rest_of_a_model_answer_is_marked_too():
    assert advisory(more(r.ModelWords("One.", rest="Two."), 0), 0).text == f"{UNVERIFIED} Two."


def test_a_value_without_an_age_cannot_be_rendered():
    with pytest.raises(TypeError):
        Reading(Condition(State.RUNNING), None)
    with pytest.raises(TypeError, match="has an age"):
        r.Status(WEB, Condition(State.RUNNING))
    for render in (advisory, telemetry, alert):
        with pytest.raises(AssertionError):
            render(Condition(State.RUNNING), 0)


@pytest.mark.parametrize("text", [Command("rm -rf /"), Telemetry("x"), Alert("x"), "x"])
def test_only_an_advisory_reaches_the_speaker(text, tmp_path):
    with pytest.raises(TypeError, match="takes an Advisory"):
        asyncio.run(Speaker(None, None, tmp_path).say(text))


def test_the_type_checker_rejects_the_same_mistakes(tmp_path):
    right = ["await speaker.say(Advisory('x'))", "advisory(Status(unit, Reading(value, 0.0)), 1.0)"]
    wrong = ["await speaker.say(Command('x'))", "await speaker.say('x')", "Status(unit, value)", "Reading(value)"]
    wrong += [f"{render}(value, 1.0)" for render in ("advisory", "telemetry", "alert", "command")]
    head = [f"from channels.{name} import {name}" for name in ("advisory", "telemetry", "alert", "command")]
    head += ["from channels.replies import Status", "from channels.speaker import Speaker"]
    head += ["from channels.text import Advisory, Command", "from units.catalogue import Unit"]
    head += ["from units.condition import Condition", "from units.reading import Reading"]
    head += ["async def use(speaker: Speaker, unit: Unit, value: Condition) -> None:"]
    lines = head + [f"    {line}" for line in right + wrong]
    (tmp_path / "use.py").write_text("\n".join(lines))
    argv = [sys.executable, "-m", "mypy", tmp_path / "use.py"]
    output = subprocess.run(argv, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False).stdout
    assert {lines[int(number) - 1].strip() for number in re.findall(r"use\.py:(\d+): error", output)} == set(wrong)
