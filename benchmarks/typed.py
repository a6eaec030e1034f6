"""The gate's speed, and whole processes on the command line."""

import tempfile
import time
from pathlib import Path

import numpy as np
import yaml

from channels import lexicon
from helen.config import Settings
from helen.gate.gate import Gate
from helen.handlers import INTENTS
from tests.helen.gate.corpus import FOLDER, sentences
from tests.lab import systemd
from tests.lab.daemon import Helen


def milliseconds(work, jobs, pause=0):
    times = []
    for job in jobs:
        time.sleep(pause)
        began = time.perf_counter()
        work(job)
        times.append((time.perf_counter() - began) * 1000)
    return "median {:.2f} ms, p95 {:.2f} ms".format(*np.percentile(times, [50, 95]))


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
        service = manager.add("ExecStart=/bin/sleep 600")
        for size in (50, 500):
            units = {name: {"systemd": service, "scope": "user"} for name in names[:size]}
            helen = Helen(Path(folder), manager.environment).configure(units=units).start()
            for command in (
                f"ask is {names[0]} running",
                "ask anything broken",
                "status",
                "explain restart it",
                "check",
            ):
                took = milliseconds(lambda argv, helen=helen: helen.run(*argv), [command.split()] * 10)
                yield f"helen {command}, {size} units: {took}"
            helen.stop()
        manager.clear()
