"""`helen doctor`, and faults inside the daemon."""

import os
import pty
import re
import subprocess
from contextlib import suppress

from channels.phrases import Phrase
from tests.lab.daemon import AGE, HELEN
from tests.lab.servers import free_port, http_server
from tests.lab.systemd import SLEEPS, unit


def test_a_sound_lab_passes_with_a_live_meter_and_nothing_is_changed(helen, manager, hosts, pulse):
    hosts.add("atlas")
    web = manager.add(SLEEPS)
    first = manager.show(web)
    pulse.hiss()
    with http_server(lambda _: (200, b"{}")) as alerts:
        helen.configure(
            hosts={"atlas": {"ssh": "atlas"}},
            units={"web": unit(web, host="atlas")},
            alerts={"urls": f"json://{alerts.address}/"},
        )
        ours, its = pty.openpty()
        with (
            subprocess.Popen([HELEN, "doctor"], env=helen.environment, stdout=its) as doctor,
            os.fdopen(ours, "rb", 0) as screen,
        ):
            os.close(its)
            shown = b""
            with suppress(OSError):
                while data := screen.read(4096):
                    shown += data
    assert doctor.returncode == 0, shown
    assert shown.count(b"say something [") > 10
    assert re.findall(r"(ok|unsure)  +([^:]+):", shown.decode()) == [
        *(("ok", "configuration"), ("ok", "host atlas"), ("unsure", "fence on atlas"), ("ok", "units on atlas")),
        *(("ok", "restart, start and stop web"), ("ok", "state file"), ("ok", "alerts.urls no. 1"), ("ok", "models")),
        *(("unsure", "microphone"), ("ok", "speaker")),
    ]
    assert (len(alerts.bodies), bool(pulse.speaker.loud(0)), manager.show(web)) == (1, True, first)


def test_each_failure_comes_with_its_fix(helen, manager, hosts, pulse):
    hosts.add("atlas").kill()
    nowhere = f"127.0.0.1:{free_port()}"
    units = {
        "ghost": unit("helen-test-none"),
        "app": {"command": {"status": "echo 1", "stop": "/none"}, "allow": "stop"},
    }
    helen.configure(
        hosts={"atlas": {"ssh": "atlas"}},
        units=units,
        alerts={"urls": f"json://{nowhere}/s3cret"},
        conversation={"url": f"http://{nowhere}/v1", "model": "x"},
        audio={"output": "soundbar"},
    )
    ran = helen.run("doctor")
    assert ran.returncode == 1
    assert re.findall(r"FAIL +([^:]+):.*\n +fix: \S", ran.stdout) == [
        *(
            "units on this machine",
            "stop app",
            "host atlas",
            "alerts.urls no. 1",
            "conversation",
            "microphone",
            "speaker",
        )
    ]
    assert "s3cret" not in ran.stdout + ran.stderr


def test_a_missing_portaudio_is_one_line(helen):
    (helen.folder / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    helen.configure().environment["PYTHONPATH"] = str(helen.folder)
    ran = helen.run("doctor")
    assert "FAIL    audio: PortAudio is missing\n        fix: sudo apt install libportaudio2\n" in ran.stdout
    assert "Traceback" not in ran.stderr
    assert (
        "DEAF · PortAudio is missing: install the package libportaudio2" in helen.start(audio=True).run("status").stdout
    )


def test_a_command_that_hangs_or_floods_is_unknown_and_delays_no_other(helen):
    commands = {"slow": "sleep 600", "loud": "yes", "web": "echo 1"}
    helen.configure(
        units={name: {"command": {"status": command}} for name, command in commands.items()}, poll=30
    ).start()
    helen.says("is web up", "Web is running.*", 0)
    helen.says("is loud up", f"Loud is in an unknown state, because the command printed too much, {AGE}.", 0)
    helen.says("is slow up", f"Slow is in an unknown state, because the command timed out, {AGE}.", 0)


def test_an_error_in_mid_action_is_never_a_success_and_she_goes_on(helen, manager):
    (helen.folder / "sitecustomize.py").write_text("import units.perform\nunits.perform._watch = None")
    helen.configure(units={"web": unit(manager.add(SLEEPS))}).environment["PYTHONPATH"] = str(helen.folder)
    result = helen.start().order("restart web")
    assert (result["advisory"], result["outcome"]) == (Phrase.BROKE.advisory, "unknown")
    assert "unknown outcome" in helen.ask("did that work")["advisory"]
    assert "alert: INTERRUPTED · restart web · UNKNOWN" in helen.log
    helen.process.kill()
    helen.process.wait()
