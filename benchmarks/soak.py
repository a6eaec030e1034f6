"""A day of audio through a whole daemon, as fast as it can hear it."""

import asyncio
import logging
import os
import tempfile
from collections import Counter
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks import material
from channels.sound import RATE
from helen import startup
from helen.demo.stage import ScriptedMicrophone, SilentOutput
from helen.hearing import recordings
from helen.hearing.echo import Echo
from helen.room import Room
from helen.senses import Senses
from helen.service import running
from helen.threads import background
from tests.lab import process, systemd
from tests.lab.daemon import Helen

EXCHANGES, HOURS, WARM_UP = 2000, 24, 200
_TALK_SECONDS = 2
"""Of other people, between each two exchanges. The rest is a quiet room."""
_OTHERS = ("Is anything broken?", "How much disk space is left?", "Delete the backups.", "Give me the report.")


def _script(split):
    """Commands that she is asked in turn. Each restart is confirmed."""
    for number, (text, voice, verb, _) in enumerate(material.commands(split, 2)):
        if verb in ("status", "restart"):
            yield material.clean(material.spoken(f"Hey Helen, {text}", voice))
        if verb == "restart":
            yield material.clean(material.spoken("Yes, please.", voice))
        if number % 8 == 0:
            yield material.clean(material.spoken(f"Hey Helen, {_OTHERS[number // 8 % len(_OTHERS)]}", voice))


async def _day(helen, clips, talk):
    setup, pid, events, samples = startup.load(helen.config), os.getpid(), Counter(), []
    gap = HOURS * 3600 / EXCHANGES - _TALK_SECONDS - np.mean([len(clip) for clip in clips]) / RATE
    quiet, heard_seconds = np.random.default_rng(0).normal(0, 0.0003, RATE).astype(np.float32), 0
    async with running(setup, helen.state, helen.socket) as daemon:
        senses, microphone = await Senses.load(setup), ScriptedMicrophone()
        observe = lambda event: events.update([type(event).__name__])  # noqa: E731
        room = Room("room", daemon.assistant, senses.ears, microphone, senses.speaker(SilentOutput()), Echo(), observe)

        def play(*sounds):
            for sound in sounds:
                microphone.play(sound)
            return sum(map(len, sounds)) / RATE

        async with background(room.run()):
            owed = 0.0
            for clip, chatter in zip(cycle(clips), cycle(talk)):
                before = events["Said"]
                heard_seconds += await asyncio.to_thread(play, clip, quiet)
                await room.answered()
                owed += gap - 1 + _TALK_SECONDS * bool(daemon.assistant.pending())
                if not daemon.assistant.pending():
                    heard_seconds += await asyncio.to_thread(play, *[quiet] * int(owed), chatter, quiet, quiet)
                    owed -= int(owed) + 2
                if events["Said"] // 20 > before // 20:
                    samples.append(
                        (
                            events["Said"],
                            process.resident_megabytes(pid),
                            process.descriptors(pid),
                            len(process.children(pid)),
                        )
                    )
                if events["Said"] >= EXCHANGES and heard_seconds >= HOURS * 3600:
                    break
    late = np.array([sample[1:] for sample in samples if sample[0] >= WARM_UP])
    first, last = np.median(late[:5], axis=0), np.median(late[-5:], axis=0)
    return [
        f"{heard_seconds / 3600:.1f} h of audio, {events['Said']} exchanges, {events['Result']} actions",
        f"memory after {WARM_UP} exchanges {first[0]:.0f} MB, at the end {last[0]:.0f} MB"
        f" ({last[0] / first[0] - 1:+.1%}),"
        f" from {late[:, 0].min():.0f} to {late[:, 0].max():.0f} MB",
        f"descriptors {first[1]:.0f} and then {last[1]:.0f}; child processes {first[2]:.0f} and then {last[2]:.0f}",
    ]


def _in_a_process_of_its_own(helen, clips, talk):
    os.environ |= helen.environment
    logging.disable(logging.WARNING)
    return asyncio.run(_day(helen, clips, talk))


def soak(split, audio):
    speeches = (recordings.read(file)[: 10 * _TALK_SECONDS * RATE] for file in split.files(audio / "speech"))
    talk = [part.copy() for speech in speeches for part in np.array_split(speech, 10)]
    with systemd.user_manager() as manager, tempfile.TemporaryDirectory() as folder:
        services = manager.add_many(len(split.names))
        units = {name: systemd.unit(service, settle=0) for name, service in zip(split.names, services, strict=True)}
        helen = Helen(Path(folder), manager.environment).configure(units=units, poll=5, hearing={"threads": 1})
        with get_context("spawn").Pool(1) as pool:
            yield from pool.apply(_in_a_process_of_its_own, (helen, list(_script(split)), talk))
        manager.clear()
