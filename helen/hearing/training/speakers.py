"""Synthetic speakers: Piper's voices, and espeak-ng's and flite's where they are installed."""

import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from piper import SynthesisConfig

from channels.sound import Samples, resample, trim
from channels.voice import Voice
from helen import models
from helen.hearing import recordings

Speaker = Callable[[str, random.Random], Samples]
_ACCENTS = ("en-us", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-gb-x-gbclan", "en-029", "en-us-nyc")
_VARIANTS = ("m1", "m2", "m3", "m4", "m6", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "klatt2")


def piper(name: str, pace: tuple[float, float] = (0.85, 1.3), accented: bool = False) -> Speaker:
    voice = Voice(models.voice(name))

    def speak(text: str, chance: random.Random) -> Samples:
        style = SynthesisConfig(
            length_scale=chance.uniform(*pace),
            noise_scale=chance.uniform(0.4, 0.8),
            noise_w_scale=chance.uniform(0.5, 1.0),
        )
        # Piper's copy of espeak-ng knows "en-gb" only as "en".
        accent = chance.choice(_ACCENTS).removesuffix("-gb") if accented else None
        return trim(resample(voice.say(text, style, accent), voice.rate))

    return speak


def espeak(text: str, chance: random.Random) -> Samples:
    voice = f"{chance.choice(_ACCENTS)}+{chance.choice(_VARIANTS)}"
    pace, pitch = chance.randint(120, 190), chance.randint(25, 75)
    return from_program(["espeak-ng", "-v", voice, "-s", str(pace), "-p", str(pitch), "--stdin", "-w"], text)


def flite(voice: str, text: str, chance: random.Random) -> Samples:
    stretch = f"duration_stretch={chance.uniform(0.9, 1.25)}"
    return from_program(["flite", "-voice", voice, "--setf", stretch, "-f", "-", "-o"], text)


def from_program(argv: list[str], text: str) -> Samples:
    """`argv` reads the text on its input and lacks only the output file's name."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "speech.wav"
        subprocess.run([*argv, file], input=text.encode(), check=True, capture_output=True)
        return trim(recordings.read(file))


def for_training() -> list[Speaker]:
    """Other voices are left out on purpose: the benchmarks measure with them."""
    # People draw a wake word out far more than they do a sentence.
    speakers = [piper(f"en_US-{name}-medium", (0.8, 1.8)) for name in ("ljspeech", "john")] * 2
    if shutil.which("espeak-ng"):
        speakers.append(espeak)
    if shutil.which("flite"):
        speakers += [partial(flite, "slt"), partial(flite, "kal16")]
    return speakers
