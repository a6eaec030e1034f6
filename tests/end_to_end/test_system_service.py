"""`helen install --system`, its sandbox and the polkit rule, under a real process 1."""

import json
import re

import pytest

from tests.lab import until
from tests.lab.machine import machine as boot

UNITS = "units: {web: {systemd: web, allow: restart, settle: 0.3}, database: {systemd: database}}"


@pytest.fixture
def machine():
    with boot() as started:
        for name in ("web", "database"):
            started.output(f"cat >/etc/systemd/system/{name}.service", input="[Service]\nExecStart=/bin/sleep 600\n")
        started.output("systemctl daemon-reload && systemctl start web database")
        yield started


def test_the_system_service_is_sandboxed_and_polkit_lets_her_do_what_is_allowed_and_no_more(machine):
    def order(text):
        return json.loads(machine.output(f"helen ask {text} >/dev/null; helen ask --json yes", "helen"))["outcome"]

    assert "useradd" in machine.output("helen install --system --dry-run")
    assert machine.run("id helen || test -e /etc/systemd/system/helen.service").returncode == 1
    machine.output("helen install --system")
    machine.output("systemd-analyze verify --recursive-errors=no /etc/systemd/system/helen.service")
    assert (
        float(re.search(r"level for helen.service: ([\d.]+)", machine.output("systemd-analyze security helen"))[1])
        <= 2.5
    )
    until(
        lambda: machine.run("systemctl is-active helen").returncode == 0,
        90,
        lambda: machine.output("journalctl -u helen"),
    )
    assert re.search(r"Status: .*well.*DEAF · no default input device", machine.output("systemctl status helen"))

    assert "/etc/helen/helen.yaml" in machine.output("helen init")
    assert "web: {systemd: web.service}" in machine.output("cat /etc/helen/helen.yaml", "helen")
    machine.output("cat >/etc/helen/helen.yaml && systemctl reload helen", input=UNITS)
    assert order("restart web") == "failed"
    assert "fix: helen fence --polkit | sudo tee" in machine.run("helen doctor --no-audio", "helen").stdout

    machine.output("helen fence --polkit >/etc/polkit-1/rules.d/50-helen.rules")
    until(lambda: "restart web: polkit permits it" in machine.run("helen doctor --no-audio", "helen").stdout)
    assert order("restart web") == "verified"
    for command in ("stop web", "restart database", "kill web", "daemon-reload"):
        assert machine.run(f"systemctl --no-ask-password {command}", "helen").returncode != 0
    assert machine.run("systemctl --no-ask-password restart web", "daemon").returncode != 0
    assert machine.run("helen ask restart web", "daemon").returncode == 3

    machine.output("systemctl kill --signal=KILL database")
    assert "with signal 9" in machine.output("helen ask why did the database die")
    assert "percent used" in machine.output("helen ask how much memory is free")
    machine.output("helen install --system --undo")
    assert machine.run("systemctl is-active helen").stdout == "inactive\n"
    machine.output("test -s /var/lib/helen/helen.db -a ! -e /etc/systemd/system/helen.service")
