"""The real daemon, typed to, against a real systemd."""

import json
import re
import sqlite3
import stat
import subprocess

import pytest

from channels.phrases import Phrase
from tests.lab import until
from tests.lab.daemon import AGE, HELEN
from tests.lab.servers import http_server
from tests.lab.systemd import SLEEPS, unit


def test_a_restart_runs_only_after_the_yes_and_only_once(helen, manager):
    web = manager.add(SLEEPS)
    helen.configure(units={"web": unit(web, cost="Visitors are cut off.")}).start()
    first = manager.show(web)

    proposal = helen.ask("Can you restart web?")
    assert proposal["advisory"] == "Visitors are cut off. Restart web on this machine?"
    assert [proposal[key] for key in ("route", "verb", "unit", "tier", "outcome")] == [
        "handler",
        "restart",
        "web",
        "T2",
        "proposed",
    ]
    assert manager.show(web) == first

    result = helen.ask("yes")
    assert (result["route"], result["outcome"]) == ("confirm", "verified")
    assert re.fullmatch(f"Web is back up, {AGE}.", result["advisory"])
    second = manager.show(web)
    assert second != first

    assert helen.ask("yes")["advisory"] == Phrase.NOTHING_PENDING.advisory
    assert manager.show(web) == second
    assert re.fullmatch(
        r"My restart of web, begun .* ago, was verified\.|.*just now.*", helen.ask("did that work?")["advisory"]
    )
    assert "restart web · VERIFIED" in helen.ask("what did you do today?")["command"]


@pytest.mark.parametrize("between", ["no", "yes, but not yet", "what time is it", "say that again", "nice weather"])
def test_any_other_sentence_withdraws_the_proposal(helen, manager, between):
    web = manager.add(SLEEPS)
    helen.configure(units={"web": unit(web)}).start()
    first = manager.show(web)
    helen.ask("restart web")
    assert helen.ask(between)["outcome"] is None
    assert helen.ask("yes")["outcome"] is None
    assert manager.show(web) == first


def test_stop_and_start_are_verified_and_not_repeated(helen, manager):
    web = manager.add(SLEEPS)
    helen.configure(units={"web": unit(web)}).start()
    assert helen.ask("start web")["advisory"].endswith("There is nothing to do.")
    assert helen.order("shut web down")["outcome"] == "verified"
    assert manager.show(web, "ActiveState") == "inactive"
    assert re.fullmatch(f"Web is stopped, {AGE}.", helen.ask("is it running")["advisory"])
    assert helen.order("bring it back up")["outcome"] == "verified"
    assert manager.show(web, "ActiveState") == "active"


@pytest.mark.parametrize("policy", ["no", "always"])
def test_a_unit_that_dies_a_second_after_its_restart_has_failed(helen, manager, policy):
    flaky = manager.add(
        f"ExecStart=/bin/sh -c 'sleep 1; exit 7'\nRestart={policy}\nRestartSec=0", "StartLimitIntervalSec=0"
    )
    helen.configure(units={"flaky": {"systemd": flaky, "scope": "user", "allow": "restart"}}).start()
    result = helen.order("restart flaky")
    assert result["outcome"] == "failed"
    assert "journalctl" in result["command"]
    assert "journalctl" not in result["advisory"]


def test_the_third_attempt_is_stopped_even_after_helen_restarts(helen, manager):
    flaky = manager.add("ExecStart=/bin/sh -c 'sleep 0.1; exit 7'")
    with http_server(lambda _: (200, b"{}")) as alerts:
        helen.configure(units={"flaky": unit(flaky, settle=1)}, alerts={"urls": f"json://{alerts.address}/"}).start()
        assert [helen.order("restart flaky")["outcome"] for _ in range(2)] == ["failed", "failed"]
        helen.stop()
        helen.start()
        before = manager.show(flaky)
        third = helen.ask("restart flaky")
        assert third["outcome"] == "stopped"
        assert f"restart {flaky}" in third["command"]
        assert helen.ask("yes")["outcome"] is None
        assert manager.show(flaky) == before
        assert "restart flaky · STOPPED" in json.loads(until(lambda: alerts.bodies)[0])["message"]

    with sqlite3.connect(helen.state) as record:
        record.execute("UPDATE actions SET at = at - 1801")
    assert helen.ask("restart flaky")["outcome"] == "proposed"


def test_a_unit_that_has_used_up_its_start_limit_can_be_restarted(helen, manager, tmp_path):
    looping = manager.add(f"ExecStart=/bin/sh -c 'test -e {tmp_path}/fixed && sleep 600'\nRestart=always\nRestartSec=0")
    until(lambda: manager.show(looping, "ActiveState") == "failed")
    (tmp_path / "fixed").touch()
    helen.configure(units={"looping": unit(looping)}).start()
    assert helen.order("restart looping")["outcome"] == "verified"


def test_a_unit_that_does_not_exist_is_missing_and_not_stopped(helen, manager):
    helen.configure(units={"ghost": unit("helen-test-no-such.service"), "web": unit(manager.add(SLEEPS))}).start()
    assert re.fullmatch(f"Ghost is missing, {AGE}.", helen.ask("is ghost up")["advisory"])
    assert helen.ask("restart ghost")["outcome"] is None
    assert re.fullmatch(
        f"One of two units needs a look. Ghost is missing, {AGE}.", helen.ask("anything broken?")["advisory"]
    )
    status = helen.run("status")
    assert status.returncode == 1
    assert re.search(r"ghost · MISSING · \d+s ago\n  web · RUNNING · \d+s ago", status.stdout)


def test_a_restart_is_verified_only_by_a_passing_health_check(helen, manager):
    answers = [503]
    with http_server(lambda _: (answers[0], b"")) as server:
        helen.configure(units={"web": unit(manager.add(SLEEPS), health=f"http://{server.address}/", ready=0.5)}).start()
        result = helen.order("restart web")
        assert result["outcome"] == "failed"
        assert "running but not answering" in result["advisory"]
        answers[0] = 200
        assert helen.order("restart web")["outcome"] == "verified"


@pytest.mark.parametrize(("status", "outcome"), [(0, "verified"), (3, "failed")])
def test_a_job_reports_when_it_ends_and_is_not_started_twice(helen, manager, tmp_path, status, outcome):
    job = manager.add(
        f"Type=oneshot\nExecStart=/bin/sh -c 'until test -e {tmp_path}/go; do sleep 0.05; done; exit {status}'",
        start=False,
    )
    web = manager.add(SLEEPS)
    helen.configure(units={"backup": unit(job, ["run"]), "web": unit(web)}).start()
    helen.ask("re-run the backup")
    with subprocess.Popen([HELEN, "ask", "--json", "yes"], env=helen.environment, stdout=subprocess.PIPE) as waiting:
        try:
            until(lambda: manager.show(job, "ActiveState") == "activating")
            assert helen.ask("is web up")["advisory"].startswith("Web is running")
            assert helen.ask("run the backup")["advisory"] == "I am still running backup, so I did nothing more."
        finally:
            (tmp_path / "go").touch()
        assert json.loads(waiting.stdout.read())["outcome"] == outcome


def test_an_action_that_is_cut_short_is_unknown_at_the_next_start(helen, manager):
    web = manager.add(SLEEPS)
    helen.configure(units={"web": unit(web, settle=20)}).start()
    first = manager.show(web)
    helen.ask("restart web")
    with subprocess.Popen([HELEN, "ask", "yes"], env=helen.environment, stderr=subprocess.PIPE) as waiting:
        until(lambda: manager.show(web) not in ("", first))
        helen.process.kill()
        assert b"outcome is unknown" in waiting.stderr.read()
    helen.process.wait()
    helen.start()
    assert "unknown outcome" in helen.ask("did that work")["advisory"]


def test_an_action_that_cannot_be_recorded_is_not_run(helen, manager):
    web = manager.add(SLEEPS)
    helen.configure(units={"web": unit(web)}).start()
    first = manager.show(web)
    with sqlite3.connect(helen.state) as other:
        other.execute("BEGIN IMMEDIATE")
        assert helen.order("restart web")["advisory"] == Phrase.NOT_RECORDED.advisory
    assert manager.show(web) == first


def test_with_no_configuration_she_watches_this_machine_read_only(helen, manager):
    web = manager.add(SLEEPS)
    helen.start()
    name = web.removesuffix(".service")
    assert "allow: [restart]" in helen.log
    assert "RUNNING" in helen.ask(f"Helen, is {name} running")["telemetry"]
    assert helen.ask(f"restart {name}")["advisory"] == Phrase.NEVER.advisory
    assert re.search(rf"\d+ percent full, with .* free, {AGE}", helen.ask("disk space")["advisory"])


def test_refusals_are_ranked_and_the_record_is_private(helen, manager):
    helen.configure(units={"web": unit(manager.add(SLEEPS), ["restart"])}).start()
    for sentence in ("update web", "stop web", "please update web", "restart the toaster", "Update web!"):
        helen.ask(sentence)
    ranked = [(row["count"], row["route"], row["verb"], row["target"]) for row in helen.lines("refusals", "--json")]
    assert ranked == [
        (3, "unwired", "update", "web"),
        (1, "unwired", "restart", "toaster"),
        (1, "never", "stop", "web"),
    ]
    assert [stat.S_IMODE(file.stat().st_mode) for file in (helen.state, helen.folder / "run/helen.sock")] == [
        0o600,
        0o600,
    ]
