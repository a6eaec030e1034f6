"""Alerts and reports through a real ntfy, and metrics through a real Prometheus."""

import json
import re
import sqlite3
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.lab import need, until
from tests.lab.daemon import AGE
from tests.lab.servers import Ntfy, get, prometheus
from tests.lab.switches import Switch
from tests.lab.systemd import SLEEPS, unit

CONFIG = Path(__file__).parents[2] / "config"


@pytest.fixture
def ntfy(tmp_path):
    server = Ntfy(tmp_path)
    with server.running():
        yield server


def start(helen, ntfy, **settings):
    return helen.configure(alerts={"urls": ntfy.url}, poll=1, **settings).start()


def test_a_fault_is_one_alert_and_its_recovery_another_even_across_a_restart(helen, ntfy, tmp_path):
    web = Switch(tmp_path, "web")
    start(helen, ntfy, units={"web": web.settings})
    web.fail()
    assert re.fullmatch(r"web · FAILED · \ds ago", ntfy.wait_for(1)[0])
    helen.stop()
    helen.start()
    time.sleep(4)
    web.up()
    _, recovery = ntfy.wait_for(2)
    assert re.fullmatch(r"web · RECOVERED · fault from \d+s ago · \ds ago", recovery)


def test_a_dead_host_is_one_alert(helen, ntfy, manager, hosts):
    atlas, units = (
        hosts.add("atlas"),
        {f"app {n}": unit(name, host="atlas") for n, name in enumerate(manager.add_many(5))},
    )
    start(helen, ntfy, hosts={"atlas": {"ssh": "atlas"}}, units=units).says("anything broken", "All five.*")
    atlas.kill()
    assert ntfy.wait_for(1)[0].startswith("atlas · UNREACHABLE · the connection failed · 5 units · last seen")
    atlas.start()
    assert [text.partition(" · f")[0] for text in ntfy.wait_for(2)[1:]] == ["atlas · RECOVERED"]


def test_what_she_was_asked_to_do_is_no_alert(helen, ntfy, manager):
    slow, spare = manager.add(f"ExecStartPre=/bin/sleep 4\n{SLEEPS}"), manager.add(SLEEPS)
    start(helen, ntfy, units={"slow": unit(slow), "spare": unit(spare)})
    assert [helen.order(order)["outcome"] for order in ("stop spare", "restart slow")] == ["verified"] * 2
    helen.stop()
    helen.start()
    manager.systemctl("stop", slow)
    assert [text.partition(" ·")[0] for text in ntfy.wait_for(1)] == ["slow"]
    assert "spare" not in ntfy.messages()[0]


def test_an_alert_waits_through_an_outage_and_a_restart_and_tells_its_true_age(helen, tmp_path):
    ntfy, web = Ntfy(tmp_path), Switch(tmp_path, "web")
    web.fail()
    (tmp_path / "phone").write_text(f"# the phone\n{ntfy.url}\n")
    helen.environment["CREDENTIALS_DIRECTORY"] = str(tmp_path)
    helen.configure(alerts={"urls": "credential:phone"}, poll=1, units={"web": web.settings}).start()
    until(lambda: "ALERTS FAILING · alerts.urls no. 1, with one alert waiting" in helen.run("status").stdout)
    assert "s3cret" not in helen.log + helen.run("status", "--json").stdout + get(f"{helen.wall}metrics").text
    helen.process.kill()
    helen.process.wait()
    assert b"s3cret" not in helen.state.read_bytes()
    with sqlite3.connect(helen.state) as record:
        record.execute("UPDATE outbox SET at = at - 7200")
    helen.start()
    with ntfy.running():
        assert ntfy.wait_for(1) == ["DELAYED · raised 2h ago · web · FAILED · 2h ago"]
        until(lambda: "ALERTS FAILING" not in helen.run("status").stdout)


def test_a_silence_is_t1_expires_and_can_be_undone_and_never_covers_a_new_fault(helen, ntfy, tmp_path):
    web, db = Switch(tmp_path, "web"), Switch(tmp_path, "db")
    helen.configure(alerts={"urls": ntfy.url}, poll=1, units={"web": web.settings, "db": db.settings}).start()
    assert helen.ask("I know, stop nagging")["advisory"] == "I see nothing wrong just now, so I muted nothing."
    assert helen.says("mute web for a year", "I have muted web for seven days, which is my limit.", 0)["tier"] == "T1"
    web.fail()
    helen.says("is web up", "Web has failed.*")
    helen.says("I know, stop nagging", "I have muted web for 60 minutes.", 0)
    helen.stop()
    helen.start().says("what's muted", "I have web muted for 60 minutes more.", 0)
    db.fail()
    assert [text[:11] for text in ntfy.wait_for(1)] == ["db · FAILED"]
    helen.says("mute everything for four seconds", "I have muted everything for four seconds.", 0)
    helen.says("unmute web", "I have unmuted web. One other silence still holds.", 0)
    assert len(ntfy.messages()) == 1
    assert ntfy.wait_for(2)[1].startswith("web · FAILED")
    helen.says("what's muted", "Nothing is muted.", 0)


def test_the_report_is_sent_on_time_and_says_what_changed_or_that_nothing_did(helen, ntfy, tmp_path):
    web, backup = Switch(tmp_path, "web"), Switch(tmp_path, "backup", every="1d")
    backup.settings["command"]["run"] = "true"
    backup.set(f"echo 1; echo {time.time() - 3 * 3600:.0f}; exit 3")
    soon = f"{datetime.now(UTC) + timedelta(hours=9, seconds=5):%H:%M:%S}"
    start(
        helen, ntfy, units={"web": web.settings, "backup": backup.settings}, timezone="Asia/Tokyo", reports={"at": soon}
    )
    assert re.sub(r"\d+s ago", "AGE", ntfy.wait_for(1)[0]).splitlines() == [
        "REPORT · GREEN · 2/2 well · AGE",
        "wrong · nothing",
        "jobs 1/1 finished · backup 3h ago",
        "changed since my record began · nothing",
    ]
    web.fail()
    helen.says("is web up", "Web has failed.*")
    rest = "Every job finished, and I saw one change since the last report."
    helen.says("give me the report", f"The report is red: web has failed, {AGE}. {rest}", 0)
    web.set("exit 9")
    printed = helen.run("report")
    assert printed.returncode == 1
    assert "REPORT · RED · 1/2 well" in printed.stdout
    assert "changes since the last report: none" in printed.stdout


def test_reports_missed_while_she_was_down_are_sent_once_and_marked_late(helen, ntfy, tmp_path):
    times = [f"{datetime.now(UTC) - timedelta(hours=hours):%H:%M}" for hours in (3, 9)]
    start(helen, ntfy, units={"web": Switch(tmp_path, "web").settings}, timezone="UTC", reports={"at": times}).stop()
    with sqlite3.connect(helen.state) as record:
        record.execute("UPDATE marks SET at = at - 3 * 86400 WHERE name = 'report due'")
    helen.start()
    assert ntfy.wait_for(1)[0].startswith("REPORT · LATE · due 3h ago · GREEN")
    helen.stop()
    helen.start()
    time.sleep(2.5)
    assert len(ntfy.messages()) == 1


def test_prometheus_scrapes_the_metrics_and_every_rule_and_panel_runs(helen, manager, tmp_path):
    helen.configure(units={'the "web"': unit(manager.add(SLEEPS)), "ghost": unit("helen-test-none")}).start()
    helen.order("restart the web")
    helen.ask("delete the marmalade")
    text, promtool, rules = (
        get(f"{helen.wall}metrics").text,
        need("promtool", "prometheus"),
        CONFIG / "prometheus-rules.yaml",
    )
    assert "marmalade" not in text
    subprocess.run([promtool, "check", "metrics"], input=text, text=True, check=True)
    subprocess.run([promtool, "check", "rules", "--lint-fatal", rules], check=True)

    with prometheus(tmp_path, ("helen", urlsplit(helen.wall).netloc), f"rule_files: ['{rules}']") as url:

        def values(query):
            return [
                float(row["value"][1])
                for row in get(f"{url}/api/v1/query", params={"query": query}).json()["data"]["result"]
            ]

        until(
            lambda: (
                values('ALERTS{alertname="HelenUnitFault", unit="ghost"}') and values("rate(helen_wakes_total[1h])")
            ),
            30,
        )
        assert values('helen_actions_total{verb="restart", outcome="verified"}') == [1]
        assert values('helen_refusals_total{route="never"}') == [1]
        assert values('helen_hop_seconds_count{hop="gate"}') == [3]
        assert 0 <= values("time() - min(helen_unit_reading_timestamp_seconds)")[0] < 20
        panels = json.loads((CONFIG / "grafana-dashboard.json").read_text())["panels"]
        assert [panel["title"] for panel in panels if not values(panel["targets"][0]["expr"])] == ["Microphone"]
