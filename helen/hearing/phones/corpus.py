"""What the phone model learns from: readers and synthetic voices, in synthetic rooms."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

from channels import lexicon
from channels.sound import RATE, Samples, silence
from helen.gate.words import key, words
from helen.handlers import TABLE
from helen.hearing import recordings
from helen.hearing.expectations import RIVALS
from helen.hearing.phonetics import sounds
from helen.hearing.training import speakers
from helen.hearing.training.acoustics import Rooms, add_noise, reverberate
from helen.hearing.training.recipe import english_words
from helen.hearing.whisper.model import Whisper
from helen.hearing.whisper.search import greedy

Clip = tuple[Samples, str]
_PIPER_VOICES = ("ljspeech", "john")
_STRETCH = 7 * RATE
_VERBS = ("restart", "stop", "start", "restart", "stop", "start", "check", "bounce", "run", "reboot", "reset", "is")
_LEADS = ("", "", "", "", "", "please", "can you", "don't", "do not", "never", "did you", "should I", "we")
_ANSWERS = ("yes", "no", "yeah", "sure", "okay", "up", "running", "down", "please", "now")


def clips(files: Sequence[Path], whisper: Whisper) -> list[Clip]:
    """Each as many times as it is to be heard, in a different room every time."""
    chance, frames = random.Random(1), [*(example for row in TABLE for example in row.examples), *RIVALS]
    accented = [speakers.piper(f"en_US-{name}-medium", (0.75, 1.3), accented=True) for name in _PIPER_VOICES]
    plain = synthesised(650, speakers.for_training(), (), chance)
    # The last three are espeak-ng and flite's two.
    varied = synthesised(800, [*accented * 3, *speakers.for_training()[-3:]], frames, chance)
    return [*read_aloud(files, whisper)] * 3 + [*plain, *varied] * 2


def read_aloud(files: Sequence[Path], whisper: Whisper) -> Iterator[Clip]:
    """Recordings cut at their pauses, with Whisper's own transcript wherever it is sure of one."""
    for file in files:
        audio, cuts = recordings.read(file), [0]
        while cuts[-1] + _STRETCH < len(audio):
            late = audio[cuts[-1] + _STRETCH // 2 : cuts[-1] + _STRETCH]
            energy = np.convolve(np.square(late).reshape(-1, 160).sum(axis=1), np.ones(12), "valid")
            cuts.append(cuts[-1] + _STRETCH // 2 + (int(energy.argmin()) + 6) * 160)
        for start, end in pairwise(cuts):
            tree = whisper.listen(audio[start:end])
            path = greedy(tree, tree.begin())
            if path.ended and path.tokens and np.mean(path.scores) > -0.4:
                yield audio[start:end], whisper.text(path.tokens)


def synthesised(
    count: int, voices: Sequence[speakers.Speaker], frames: Sequence[str], chance: random.Random
) -> Iterator[Clip]:
    """Rare and made-up words, so that only the sound can tell what they are, among the words of orders."""
    software = {key(words(way)) for name in lexicon.software() for way in lexicon.ways_to_say(name)}
    vocabulary = [word for word in english_words() if word not in software]
    by_sound = {word: sounds(word) for word in vocabulary}
    nearly_helen = [word for _, _, word in process.extract(sounds("helen"), by_sound, scorer=fuzz.ratio, limit=60)]

    def word() -> str:
        first, second = chance.sample(vocabulary, 2)
        if chance.random() < 0.1:
            return " ".join(chance.sample("BCDEFGHJKLMNPQRSTUVWXZ2348", chance.randint(1, 3)))
        return first if chance.random() < 0.65 else first[:4] + second[-4:-1] + chance.choice(["a", "o", "er", "y", ""])

    def sentence() -> str:
        name = "helen" if chance.random() < 0.3 else nearly_helen[int(len(nearly_helen) * chance.random() ** 3)]
        parts = [f"{chance.choice(['hey', 'hey', ''])} {name},"] * (chance.random() < 0.5)
        if frames and chance.random() < 0.5:
            return " ".join([*parts, chance.choice(frames).format(unit=word())])
        parts += [chance.choice(_LEADS), chance.choice(_VERBS)] * (chance.random() < 0.6)
        parts += [word() + chance.choice(["", "", "", ","]) for _ in range(chance.randint(1, 5))]
        parts += [chance.choice(_ANSWERS)] * (chance.random() < 0.3)
        return " ".join(" ".join(parts).split()).rstrip(",") + chance.choice("..?")

    for _ in range(count):
        voice, texts = chance.choice(voices), [sentence()]
        audio = voice(texts[0], chance)
        # Whisper's window costs the same however little is in it.
        while len(audio) < 3 * RATE and chance.random() < 0.85:
            texts.append(sentence())
            audio = np.concatenate([audio, silence(chance.uniform(0.1, 0.3)), voice(texts[-1], chance)])
        yield audio, " ".join(texts)


def placed(speech: Samples, chance: np.random.Generator) -> Samples:
    """As the listener would cut it. Half of the rooms are loud ones, and a few are silent."""
    rooms = Rooms([], chance)
    before, after = silence(chance.uniform(0.1, 0.35)), silence(chance.uniform(0.05, 0.45))
    speech, sort = np.concatenate([before, rooms.other_throat(speech), after]), chance.random()
    if sort < 0.5:
        return add_noise(reverberate(speech, rooms.response()), rooms.noise(len(speech)), chance.uniform(6, 18))
    return rooms.place(speech) if sort < 0.85 else speech
