"""Hears many clips as `helen hear` does, on every core."""

import multiprocessing
import os

from channels.sound import RATE
from helen.config import Settings
from helen.gate.gate import Gate
from helen.handlers import INTENTS
from helen.hearing.ears import Ears
from helen.hearing.replay import replay

_worker = {}


def lab(names, **more):
    units = {name: {"systemd": f"unit{n}", "allow": "restart, start, stop"} for n, name in enumerate(names)}
    return {"units": units, "hearing": {"threads": 1}} | more


def gate_for(settings):
    return Gate(INTENTS, settings.catalogue(), settings.wake.phrase)


def _start(configuration):
    settings = Settings(**configuration)
    _worker["gate"] = gate_for(settings)
    _worker["ears"] = Ears(settings, settings.catalogue(), _worker["gate"])


def _hear(job):
    clip, awake = job
    blocks = (clip[start : start + RATE] for start in range(0, len(clip), RATE))
    return [decision.summary() for decision in replay(blocks, _worker["ears"], _worker["gate"], awake)]


def hear_all(configuration, clips, awake=False):
    """For each clip, its decisions."""
    with multiprocessing.get_context("spawn").Pool(len(os.sched_getaffinity(0)), _start, (configuration,)) as pool:
        return pool.map(_hear, [(clip, awake) for clip in clips], chunksize=1)


def share(count, total):
    return f"{count}/{total} ({count / total:.1%})"
