"""Kills the daemon in mid-action, and checks the record against what really ran."""

import sqlite3
import time
from contextlib import closing

from helen.client import connect
from tests.lab.systemd import unit


def kill_in_mid_action(helen, manager, delays):
    """Gives each round's verdict: None if she died before recording, and so before running anything."""
    runs = [helen.folder / f"runs-{number}" for number in range(len(delays))]
    services = [manager.add(f"ExecStart=/bin/sh -c 'echo >>{file}; sleep 0.1; exit 7'", start=False) for file in runs]
    helen.configure(units={f"app {n}": unit(name, settle=1) for n, name in enumerate(services)}).start()
    verdicts = []
    for number, (delay, file) in enumerate(zip(delays, runs, strict=True)):
        name = f"app {number}"
        assert helen.order(f"start {name}")["outcome"] == "failed"
        assert helen.ask(f"start {name}")["outcome"] == "proposed"
        with connect(helen.socket, {"ask": "yes"}):
            time.sleep(delay)
            helen.process.kill()
            helen.process.wait()
        helen.start()

        with closing(sqlite3.connect(helen.state)) as record:
            assert record.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            rows = record.execute("SELECT unit, verdict FROM actions ORDER BY id").fetchall()
        first, *second = [verdict for who, verdict in rows if who == name]
        assert len(rows) == number + 1 + sum(verdict is not None for verdict in verdicts) + len(second)
        assert (first, second) in [("failed", []), ("failed", ["unknown"]), ("failed", ["failed"])]
        assert len(file.read_text()) <= 1 + len(second)
        assert ("INTERRUPTED" in helen.log) == (second == ["unknown"])
        assert helen.ask(f"start {name}")["outcome"] == ("stopped" if second else "proposed")
        verdicts.append(next(iter(second), None))
    return verdicts
