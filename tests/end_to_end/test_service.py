"""Helen as a user service, driven by systemctl."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from channels.phrases import Phrase
from tests.lab import MissingPartError, until
from tests.lab.daemon import HELEN
from tests.lab.servers import get
from tests.lab.speech import speech
from tests.lab.systemd import SLEEPS, unit


def started(helen, manager, **options):
    service = helen.install(manager, **options)
    assert manager.systemctl("start", service).returncode == 0
    return service


def messages(manager, service):
    return [(int(entry["PRIORITY"]), entry["MESSAGE"]) for entry in manager.journal(service)]


def test_status_is_live_and_the_journal_has_each_hop_and_no_sentence(helen, manager):
    web = manager.add(SLEEPS)
    service = started(helen.configure(units={"web": unit(web)}, poll=1), manager)
    until(lambda: re.fullmatch(r"OK · 1/1 well · \ds ago · audio off", manager.show(service, "StatusText")))
    helen.order("would you kindly stop web")
    helen.ask("wipe the marmalade")
    until(lambda: "web STOPPED" in manager.show(service, "StatusText"))

    hops = [
        (level, *found.groups())
        for level, text in messages(manager, service)
        if (found := re.match(r"(\w{6}) (\w+) [\d.]+ ms", text))
    ]
    assert [(level, hop) for level, _, hop in hops] == [
        *((6, hop) for hop in ("gate", "reply", "gate", "reply", "action", "gate")),
        (4, "reply"),
    ]
    history = helen.lines("history", "--json")
    assert [(row["route"], row["verb"], row["found"]) for row in history] == [
        ("handler", "stop", "stop web · CONFIRM?"),
        ("confirm", "stop", "stop web · VERIFIED"),
        ("action", "stop", "VERIFIED"),
        ("never", "wipe", Phrase.NEVER.telemetry),
    ]
    assert {row["id"] for row in history} - {None} == {identifier for _, identifier, _ in hops}
    assert "kindly" not in str(messages(manager, service)) + helen.state.read_text("latin-1")


def test_reload_applies_a_good_file_withdraws_the_proposal_and_refuses_a_bad_one(helen, manager):
    web, other = manager.add(SLEEPS), manager.add(SLEEPS)
    service = started(helen.configure(units={"web": unit(web)}), manager)
    first, pid = manager.show(web), manager.show(service, "MainPID")
    helen.ask("restart web")
    helen.configure(units={"web": unit(web), "other": unit(other)})
    assert manager.systemctl("reload", service).returncode == 0
    assert (helen.ask("yes")["advisory"], manager.show(web)) == (Phrase.NOTHING_PENDING.advisory, first)
    helen.says("anything broken", "All two units are fine.*", 0)

    helen.config.write_text("units:\n  web: {systemd: x, alow: [stop]}")
    assert manager.systemctl("reload", service).returncode != 0
    until(lambda: "RELOAD REFUSED" in manager.show(service, "StatusText"))
    assert any(level == 3 and "helen.yaml:2:" in text for level, text in messages(manager, service))
    assert helen.order("restart other")["outcome"] == "verified"

    helen.configure(units={"web": unit(web, [])})
    os.kill(int(pid), signal.SIGHUP)
    helen.says("restart web", re.escape(Phrase.NEVER.advisory))
    assert manager.show(service, "MainPID") == pid


def test_she_hears_through_a_reload_and_then_knows_the_new_name(helen, manager, pulse):
    display = unit(manager.add(SLEEPS))
    helen.configure(units={"light display": display}).start(audio=True)
    pulse.hiss()
    helen.configure(units={"light display": display, "photo library": display})
    with subprocess.Popen([HELEN, "reload"], env=helen.environment) as reload:
        pulse.say(speech("Hey Helen, is the light display running?"))
    assert reload.returncode == 0
    until(lambda: "light display · RUNNING" in helen.log, what=lambda: helen.log)
    pulse.speaker.wait_for_quiet(0)
    pulse.say(speech("The marmalade is in the cupboard, next to the pickled onions.", 1))
    pulse.say(speech("Hey Helen, is the photo library running?"))
    until(lambda: "photo library · RUNNING" in helen.log, what=lambda: helen.log)
    assert len(helen.lines("history", "--json")) == 2
    assert "deaf" not in helen.log
    metrics = get(f"{helen.wall}metrics").text
    assert 'helen_wakes_total{result="accepted"} 2' in metrics
    assert all(f'helen_hop_seconds_count{{hop="{hop}"}}' in metrics for hop in ("hearing", "gate", "reply", "speech"))
    assert b"marmalade" not in b"".join(file.read_bytes() for file in helen.folder.rglob("*") if file.is_file())


def test_a_stop_is_clean_even_with_a_hanging_command_and_a_frozen_sound_server(helen, manager, pulse):
    helen.configure(units={"slow": {"command": {"status": "sleep 60"}}})
    service = started(helen, manager, audio=True, more="TimeoutStopSec=5")
    group = manager.show(service, "ControlGroup")
    pulse.say(speech("Hey Helen, what can you do?"))
    until(lambda: pulse.speaker.loud(0))
    pulse.server.process.send_signal(signal.SIGSTOP)
    manager.systemctl("stop", service)
    assert (manager.show(service, "Result"), helen.socket.exists()) == ("success", False)
    assert not any(group in file.read_text() for file in Path("/proc").glob("[0-9]*/cgroup") if file.exists())


def test_a_bad_configuration_is_not_tried_again(helen, manager):
    service = helen.configure(poll="often").install(manager, more="RestartSec=0")
    assert manager.systemctl("start", service).returncode != 0
    time.sleep(1)
    assert [manager.show(service, name) for name in ("ActiveState", "NRestarts", "ExecMainStatus")] == [
        "failed",
        "0",
        "2",
    ]


def test_a_second_daemon_on_the_same_state_refuses_even_with_a_socket_of_its_own(helen):
    helen.configure().start().environment["RUNTIME_DIRECTORY"] += "-other"
    second = helen.run("run", "--no-audio", timeout=30)
    assert (second.returncode, "already running" in second.stderr) == (1, True)


_WEDGE = """
import os, threading, asyncio, helen.poller, helen.room
helen.room.STUCK_SECONDS = helen.poller._STUCK_SECONDS = 3
hear, sweep = helen.room.Room._hear, helen.poller.Poller.sweep
helen.room.Room._hear = lambda *a: threading.Event().wait() if os.path.exists("FOLDER/listening") else hear(*a)
helen.poller.Poller.sweep = lambda *a, **k: asyncio.sleep(600) if os.path.exists("FOLDER/poller") else sweep(*a, **k)
"""


@pytest.mark.parametrize("part", ["listening", "poller"])
def test_the_watchdog_is_fed_until_either_loop_is_stuck(helen, manager, pulse, tmp_path, part):
    """Nothing outside the daemon can wedge one loop alone, so a start-up hook does it from within."""
    (tmp_path / "sitecustomize.py").write_text(_WEDGE.replace("FOLDER", str(tmp_path)))
    helen.configure(poll=1).environment["PYTHONPATH"] = str(tmp_path)
    service = started(helen, manager, audio=True, more="WatchdogSec=3\nRestart=no")
    time.sleep(5)
    assert manager.show(service, "ActiveState") == "active"
    (tmp_path / part).touch()
    until(lambda: manager.show(service, "Result") == "watchdog")
    assert any(level == 2 and part in text for level, text in messages(manager, service))


def test_install_shows_does_and_undoes_and_keeps_off_a_file_that_is_not_its_own(helen, manager):
    if os.geteuid() != 0:
        raise MissingPartError("needs root, for a manager in which helen.service is nobody's real one")
    home = Path(manager.environment["XDG_RUNTIME_DIR"]).parent / ".config"
    file, named = home / "systemd/user/helen.service", helen.folder / "my lab 100%.yaml"
    named.write_text("units: {named: {command: {status: echo 1}}}\nwall: {listen: 0}\nspeech: {voice: /none.onnx}")
    del helen.environment["RUNTIME_DIRECTORY"]
    helen.environment["XDG_CONFIG_HOME"] = str(home)
    assert f"ExecStart={HELEN} run" in helen.run("install", "--dry-run").stdout
    assert not file.exists()

    done = helen.run("install", "--config", named)
    assert "loginctl enable-linger" in done.stdout, done.stderr
    try:
        argv = ["systemd-analyze", "--user", "verify", "--recursive-errors=no", file]
        subprocess.run(argv, env=helen.environment, check=True)
        until(lambda: manager.show("helen", "ActiveState") == "active", 60)
        assert manager.show("helen", "UnitFileState") == "enabled"
        helen.says("is named up", "Named is running.*")
    finally:
        assert helen.run("install", "--undo").returncode == 0
    assert (file.exists(), helen.state.exists(), manager.show("helen", "ActiveState")) == (False, True, "inactive")

    file.write_text("mine")
    assert (helen.run("install").returncode, helen.run("install", "--undo").returncode, file.read_text()) == (
        1,
        1,
        "mine",
    )
    file.unlink()
