from datetime import datetime, time
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helen.alerts.incidents import Incidents, News
from helen.config.values import hours, time_of_day
from helen.gate.spans import durations
from helen.gate.words import words
from helen.reports import latest_due


def news(polls):
    """x is a bad poll and . a good one; m is a bad one that is muted."""
    incidents = Incidents()
    seen = (incidents.observe("web", poll != ".", at, poll == "m") for at, poll in enumerate(polls))
    return [event[0] for event in seen if event]


@pytest.mark.parametrize(
    ("polls", "expected"),
    [
        ("xx" + "." * 9 + "xx" + "." * 9, []),
        ("x" * 500 + "." * 6, [News.FAULT, News.RECOVERY]),
        ("x." * 200 + "." * 40, [News.FLAPPING, News.RECOVERY]),
        ("xxxx...." * 50 + "." * 40, [News.FAULT, News.RECOVERY]),
        (("xxx" + "." * 20) * 50, [News.FAULT, News.RECOVERY, News.FLAPPING]),
        ("m" * 9 + "." * 9, []),
        ("m" * 9 + "x", [News.FAULT]),
    ],
    ids=["blips", "long fault", "fast flapping", "flapping", "slow flapping", "muted", "outlasts its silence"],
)
def test_what_is_worth_an_alert(polls, expected):
    assert news(polls) == expected


@given(st.lists(st.tuples(st.sampled_from("x.m"), st.integers(1, 12))))
def test_alerts_and_recoveries_alternate_and_a_lasting_fault_is_always_told(runs):
    recoveries = [event is News.RECOVERY for event in news("".join(poll * count for poll, count in runs) + "xxx")]
    assert not recoveries[0]
    assert not recoveries[-1]
    assert all(earlier != later for earlier, later in pairwise(recoveries))


@pytest.mark.parametrize(("day", "shown"), [("2027-03-27", ["02:30", "03:30", "02:30"]), ("2027-10-30", ["02:30"] * 3)])
def test_each_report_falls_once_a_day_across_a_change_of_the_clocks(day, shown):
    zone = ZoneInfo("Europe/Berlin")
    start = datetime.fromisoformat(day).replace(tzinfo=zone).timestamp()
    due = sorted({latest_due([time(2, 30), time(7)], zone, start + step * 600) for step in range(6 * 60)})[1:]
    assert [f"{datetime.fromtimestamp(moment, zone):%H:%M}" for moment in due] == [
        t for s in shown for t in (s, "07:00")
    ]


def test_times_and_hours_read_as_people_write_them():
    assert [time_of_day(text).hour for text in ("7:00", "07.30", "7", "7pm", "12 AM", "12:15 p.m.")] == [
        7,
        7,
        7,
        19,
        0,
        12,
    ]
    assert [hours("10pm to 8:00")(time(hour)) for hour in (21, 22, 2, 8)] == [False, True, True, False]


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("an hour", 60),
        ("half an hour", 30),
        ("forty five minutes", 45),
        ("2h", 120),
        ("an hour and a half", 90),
        ("1.5 hours", None),
    ],
)
def test_a_spoken_length_of_time_is_read_right_or_not_at_all(text, minutes):
    assert dict(durations(words(text), 0)).get(len(words(text))) == (minutes and minutes * 60)
