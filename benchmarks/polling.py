"""Sweeps of many units over SSH, hosts that hang, and what polling costs."""

import asyncio
import os
import signal
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from unittest import mock

from benchmarks.typed import milliseconds
from helen.client import request
from helen.config import Settings
from helen.poller import Poller
from helen.record import Record
from tests.lab import process, systemd
from tests.lab.daemon import Helen
from tests.lab.hosts import Hosts
from units import runner

HOSTS = ("atlas", "borealis", "cygnus", "draco", "eridanus", "fornax", "gemini", "hydra", "indus", "lyra")


def _lab(services):
    units = {f"app {n}": systemd.unit(name, host=HOSTS[n % len(HOSTS)]) for n, name in enumerate(services)}
    return {"hosts": {name: {"ssh": name} for name in HOSTS}, "units": units}


async def _sweeps(settings, hosts, folder):
    poller, catalogue, times = Poller(Record(folder / "sweeps.db").chronicle), settings.catalogue(), []
    poller.configure(catalogue, 15)
    async with runner.connections():
        for _ in range(8):
            began = time.perf_counter()
            await poller.sweep(60, all_hosts=False)
            times.append(time.perf_counter() - began)
        assert poller.snapshot().is_well(time.clock_gettime(time.CLOCK_BOOTTIME))

        def ask(unit):
            shared = runner.connection(unit.host)._socket
            ran = hosts.ssh("-S", shared, unit.host.ssh, f"systemctl --user is-active {unit.kind.name}")
            assert ran.stdout == "active\n", ran

        baselines = []
        for workers in (1, len(HOSTS)):
            began = time.perf_counter()
            with ThreadPoolExecutor(workers) as pool:
                list(pool.map(ask, catalogue))
            baselines.append(time.perf_counter() - began)
    sweep = median(times[1:])
    return (
        f"sweep {sweep:.2f} s (the first, which connects, {times[0]:.2f} s); one ssh for each unit {baselines[0]:.2f} s"
        f" ({baselines[0] / sweep:.1f} times), or ten at a time {baselines[1]:.2f} s ({baselines[1] / sweep:.1f} times)"
    )


def _cost(helen, label):
    helen.start().says("anything broken", "All .*")
    time.sleep(5)
    # Each connection's master has left the daemon's family, and is found by its command line.
    pids = [helen.process.pid, *process.titled(rb"ControlMaster=yes.*/helen-\w+/ssh|/helen-\w+/ssh \[mux\]")]
    before = sum(map(process.cpu_seconds, pids))
    time.sleep(60)
    yield f"{label}: {(sum(map(process.cpu_seconds, pids)) - before) / 0.6:.2f}% of a core, in {len(pids)} processes"
    helen.stop()


def polling(_split, _audio):
    with systemd.user_manager() as manager, tempfile.TemporaryDirectory() as name:
        folder, services = Path(name), manager.add_many(500)
        with Hosts(folder / "ssh", manager.environment) as hosts, mock.patch.dict(os.environ, hosts.environment):
            servers = [hosts.add(host) for host in HOSTS]
            for size in (50, 500):
                settings = Settings(**_lab(services[:size]))
                yield f"{size} units on 10 hosts: {asyncio.run(_sweeps(settings, hosts, folder))}"

            helen = Helen(folder, manager.environment, hosts.environment)
            local = {f"app {n}": systemd.unit(service) for n, service in enumerate(services[:50])}
            yield from _cost(helen.configure(units=local), "50 units here, every 15 s")
            yield from _cost(helen.configure(**_lab(services[:50])), "50 units on 10 hosts, every 15 s")

            helen.configure(**_lab(services)).start().says("anything broken", "All .*")
            for server in servers[:2]:
                server.signal(signal.SIGSTOP)
            began = time.monotonic()
            yield helen.says("anything broken", ".*[Aa]tlas.*borealis.*", 60)["advisory"]
            yield f"named {time.monotonic() - began:.0f} s after they hung"
            ask = lambda _: list(request(helen.socket, {"ask": "anything broken?"}))  # noqa: E731
            yield f"with two hosts hanging, at the socket: {milliseconds(ask, range(100), pause=0.2)}"
            took = milliseconds(lambda _: helen.run("ask", "anything broken?"), range(50), pause=0.2)
            yield f"the same as a whole `helen ask` process: {took}"
            helen.stop()
        manager.clear()
