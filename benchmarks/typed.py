"""The gate's speed, and whole processes on the command line."""

import tempfile
import time
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import yaml

from channels import lexicon
from helen.config import Settings
from helen.gate.gate import Gate
from helen.handlers import INTENTS
from tests.helen.gate.corpus import FOLDER, sentences
from tests.lab import systemd
from tests.lab.daemon import Helen
from tests.lab.hosts import Hosts


def milliseconds(work, jobs, pause=0):
    times = []
    for job in jobs:
        time.sleep(pause)
        began = time.perf_counter()
        work(job)
        times.append((time.perf_counter() - began) * 1000)
    return "median {:.2f} ms, p95 {:.2f} ms".format(*np.percentile(times, [50, 95]))


def _fetch(address, path):
    with closing(HTTPConnection(address)) as connection:
        connection.request("GET", path)
        connection.getresponse().read()


def typed(_split, _audio):
    corpus = [text for file in sorted(FOLDER.glob("corpus*.txt")) for _, text in sentences(file)]
    configuration = yaml.safe_load((FOLDER / "corpus.yaml").read_text())
    names = [f"{name} {suffix}" for suffix in ("main", "spare") for name in lexicon.software()]
    for size in (50, 500):
        more = {name: {"systemd": "x"} for name in names[: size - len(configuration["units"])]}
        gate = Gate(INTENTS, Settings(**configuration | {"units": configuration["units"] | more}).catalogue())
        yield f"gate, {size} units: {milliseconds(gate.decide, corpus)}"
    longest = [(f"{text} " * 1000)[:1000] for text in corpus[::10]]
    yield f"gate, 500 units, 1,000 characters: {milliseconds(gate.decide, longest)}"
    yield f"gate, a million characters, refused: {milliseconds(gate.decide, ['a ' * 500_000] * 5)}"

    with systemd.user_manager() as manager, tempfile.TemporaryDirectory() as folder:
        services, hosts = manager.add_many(500), Hosts(Path(folder, "ssh"), manager.environment)
        for size in (50, 500):
            units = {name: systemd.unit(service) for name, service in zip(names[:size], services, strict=False)}
            helen = Helen(Path(folder), manager.environment, hosts.environment).configure(units=units).start()
            asked = (f"is {names[0]} running", "anything broken", f"restart {names[0]}", f"why did {names[0]} die")
            asked += ("how much memory is free", "what changed overnight")
            plain = ("status", "report", "history", "refusals", "reload", "explain restart it", "check", "capabilities")
            plain += ("fence --polkit", "install --dry-run", "doctor --no-audio", "init --print", "schema")
            for command in (*(f"ask {text}" for text in asked), *plain):
                took = milliseconds(lambda argv, helen=helen: helen.run(*argv), [command.split()] * 5)
                yield f"helen {command}, {size} units: {took}"
            for path in ("", "metrics", "healthz"):
                url = urlsplit(helen.wall)
                yield f"GET /{path}, {size} units: {milliseconds(partial(_fetch, url.netloc), [f'/{path}'] * 20)}"
            helen.stop()
        manager.clear()
