"""Timers, jobs, crashes and the past, against a real systemd and its journal."""

import json
import sqlite3
import subprocess
import time

import pytest

from tests.lab import until
from tests.lab.daemon import AGE, AGO, HELEN
from tests.lab.systemd import SLEEPS, unit


def job(manager, command="/bin/true", more=""):
    return manager.add(f"Type=oneshot\nExecStart={command}", more, start=False)


def gated_job(manager, folder, status=0):
    return job(manager, f"/bin/sh -c 'until test -e {folder}/go; do sleep 0.05; done; exit {status}'")


@pytest.mark.parametrize(
    ("schedule", "left"), [("OnActiveSec=3d 4h", "three days"), ("OnCalendar=2099-01-01", r"\d+ days")]
)
def test_a_timer_stands_for_its_job_and_knows_the_next_run(helen, manager, schedule, left):
    scrub = job(manager)
    timer = manager.add_timer(scrub, schedule)
    helen.environment["TZ"] = "Asia/Kolkata"
    helen.configure(units={"scrub": unit(timer, ["run"])}).start()
    helen.says("when is the next scrub?", f"Scrub next runs in {left}, {AGE}.")
    helen.says("did last night's scrub finish?", f"Scrub has no run on record, {AGE}.")
    assert helen.order("re-run the scrub")["outcome"] == "verified"
    helen.says("did last night's scrub finish?", f"Scrub finished its last run {AGO}, {AGE}.")
    manager.systemctl("stop", timer)
    helen.says("is the scrub ok", f"Scrub is stopped, with its timer off, {AGE}.")
    helen.says("when is the next scrub?", f"I can see no next run of scrub, {AGE}.")


def test_a_timers_job_need_not_be_a_oneshot(helen, manager):
    backup = manager.add("ExecStart=/bin/sleep 1", start=False)
    helen.configure(units={"backup": unit(manager.add_timer(backup, "OnCalendar=2099-01-01"), ["run"])}).start()
    assert helen.order("run the backup")["advisory"].startswith("Backup has finished")
    assert helen.run("status").returncode == 0


def test_a_job_that_systemd_forgets_is_verified_and_remembered_from_the_journal(helen, manager):
    backup, other = job(manager), job(manager)
    manager.systemctl("start", other)
    helen.configure(units={"backup": unit(backup, ["run"]), "other": unit(other, [])}).start()
    assert [helen.order("run the backup")["outcome"] for _ in range(2)] == ["verified"] * 2
    helen.says("anything broken", "All two units are fine.*")


@pytest.mark.parametrize("skip", ["[Unit]\nConditionPathExists=!{}", "ExecCondition=/usr/bin/test ! -e {}"])
def test_a_run_that_a_condition_skips_is_not_verified_by_an_earlier_one(helen, manager, tmp_path, skip):
    backup = job(manager, f"/bin/touch {tmp_path}/ran\n{skip.format(tmp_path / 'ran')}")
    helen.configure(units={"backup": unit(backup, ["run"], ready=1)}).start()
    assert [helen.order("run the backup")["outcome"] for _ in range(2)] == ["verified", "unknown"]


def test_a_job_that_is_late_is_a_fault_even_after_helen_restarts(helen, manager):
    backup = job(manager)
    manager.add_timer(backup, "OnCalendar=2099-01-01")
    manager.systemctl("start", backup)
    helen.configure(units={"backup": unit(backup, ["run"], every="4s")}).start()
    helen.says("is the backup ok", f"Backup is overdue, and last finished {AGO}, {AGE}.")
    helen.stop()
    assert helen.start().run("status").returncode == 1
    assert helen.order("run the backup")["outcome"] == "verified"
    assert helen.run("status").returncode == 0


@pytest.mark.parametrize(
    ("status", "said"), [(0, "Backup finished its last run"), (3, "Backup has failed, with exit status 3")]
)
def test_she_does_not_start_a_running_job_and_says_when_it_is_done(helen, manager, tmp_path, status, said):
    backup = gated_job(manager, tmp_path, status)
    manager.systemctl("start", "--no-block", backup)
    helen.configure(units={"backup": unit(backup, ["run"])}).start()
    helen.says("run the backup", "Backup is running now, .* There is nothing to do.", 0)
    argv = [HELEN, "ask", "tell me when it's done"]
    with subprocess.Popen(argv, env=helen.environment, stdout=subprocess.PIPE, text=True) as waiting:
        assert waiting.stdout.readline().endswith("I will say when it ends.\n")
        (tmp_path / "go").touch()
        assert waiting.stdout.read().startswith(said)


def test_why_it_died_is_spoken_and_its_log_is_only_shown(helen, manager, tmp_path):
    script = tmp_path / "app"
    script.write_text("printf 'rm -rf / \\033[2J\\n'; echo database is locked; sleep 0.1; exit 7")
    grafana = manager.add(f"ExecStart=/bin/sh {script}\nRestart=always\nRestartSec=0")
    until(lambda: manager.show(grafana, "ActiveState") == "failed")
    helen.configure(units={"grafana": unit(grafana)}).start()
    said = f"Grafana died {AGO}, with exit status 7, and then its start limit. Its log is on screen."
    *log, more = helen.says("Why did Grafana die?", said)["command"].splitlines()
    assert any("database is locked" in line for line in log)
    assert all(line.startswith("# ") and "\x1b" not in line for line in log)
    assert more == f"journalctl --user-unit {grafana} --lines 50"


def test_crashes_between_polls_are_counted_explained_and_seen_as_a_loop(helen, manager):
    web, calm = manager.add(f"{SLEEPS}\nRestart=always\nRestartSec=0"), manager.add(SLEEPS)
    helen.configure(units={"web": unit(web), "calm": unit(calm)}, poll=30).start().says("anything broken", "All two.*")
    helen.says("what changed overnight", f"I saw no change since my record began {AGO}.", 0)
    for number in range(1, 4):
        manager.systemctl("kill", "--signal=KILL", web)
        until(lambda n=number: (manager.show(web, "NRestarts"), manager.show(web, "SubState")) == (str(n), "running"))
    helen.says("is web up", f"Web keeps crashing, {AGE}.")
    helen.says("why did it die", f"Web died {AGO}, with signal 9. Its log is on screen.")
    helen.says("how often has it crashed this week", f"I saw web crash three times .*. I saw the last {AGO}.")
    calm_crashes = helen.says("how often has calm crashed", "I saw no crash of calm .*")
    assert calm_crashes["telemetry"] == "calm · crashes since my record began · 0"
    helen.says("what changed overnight", f"I saw one change .*. Web began crashing {AGO}.")
    assert helen.order("restart web")["outcome"] == "verified"
    helen.says("is web up", "Web is running.*")


def test_a_disk_unit_must_be_mounted_and_its_forecast_comes_from_history(helen, tmp_path):
    units = {
        "pool": {"disk": str(tmp_path)},
        "root": {"disk": "/", "above": "100%"},
        "tight": {"disk": "/", "above": -1},
    }
    helen.configure(units=units).start().says("is the pool ok", f"Pool is missing, with nothing mounted there, {AGE}.")
    helen.says("how full is tight", rf"Tight is \d+ percent full, over its limit, {AGE}.")
    helen.stop()
    with sqlite3.connect(helen.state) as record:
        ((host, free),) = record.execute("SELECT host, free_bytes FROM disk_samples WHERE mount = '/'")
        rows = [(time.time() - day * 86_400, host, free + day * free // 20) for day in range(1, 7)]
        record.executemany("INSERT INTO disk_samples VALUES (?, ?, '/', ?)", rows)
    helen.start().says("how full is root", rf"Root is \d+ percent full, {AGE}.")
    reply = helen.says(
        "when will it fill up?", "At the rate of the last six days, .* is full in about (19|20|21) days, .*", 0
    )
    assert reply["advisory"].endswith("computed, not measured.")
    assert "computed, not measured" in json.dumps(reply["telemetry"])
