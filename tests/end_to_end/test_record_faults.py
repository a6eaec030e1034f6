"""The state file through kills, a full disk, damage, other releases and a wall clock that jumps."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest

from channels.phrases import Phrase
from tests.lab import MissingPartError, until
from tests.lab.kills import kill_in_mid_action
from tests.lab.servers import http_server
from tests.lab.systemd import SLEEPS, unit

FAILS = "ExecStart=/bin/sh -c 'sleep 0.1; exit 7'"
VERSION_1 = """
CREATE TABLE actions (id INTEGER PRIMARY KEY, at REAL NOT NULL, source TEXT NOT NULL, verb TEXT NOT NULL,
    unit TEXT NOT NULL, fault_before TEXT NOT NULL, verdict TEXT, fault_after TEXT NOT NULL DEFAULT '');
CREATE INDEX actions_by_unit ON actions (unit, at);
CREATE TABLE refusals (at REAL NOT NULL, route TEXT NOT NULL, verb TEXT NOT NULL, target TEXT NOT NULL);
INSERT INTO actions VALUES (1, unixepoch() - 60, 'room', 'restart', 'web', 'exit status 7', 'failed', 'exit status 7');
INSERT INTO actions VALUES (2, unixepoch() - 30, 'room', 'restart', 'web', 'exit status 7', 'failed', 'exit status 7');
INSERT INTO refusals VALUES (unixepoch() - 10, 'unwired', 'update', 'web');
PRAGMA user_version = 1;
"""


def write_state(helen, script):
    helen.state.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(helen.state)) as record:
        record.executescript(script)


@pytest.fixture
def small_disk(helen):
    """Gives a function that changes the mount's options."""
    if os.geteuid() != 0:
        raise MissingPartError("needs root, to mount a small disk")
    helen.state.parent.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", helen.state.parent], check=True)
    yield lambda options: subprocess.run(["mount", "-o", f"remount,{options}", helen.state.parent], check=True)
    subprocess.run(["umount", "--lazy", helen.state.parent], check=True)


def test_a_kill_at_any_point_of_an_action_loses_nothing_and_repeats_nothing(helen, manager):
    chance = Random(1)
    verdicts = kill_in_mid_action(helen, manager, [0, *(chance.uniform(0.02, 0.25) for _ in range(4))])
    assert len(verdicts) == 5


@pytest.mark.parametrize("fault", ["full", "full from the first start", "read-only"])
def test_with_an_unwritable_state_she_reads_and_alerts_but_does_not_act(helen, manager, small_disk, fault):
    web, filler = manager.add(SLEEPS), helen.state.with_name("filler")
    with http_server(lambda _: (200, b"{}")) as alerts:
        helen.configure(units={"web": unit(web), "ghost": unit("helen-test-none")}, poll=1)
        if fault == "read-only":
            helen.start().stop()
            small_disk("ro")
        helen.config.write_text(f"{helen.config.read_text()}alerts: {{urls: 'json://{alerts.address}/'}}\n")
        if fault == "full":
            helen.start()
        with suppress(OSError):
            filler.write_bytes(bytes(2 << 20))
        if fault != "full":
            helen.start()
        first = manager.show(web)
        helen.says("is web up", "Web is running.*")
        assert (helen.order("restart web")["advisory"], manager.show(web)) == (Phrase.NOT_RECORDED.advisory, first)
        assert "so no action will run" in helen.run("status").stdout
        assert "ghost · MISSING" in json.loads(until(lambda: alerts.bodies)[0])["message"]

        small_disk("rw,size=8m")
        assert helen.order("restart web")["outcome"] == "verified"
        assert "STATE FILE" not in helen.run("status").stdout
        assert helen.lines("history", "--json")[0]["found"] == "web · RUNNING"


@pytest.mark.parametrize("offset", [0, 4096])
def test_a_damaged_file_is_kept_aside_and_reported(helen, offset):
    write_state(helen, VERSION_1)
    with helen.state.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 200)
    damaged, before = helen.state.read_bytes(), helen.run("history")
    assert (before.returncode, "is damaged" in before.stderr) == (1, True)
    helen.configure().start()
    (kept,) = helen.state.parent.glob("helen.db.damaged-*")
    assert kept.read_bytes() == damaged
    assert f"alert: STATE FILE · damaged, and kept as {kept.name}" in helen.log
    assert kept.name in helen.run("status").stdout


def test_a_newer_releases_file_is_refused_untouched(helen):
    write_state(helen, f"{VERSION_1} PRAGMA user_version = 99;")
    before = helen.state.read_bytes()
    for arguments in (("run", "--no-audio"), ("history",), ("refusals",)):
        ran = helen.configure().run(*arguments, timeout=30)
        assert (ran.returncode, "newer Helen" in ran.stderr) == (1, True)
    assert ([*helen.state.parent.iterdir()], helen.state.read_bytes()) == ([helen.state], before)


def test_a_version_1_file_opens_whole_and_its_attempts_still_count(helen, manager):
    write_state(helen, VERSION_1)
    before, history, refusals = (
        helen.state.read_bytes(),
        helen.lines("history", "--json"),
        helen.lines("refusals", "--json"),
    )
    assert (len(history), len(refusals), helen.state.read_bytes()) == (2, 1, before)
    helen.configure(units={"web": unit(manager.add(FAILS))}).start().says("is web up", "Web has failed.*")
    assert helen.ask("restart web")["outcome"] == "stopped"
    assert (helen.lines("history", "--json")[:2], helen.lines("refusals", "--json")) == (history, refusals)


def test_old_records_are_pruned_and_leave_no_trace(helen):
    write_state(
        helen, f"{VERSION_1} INSERT INTO refusals VALUES (unixepoch() - 91 * 86400, 'never', 'wipe', 'marmalade');"
    )
    helen.configure().start()
    until(lambda: len(helen.lines("refusals", "--json")) == 1)
    assert len(helen.lines("history", "--json")) == 2
    assert b"marmalade" not in helen.state.read_bytes()


@pytest.mark.parametrize("jump", ["+400d", "-400d"])
def test_a_jump_of_the_wall_clock_changes_no_age_no_count_and_no_silence(helen, manager, tmp_path, jump):
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if library is None:
        raise MissingPartError("needs libfaketime: install the package faketime")
    (tmp_path / "clock").write_text("+0")
    helen.environment |= {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(tmp_path / "clock")}
    helen.environment |= {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_DISABLE_SHM": "1"}
    helen.configure(units={"web": unit(manager.add(FAILS), settle=1)}, poll=1).start()
    assert [helen.order("restart web")["outcome"] for _ in range(2)] == ["failed"] * 2
    helen.ask("mute web for three hours")
    (tmp_path / "clock").write_text(jump)
    until(lambda: "the wall clock jumped" in helen.log)
    for _ in range(2):
        assert helen.ask("restart web")["outcome"] == "stopped"
        helen.says("did that work", r"My restart of web, begun \w+ seconds? ago, failed.", 3)
        helen.says("what's muted", "I have web muted for three hours more.", 0)
        helen.stop()
        helen.start()
        time.sleep(1.2)
