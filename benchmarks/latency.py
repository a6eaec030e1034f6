"""The running daemon in a PulseAudio room, with real systemd units: its time to answer, and what it uses."""

import os
import re
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks import material
from benchmarks.peer import SILENCE_WAIT, peer
from channels.sound import RATE, silence
from helen.hearing import recordings
from tests.lab import room, systemd
from tests.lab.daemon import Helen


def _cpu_seconds(helen):
    """With that of the children that it has waited for."""
    fields = Path(f"/proc/{helen.process.pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def _cpu_share(helen, during):
    cpu, began = _cpu_seconds(helen), time.monotonic()
    during()
    return (_cpu_seconds(helen) - cpu) / (time.monotonic() - began)


def _memory(helen):
    status = Path(f"/proc/{helen.process.pid}/status").read_text()
    return "resident {1:.0f} MB, peak {0:.0f} MB".format(
        *(int(kb) * 1024 / 1e6 for kb in re.findall(r"Vm(?:HWM|RSS):\s*(\d+)", status))
    )


@contextmanager
def _daemon(split):
    with systemd.user_manager() as manager, room.room() as pulse, tempfile.TemporaryDirectory() as folder:
        units = {
            name: {
                "systemd": manager.add("ExecStart=/bin/sleep 3600"),
                "scope": "user",
                "allow": "restart, start, stop",
            }
            for name in split.names
        }
        helen = Helen(Path(folder), manager.environment, pulse.environment).configure(units=units).start(audio=True)
        try:
            while _cpu_share(helen, lambda: time.sleep(1)) > 0.3:
                pass  # a first start synthesises the openings of likely replies
            yield helen, pulse
        finally:
            helen.stop()
            manager.clear()


def _time_to_answer(pulse, microphone, clip, speech_ends):
    """Both ends are taken at the sound server, so Helen's figure includes the audio path and the peer's does not."""
    heard, answered = microphone.mark(), pulse.speaker.mark()
    pulse.say(np.concatenate([np.float32([0.2] * 4), clip]))  # a click marks the clip's start
    try:
        pulse.speaker.wait_for_quiet(answered, 0.6, patience=12)
    except TimeoutError:
        return None
    ended = microphone.times[microphone.loud(heard)[0] + round(speech_ends / room.BLOCK_SECONDS)]
    sounds = [pulse.speaker.times[index] for index in pulse.speaker.loud(answered)]
    spoke = next((at for at in sounds if at > ended), None)
    if any(abs(at - ended) < 0.15 for at in sounds):
        spoke = None  # she took a pause for the end, so the answer to the whole cannot be told from the first
    time.sleep(1)
    return spoke and spoke - ended


def _spread(seconds):
    return f"median {np.median(seconds) * 1000:.0f} ms, p95 {np.percentile(seconds, 95) * 1000:.0f} ms"


def latency(split, audio):
    rows = list(material.commands(split))
    with _daemon(split) as (helen, pulse), peer(split.names, SILENCE_WAIT) as ask:
        microphone, peers = pulse.record("room"), {setting: [] for setting in SILENCE_WAIT}
        for setting in SILENCE_WAIT:
            ask(setting, silence(1), "Warming up.")
        for condition, sample in (("clean", rows[::7]), ("room and noise", rows[3::29])):
            ours = []
            for seed, (text, voice, verb, name) in enumerate(sample):
                speech = material.spoken(f"Hey Helen, {text}", voice)
                clip = material.clean(speech) if condition == "clean" else material.noisy(speech, split, audio, seed)
                ours.append(_time_to_answer(pulse, microphone, clip, 0.5 + len(speech) / RATE))
                answer = (
                    f"{name} is running, checked just now." if verb == "status" else f"{verb} {name} on this machine?"
                )
                for setting, wait in SILENCE_WAIT.items() if condition == "clean" else ():
                    took = ask(setting, np.concatenate([material.spoken(text, voice), silence(wait)]), answer)
                    peers[setting].append(wait + took["whisper"] + took["piper"])
            if condition == "clean":
                yield from (f"peer, {setting}: {_spread(totals)}" for setting, totals in peers.items())
            answered, (default, tuned) = list(filter(None, ours)), map(np.median, peers.values())
            yield f"Helen, {condition}: {_spread(answered)}; answered {len(answered)} of {len(ours)}"
            median, p95 = np.percentile(answered, [50, 95])
            yield f"    median: {median / default:.2f} of the peer's default, {median / tuned:.2f} of its tuned"
            yield f"    p95: {p95 / default:.2f} of the peer's default median"
        yield f"after these: {_memory(helen)}"


def resources(split, audio):
    with _daemon(split) as (helen, pulse):
        starts = []
        for _ in range(3):
            helen.stop()
            began = time.monotonic()
            helen.start(audio=True)
            starts.append(time.monotonic() - began)
        yield f"start to ready, {len(split.names)} units: median {np.median(starts):.1f} s"
        time.sleep(3)
        hiss = np.random.default_rng(0).normal(0, 0.001, 60 * RATE)
        talk = np.concatenate([recordings.read(file)[: 20 * RATE] for file in split.files(audio / "speech")])
        for label, sound in (("a quiet room", hiss), ("constant talk", talk)):
            playing = threading.Thread(target=pulse.say, args=(sound,))
            playing.start()
            yield f"CPU in {label}, polling included: {_cpu_share(helen, playing.join):.1%} of a core"
        yield _memory(helen)
