"""Kills in mid-action, and how soon she stops, and hears again."""

import signal
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from tests.lab import room, systemd, until
from tests.lab.daemon import Helen
from tests.lab.kills import kill_in_mid_action
from tests.lab.servers import get


def kills(_split, _audio):
    chance = Random(0)
    # The action takes about 150 ms, and its record is written in the first few.
    delays = [chance.uniform(0, 0.02 if number % 3 == 0 else 0.25) for number in range(50)]
    with systemd.user_manager() as manager, tempfile.TemporaryDirectory() as folder:
        helen = Helen(Path(folder), manager.environment)
        verdicts = Counter(kill_in_mid_action(helen, manager, delays))
        helen.stop()
        manager.clear()
    told = (
        f"{verdicts[None]} before the record, {verdicts['unknown']} in mid-action, {verdicts['failed']} after its end"
    )
    yield f"{len(delays)} kills: {told}. Every check held"


def _seconds_until(condition):
    began = time.monotonic()
    until(condition, 40)
    return time.monotonic() - began


def recovery(_split, _audio):
    with room.room() as pulse, tempfile.TemporaryDirectory() as folder:
        helen, server, hiss = (
            Helen(Path(folder), pulse.environment).configure().start(audio=True),
            pulse.server,
            pulse.hiss(),
        )
        faults = {
            "sends zeros": (hiss.kill, pulse.hiss),
            "freezes": (
                lambda: server.process.send_signal(signal.SIGSTOP),
                lambda: server.process.send_signal(signal.SIGCONT),
            ),
            "is killed": (server.kill, lambda: (server.start(), pulse.hiss())),
        }
        for name, (fail, mend) in faults.items():
            time.sleep(2)
            fail()
            deaf = _seconds_until(lambda: get(f"{helen.wall}healthz").status_code == 503)
            time.sleep(8)
            mend()
            back = _seconds_until(lambda: get(f"{helen.wall}healthz").status_code == 200)
            yield f"the sound server {name}: deaf after {deaf:.1f} s, and listening {back:.1f} s after its return"
        for name, fail in (("listening", lambda: None), ("with the sound server frozen", faults["freezes"][0])):
            fail()
            began = time.monotonic()
            helen.stop()
            yield f"a stop, {name}: {time.monotonic() - began:.2f} s"
            faults["freezes"][1]()
            helen.start(audio=True)
        helen.stop()
